import { parsePattern } from "./parse-pattern.ts";
import { checkSameLaterMatches, checkSameMatch, requiredText } from "./pattern-facts.ts";
import type { PatternTree } from "./pattern-tree.ts";
import { parseTemplate } from "./template.ts";
import { translatePattern } from "./translate-pattern.ts";

const compiled = new Map<string, PythonPattern>();

/** A regular expression with the meaning that Python gives it. What cannot have that meaning is a `ScriptError`. */
export class PythonPattern {
  private readonly tree: PatternTree;
  /** Most texts lack this, so most patterns are never compiled. */
  private readonly required: string;
  private asciiExpression: RegExp | undefined;
  private unicodeExpression: RegExp | undefined;

  private constructor(source: string) {
    this.tree = parsePattern(source);
    checkSameMatch(this.tree.root);
    this.required = this.tree.ignoreCase ? "" : requiredText(this.tree.root);
  }

  static of(source: string): PythonPattern {
    let pattern = compiled.get(source);
    if (!pattern) compiled.set(source, (pattern = new PythonPattern(source)));
    return pattern;
  }

  /** A pattern that matches just this text. Braces stay as they are where they can, since REDEFINE compares names. */
  static escape(text: string): string {
    return text.replace(/[\\^$.|?*+()[\]]|\{(?=[\d,])/g, "\\$&");
  }

  occursIn(text: string): boolean {
    return text.includes(this.required) && text.search(this.expressionFor(text)) >= 0;
  }

  /** As `re.match`. */
  starts(text: string): boolean {
    return text.includes(this.required) && text.search(this.expressionFor(text)) === 0;
  }

  matchesIn(text: string): RegExpExecArray[] {
    return [...text.matchAll(this.expressionFor(text))];
  }

  /** A function that does as `re.sub` does. Only in a template do backslashes have a meaning. */
  replacer(replacement: string, isTemplate = false): (text: string) => string {
    checkSameLaterMatches(this.tree.root);
    const template = isTemplate ? parseTemplate(replacement, this.tree) : [replacement];
    const expand = (...groups: (string | undefined)[]): string =>
      template.map((part) => (typeof part === "string" ? part : (groups[part] ?? ""))).join("");
    return (text) => (text.includes(this.required) ? text.replace(this.expressionFor(text), expand) : text);
  }

  private expressionFor(text: string): RegExp {
    return /[^\0-\x7f]/.test(text)
      ? (this.unicodeExpression ??= this.compile(false))
      : (this.asciiExpression ??= this.compile(true));
  }

  private compile(textIsAscii: boolean): RegExp {
    return new RegExp(translatePattern(this.tree.root, textIsAscii), this.tree.ignoreCase ? "giu" : "gu");
  }
}
