// Finds the directives that a name may have been meant as.
import type { ByteString } from "../../support/bytes.ts";
import { isOneSlipApart, isTransposition } from "../../support/edit-distance.ts";
import type { LintRule } from "./finding.ts";
import { suffixes } from "./vocabulary.ts";

export interface Respelling {
  readonly rule: LintRule;
  readonly meant: readonly ByteString[];
  /** Whether the name can hardly be a prefix in its own right. */
  readonly isSure: boolean;
}

interface Spelling {
  readonly prefix: ByteString;
  readonly suffix: string;
  readonly name: ByteString;
}

/** One slip from a suffix, and yet words that people end prefixes with. */
const ordinaryEndings = new Set(
  "DBG SME EXT SEXT TEXT NEST NEAT HOT GOT ROT DOT BOT NAME SAFE SAVE SOME NOP NON NOW NOR NOTE TAG LAG FAG DIAG DA".split(
    " ",
  ),
);

const folded = (name: ByteString): string => name.toUpperCase().replaceAll("_", "-");
const joined = (name: ByteString): string => folded(name).replaceAll("-", "");
const sortedParts = (name: ByteString): string => name.split("-").sort().join("-");
export const digitsOf = (name: ByteString): string => name.replace(/\D/g, "");

function spellingsFor(name: ByteString, prefixes: readonly ByteString[]): Spelling[] {
  const count = /\d+$/.exec(name)?.[0];
  const endings = [
    ...suffixes,
    "LITERAL",
    ...(count && /[a-z][-_]?\d+$/i.test(name) ? [`COUNT-${count}`] : []),
  ];
  return prefixes.flatMap((prefix) => [
    { prefix, suffix: "", name: prefix },
    ...endings.map((suffix) => ({ prefix, suffix, name: `${prefix}-${suffix}` })),
  ]);
}

function written({ prefix, suffix, name }: Spelling): ByteString {
  return suffix === "LITERAL" ? `${prefix}{LITERAL}` : name;
}

function isSuffixSlip(name: ByteString, { prefix, suffix }: Spelling): boolean {
  if (suffix === "" || !name.startsWith(`${prefix}-`)) return false;
  const ending = name.slice(prefix.length + 1).toUpperCase();
  if (ordinaryEndings.has(ending)) return false;
  if (digitsOf(ending) !== digitsOf(suffix)) return false;
  return isOneSlipApart(ending, suffix) || (suffix === "LABEL" && ending === "LBL");
}

/** Prefixes often differ from each other in one letter, but not within the word CHECK, and not by a swap. */
function isPrefixSlip(base: ByteString, prefix: ByteString): boolean {
  if (prefix.length >= 4 && isTransposition(base, prefix) && digitsOf(base) === digitsOf(prefix)) return true;
  const [before, after] = prefix.split("CHECK");
  if (after === undefined || !base.startsWith(before) || !base.endsWith(after)) return false;
  const word = base.slice(before.length, base.length - after.length);
  const isExtended = word.includes("CHECK") && word !== "CHECKK" && word !== "CCHECK";
  return !isExtended && isOneSlipApart(word, "CHECK");
}

function baseFor(name: ByteString, { suffix }: Spelling): ByteString | undefined {
  if (suffix === "") return name;
  return name.endsWith(`-${suffix}`) ? name.slice(0, -suffix.length - 1) : undefined;
}

function hasUnderscores(name: ByteString, to: Spelling): boolean {
  return name !== to.name && name.replaceAll("_", "-") === to.name.replaceAll("_", "-");
}

function isAnySlip(name: ByteString, to: Spelling): boolean {
  return isOneSlipApart(name, to.name) && to.prefix.length > 2 && digitsOf(name) === digitsOf(to.name);
}

/** From the surest kind of slip to the least sure. */
const slips: readonly [LintRule, (name: ByteString, to: Spelling) => boolean][] = [
  ["underscore", hasUnderscores],
  ["wrong-case", (name, to) => name !== to.name && folded(name) === folded(to.name)],
  ["misspelt-directive", (name, to) => joined(name) === joined(to.name)],
  ["misspelt-directive", (name, to) => to.suffix !== "" && sortedParts(name) === sortedParts(to.name)],
  ["misspelt-directive", isSuffixSlip],
  ["misspelt-directive", (name, to) => isPrefixSlip(baseFor(name, to) ?? "", to.prefix)],
  ["misspelt-directive", isAnySlip],
];

/** `name` is no directive. */
export function respell(name: ByteString, prefixes: readonly ByteString[]): Respelling | undefined {
  const spellings = spellingsFor(name, prefixes).filter((to) => Math.abs(to.name.length - name.length) <= 2);
  for (const [rule, isSlipFor] of slips) {
    const meant = spellings.filter((spelling) => isSlipFor(name, spelling)).map(written);
    if (meant.length > 0) return { rule, meant: [...new Set(meant)], isSure: isSlipFor !== isAnySlip };
  }
  return undefined;
}
