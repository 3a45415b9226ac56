import { stripPointerCasts } from "../../analysis/pointers.ts";
import { attributesOfParameter } from "../../ir/attributes.ts";
import { isUndefOrPoison } from "../../ir/constants.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { addressSpaceOf, scalarType } from "../../ir/types.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import { check } from "../violation.ts";
import { isCallTo } from "./identify.ts";
import { immediate, signedImmediate, type IntrinsicRules } from "./rule.ts";

/** A statepoint's arguments are an ID, a size, a callee, a count and flags, and then the callee's. */
const wrappedArgumentsAt = 5;

function isStatepoint(value: Value): value is CallInstruction {
  return isCallTo(value, "llvm.experimental.gc.statepoint");
}

function checkWrappedCall(call: CallInstruction): void {
  const type = attributesOfParameter(call, 2).get("elementtype");
  check(type, "gc.statepoint callee argument must have elementtype attribute", call);
  check(type.kind === "function", "gc.statepoint callee elementtype must be function type", call);
  const count = signedImmediate(call, 3);
  check(count >= 0, "gc.statepoint number of arguments to underlying call must be positive", call);
  if (type.variadic) {
    check(count >= type.parameters.length, "gc.statepoint mismatch in number of vararg call args", call);
    check(
      type.result.kind === "void",
      "gc.statepoint doesn't support wrapping non-void vararg functions yet",
      call,
    );
  } else check(count === type.parameters.length, "gc.statepoint mismatch in number of call args", call);
  check(immediate(call, 4) <= 3, "unknown flag used in gc.statepoint flags argument", call);
  const args = call.args.slice(wrappedArgumentsAt);
  type.parameters.forEach((parameter, index) => {
    check(
      args.at(index)?.type === parameter,
      "gc.statepoint call argument does not match wrapped function type",
      call,
    );
    check(
      !type.variadic || !attributesOfParameter(call, wrappedArgumentsAt + index).has("sret"),
      "Attribute 'sret' cannot be used for vararg call arguments!",
      call,
    );
  });
  const [transitions, deoptimizations, extra] = args.slice(count) as (Value | undefined)[];
  check(
    transitions?.kind === "int",
    "gc.statepoint number of transition arguments must be constant integer",
    call,
  );
  check(transitions.value === 0n, "gc.statepoint w/inline transition bundle is deprecated", call);
  check(
    deoptimizations?.kind === "int",
    "gc.statepoint number of deoptimization arguments must be constant integer",
    call,
  );
  check(deoptimizations.value === 0n, "gc.statepoint w/inline deopt operands is deprecated", call);
  check(!extra, "gc.statepoint too many arguments", call);
}

function checkStatepoint(call: CallInstruction): void {
  check(
    !call.attributes.has("memory"),
    "gc.statepoint must read and write all memory to preserve reordering restrictions required by safepoint semantics",
    call,
  );
  check(signedImmediate(call, 1) >= 0, "gc.statepoint number of patchable bytes must be positive", call);
  checkWrappedCall(call);
  for (const user of call.users) {
    check(user.kind === "call", "illegal use of statepoint token", call, user);
    check(
      /^llvm\.experimental\.gc\.(result|relocate)$/.test(user.intrinsic ?? ""),
      "gc.result or gc.relocate are the only value uses of a gc.statepoint",
      call,
      user,
    );
  }
}

/** On the unwind edge, the landing pad stands for the statepoint. */
function statepointOf(relocation: CallInstruction): Value {
  const token = relocation.operand(0);
  if (token.kind !== "landingpad") {
    check(
      isUndefOrPoison(token) || isStatepoint(token),
      "gc relocate is incorrectly tied to the statepoint",
      relocation,
      token,
    );
    return token;
  }
  const [from, ...others] = new Set(token.parent.predecessors);
  check(from && others.length === 0, "safepoints should have unique landingpads", token.parent);
  check(isStatepoint(from.terminator), "gc relocate should be linked to a statepoint", from);
  return from.terminator;
}

function checkRelocation(call: CallInstruction): void {
  const { type } = call;
  check(
    scalarType(type).kind === "pointer",
    "gc.relocate must return a pointer or a vector of pointers",
    call,
  );
  const statepoint = statepointOf(call);
  if (!(statepoint instanceof CallInstruction)) return;
  const live = statepoint.bundle("gc-live") ?? statepoint.args;
  check(immediate(call, 1) < live.length, "gc.relocate: statepoint base index out of bounds", call);
  check(immediate(call, 2) < live.length, "gc.relocate: statepoint derived index out of bounds", call);
  const [base, derived] = [1, 2].map((index) => live[immediate(call, index)].type);
  check(
    [base, derived].every((part) => scalarType(part).kind === "pointer"),
    "gc.relocate: relocated value must be a pointer",
    call,
  );
  check(type.kind === derived.kind, "gc.relocate: vector relocates to vector and pointer to pointer", call);
  check(
    addressSpaceOf(type) === addressSpaceOf(derived),
    "gc.relocate: relocating a pointer shouldn't change its address space",
    call,
  );
  const collector = call.function.garbageCollector;
  // These collectors manage address space 1 alone.
  if (collector === "statepoint-example" || collector === "coreclr")
    check(addressSpaceOf(type) === 1, "gc.relocate: must return gc pointer", call);
}

export const collectorRules: IntrinsicRules = {
  gcroot(call) {
    const [slot, data] = [stripPointerCasts(call.operand(0)), call.operand(1)];
    check(slot.kind === "alloca", "llvm.gcroot parameter #1 must be an alloca.", call);
    check(isConstant(data), "llvm.gcroot parameter #2 must be a constant.", call);
    check(
      slot.allocatedType.kind === "pointer" || data.kind !== "null",
      "llvm.gcroot parameter #1 must either be a pointer alloca, or argument #2 must be a non-null constant.",
      call,
    );
  },
  "(gc(root|read|write)|experimental.gc.(statepoint|result))"(call) {
    check(call.function.garbageCollector !== undefined, "Enclosing function does not use GC.", call);
  },
  "experimental.gc.statepoint": checkStatepoint,
  "experimental.gc.relocate": checkRelocation,
  "experimental.gc.result"(call) {
    const token = call.operand(0);
    if (isUndefOrPoison(token)) return;
    check(isStatepoint(token), "gc.result operand #1 must be from a statepoint", call, token);
    const wrapped = attributesOfParameter(token, 2).get("elementtype");
    check(
      wrapped?.kind === "function" && wrapped.result === call.type,
      "gc.result result type does not match wrapped callee",
      call,
    );
  },
};
