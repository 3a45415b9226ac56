/** Why a file cannot be updated. The message is for the user. */
export class UpdateError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}
