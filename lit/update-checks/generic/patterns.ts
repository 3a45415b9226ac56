// Turns a line of output into a FileCheck pattern that matches it.
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { encodeText } from "../../../support/bytes.ts";
import { escapeRegex } from "../../../support/escape-regex.ts";
import { anySuffix } from "../check-lines.ts";
import { obeyedKeyword } from "../escapes.ts";
import type { Job } from "../mode.ts";
import type { Capture, Language } from "./language.ts";

const keywords = `${obeyedKeyword}|END\\.|NOTE: (?=Assertions|These)`;

/** Finds the text that cannot stand in a pattern as it is. */
export function specialTextOf({ shell, path, checks }: Job, language: Language): RegExp {
  const { tempBase, cwd } = shell.paths;
  const folders = [`${tempBase}.tmp`, dirname(tempBase), dirname(path), cwd].filter(
    (folder) => folder !== "/",
  );
  const paths = folders
    .sort((a, b) => b.length - a.length)
    .map((folder) => `${escapeRegex(encodeText(folder))}(?![\\w-])`);
  const directives = `(?:${checks.prefixes.map(escapeRegex).join("|")})${anySuffix}:`;
  const reserved = [keywords, directives, language.reservedText?.source].filter(Boolean).join("|");
  return new RegExp(
    `(?<path>${paths.join("|")}|(?<![\\w./])${escapeRegex(tmpdir())}/[\\w./-]+)|(?<reserved>${reserved})|(?<control>[\\0\\r])|\\{\\{+|\\[\\[+`,
    "g",
  );
}

/** A part of a pattern. Only a literal one can be changed by what follows it. */
export interface Piece {
  readonly text: string;
  readonly kind: "literal" | "regex" | "variable";
}

const regex = (source: string): Piece => ({ text: `{{${source}}}`, kind: "regex" });

export const lineStart: Piece = regex("^");
export const lineEnd: Piece = regex("$");

/** Keeps a literal's last brace or bracket from joining those that follow. */
export function joinPieces(pieces: readonly Piece[]): string {
  const present = pieces.filter(({ text }) => text !== "");
  return present
    .map(({ text, kind }, index) => {
      const last = text.at(-1) ?? "";
      const joins = kind === "literal" && "{[".includes(last) && present[index + 1] !== undefined;
      return joins && (last === "[" || present[index + 1].kind === "regex")
        ? `${text.slice(0, -1)}{{\\${last}}}`
        : text;
    })
    .join("");
}

/** Writes the patterns of one file. */
export class PatternWriter {
  private readonly language: Language;
  private readonly special: RegExp;
  private readonly variables = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  constructor(special: RegExp, language: Language) {
    this.language = language;
    this.special = special;
  }

  /** Forgets the variables so far. */
  startScope(): void {
    this.variables.clear();
    this.counts.clear();
  }

  piecesOf(line: string): Piece[] {
    const pieces: Piece[] = [];
    const captures = this.language.capturesIn(line);
    let position = 0;
    let next = 0;
    const advanceTo = (end: number): void => {
      for (; next < captures.length && captures[next].start < end; next++) {
        const capture = captures[next];
        if (capture.start < position || capture.start + capture.text.length > end) continue;
        pieces.push(
          { text: line.slice(position, capture.start), kind: "literal" },
          this.variableFor(capture),
        );
        position = capture.start + capture.text.length;
      }
      pieces.push({ text: line.slice(position, end), kind: "literal" });
    };
    for (const { 0: text, index, groups = {} } of line.matchAll(this.special)) {
      // A reserved word is harmless once its last character is apart from the rest.
      advanceTo(groups.reserved ? index + text.length - 1 : index);
      if (groups.reserved) pieces.push(regex(`[${text.at(-1)}]`));
      else pieces.push(regex(groups.path ? ".*" : groups.control ? "[^ -~]" : escapeRegex(text)));
      position = index + text.length;
    }
    advanceTo(line.length);
    return pieces;
  }

  private variableFor({ text, sigil = "", stem, pattern, isDefinition }: Capture): Piece {
    const known = isDefinition ? undefined : this.variables.get(sigil + text);
    if (known) return { text: `[[${known}]]`, kind: "variable" };
    const number = this.counts.get(stem) ?? 0;
    this.counts.set(stem, number + 1);
    this.variables.set(sigil + text, stem + number);
    return { text: `[[${stem}${number}:${pattern}]]`, kind: "variable" };
  }
}
