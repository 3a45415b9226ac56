import { createServer } from "node:net";
import { isSystemError } from "../../support/system-error.ts";

/** A socket's name is short, and node:crypto takes a worker too long to load. This is FNV-1a. */
function digest(name: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x1000193);
  return (hash >>> 0).toString(16);
}

const longestName = 90;

/**
 * Takes a lock that the whole machine shares, and gives the function that frees it, or undefined if it is
 * taken. It is an abstract socket, so it needs no file and ends with its process.
 */
export function tryLock(name: string): Promise<(() => void) | undefined> {
  const path = `\0tslit${digest(name)}${name.replace(/[^!-~]/g, "_").slice(-longestName)}`;
  const server = createServer().unref();
  return new Promise((resolve) => {
    // Where there are no such sockets, there is no lock.
    server.on("error", (error) =>
      resolve(isSystemError(error) && error.code === "EADDRINUSE" ? undefined : () => {}),
    );
    server.listen({ path, exclusive: true }, () => resolve(() => server.close()));
  });
}
