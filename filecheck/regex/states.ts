import { anyButNewline, type ByteSet } from "./byte-set.ts";
import { sequence, unroll, type Anchor, type Repeat, type Tree } from "./tree.ts";

type StateKind = "byte" | "set" | "anchor" | "fork" | "save" | "backreference" | "accept";

/** A state of a nondeterministic automaton. All kinds have all fields, so that loops see one shape. */
export class State {
  readonly kind: StateKind;
  next: State;
  /** A fork's second choice. */
  other: State = this;
  /** The byte to take, the slot to save the position in, or the first slot of the group to repeat. */
  readonly value: number;
  set: ByteSet = anyButNewline;
  anchor: Anchor = "lineStart";
  /** When a search last came here. */
  visit = 0;

  constructor(kind: StateKind, next?: State, value = 0) {
    this.kind = kind;
    this.next = next ?? this;
    this.value = value;
  }
}

/**
 * `exact` automata save groups and compare back-references. In the others, a back-reference matches
 * whatever its group could have.
 */
export type Reading = "forward" | "backward" | "exact";

function fork(first: State | undefined, second: State): State {
  const state = new State("fork", first);
  state.other = second;
  return state;
}

function buildRepeat(repeat: Repeat, next: State, reading: Reading): State {
  const { body, min, max } = repeat;
  if (min === 0 && max === 1) return fork(buildStates(body, reading, next), next);
  if (min > 1 || max !== Infinity) return buildStates(sequence(unroll(repeat)), reading, next);
  const loop = fork(undefined, next);
  loop.next = buildStates(body, reading, loop);
  return min === 0 ? fork(loop.next, next) : loop.next;
}

/** Returns the first state of an automaton that matches the tree and goes on to `next`. */
export function buildStates(tree: Tree, reading: Reading, next = new State("accept")): State {
  switch (tree.kind) {
    case "literal":
      for (let count = 0, { length } = tree.text; count < length; count++) {
        next = new State(
          "byte",
          next,
          tree.text.charCodeAt(reading === "backward" ? count : length - 1 - count),
        );
      }
      return next;
    case "set":
      return Object.assign(new State("set", next), { set: tree.set });
    case "anchor":
      return Object.assign(new State("anchor", next), { anchor: tree.anchor });
    case "sequence": {
      const lastFirst = reading === "backward" ? tree.items : tree.items.toReversed();
      return lastFirst.reduce((rest, item) => buildStates(item, reading, rest), next);
    }
    case "alternation":
      return tree.items
        .map((item) => buildStates(item, reading, next))
        .reduceRight((later, branch) => fork(branch, later));
    case "repeat":
      return buildRepeat(tree, next, reading);
    case "group": {
      if (reading !== "exact") return buildStates(tree.body, reading, next);
      const close = new State("save", next, 2 * tree.index + 1);
      return new State("save", buildStates(tree.body, reading, close), 2 * tree.index);
    }
    case "backreference":
      if (reading !== "exact") return buildStates(tree.group.body, reading, next);
      return new State("backreference", next, 2 * tree.group.index);
  }
}

export function takesByte(state: State, byte: number): boolean {
  return state.kind === "byte" ? state.value === byte : state.set[byte] === 1;
}
