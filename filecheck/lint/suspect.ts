import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Head } from "./heads.ts";
import type { LintedFile } from "./linted-file.ts";
import { suffixes, withoutSuffix, type Vocabulary } from "./vocabulary.ts";

/** A head, read as a directive would be. The span covers all but the pattern. */
export interface Suspect extends Span {
  /** With a suffix that a wrong hyphen has cut off. */
  readonly name: ByteString;
  readonly modifier: ByteString;
  /** The blanks and the colon, or what stands for it. */
  readonly ending: ByteString;
  readonly pattern: ByteString;
}

/** What gets typed for the hyphen before a suffix: blanks, a full stop, or a dash from a word processor. */
export const wrongHyphen = /[ \t]*-?[ \t]+-?|\.|\xe2\x80[\x90-\x95]/;

const splitName = `[\\w-]+?(?:${wrongHyphen.source})(?:${suffixes.join("|")})(?=:)`;
/** A hyphen that ends the word stands for the colon. */
const wholeName = "[\\w-]+?(?=- )|[\\w-]+";
const modifierShape = "\\{[ \\w,]*\\}|[[(]LITERAL[\\])]|";
// The bytes are a full-width colon and semicolon.
const endingShape = '[ \\t]*:|;|[-."](?= )|\\xef\\xbc[\\x9a\\x9b]|';
const shape = new RegExp(`^(${splitName}|${wholeName})(${modifierShape})(${endingShape})(.*)$`, "s");

/** The marks with which people say that a check is not in force. */
const markedOff = /(?:^|[-_])(?:FIX-?ME|TO-?DO|XXX+|DISABLED?|XFAIL|COM)(?:$|[-_\d])/;
const remarkLabel = /^(?:NOTES?|NB|BUG|HACK|WARNING|ERROR|INFO|IMPORTANT|SPDX-.*|PR\d*|TESTS?\d*|CASE\d*)$/;
const runnerKeyword = /^(?:RUN|REQUIRES|UNSUPPORTED|(?:RE)?DEFINE|ALLOW_RETRIES|UTC_ARGS)$/;

function isRemark(word: ByteString): boolean {
  return markedOff.test(word) || remarkLabel.test(word) || runnerKeyword.test(word);
}

/** Whether the name is hardly anything but a directive's. */
export function isPlainlyDirective(name: ByteString): boolean {
  return name.includes("CHECK") || withoutSuffix(name) !== name;
}

/** Undefined for a head that labels a remark, or that stands in the text of a working directive or comment. */
export function suspectOf(
  { word, start }: Head,
  file: LintedFile,
  vocabulary: Vocabulary,
): Suspect | undefined {
  if (isRemark(word) && !vocabulary.prefixes.some((prefix) => word.startsWith(prefix) && isRemark(prefix)))
    return undefined;
  const lineEnd = file.lineAround(start).end;
  const [, name, modifier, ending, pattern] = shape.exec(file.text.slice(start, lineEnd)) ?? [];
  const isDirective = vocabulary.isDirective(name);
  if (!isDirective && (!ending.endsWith(":") || pattern.startsWith(":"))) return undefined;

  const line = file.lineText(start);
  const live = vocabulary.firstLiveWord(line);
  if (live && (live.start <= line.length - pattern.length || (live.kind !== "comment" && !isDirective)))
    return undefined;
  return { start, end: lineEnd - pattern.length, name, modifier, ending, pattern };
}
