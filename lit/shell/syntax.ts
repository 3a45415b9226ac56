/** Whose rules a script follows. */
export type Dialect = "lit" | "bash";

export interface Word {
  /** Without its quotes. */
  readonly text: string;
  readonly isGlob: boolean;
  /** Whether it is written `NAME=...`, with no quote in the name. */
  readonly isAssignment: boolean;
}

export type RedirectOperator = "<" | ">" | ">>" | ">&" | "<&" | "&>" | "&>>" | "<>";

export interface Redirect {
  readonly operator: RedirectOperator;
  /** The number written before the operator. */
  readonly descriptor?: number;
  readonly target: Word;
}

export interface Command {
  /** Before a subshell, these can only be `not` and `!`. */
  readonly words: readonly Word[];
  readonly redirects: readonly Redirect[];
  readonly subshell?: Sequence;
}

export type Connector = ";" | "&&" | "||" | "&";

export interface Step {
  /** What joins the pipeline to everything before it. The first has `;`. */
  readonly connector: Connector;
  readonly pipeline: readonly Command[];
}

export type Sequence = readonly Step[];

export function literalWord(text: string): Word {
  return { text, isGlob: false, isAssignment: false };
}

/** One command of literal words. */
export function sequenceOf(words: readonly string[]): Sequence {
  return [{ connector: ";", pipeline: [{ words: words.map(literalWord), redirects: [] }] }];
}

/** A line that is malformed or, in bash's dialect, more than plain words, quotes, pipes and redirections. */
export class ShellSyntaxError extends Error {}
