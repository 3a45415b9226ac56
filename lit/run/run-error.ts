/** Something that keeps a run from going on. The message is for the user, and has not been printed. */
export class RunError extends Error {}
