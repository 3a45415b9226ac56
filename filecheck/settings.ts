import type { ByteString } from "../support/bytes.ts";

/** Everything that decides how a check file is read and matched. */
export interface Settings {
  /** Empty for the default, `CHECK`. */
  readonly checkPrefixes: readonly ByteString[];
  /** Empty for the defaults, `COM` and `RUN`. */
  readonly commentPrefixes: readonly ByteString[];
  readonly implicitCheckNot: readonly ByteString[];
  /** Each as it follows `-D`. */
  readonly definitions: readonly ByteString[];
  readonly allowEmpty: boolean;
  readonly allowUnusedPrefixes: boolean;
  readonly allowDagOverlap: boolean;
  readonly enableVarScope: boolean;
  readonly ignoreCase: boolean;
  readonly matchFullLines: boolean;
  readonly strictWhitespace: boolean;
  readonly trace: Trace;
}

/** Which searches are recorded: those that fail, those that match too (`-v`), or all of them (`-vv`). */
export type Trace = "failures" | "matches" | "searches";

/** Whether the blanks around a pattern are part of it. */
export function keepsPatternBlanks(settings: Settings): boolean {
  return settings.strictWhitespace && settings.matchFullLines;
}
