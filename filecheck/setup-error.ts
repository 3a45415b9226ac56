import type { ByteString } from "../support/bytes.ts";
import type { Source } from "../support/source.ts";

/** Something wrong with the options, the files or a directive, found before any matching. */
export interface Problem {
  readonly message: ByteString;
  readonly location?: { readonly source: Source; readonly offset: number };
  /** LLVM follows the errors in names and numeric expressions with an empty line. */
  readonly spaced?: boolean;
}

export class SetupError extends Error {
  readonly problems: readonly Problem[];
  readonly exitCode: 1 | 2;

  constructor(problems: readonly Problem[], exitCode: 1 | 2 = 2) {
    super(problems[0].message);
    this.problems = problems;
    this.exitCode = exitCode;
  }
}

export function setupError(message: ByteString): SetupError {
  return new SetupError([{ message }]);
}

/** The message without the heading that LLVM gives to some. */
export function bareMessage(message: ByteString): ByteString {
  return message.replace(/^(FileCheck )?error: /, "");
}

export function describeUtf16(name: ByteString): ByteString {
  return `'${name}' is UTF-16, and FileCheck matches bytes; save it as UTF-8`;
}

export function setupErrorAt(source: Source, offset: number, message: ByteString, exitCode?: 1): SetupError {
  return new SetupError([{ message, location: { source, offset } }], exitCode);
}
