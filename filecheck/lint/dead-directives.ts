// Finds the lines that were meant as directives, and that FileCheck passes over.
import type { ByteString } from "../../support/bytes.ts";
import { isOneSlipApart } from "../../support/edit-distance.ts";
import type { Head, Heads } from "./heads.ts";
import type { LintedFile, Slip } from "./linted-file.ts";
import { continuesSentence, hasBlock, isProse, looksLikeCode } from "./prose.ts";
import { respell, type Respelling } from "./spelling.ts";
import { suffixes, withoutSuffix, type Vocabulary } from "./vocabulary.ts";

/** What is known of the prefixes that other runs use. It is asked for only when a line is in doubt. */
export interface OtherRuns {
  /** Whether a name that is neither in the vocabulary nor possible is sure to be dead. */
  areAllKnown(): boolean;
  mayEnable(prefix: ByteString): boolean;
}

/** A head, read as a directive would be. */
interface Suspect extends Head {
  /** With a suffix that a blank has cut off. */
  readonly name: ByteString;
  readonly modifier: ByteString;
  /** The blanks and the colon, or what stands for it. */
  readonly ending: ByteString;
  readonly pattern: ByteString;
}

const shape = new RegExp(
  `^([\\w-]+?[ \\t]*-?[ \\t]+-?(?:${suffixes.join("|")})(?=:)|[\\w-]+)(\\{[ \\w,]*\\}|[[(]LITERAL[\\])]|)([ \\t]*:|[;.](?= )|)(.*)$`,
  "s",
);

/** Labels of remarks, lit's keywords, and the marks with which people turn a check off on purpose. */
const remark =
  /(?:^|[-_])(?:FIX-?ME|TO-?DO|XXX+|DISABLED?|XFAIL|COM)(?:$|[-_\d])|^(?:NOTES?|NB|BUG|HACK|WARNING|ERROR|INFO|IMPORTANT|RUN|REQUIRES|UNSUPPORTED|(?:RE)?DEFINE|ALLOW_RETRIES|UTC_ARGS|SPDX-.*|PR\d*|TESTS?\d*|CASE\d*)$/;

const quotingDistance = 8000;

function quoted(names: readonly ByteString[]): ByteString {
  return names.map((name) => `'${name}:'`).join(" or ");
}

export class DeadDirectives {
  private readonly file: LintedFile;
  private readonly vocabulary: Vocabulary;
  private readonly otherRuns: OtherRuns;
  private readonly respellings = new Map<ByteString, Respelling | undefined>();
  private readonly unused = new Map<ByteString, Suspect[]>();
  private readonly heads: Heads;
  private markedHeads: number | undefined;
  private familySizes: Map<ByteString, number> | undefined;

  constructor(file: LintedFile, heads: Heads, vocabulary: Vocabulary, otherRuns: OtherRuns) {
    this.file = file;
    this.heads = heads;
    this.vocabulary = vocabulary;
    this.otherRuns = otherRuns;
  }

  find(): Slip[] {
    const slips = this.heads.others.flatMap((head) => {
      const suspect = this.read(head);
      return (suspect && this.judge(suspect)) ?? [];
    });
    return [...slips, ...[...this.unused].flatMap(([prefix, uses]) => this.unusedPrefix(prefix, uses))];
  }

  private read(head: Head): Suspect | undefined {
    const { word, start } = head;
    const { file, vocabulary } = this;
    if (
      remark.test(word) &&
      !vocabulary.prefixes.some((prefix) => word.startsWith(prefix) && remark.test(prefix))
    )
      return undefined;
    const [, name, modifier, ending, pattern] =
      shape.exec(file.text.slice(start, file.lineAround(start).end)) ?? [];
    return { word, start, name, modifier, ending, pattern };
  }

  private judge(suspect: Suspect): Slip | undefined {
    const { name, start, ending, pattern } = suspect;
    const isDirective = this.vocabulary.isDirective(name);
    if (!isDirective && (!ending.endsWith(":") || pattern.startsWith(":"))) return undefined;
    const line = this.file.lineText(start);
    const live = this.vocabulary.firstLiveWord(line);
    if (live && live.start <= line.length - pattern.length) return undefined;
    if (live && live.kind !== "comment" && !isDirective) return undefined;
    return isDirective ? this.judgePunctuation(suspect) : this.judgeName(suspect);
  }

  private judgePunctuation(suspect: Suspect): Slip | undefined {
    const { name, start, modifier, ending, pattern } = suspect;
    const span = { start, end: start + name.length + modifier.length + ending.length };
    const dead = `'${name}' is not a directive`;
    if (modifier !== "" && modifier !== "{LITERAL}") {
      const inner = modifier.slice(1, -1).trim().toUpperCase();
      if (!ending.endsWith(":") || (inner !== "LITERAL" && !isOneSlipApart(inner, "LITERAL")))
        return undefined;
      const replacement = `${name}{LITERAL}:`;
      return {
        ...span,
        rule: "misspelt-directive",
        message: `${dead} with '${modifier}'; write '${replacement}'`,
        replacement,
      };
    }
    const replacement = `${name}${modifier}:`;
    if (ending.endsWith(":")) {
      if (!this.isPlainly(name) && isProse(pattern)) return undefined;
      return {
        ...span,
        rule: "space-before-colon",
        message: `${dead}: there is a space before its colon`,
        replacement,
      };
    }
    if (!this.lacksColon(suspect)) return undefined;
    return { ...span, rule: "missing-colon", message: `${dead}: it has no colon`, replacement };
  }

  /** Whether the name is hardly anything but a directive's. */
  private isPlainly(name: ByteString): boolean {
    return name.includes("CHECK") || withoutSuffix(name) !== name;
  }

  private lacksColon(suspect: Suspect): boolean {
    const { name, pattern, ending, start } = suspect;
    if (pattern.trim() === "") return name.endsWith("-EMPTY") && ending === "";
    if (!/^[ \t]/.test(pattern) || continuesSentence(pattern)) return false;
    const isTitle = /^[A-Z ]+$/.test(pattern) && !this.isAmongDirectives(start);
    if (isTitle) return false;
    if (!this.isPlainly(name))
      return ending !== "." && !/^ [a-z]{9,}:/.test(pattern) && this.seemsPattern(suspect);
    const isInSentence = this.continuesComment(start) && /[a-z,]$/.test(this.file.lineBefore(start));
    return !(isInSentence && isProse(pattern));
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

  /** For a name that could start a sentence too. */
  private seemsPattern({ pattern, start }: Suspect): boolean {
    const text = pattern.trim();
    if (text === "") return false;
    if (hasBlock(text) || (this.lacksDirectives() && !continuesSentence(text))) return true;
    if (isProse(text)) return !continuesSentence(text.toLowerCase()) && this.isAmongDirectives(start);
    if (looksLikeCode(text) || this.isAmongDirectives(start)) return true;
    // A test's checks often quote its input.
    const nearby = this.file.text.slice(Math.max(0, start - quotingDistance), start + quotingDistance);
    return nearby.indexOf(text) !== nearby.lastIndexOf(text);
  }

  private judgeName(suspect: Suspect): Slip | undefined {
    const { name, start, modifier, ending } = suspect;
    const compact = name.replace(/[ \t]*-?[ \t]+-?/, "-");
    const isSplit = compact !== name && this.vocabulary.isDirective(compact);
    const respelling = isSplit
      ? ({ rule: "misspelt-directive", meant: [compact], isSure: true } as const)
      : this.respell(compact);
    const prefix = withoutSuffix(name);
    if (!respelling && !/^[A-Z][^a-z \t]*$|CHECK|-(?:NEXT|LABEL|DAG|NOT|SAME)$/.test(name)) return undefined;
    if (this.otherRuns.mayEnable(prefix) || this.isTurnedOff(prefix, start)) return undefined;

    // A misspelling is one line. Many lines with one name are a prefix of their own.
    const isFamily = this.familySize(prefix) > 2 && respelling?.rule === "misspelt-directive";
    if (!respelling || isFamily || (!respelling.isSure && !this.otherRuns.areAllKnown())) {
      if (!this.file.isSilenced(start) && !this.unused.get(prefix)?.push(suspect))
        this.unused.set(prefix, [suspect]);
      return undefined;
    }
    const { rule, meant, isSure } = respelling;
    const couldBeWord = /^[A-Z]?[a-z\d]+$/.test(name) || (!isSure && !this.isPlainly(name));
    if (couldBeWord && !this.seemsPattern(suspect)) return undefined;
    const message = `'${name}:' is not a directive; did you mean ${quoted(meant)}?`;
    const isClear = meant.length === 1 && (isSure || this.isClearSlip(name, meant[0]));
    const replacement = isClear ? `${meant[0]}${modifier}:` : undefined;
    return { start, end: start + name.length + modifier.length + ending.length, rule, message, replacement };
  }

  /** People turn checks off with an X in front or a `_` inside. Done to many lines or with a FIXME, it is no slip. */
  private isTurnedOff(prefix: ByteString, offset: number): boolean {
    const isMarked = (name: ByteString): boolean =>
      [name.replace(/^x/i, ""), name.replace(/(?<=^[A-Z])_/, "")].some(
        (rest) => rest !== name && this.vocabulary.isDirective(rest),
      );
    if (!isMarked(prefix)) return false;
    this.markedHeads ??= this.heads.others.filter(({ word }) => isMarked(word)).length;
    return this.markedHeads > 1 || this.file.isAcknowledged(offset);
  }

  /** A letter at the edge of a part tells prefixes apart, or turns one off. One inside a long part is a slip. */
  private isClearSlip(name: ByteString, meant: ByteString): boolean {
    const parts = name.split("-");
    const at = meant.split("-").findIndex((part, index) => part !== parts[index]);
    const [wrong, right] = [parts[at] ?? "", meant.split("-")[at] ?? ""];
    return right.length > 3 && wrong[0] === right[0] && wrong.at(-1) === right.at(-1);
  }

  private respell(name: ByteString): Respelling | undefined {
    if (!this.respellings.has(name)) this.respellings.set(name, respell(name, this.vocabulary.prefixes));
    return this.respellings.get(name);
  }

  /** How many different directives are written with the prefix. */
  private familySize(prefix: ByteString): number {
    if (!this.familySizes) {
      this.familySizes = new Map();
      for (const word of new Set(this.heads.others.map((head) => head.word))) {
        const base = withoutSuffix(word);
        this.familySizes.set(base, (this.familySizes.get(base) ?? 0) + (base === word ? 1 : 2));
      }
    }
    return this.familySizes.get(prefix) ?? 0;
  }

  private unusedPrefix(prefix: ByteString, uses: readonly Suspect[]): Slip[] {
    const isMeant = (use: Suspect): boolean =>
      this.isPlainly(use.name) || (prefix.length > 1 && this.seemsCheck(use));
    const hasTwoSuffixes = this.vocabulary.isDirective(prefix);
    if (!hasTwoSuffixes && !(uses.some(isMeant) && this.otherRuns.areAllKnown())) return [];
    const [{ start }] = uses;
    const count = uses.length > 1 ? `, so ${uses.length} lines are not checked` : "";
    const message = hasTwoSuffixes
      ? `'${uses[0].name}:' is not a directive: FileCheck takes one suffix only`
      : `no RUN line enables the prefix '${prefix}'${count}`;
    return [
      {
        start,
        end: start + prefix.length,
        rule: hasTwoSuffixes ? "misspelt-directive" : "unused-prefix",
        message,
      },
    ];
  }

  /** For a name in capitals, which could label a remark too. */
  private seemsCheck({ name, pattern, start }: Suspect): boolean {
    if (hasBlock(pattern) || this.lacksDirectives()) return true;
    if (isProse(pattern) || !/^[ \t]/.test(pattern)) return false;
    const stem = /^[A-Z]{2,}/.exec(name)?.[0];
    const isRelative =
      stem !== undefined && this.vocabulary.prefixes.some((prefix) => prefix.startsWith(stem));
    const standsAlone = name.length > 2 && !this.continuesComment(start);
    return (
      pattern.trim() !== "" &&
      (this.isAmongDirectives(start) || ((isRelative || standsAlone) && looksLikeCode(pattern)))
    );
  }
}
