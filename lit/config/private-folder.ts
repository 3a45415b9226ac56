import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeSystemError } from "../../support/system-error.ts";
import type { Session } from "./session.ts";

/** A folder outside the user's tree that only this user can enter. It is the same from run to run. */
export function privateFolder(session: Session): string {
  const user = process.getuid?.() ?? 0;
  const folder = join(session.options.env.TMPDIR || tmpdir(), `tslit-${user}`);
  let status;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    status = lstatSync(folder);
  } catch (error) {
    session.fail(
      `cannot make a temporary folder: ${describeSystemError(error)} (TMPDIR names another place)`,
      folder,
    );
  }
  // Code is loaded from here, and the name can be guessed.
  if (!status.isDirectory() || status.uid !== user || (status.mode & 0o022) !== 0) {
    session.fail("others can write to this temporary folder: remove it, or set TMPDIR", folder);
  }
  return realpathSync(folder);
}

/** Where a suite runs unless it says otherwise. */
export function privateExecRoot(session: Session, sourceRoot: string): string {
  return join(privateFolder(session), "run", sourceRoot).replace(/\/$/, "");
}
