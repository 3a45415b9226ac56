import type { Anchor, Category, PatternNode, SetMember } from "./pattern-tree.ts";

const anchors: Record<Anchor, string> = {
  start: "^",
  end: "$",
  lineStart: "(?<![^\\n])",
  lineEnd: "(?![^\\n])",
  endOrFinalNewline: "(?=\\n?$)",
};

const asciiCategories: Record<Category, string> = { d: "\\d", s: " \\t-\\r", w: "\\w" };

const unicodeCategories: Record<Category, string> = {
  d: "\\p{Nd}",
  s: "\\p{White_Space}\\x1c-\\x1f",
  w: "\\p{L}\\p{N}_",
};

// Unicode properties take long to compile, and ASCII text gives the same matches without them.
const categoriesForAsciiText: Record<Category, string> = { ...asciiCategories, s: " \\t-\\r\\x1c-\\x1f" };

/** The source of a JavaScript expression, for the `u` flag, that matches what the tree does. */
export function translatePattern(node: PatternNode, textIsAscii: boolean): string {
  const translate = (child: PatternNode): string => translatePattern(child, textIsAscii);
  switch (node.kind) {
    case "character":
      return character(node.code);
    case "set":
      return translateSet(node.members, node.negated, textIsAscii);
    case "anchor":
      return anchors[node.anchor];
    case "boundary":
      return translateBoundary(node.negated, node.ascii || textIsAscii);
    case "reference":
      return `(?:\\${node.group})`;
    case "sequence":
      return node.items.map(translate).join("");
    case "choice":
      return `(?:${node.items.map(translate).join("|")})`;
    case "capture":
      return `(${translate(node.body)})`;
    case "look":
      return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${translate(node.body)})`;
    case "repeat":
      return `(?:${translate(node.body)}){${node.min},${node.max === Infinity ? "" : node.max}}${node.lazy ? "?" : ""}`;
  }
}

function character(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

function translateSet(members: readonly SetMember[], negated: boolean, textIsAscii: boolean): string {
  let included = "";
  const complements: string[] = [];
  for (const member of members) {
    if (member.kind === "range") {
      included += `${character(member.first)}-${character(member.last)}`;
      continue;
    }
    const categories = member.ascii
      ? asciiCategories
      : textIsAscii
        ? categoriesForAsciiText
        : unicodeCategories;
    if (member.negated) complements.push(`[^${categories[member.category]}]`);
    else included += categories[member.category];
  }
  if (complements.length === 0) return `[${negated ? "^" : ""}${included}]`;
  return `(?:(?${negated ? "!" : "="}[${included}]|${complements.join("|")})[^])`;
}

function translateBoundary(negated: boolean, ascii: boolean): string {
  if (ascii) return negated ? "\\B" : "\\b";
  const word = `[${unicodeCategories.w}]`;
  return `(?${negated ? "!" : "="}(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
}
