const commentColumn = 40;

/** As in LLVM, a tab at a multiple of 8 takes no room. */
function widthOfLastLine(text: string): number {
  const fields = text.slice(text.lastIndexOf("\n") + 1).split("\t");
  return fields.reduce((width, { length }) => 8 * Math.ceil(width / 8) + length, 0);
}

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

  /** A comment may hold a name from the input. A newline would end it, and ptxas reads only ASCII. */
  comment(...comments: string[]): void {
    if (this.isVerbose) this.comments.push(...comments.map((comment) => comment.replace(/[^ -~]/g, "?")));
  }

  addCommented(text: string): void {
    const [first, ...rest] = this.comments.splice(0);
    const columns = widthOfLastLine(text);
    this.add(
      first === undefined ? text : `${text}${" ".repeat(Math.max(1, commentColumn - columns))}// ${first}`,
    );
    for (const comment of rest) this.add(`${" ".repeat(commentColumn)}// ${comment}`);
  }

  toString(): string {
    return `${this.lines.join("\n")}\n`;
  }
}
