// An edge that gives a phi a null or undefined value, which is then used in a way that is undefined, is never taken.
import { alwaysContinues, isCall } from "../../analysis/effects.ts";
import { isNullValid, rejectsNull } from "../../analysis/values/null-pointers.ts";
import { promisesDefined } from "../../analysis/values/poison.ts";
import type { AttributeSet } from "../../ir/attributes.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { isNullValue, isUndefOrPoison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Unreachable } from "../../ir/instructions/control.ts";
import { inboundsFlags } from "../../ir/opcodes.ts";
import type { Use, Value } from "../../ir/value.ts";
import { removePredecessor } from "../editing/blocks.ts";
import { narrowTerminator } from "../editing/terminators.ts";
import { isFork } from "./block-shapes.ts";
import { assumeNotTaken } from "./unreachable.ts";

const divisions = ["udiv", "urem", "sdiv", "srem"];
const demandingKinds = new Set([
  "getelementptr",
  "ret",
  "load",
  "store",
  "call",
  "invoke",
  "callbr",
  ...divisions,
]);
const distanceLimit = 64;

/** The newest use that might mind the value, if it is sure to run whenever the definition has. */
function inevitableUse(definition: Instruction): Use | undefined {
  let use = definition.firstUse;
  while (use && !demandingKinds.has(use.user.kind)) use = use.next;
  if (!use || (use.user as Instruction).block !== definition.block) return undefined;
  let at = definition.next;
  for (let left = distanceLimit; at && at !== use.user && left > 0 && alwaysContinues(at); left--)
    at = at.next;
  return at === use.user ? use : undefined;
}

function breaksPromise(value: Value, attributes: AttributeSet, isExactlyNull: boolean): boolean {
  if (isUndefOrPoison(value)) return promisesDefined(attributes);
  return isExactlyNull && rejectsNull(attributes);
}

/** Whether the program's behaviour is undefined if `holder` has this value. `moved` says that an offset was added to it. */
export function leadsToUndefinedBehaviour(
  value: Value,
  holder: Instruction,
  moved = false,
  depth = 0,
): boolean {
  const use =
    (isNullValue(value) || isUndefOrPoison(value)) && depth < distanceLimit
      ? inevitableUse(holder)
      : undefined;
  if (!use) return false;
  const { user, index } = use;
  const isInvalid = holder.type.kind === "pointer" && !isNullValid(holder.type, holder.function);
  if (user.kind === "getelementptr") {
    const staysNull = user.indices.every(isNullValue) || (user.hasFlag(inboundsFlags) && isInvalid);
    return (
      index === 0 &&
      user.type.kind === "pointer" &&
      leadsToUndefinedBehaviour(value, user, moved || !staysNull, depth + 1)
    );
  }
  if (user.kind === "load" || user.kind === "store")
    return isInvalid && !user.volatile && user.pointer === holder;
  if (user.kind === "ret") return breaksPromise(value, holder.function.returnAttributes, isInvalid && !moved);
  if (!isCall(user)) return index === 1;
  if (user.intrinsic === "llvm.assume") return index === 0;
  if (user.callee === holder) return isInvalid || isUndefOrPoison(value);
  return (
    index < user.argumentCount && breaksPromise(value, user.attributesOfArgument(index), isInvalid && !moved)
  );
}

function cutEdge(from: BasicBlock, to: BasicBlock): boolean {
  const { terminator, context } = from;
  if (terminator.kind === "switch") {
    const end = from.parent.addBlock("unreachable", to);
    end.append(new Unreachable(context));
    for (const successor of terminator.successors) if (successor === to) removePredecessor(to, from);
    terminator.replaceUsesOf(to, end);
  } else if (isFork(terminator) && terminator.successors.some((next) => next !== to))
    assumeNotTaken(terminator, to);
  else if (terminator.kind === "br") narrowTerminator(terminator, new Unreachable(context));
  else return false;
  return true;
}

export function removeUndefinedEdge(block: BasicBlock): boolean {
  return block.phis.some((phi) =>
    phi.operandUses.some(
      ({ value, index }) =>
        leadsToUndefinedBehaviour(value, phi) && cutEdge(phi.incomingBlocks[index], block),
    ),
  );
}
