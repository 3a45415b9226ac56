import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { setTimeout } from "node:timers/promises";

const pollMilliseconds = 25;

/** The name of an abstract socket is a lock that needs no file, and is free again however its holder dies. */
async function lock(path: string): Promise<Server | undefined> {
  const name = `\0update-checks-${createHash("sha1").update(path).digest("hex")}`;
  for (;;) {
    const server = createServer((connection) => connection.destroy()).listen(name);
    try {
      await once(server, "listening");
      return server;
    } catch (error) {
      // Only Linux has such sockets.
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") return undefined;
    }
    await setTimeout(pollMilliseconds);
  }
}

/** Waits for any other update of the test to end, since the commands of both would write the same `%t`. */
export async function inTurn<Result>(path: string, update: () => Promise<Result>): Promise<Result> {
  const held = await lock(path);
  return update().finally(() => held?.close());
}
