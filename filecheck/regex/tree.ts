import type { ByteString } from "../../support/bytes.ts";
import type { ByteSet } from "./byte-set.ts";

export type Anchor = "lineStart" | "lineEnd" | "wordStart" | "wordEnd";

export interface Repeat {
  readonly kind: "repeat";
  readonly body: Tree;
  readonly min: number;
  readonly max: number;
}

/** Groups are numbered from 0, in the order of their opening parentheses. */
export interface Group {
  readonly kind: "group";
  readonly index: number;
  readonly body: Tree;
}

export type Tree =
  | { readonly kind: "literal"; readonly text: ByteString }
  | { readonly kind: "set"; readonly set: ByteSet }
  | { readonly kind: "anchor"; readonly anchor: Anchor }
  | { readonly kind: "sequence"; readonly items: readonly Tree[] }
  | { readonly kind: "alternation"; readonly items: readonly Tree[] }
  | { readonly kind: "backreference"; readonly group: Group }
  | Repeat
  | Group;

/** Its message is the reason that FileCheck prints after "invalid regex: ". */
export class RegexSyntaxError extends Error {}

export function sequence(items: readonly Tree[]): Tree {
  return items.length === 1 ? items[0] : { kind: "sequence", items };
}

/**
 * Spells a counted repetition with `?`, `*` and `+` alone. Of the possible spellings, this is the one
 * whose parts share out a text as they do in LLVM, which decides where a capture ends.
 */
export function unroll(repeat: Repeat): Tree[] {
  const { body, min, max } = repeat;
  if (max === 0) return [];
  if (min === 0) {
    return max === 1 || max === Infinity ? [repeat] : [{ ...repeat, body: { ...repeat, min: 1 }, max: 1 }];
  }
  const copies = (count: number, item: Tree): Tree[] => Array.from({ length: count }, () => item);
  if (max === Infinity) return [...copies(min - 1, body), { ...repeat, min: 1 }];
  return [...copies(min - 1, body), ...copies(max - min, { ...repeat, min: 0, max: 1 }), body];
}

/** How many parts an automaton for the tree has. Past `limit`, it stops counting. */
export function unrolledSize(tree: Tree, limit: number): number {
  if (tree.kind === "literal") return tree.text.length;
  if (tree.kind === "backreference") return unrolledSize(tree.group, limit);
  if (tree.kind === "group") return 1 + unrolledSize(tree.body, limit);
  if (tree.kind === "repeat")
    return unrolledSize(tree.body, limit) * Math.max(1, tree.max === Infinity ? tree.min : tree.max);
  if (!("items" in tree)) return 1;
  let size = 0;
  for (const item of tree.items) if (size <= limit) size += unrolledSize(item, limit - size);
  return size;
}

/** Adds the parts of a tree that follow one another. From the left, each takes as much text as it can. */
export function addParts(tree: Tree, parts: Tree[]): Tree[] {
  if (tree.kind === "sequence") for (const item of tree.items) addParts(item, parts);
  else if (tree.kind === "group") addParts(tree.body, parts);
  else if (tree.kind !== "repeat" || tree.body.kind === "set") parts.push(tree);
  else {
    for (const part of unroll(tree)) {
      if (part === tree.body) addParts(part, parts);
      else parts.push(part);
    }
  }
  return parts;
}

/** The tree and all the trees within it. */
export function subtrees(tree: Tree): Tree[] {
  if ("items" in tree) return [tree, ...tree.items.flatMap(subtrees)];
  return "body" in tree ? [tree, ...subtrees(tree.body)] : [tree];
}

export function hasBackreference(tree: Tree): boolean {
  return subtrees(tree).some((part) => part.kind === "backreference");
}
