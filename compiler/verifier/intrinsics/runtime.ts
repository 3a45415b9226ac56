// The intrinsics that deal in frames and control: deoptimization, escaped locals, coroutines, preallocation.
import { stripPointerCasts } from "../../analysis/pointers.ts";
import type { IrFunction } from "../../ir/function.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Module } from "../../ir/module.ts";
import type { Verifier } from "../verifier.ts";
import { check } from "../violation.ts";
import { isCallTo } from "./identify.ts";
import { immediate, type IntrinsicRules } from "./rule.ts";

const preallocated = "llvm.call.preallocated";

function checkDeoptimizing(call: CallInstruction, name: string): void {
  check(call.kind === "call", `${name} cannot be invoked`, call);
  check(
    call.bundles.filter(({ tag }) => tag === "deopt").length === 1,
    `${name} must have exactly one "deopt" operand bundle`,
  );
}

function frameOf({ frames }: Verifier, owner: IrFunction): { escaped?: number; recovered: number } {
  const frame = frames.get(owner) ?? { recovered: 0 };
  frames.set(owner, frame);
  return frame;
}

function checkPreallocation(setup: CallInstruction): void {
  const count = immediate(setup, 0);
  let calls = 0;
  for (const user of setup.users) {
    check(user instanceof CallInstruction, `Uses of ${preallocated}.setup must be calls`);
    if (user.intrinsic === `${preallocated}.arg`) {
      check(user.operand(1).kind === "int", `${preallocated}.alloc arg index must be a constant`);
      check(
        immediate(user, 1) < count,
        `${preallocated}.alloc arg index must be between 0 and corresponding ${preallocated}.setup's argument count`,
      );
    } else if (user.intrinsic !== `${preallocated}.teardown`) {
      check(++calls === 1, `Can have at most one call corresponding to a ${preallocated}.setup`);
      const passed = user.args.filter((_, index) =>
        user.attributesOfArgument(index).has("preallocated"),
      ).length;
      check(passed > 0, "cannot use preallocated intrinsics on a call without preallocated arguments");
      check(
        passed === count,
        `${preallocated}.setup arg size must be equal to number of preallocated arguments at call site`,
        setup,
        user,
      );
      const inputs = user.bundle("preallocated");
      check(
        inputs,
        `Use of ${preallocated}.setup outside intrinsics must be in "preallocated" operand bundle`,
      );
      check(
        inputs[0] === setup,
        `preallocated bundle must have token from corresponding ${preallocated}.setup`,
      );
    }
  }
}

export const runtimeRules: IntrinsicRules = {
  "experimental.guard": (call) => checkDeoptimizing(call, "experimental_guard"),
  "experimental.deoptimize"(call) {
    const followed = "calls to experimental_deoptimize must be followed by a return";
    checkDeoptimizing(call, "experimental_deoptimize");
    check(
      call.type === call.function.returnType,
      "experimental_deoptimize return type must match caller return type",
    );
    check(call.next?.kind === "ret", followed);
    check((call.next.value ?? call) === call, `${followed} of the value computed by experimental_deoptimize`);
  },
  "experimental.patchpoint"(call) {
    const { kind } = call.type;
    if (call.callingConvention === "anyregcc")
      check(
        kind !== "struct" && kind !== "array",
        "patchpoint: invalid return type used with anyregcc",
        call,
      );
  },
  localescape(call, verifier) {
    const frame = frameOf(verifier, call.function);
    check(call.parent.isEntry, "llvm.localescape used outside of entry block", call);
    check(frame.escaped === undefined, "multiple calls to llvm.localescape in one function", call);
    for (const slot of call.args.map(stripPointerCasts))
      check(
        slot.kind === "null" || (slot.kind === "alloca" && slot.isStatic),
        "llvm.localescape only accepts static allocas",
        call,
      );
    frame.escaped = call.argumentCount;
  },
  localrecover(call, verifier) {
    const owner = stripPointerCasts(call.operand(0));
    check(
      owner.kind === "function" && !owner.isDeclaration,
      "llvm.localrecover first argument must be function defined in this module",
      call,
    );
    const frame = frameOf(verifier, owner);
    frame.recovered = Math.max(frame.recovered, immediate(call, 2) + 1);
  },
  "eh.exception(pointer|code)": (call) =>
    check(call.operand(0).kind === "catchpad", "eh.exceptionpointer argument must be a catchpad", call),
  "coro.id"(call) {
    const info = stripPointerCasts(call.operand(3));
    if (info.kind === "null") return;
    check(
      info.kind === "variable" && info.isConstant && info.definitiveInitializer,
      "info argument of llvm.coro.id must refer to an initialized constant",
    );
    check(
      info.definitiveInitializer.kind === "aggregate",
      "info argument of llvm.coro.id must refer to either a struct or an array",
    );
  },
  "call.preallocated.setup": checkPreallocation,
  "call.preallocated.(arg|teardown)"(call) {
    check(
      isCallTo(call.operand(0), `${preallocated}.setup`),
      `${call.intrinsic} token argument must be a ${preallocated}.setup`,
    );
  },
  "call.preallocated.arg"(call) {
    check(
      call.attributes.has("preallocated"),
      `${preallocated}.arg must be called with a "preallocated" call site attribute`,
    );
  },
  "callbr.landingpad"(call) {
    const [branch, block] = [call.operand(0), call.parent];
    check(branch.kind === "callbr", "intrinstic requires callbr operand", call);
    check(new Set(block.predecessors).size === 1, "Intrinsic in block must have 1 unique predecessor", call);
    check(
      block.predecessors[0] === branch.parent,
      "Intrinsic must have corresponding callbr in predecessor",
      call,
    );
    check(
      branch.successors.includes(block, 1),
      "Intrinsic's corresponding callbr must have intrinsic's parent basic block in indirect destination list",
      call,
    );
    check(!call.previous, "No other instructions may proceed intrinsic", call);
  },
};

export function checkRecoveredFrames({ frames }: Verifier): void {
  for (const [owner, { escaped = 0, recovered }] of frames) {
    check(
      recovered <= escaped,
      "all indices passed to llvm.localrecover must be less than the number of arguments passed to llvm.localescape in the parent function",
      owner,
    );
  }
}

export function checkDeoptimizeDeclarations(module: Module): void {
  const [first, ...others] = [...module.functions].filter(
    ({ intrinsic }) => intrinsic === "llvm.experimental.deoptimize",
  );
  for (const other of others)
    check(
      other.callingConvention === first.callingConvention,
      "All llvm.experimental.deoptimize declarations must have the same calling convention",
      first,
      other,
    );
}
