// Patterns and inputs over a tiny alphabet, so that most patterns match and many can match in several ways.
import type { Random } from "./random.ts";

const atoms = [
  "a",
  "b",
  "a",
  "b",
  "c",
  "A",
  ".",
  ".",
  "[ab]",
  "[^a]",
  "[a-c]",
  "[[:space:]]",
  "[[:upper:]]",
  " ",
];
// LLVM misses matches in which two anchors meet at one place, if the first is a word's or the second is
// copied by a count or a back-reference. We find them (see docs/compatibility.md), so these anchors cannot meet so.
const anchors = ["^", "$", "[[:>:]][ ]", "[[:<:]]a"];
const repeatableAnchors = ["^a", "$[[:space:]]", "[[:>:]][ ]", "[[:<:]]a"];
const quantifiers = ["", "", "", "*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}"];
const syntax = [
  ..."a b 1 9 ( ) ( ) [ ] [ ] [^ { } {1} {2, | * + ? ^ $ \\ \\1 . , - - : = \xe9".split(" "),
  ..."[: :] [. .] [= =] [:alpha:] [.tab.] [.a.] [=a=] [[:<:]] {0} 256".split(" "),
];

function term(random: Random, depth: number, repeatable: boolean): string {
  if (random.below(14) === 0) return random.pick(repeatable ? repeatableAnchors : anchors);
  const quantifier = random.pick(quantifiers);
  if (depth === 0 || random.below(4) > 0) return random.pick(atoms) + quantifier;
  return `(${regex(random, depth - 1, repeatable || quantifier.startsWith("{"))})${quantifier}`;
}

function regex(random: Random, depth: number, repeatable: boolean): string {
  const branch = (): string => random.some(3, () => term(random, depth, repeatable)).join("");
  // Only the last branch may match nothing. After `b*|a`, LLVM starts the match too late (see docs/compatibility.md).
  return random.some(random.pick([1, 1, 3]), branch).join(`${random.pick(atoms)}|`);
}

/** A pattern of literals, regular expressions, captures and, if wanted, uses of those captures. */
export function generatedPattern(random: Random, withBackreferences: boolean): string {
  const depth = random.below(withBackreferences ? 2 : 3);
  let captures = 0;
  const capture = (): string => `[[V${captures++}:${regex(random, depth, withBackreferences)}]]`;
  const use = (): string => (withBackreferences ? `[[V${random.below(captures)}]]` : capture());
  const literal = (): string => random.pick(["a", "b", "ab", " ", "b a"]);
  // The parentheses keep a count's brace from closing the piece.
  const plain = (): string => `{{(${regex(random, depth, withBackreferences)})}}`;
  const opening = random.pick([literal, plain, () => "", () => ""])() + capture();
  return opening + random.some(3, () => random.pick([capture, use, use, literal, plain])()).join("");
}

/** A pattern whose regular expression is a jumble of syntax, and most often invalid. */
export function jumbledPattern(random: Random): string {
  return `{{${random.some(7, () => random.pick(syntax)).join("")}}}`;
}

export function generatedInput(random: Random): string {
  return random.some(30, () => random.pick("aaaabbbbcAB  \n")).join("");
}
