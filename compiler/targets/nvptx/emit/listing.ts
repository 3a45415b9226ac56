const commentColumn = 40;

/** Lines of assembly. A comment waits for the next line that takes comments, and stands in a column beside it. */
export class Listing {
  readonly isVerbose: boolean;
  private readonly lines: string[] = [];
  private comments: string[] = [];

  constructor(isVerbose: boolean) {
    this.isVerbose = isVerbose;
  }

  add(...lines: string[]): void {
    this.lines.push(...lines);
  }

  comment(...comments: string[]): void {
    if (this.isVerbose) this.comments.push(...comments);
  }

  addCommented(text: string): void {
    const [first, ...rest] = this.comments.splice(0);
    const columns = text
      .slice(text.lastIndexOf("\n") + 1)
      .split("")
      .reduce((width, character) => (character === "\t" ? width + 8 - (width % 8) : width + 1), 0);
    this.add(
      first === undefined ? text : `${text}${" ".repeat(Math.max(1, commentColumn - columns))}// ${first}`,
    );
    for (const comment of rest) this.add(`${" ".repeat(commentColumn)}// ${comment}`);
  }

  toString(): string {
    return `${this.lines.join("\n")}\n`;
  }
}
