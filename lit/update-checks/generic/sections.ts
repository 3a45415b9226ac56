// Cuts one run's output at its labels and dividers, and writes a check for every line.
import { splitLines } from "../../../support/lines.ts";
import { stripEnd } from "../blanks.ts";
import type { CheckRun } from "../capture.ts";
import { applyFilters } from "../filters.ts";
import type { Job } from "../mode.ts";
import { noteOpening } from "../note.ts";
import type { Language } from "./language.ts";
import { joinPieces, lineEnd, lineStart, PatternWriter, type Piece } from "./patterns.ts";

/** The checks of each section, each without its comment mark and prefix, by the section's key. */
export type Sections = Map<string, string[]>;

/** Gives the same keys to the sections of an output and to the places in a test where their checks go. */
export class SectionKeys {
  private dividers = 0;
  private readonly seen = new Map<string, number>();

  static labelIn(key: string): string | undefined {
    return / (.*) /.exec(key)?.[1];
  }

  get first(): string {
    return `${this.dividers}`;
  }

  forDivider(): string {
    this.dividers++;
    return this.first;
  }

  forLabel(name: string): string {
    const key = `${this.dividers} ${name}`;
    const count = this.seen.get(key) ?? 0;
    this.seen.set(key, count + 1);
    return `${key} ${count}`;
  }
}

interface Part {
  readonly key: string;
  readonly hasLabel: boolean;
  readonly lines: string[];
}

/** Whether the blanks around a pattern are part of it. */
function keepsBlanks({ settings }: CheckRun): boolean {
  return settings.matchFullLines && settings.strictWhitespace;
}

/** A repair does without labels, which can match too early. */
function cut(lines: readonly string[], language: Language, { isRepair }: Job): Part[] {
  const keys = new SectionKeys();
  const parts: Part[] = [{ key: keys.first, hasLabel: false, lines: [] }];
  for (const line of lines) {
    const name = isRepair ? undefined : language.labelOf(line);
    if (name !== undefined) parts.push({ key: keys.forLabel(name), hasLabel: true, lines: [] });
    else if (language.isDivider?.(line)) parts.push({ key: keys.forDivider(), hasLabel: false, lines: [] });
    parts[parts.length - 1].lines.push(line);
  }
  return parts;
}

class SectionWriter {
  private readonly run: CheckRun;
  private readonly language: Language;
  private readonly patterns: PatternWriter;
  /** Whether the last line that was checked is the one just above. */
  private isAdjacent = false;

  constructor(run: CheckRun, language: Language, special: RegExp) {
    this.run = run;
    this.language = language;
    this.patterns = new PatternWriter(special, language);
  }

  write({ lines, hasLabel }: Part, isWanted: (line: string) => boolean): string[] {
    if (hasLabel) this.patterns.startScope();
    return lines.flatMap((line, index) => {
      const checks = index === 0 && hasLabel ? this.label(line) : isWanted(line) ? this.ordinary(line) : [];
      this.isAdjacent = checks.length > 0;
      return checks;
    });
  }

  private ordinary(line: string): string[] {
    if (line === "" && this.isAdjacent) return ["-EMPTY:"];
    if (line === "" && !this.language.isExact) return [];
    return [this.check(this.isAdjacent ? "-NEXT" : "", joinPieces(this.piecesOf(line)))];
  }

  /** A label can hold no variable, so the rest of its line is a second check. */
  private label(line: string): string[] {
    const pieces = this.piecesOf(line);
    const split = pieces.findIndex(({ kind }) => kind === "variable");
    if (split < 0) return [this.check("-LABEL", joinPieces(pieces))];
    const head = joinPieces(pieces.slice(0, split));
    if (this.run.settings.matchFullLines || !/\w/.test(head)) return [this.check("", joinPieces(pieces))];
    // The sigil reads better with its name, and a blank at the end of a pattern would be lost.
    const sigil = /[ %^]*$/.exec(head)?.[0] ?? "";
    const start = this.language.isExact ? [lineStart] : [];
    const rest = joinPieces([...start, { text: sigil, kind: "literal" }, ...pieces.slice(split)]);
    return [this.check("-LABEL", head.slice(0, head.length - sigil.length)), this.check("-SAME", rest)];
  }

  private piecesOf(line: string): Piece[] {
    const { matchFullLines } = this.run.settings;
    const trimmed = stripEnd(line);
    const needsAnchors = keepsBlanks(this.run) ? line !== trimmed : this.language.isExact && !matchFullLines;
    if (needsAnchors || trimmed === "") return [lineStart, ...this.patterns.piecesOf(line), lineEnd];
    // An operation's name at the end of a pattern would match any longer one.
    const endsInName = !matchFullLines && /(^|=)\s*[\w.]+$/.test(trimmed);
    return endsInName ? [...this.patterns.piecesOf(line), lineEnd] : this.patterns.piecesOf(trimmed);
  }

  /** The patterns line up, so the output's indentation shows. */
  private check(suffix: string, pattern: string): string {
    const gap = keepsBlanks(this.run) ? "" : " ".repeat("-LABEL ".length - suffix.length);
    return `${suffix}:${gap}${pattern}`;
  }
}

export function sectionsOf(run: CheckRun, language: Language, job: Job, special: RegExp): Sections {
  // A tool that copies comments would print the checks themselves.
  const isEcho = (line: string): boolean => line.includes(noteOpening) || job.checks.has(line);
  const echoes =
    run.output.includes(job.note) ||
    job.source.some(({ text }) => text.includes("RUN:") && run.output.includes(text));
  const isComplete = language.isExact && job.format.filters.length === 0 && !echoes;
  const nothingMore = keepsBlanks(run) ? "-NOT:{{.}}" : "-NOT: {{.}}";
  const writer = new SectionWriter(run, language, special);
  const sections: Sections = new Map();
  for (const part of cut(splitLines(run.output), language, job)) {
    const kept = new Set(applyFilters(part.lines, job.format));
    const checks = writer.write(part, (line) => kept.has(line) && !(echoes && (isEcho(line) || line === "")));
    const opening = isComplete && sections.size === 0 && checks.length > 0 ? [nothingMore] : [];
    sections.set(part.key, [...opening, ...checks, ...(isComplete ? [nothingMore] : [])]);
  }
  return sections;
}
