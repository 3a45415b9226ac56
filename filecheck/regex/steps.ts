// A pattern is a chain of steps. Those of its regular expressions are made once, and shared by all patterns.
import type { ByteString } from "../../support/bytes.ts";
import { lineFeed } from "../ascii.ts";
import { Automaton } from "./automaton.ts";
import { anyButNewline, setOfBytes, type ByteSet } from "./byte-set.ts";
import { addParts, hasBackreference, subtrees, type Anchor, type Tree } from "./tree.ts";

/** A `choice` is between literals. A `complex` step is any other part, and has an automaton of its own. */
type StepKind = "literal" | "run" | "anchor" | "choice" | "backreference" | "complex";

const noChoices: readonly ByteString[] = [];
const mostChoices = 32;
/** Stands for no limit, and is still a small integer to the engine. */
export const unlimited = 2 ** 30 - 1;

/** All kinds have all fields, so that the search loop sees one shape of object. */
export class Step {
  readonly kind: StepKind;
  text: ByteString = "";
  /** The bytes of a run, or those that a choice or a complex step can start with. */
  set: ByteSet = anyButNewline;
  /** The bounds of a run's length. For other kinds, `min` is 0 if the step may match nothing. */
  min = 0;
  max = 0;
  anchor: Anchor = "lineStart";
  /** POSIX prefers the longest choice. In a pattern with back-references, LLVM prefers the first. */
  choices = noChoices;
  longestFirst = noChoices;
  /** Undefined for a complex step with a back-reference, which cannot be matched on its own. */
  automaton: Automaton | undefined;
  /** Which capture a back-reference repeats. */
  capture = 0;
  /** Whether a step other than a literal may take a newline. */
  takesNewline = false;

  constructor(kind: StepKind) {
    this.kind = kind;
  }
}

export function spansLines(step: Step): boolean {
  return step.takesNewline || step.text.includes("\n");
}

export function literalStep(text: ByteString): Step {
  const step = new Step("literal");
  step.text = text;
  step.min = text.length;
  return step;
}

export function backreferenceStep(capture: number): Step {
  const step = new Step("backreference");
  step.capture = capture;
  return step;
}

function runStep(set: ByteSet, min: number, max: number): Step {
  const step = new Step("run");
  step.set = set;
  step.min = min;
  step.max = max === Infinity ? unlimited : max;
  step.takesNewline = set[lineFeed] === 1;
  return step;
}

/** Every text that the tree matches, in the order written, if they are few. */
function textsOf(tree: Tree): ByteString[] | undefined {
  switch (tree.kind) {
    case "literal":
      return [tree.text];
    case "group":
      return textsOf(tree.body);
    case "repeat": {
      const texts = tree.min === 0 && tree.max === 1 ? textsOf(tree.body) : undefined;
      return texts && [...texts, ""];
    }
    case "alternation":
      return combineTexts(tree.items, [], (texts, more) => [...texts, ...more]);
    case "sequence":
      return combineTexts(tree.items, [""], (heads, tails) =>
        heads.flatMap((head) => tails.map((tail) => head + tail)),
      );
    default:
      return undefined;
  }
}

function combineTexts(
  items: readonly Tree[],
  texts: ByteString[],
  combine: (texts: ByteString[], more: ByteString[]) => ByteString[],
): ByteString[] | undefined {
  for (const item of items) {
    const more = textsOf(item);
    if (!more) return undefined;
    texts = combine(texts, more);
    if (texts.length > mostChoices) return undefined;
  }
  return texts;
}

/** Adds the bytes that a match of the tree can start with, and returns whether it may be empty. */
function addFirstBytes(tree: Tree, set: ByteSet): boolean {
  switch (tree.kind) {
    case "literal":
      set[tree.text.charCodeAt(0)] = 1;
      return false;
    case "set":
      for (let byte = 0; byte < set.length; byte++) set[byte] |= tree.set[byte];
      return false;
    case "anchor":
      return true;
    case "backreference":
      set.fill(1);
      return true;
    case "sequence":
      return tree.items.every((item) => addFirstBytes(item, set));
    case "alternation":
      return tree.items.map((item) => addFirstBytes(item, set)).includes(true);
    case "group":
      return addFirstBytes(tree.body, set);
    case "repeat":
      return addFirstBytes(tree.body, set) || tree.min === 0;
  }
}

function mayTakeNewline(tree: Tree): boolean {
  if (tree.kind === "literal") return tree.text.includes("\n");
  return tree.kind === "set" ? tree.set[lineFeed] === 1 : tree.kind === "backreference";
}

function stepOf(part: Tree): Step {
  if (part.kind === "literal") return literalStep(part.text);
  if (part.kind === "anchor") return Object.assign(new Step("anchor"), { anchor: part.anchor });
  if (part.kind === "set") return runStep(part.set, 1, 1);
  if (part.kind === "repeat" && part.body.kind === "set") return runStep(part.body.set, part.min, part.max);

  const choices = textsOf(part);
  return choices ? choiceStep(choices) : complexStep(part);
}

function choiceStep(choices: readonly ByteString[]): Step {
  const step = new Step("choice");
  step.choices = choices;
  step.longestFirst = choices.toSorted((a, b) => b.length - a.length);
  step.set = setOfBytes(choices.map((choice) => choice.charAt(0)).join(""));
  step.min = choices.includes("") ? 0 : 1;
  step.takesNewline = choices.some((choice) => choice.includes("\n"));
  return step;
}

function complexStep(part: Tree): Step {
  const step = new Step("complex");
  if (!hasBackreference(part)) step.automaton = new Automaton(part, "forward");
  step.set = new Uint8Array(256);
  step.min = addFirstBytes(part, step.set) ? 0 : 1;
  step.takesNewline = subtrees(part).some(mayTakeNewline);
  return step;
}

export function stepsOf(tree: Tree): Step[] {
  return addParts(tree, []).map(stepOf);
}
