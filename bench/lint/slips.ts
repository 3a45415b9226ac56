// Puts into a test the slips that people make.
import type { ByteString } from "../../support/bytes.ts";
import type { Random } from "../filecheck/random.ts";

/** What a test has for a slip to damage. */
export interface Material {
  /** The prefixes that its RUN lines enable. */
  readonly prefixes: readonly string[];
  readonly random: Random;
}

/** Gives the line with a slip in it, or undefined if this kind of slip does not apply to the line. */
type Slip = (line: ByteString, material: Material) => ByteString | undefined;

interface DirectiveParts {
  readonly prefix: string;
  /** With its hyphen, or empty. */
  readonly suffix: string;
  readonly pattern: ByteString;
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** Drops, doubles, replaces or swaps a letter. */
function typo(word: string, random: Random): string {
  const at = random.pick([...word.matchAll(/[a-z]/gi)]).index;
  const letter =
    word[at] === word[at].toUpperCase() ? random.pick(letters) : random.pick(letters).toLowerCase();
  const swapped = word.slice(at + 1, at + 2) + word[at] + word.slice(at + 2);
  const rests = [word.slice(at + 1), word[at] + word.slice(at), letter + word.slice(at + 1), swapped];
  return word.slice(0, at) + random.pick(rests);
}

function otherCase(word: string, random: Random): string {
  const lower = word.toLowerCase();
  return random.pick([lower, word[0] + lower.slice(1), word.slice(0, -1) + lower.slice(-1)]);
}

function onDirective(rewrite: (parts: DirectiveParts, random: Random) => ByteString | undefined): Slip {
  return (line, { prefixes, random }) => {
    const shape = /^(\W*)([\w-]+?)(-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY)|):(.*)$/;
    const [, leader, prefix, suffix, pattern] = shape.exec(line) ?? [];
    const rewritten = prefixes.includes(prefix) ? rewrite({ prefix, suffix, pattern }, random) : undefined;
    if (rewritten === undefined) return undefined;
    // A slip that gives another working directive is beyond any lint.
    const [, , newPrefix, , newPattern] = shape.exec(rewritten) ?? [];
    return prefixes.includes(newPrefix) && newPattern === pattern ? undefined : leader + rewritten;
  };
}

function inRegex(replace: (regex: string, random: Random) => string): Slip {
  return onDirective(({ prefix, suffix, pattern }, random) => {
    const changed = pattern.replace(/\{\{.*?\}\}|\[\[\w+:.*?\]\](?!\])/, (block) => replace(block, random));
    return `${prefix}${suffix}:${changed}`;
  });
}

export const slips: Readonly<Record<string, Slip>> = {
  "misspelt prefix": onDirective(
    ({ prefix, suffix, pattern }, random) => `${typo(prefix, random)}${suffix}:${pattern}`,
  ),
  "misspelt suffix": onDirective(({ prefix, suffix, pattern }, random) =>
    suffix ? `${prefix}-${typo(suffix.slice(1), random)}:${pattern}` : undefined,
  ),
  "wrong case": onDirective(({ prefix, suffix, pattern }, random) =>
    suffix && random.below(2) === 0
      ? `${prefix}${otherCase(suffix, random)}:${pattern}`
      : `${otherCase(prefix, random)}${suffix}:${pattern}`,
  ),
  "missing colon": onDirective(
    ({ prefix, suffix, pattern }) => `${prefix}${suffix}${pattern.replace(/^(?=\S)/, " ")}`,
  ),
  "space before the colon": onDirective(({ prefix, suffix, pattern }) => `${prefix}${suffix} :${pattern}`),
  underscore: onDirective(
    ({ prefix, suffix, pattern }) => `${(prefix + suffix).replace(/-(?!.*-)/, "_")}:${pattern}`,
  ),
  "prefix that is not enabled": onDirective(
    ({ prefix, suffix, pattern }, random) =>
      `${random.pick([`${prefix}-OLD`, `${prefix}9`, "LEGACY"])}${suffix}:${pattern}`,
  ),
  "Perl class": inRegex((block, random) =>
    block.replace(/\[0-9\]|\.(?=[*+])/, random.pick(["\\d", "\\w", "\\s"])),
  ),
  "}}}": inRegex((block) => block.replace(/[*+]\}\}$/, "{1,9}}}")),
  "misspelt RUN": (line, { random }) => {
    const [, leader, command] = /^(\W*)RUN:(.*)$/.exec(line) ?? [];
    const keyword = random.pick([`${typo("RUN", random)}:`, `${otherCase("RUN", random)}:`, "RUN", "RUN :"]);
    return command === undefined || keyword.includes("RUN:") ? undefined : leader + keyword + command;
  },
  "misspelt feature": (line, { random }) =>
    line.replace(/(?<=^\W*(?:REQUIRES|UNSUPPORTED|XFAIL): *!?)[\w-]{5,}(?![=\w-])/, (feature) =>
      random.pick([typo(feature, random), feature.replace("-", "_")]),
    ),
};
