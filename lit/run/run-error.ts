import { tmpdir } from "node:os";

/** Something that keeps a run from going on. The message is for the user, and has not been printed. */
export class RunError extends Error {}

export function noTestsDiscovered(): RunError {
  return new RunError("did not discover any tests for provided path(s)");
}

export function temporaryFolderError(reason: string): RunError {
  return new RunError(`cannot write to the temporary folder '${tmpdir()}': ${reason} (TMPDIR names another)`);
}
