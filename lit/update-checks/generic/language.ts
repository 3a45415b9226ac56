// What the line-by-line modes need to know of a tool's output.

/** A name that a line holds, which becomes a variable. */
export interface Capture {
  readonly start: number;
  readonly text: string;
  /** The variable's name, before its number. */
  readonly stem: string;
  /** The FileCheck regular expression that defines the variable. */
  readonly pattern: string;
  /** What tells it from others with the same text. */
  readonly sigil?: string;
  /** Whether the line gives the name a new meaning, whatever it had before. */
  readonly isDefinition?: boolean;
}

export interface Language {
  /** The name of the section that a line of output starts, with a LABEL. */
  labelOf(line: string): string | undefined;
  /** The name of the section whose checks go above a line of the test. */
  sourceLabelOf(line: string): string | undefined;
  /** Whether a line, in the output and in the test, divides independent cases. */
  isDivider?(line: string): boolean;
  /** In order, without overlaps. */
  capturesIn(line: string): Capture[];
  /** Whether checks match whole lines, and forbid any line that they do not match. */
  readonly isExact: boolean;
  /** Finds text that would mean something to the tool if it stood in one of the test's comments. */
  readonly reservedText?: RegExp;
  /** Finds the comments that have to stay just above the line that they are about. */
  readonly attachedComment?: RegExp;
}
