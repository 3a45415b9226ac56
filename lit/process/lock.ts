import { createServer } from "node:net";
import { isSystemError } from "../../support/system-error.ts";

/** Names that end alike share a lock, which only costs a wait. */
const longestName = 100;

/**
 * Takes a lock that the whole machine shares, and gives the function that frees it, or undefined if it is
 * taken. It is an abstract socket, so it needs no file and ends with its process.
 */
export function tryLock(name: string): Promise<(() => void) | undefined> {
  const path = `\0tslit${name.replace(/[^!-~]/g, "_").slice(-longestName)}`;
  const server = createServer().unref();
  return new Promise((resolve) => {
    // Where there are no such sockets, there is no lock.
    server.on("error", (error) =>
      resolve(isSystemError(error) && error.code === "EADDRINUSE" ? undefined : () => {}),
    );
    server.listen({ path, exclusive: true }, () => resolve(() => server.close()));
  });
}
