// Finds the lines that were meant as directives, and that FileCheck passes over.
import type { ByteString } from "../../support/bytes.ts";
import { Evidence } from "./evidence.ts";
import type { Head, Heads } from "./heads.ts";
import type { LintedFile, Slip } from "./linted-file.ts";
import { findPunctuationSlip } from "./punctuation.ts";
import { respell, type Respelling } from "./spelling.ts";
import { isPlainlyDirective, suspectOf, wrongHyphen, type Suspect } from "./suspect.ts";
import { withoutSuffix, type Vocabulary } from "./vocabulary.ts";

/** What is known of the prefixes that other runs use. It is asked for only when a line is in doubt. */
export interface OtherRuns {
  /** Whether a name that is neither in the vocabulary nor possible is sure to be dead. */
  areAllKnown(): boolean;
  mayEnable(prefix: ByteString): boolean;
}

/** Of a name with a prefix. A file that needs more has its other dead names reported as unused prefixes. */
const mostComparisons = 50_000;
const prefixLike = /^[A-Z][^a-z \t]*$|CHECK|-(?:NEXT|LABEL|DAG|NOT|SAME)$/;

/** A letter at the edge of a part tells prefixes apart, or turns one off. One inside a long part is a slip. */
function isClearSlip(name: ByteString, meant: ByteString): boolean {
  const parts = name.split("-");
  const at = meant.split("-").findIndex((part, index) => part !== parts[index]);
  const [wrong, right] = [parts[at] ?? "", meant.split("-")[at] ?? ""];
  return right.length > 3 && wrong[0] === right[0] && wrong.at(-1) === right.at(-1);
}

function misspelling({ name, start, end, modifier }: Suspect, { rule, meant, isSure }: Respelling): Slip {
  const message = `'${name}:' is not a directive; did you mean ${meant.map((each) => `'${each}:'`).join(" or ")}?`;
  const isClear = meant.length === 1 && (isSure || isClearSlip(name, meant[0]));
  return { start, end, rule, message, replacement: isClear ? `${meant[0]}${modifier}:` : undefined };
}

export class DeadDirectives {
  private readonly file: LintedFile;
  private readonly heads: Heads;
  private readonly vocabulary: Vocabulary;
  private readonly otherRuns: OtherRuns;
  private readonly evidence: Evidence;
  private readonly respellings = new Map<ByteString, Respelling | undefined>();
  /** The lines of each prefix that is no misspelling, and that nothing enables. */
  private readonly unused = new Map<ByteString, Suspect[]>();

  constructor(file: LintedFile, heads: Heads, vocabulary: Vocabulary, otherRuns: OtherRuns) {
    this.file = file;
    this.heads = heads;
    this.vocabulary = vocabulary;
    this.otherRuns = otherRuns;
    this.evidence = new Evidence(file, heads, vocabulary);
  }

  find(): Slip[] {
    const slips = this.heads.others.flatMap((head) => this.judge(head) ?? []);
    return [...slips, ...[...this.unused].flatMap(([prefix, uses]) => this.unusedPrefix(prefix, uses) ?? [])];
  }

  private judge(head: Head): Slip | undefined {
    const suspect = suspectOf(head, this.file, this.vocabulary);
    if (!suspect) return undefined;
    return this.vocabulary.isDirective(suspect.name)
      ? findPunctuationSlip(suspect, this.evidence)
      : this.judgeName(suspect);
  }

  private judgeName(suspect: Suspect): Slip | undefined {
    const { name, start } = suspect;
    const prefix = withoutSuffix(name);
    const respelling = this.respell(name);
    if (!respelling && !prefixLike.test(name)) return undefined;
    if (this.otherRuns.mayEnable(prefix) || this.evidence.isTurnedOff(suspect)) return undefined;

    if (respelling && this.isMisspelling(prefix, respelling)) {
      const couldBeWord = /^[A-Z]?[a-z\d]+$/.test(name) || (!respelling.isSure && !isPlainlyDirective(name));
      return !couldBeWord || this.evidence.seemsPattern(suspect)
        ? misspelling(suspect, respelling)
        : undefined;
    }
    if (!this.file.isSilenced(start)) this.noteUnused(prefix, suspect);
    return undefined;
  }

  private noteUnused(prefix: ByteString, use: Suspect): void {
    const uses = this.unused.get(prefix);
    if (uses) uses.push(use);
    else this.unused.set(prefix, [use]);
  }

  /** The alternative is a prefix in its own right, which happens to be near another. */
  private isMisspelling(prefix: ByteString, { rule, meant, isSure }: Respelling): boolean {
    const garblesCheck = meant[0].includes("CHECK") && !prefix.includes("CHECK");
    if (rule !== "misspelt-directive" || (isSure && garblesCheck)) return true;
    return !this.evidence.hasFamily(prefix) && (isSure || this.otherRuns.areAllKnown());
  }

  private respell(name: ByteString): Respelling | undefined {
    const joined = name.replace(wrongHyphen, "-");
    if (this.vocabulary.isDirective(joined))
      return { rule: "misspelt-directive", meant: [joined], isSure: true };
    const { prefixes } = this.vocabulary;
    if (!this.respellings.has(joined) && this.respellings.size * prefixes.length < mostComparisons)
      this.respellings.set(joined, respell(joined, prefixes));
    return this.respellings.get(joined);
  }

  private unusedPrefix(prefix: ByteString, uses: readonly Suspect[]): Slip | undefined {
    const [{ name, start, end }] = uses;
    if (this.vocabulary.isDirective(prefix)) {
      const message = `'${name}:' is not a directive: FileCheck takes one suffix only`;
      return { start, end, rule: "misspelt-directive", message };
    }
    if (!uses.some((use) => this.evidence.seemsCheck(use)) || !this.otherRuns.areAllKnown()) return undefined;
    const count = uses.length > 1 ? `, so ${uses.length} lines are not checked` : "";
    return {
      start,
      end,
      rule: "unused-prefix",
      message: `no RUN line enables the prefix '${prefix}'${count}`,
    };
  }
}
