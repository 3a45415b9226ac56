/** Something that keeps a run from going on. The message is for the user, and has not been printed. */
export class RunError extends Error {}

export function noTestsDiscovered(): RunError {
  return new RunError("did not discover any tests for provided path(s)");
}
