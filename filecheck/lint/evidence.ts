import type { ByteString } from "../../support/bytes.ts";
import type { Heads } from "./heads.ts";
import type { LintedFile } from "./linted-file.ts";
import { continuesLabel, continuesSentence, hasBlock, isProse, looksLikeCode } from "./prose.ts";
import { isPlainlyDirective, type Suspect } from "./suspect.ts";
import { suffixes, type Vocabulary } from "./vocabulary.ts";

const quotingDistance = 8000;

/** Weighs, from a line and those around it, whether it was meant as a directive. */
export class Evidence {
  private readonly file: LintedFile;
  private readonly heads: Heads;
  private readonly vocabulary: Vocabulary;
  private words: ReadonlySet<ByteString> | undefined;
  private markedHeads: number | undefined;

  constructor(file: LintedFile, heads: Heads, vocabulary: Vocabulary) {
    this.file = file;
    this.heads = heads;
    this.vocabulary = vocabulary;
  }

  /** For a name that could start a sentence too. */
  seemsPattern({ pattern, start }: Suspect): boolean {
    const text = pattern.trim();
    if (text === "") return false;
    if (hasBlock(text) || (this.lacksDirectives() && !continuesSentence(text))) return true;
    if (isProse(text)) return !continuesSentence(text.toLowerCase()) && this.isAmongDirectives(start);
    if (looksLikeCode(text) || this.isAmongDirectives(start)) return true;
    // A test's checks often quote its input.
    const nearby = this.file.text.slice(Math.max(0, start - quotingDistance), start + quotingDistance);
    return nearby.indexOf(text) !== nearby.lastIndexOf(text);
  }

  /** For a name in capitals that no run enables, which could label a remark too. */
  seemsCheck({ name, pattern, start }: Suspect): boolean {
    if (isPlainlyDirective(name)) return true;
    if (name.length === 1) return false;
    if (hasBlock(pattern) || this.lacksDirectives()) return true;
    if (isProse(pattern) || !/^[ \t]+\S/.test(pattern)) return false;
    const stem = /^[A-Z]{2,}/.exec(name)?.[0];
    const isRelative =
      stem !== undefined && this.vocabulary.prefixes.some((prefix) => prefix.startsWith(stem));
    const standsAlone = name.length > 2 && !this.continuesComment(start);
    return this.isAmongDirectives(start) || ((isRelative || standsAlone) && looksLikeCode(pattern));
  }

  /** For a directive's name that no colon follows. */
  lacksColon(suspect: Suspect): boolean {
    const { name, pattern, ending, start } = suspect;
    if (pattern.trim() === "") return name.endsWith("-EMPTY") && ending === "";
    const isPlain = isPlainlyDirective(name);
    const isSetOff = /^[ \t]/.test(pattern) || (isPlain && ending !== "");
    if (!isSetOff || continuesSentence(pattern) || (/[-"]/.test(ending) && isProse(pattern))) return false;
    const isHeading = /^[A-Z ]+$/.test(pattern) || (!isPlain && continuesLabel(pattern));
    if (isHeading && !this.isAmongDirectives(start)) return false;
    if (!isPlain) return !/[-."]/.test(ending) && this.seemsPattern(suspect);
    const isInSentence = this.continuesComment(start) && /[a-z,]$/.test(this.file.lineBefore(start));
    return !(isInSentence && isProse(pattern));
  }

  /** People turn checks off with an X in front or a `_` inside. Done to many lines or with a FIXME, it is no slip. */
  isTurnedOff({ name, start }: Suspect): boolean {
    const isMarked = (word: ByteString): boolean =>
      [word.replace(/^x/i, ""), word.replace(/(?<=^[A-Z])_/, "")].some(
        (rest) => rest !== word && this.vocabulary.isDirective(rest),
      );
    if (!isMarked(name)) return false;
    this.markedHeads ??= this.heads.others.filter(({ word }) => isMarked(word)).length;
    return this.markedHeads > 1 || this.file.isAcknowledged(start);
  }

  /** Whether the prefix is written with several different suffixes, or none, as a prefix in its own right is. */
  hasFamily(prefix: ByteString): boolean {
    const words = (this.words ??= new Set(this.heads.others.map(({ word }) => word)));
    const family = [prefix, ...suffixes.map((suffix) => `${prefix}-${suffix}`)];
    return family.filter((name) => words.has(name)).length > 1;
  }

  /** Whether the line before is a remark in the same kind of comment. */
  private continuesComment(offset: number): boolean {
    const before = this.file.lineBefore(offset).trim();
    const opening = this.file.lineText(offset).trim()[0];
    return (
      /\W/.test(opening) &&
      before[0] === opening &&
      /\w/.test(before) &&
      !this.vocabulary.firstLiveWord(before)
    );
  }

  private isAmongDirectives(offset: number): boolean {
    const { file, vocabulary } = this;
    const next = vocabulary.directiveIn(file.lineAfter(offset)) ?? "";
    return (
      vocabulary.directiveIn(file.lineBefore(offset)) !== undefined || /-(?:NEXT|SAME|EMPTY)$/.test(next)
    );
  }

  /** Whether the only prefix has no directive, as when its only one is misspelt. */
  private lacksDirectives(): boolean {
    return this.vocabulary.prefixes.length === 1 && this.heads.directives.size === 0;
  }
}
