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
// No anchor can follow a word's at one place: LLVM misses such matches, and no other spelling would show that it does.
const anchors = ["^", "$", "^a", "$[[:space:]]", "[[:>:]][ ]", "[[:<:]]a"];
const quantifiers = ["", "", "", "*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}"];
const syntax = [
  ..."a b 1 9 ( ) ( ) [ ] [ ] [^ { } {1} {2, | * + ? ^ $ \\ \\1 . , - - : = \xe9".split(" "),
  ..."[: :] [. .] [= =] [:alpha:] [.tab.] [.a.] [=a=] [[:<:]] {0} 256".split(" "),
];

function term(random: Random, depth: number): string {
  if (random.below(14) === 0) return random.pick(anchors);
  const atom = depth === 0 || random.below(4) > 0 ? random.pick(atoms) : `(${regex(random, depth - 1)})`;
  return atom + random.pick(quantifiers);
}

function regex(random: Random, depth: number): string {
  const branch = (): string => random.some(3, () => term(random, depth)).join("");
  return random.some(random.pick([1, 1, 3]), branch).join("|");
}

/** A pattern of literals, regular expressions, captures and, if wanted, uses of those captures. */
export function generatedPattern(random: Random, withBackreferences: boolean): string {
  const depth = random.below(withBackreferences ? 2 : 3);
  let captures = 0;
  const capture = (): string => `[[V${captures++}:${regex(random, depth)}]]`;
  const use = (): string => (withBackreferences ? `[[V${random.below(captures)}]]` : capture());
  const literal = (): string => random.pick(["a", "b", "ab", " ", "b a"]);
  // The parentheses keep a count's brace from closing the piece.
  const plain = (): string => `{{(${regex(random, depth)})}}`;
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
