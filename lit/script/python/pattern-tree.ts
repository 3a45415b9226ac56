/** `d`, `s` and `w` as in `\d`, `\s` and `\w`. */
export type Category = "d" | "s" | "w";

export type SetMember =
  | { readonly kind: "range"; readonly first: number; readonly last: number }
  | {
      readonly kind: "category";
      readonly category: Category;
      readonly negated: boolean;
      readonly ascii: boolean;
    };

export type Anchor = "start" | "end" | "lineStart" | "lineEnd" | "endOrFinalNewline";

/** A Python regular expression, with its flags already applied. */
export type PatternNode =
  | { readonly kind: "character"; readonly code: number }
  | { readonly kind: "set"; readonly negated: boolean; readonly members: readonly SetMember[] }
  | { readonly kind: "anchor"; readonly anchor: Anchor }
  | { readonly kind: "boundary"; readonly negated: boolean; readonly ascii: boolean }
  | { readonly kind: "reference"; readonly group: number }
  | { readonly kind: "sequence"; readonly items: readonly PatternNode[] }
  | { readonly kind: "choice"; readonly items: readonly PatternNode[] }
  | { readonly kind: "capture"; readonly group: number; readonly body: PatternNode }
  | { readonly kind: "look"; readonly behind: boolean; readonly negated: boolean; readonly body: PatternNode }
  | {
      readonly kind: "repeat";
      readonly min: number;
      readonly max: number;
      readonly lazy: boolean;
      readonly body: PatternNode;
    };

export interface PatternTree {
  readonly root: PatternNode;
  readonly ignoreCase: boolean;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

export function childrenOf(node: PatternNode): readonly PatternNode[] {
  if ("items" in node) return node.items;
  return "body" in node ? [node.body] : [];
}

export const controlEscapes: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
