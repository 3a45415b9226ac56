import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { setTimeout } from "node:timers/promises";
import { UpdateError } from "./update-error.ts";

const pollMilliseconds = 25;
/** The other update may be suspended, and never end. */
const patienceMilliseconds = 60_000;

/** The name of an abstract socket is a lock that needs no file, and is free again however its holder dies. */
async function lock(path: string): Promise<Server | undefined> {
  const name = `\0update-checks-${createHash("sha1").update(path).digest("hex")}`;
  for (let waited = 0; waited < patienceMilliseconds; waited += pollMilliseconds) {
    const server = createServer((connection) => connection.destroy()).listen(name);
    try {
      await once(server, "listening");
      return server.unref();
    } catch (error) {
      // Only Linux has such sockets.
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") return undefined;
    }
    await setTimeout(pollMilliseconds);
  }
  throw new UpdateError("another update of this file has been running for over a minute");
}

/** Waits for any other update of the test to end, since the commands of both would write the same `%t`. */
export async function inTurn<Result>(path: string, update: () => Promise<Result>): Promise<Result> {
  const held = await lock(path);
  return update().finally(() => held?.close());
}
