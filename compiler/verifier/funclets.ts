// A funclet unwinds to one place, and sibling funclets do not unwind to each other in a ring.
import type { Instruction } from "../ir/instruction.ts";
import type { FuncletPad } from "../ir/instructions/exceptions.ts";
import { isInstruction, type Value } from "../ir/value.ts";
import type { FunctionFacts } from "./verifier.ts";
import { check, fail } from "./violation.ts";

/** Undefined for what is no funclet pad or catchswitch. */
export function parentPadOf(pad: Value): Value | undefined {
  return pad.kind === "catchpad" || pad.kind === "cleanuppad" || pad.kind === "catchswitch"
    ? pad.parentPad
    : undefined;
}

/** The pad that a terminator unwinds to, or undefined if it unwinds to the caller. */
function unwindPadOf(terminator: Instruction): Instruction | undefined {
  return (terminator.kind === "catchswitch" ? terminator.unwindBlock : terminator.successors.at(-1))
    ?.firstNonPhi;
}

/** The edges that unwind from within a pad, those of its nested cleanups included. */
function* unwindEdges(root: FuncletPad): Generator<Instruction> {
  const pads = new Set<Instruction>([root]);
  for (const pad of pads) {
    for (const user of pad.users.filter(isInstruction)) {
      if (user.kind === "cleanuppad") {
        check(!pads.has(user), "FuncletPadInst must not be nested within itself", user);
        pads.add(user);
      } else if (user.kind === "invoke" || user.kind === "cleanupret") yield user;
      else if (user.kind !== "catchswitch")
        check(user.kind === "call" || user.kind === "catchret", "Bogus funclet pad use", user);
      // One that unwinds to the caller may in truth never unwind, which it has no way to say.
      else if (!user.unwindsToCaller) yield user;
    }
  }
}

function isWithin(inner: Value, outer: FuncletPad): boolean {
  const ancestors = new Set([parentPadOf(inner)]);
  for (const ancestor of ancestors) if (ancestor) ancestors.add(parentPadOf(ancestor));
  return ancestors.has(outer);
}

export function checkFuncletUnwinds(facts: FunctionFacts, pad: FuncletPad): void {
  let first: Instruction | undefined;
  for (const edge of unwindEdges(pad)) {
    const target = unwindPadOf(edge);
    if (target && (!parentPadOf(target) || isWithin(target, pad))) continue;
    first ??= edge;
    check(
      target === unwindPadOf(first),
      "Unwind edges out of a funclet pad must have the same unwind dest",
      pad,
      edge,
      first,
    );
  }
  if (!first) return;
  const { parentPad } = pad;
  const target = unwindPadOf(first);
  if (pad.kind === "cleanuppad" && target && parentPadOf(target) === parentPad)
    facts.siblingUnwinds.set(pad, first);
  if (parentPad.kind === "catchswitch")
    check(
      unwindPadOf(parentPad) === target,
      "Unwind edges out of a catch must have the same unwind dest as the parent catchswitch",
      pad,
      first,
      parentPad,
    );
}

export function checkSiblingUnwinds({ siblingUnwinds }: FunctionFacts): void {
  const finished = new Set<Instruction>();
  for (const start of siblingUnwinds.keys()) {
    const path = new Set<Instruction>();
    for (let pad: Instruction | undefined = start; pad && !finished.has(pad);) {
      if (path.has(pad)) {
        const ring = [...path].slice([...path].indexOf(pad));
        fail(
          "EH pads can't handle each other's exceptions",
          ...new Set(ring.flatMap((member) => [member, siblingUnwinds.get(member)])),
        );
      }
      path.add(pad);
      const edge = siblingUnwinds.get(pad);
      pad = edge && unwindPadOf(edge);
    }
    for (const pad of path) finished.add(pad);
  }
}
