import { underlyingObject } from "../analysis/pointers.ts";
import { parseConstraints, takesArgument } from "../ir/assembly-constraints.ts";
import { AttributeSet, attributesOfParameter } from "../ir/attributes.ts";
import type { IrFunction } from "../ir/function.ts";
import type { InlineAssembly } from "../ir/inline-assembly.ts";
import type { Instruction } from "../ir/instruction.ts";
import { CallInstruction } from "../ir/instructions/calls.ts";
import { isTokenLike } from "../ir/target-types.ts";
import { isSized, type Type } from "../ir/types.ts";
import type { Use, Value } from "../ir/value.ts";
import { checkAttributes } from "./attributes.ts";
import { checkBundles } from "./bundles.ts";
import { isCallableConvention } from "./calling-conventions.ts";
import { hasIntrinsicName } from "./intrinsics/identify.ts";
import { checkIntrinsicCall } from "./intrinsics/intrinsics.ts";
import { checkMustTail } from "./tail-calls.ts";
import type { FunctionFacts, Verifier } from "./verifier.ts";
import { check, checkDebugInfo, fail } from "./violation.ts";

const invocableIntrinsic =
  /^llvm\.(donothing|seh\.(try|scope)\.(begin|end)|coro\.(resume|destroy|await\.suspend\.\w+)|experimental\.(patchpoint(\.void)?|gc\.statepoint)|wasm\.(re)?throw)$/;

/** An intrinsic or inline assembly has no address. */
export function checkCalleeUse(user: Instruction, { index }: Use, callee: IrFunction | InlineAssembly): void {
  const call = user instanceof CallInstruction ? user : undefined;
  const isCalled = call && index === call.operandCount - 1;
  if (callee.kind === "asm") return check(isCalled, "Cannot take the address of an inline asm!", user);
  if (!hasIntrinsicName(callee) || (call && call.bundle("clang.arc.attachedcall")?.includes(callee))) return;
  check(isCalled, "Cannot take the address of an intrinsic!", user);
  check(
    user.kind !== "invoke" || invocableIntrinsic.test(callee.intrinsic ?? ""),
    "Cannot invoke an intrinsic other than donothing, patchpoint, statepoint, coro_resume, coro_destroy, clang.arc.attachedcall or wasm.(re)throw",
    user,
  );
}

function checkAlignable(verifier: Verifier, call: CallInstruction, type: Type, what: string): void {
  if (type.kind === "integer" || type.kind === "pointer" || !isSized(type)) return;
  check(
    verifier.module.dataLayout.abiAlignment(type) <= 2 ** 32,
    `Incorrect alignment of ${what} to called function!`,
    call,
  );
}

function checkSignature(verifier: Verifier, call: CallInstruction): void {
  const { functionType, argumentCount, callee } = call;
  const { parameters, variadic, result } = functionType;
  const isIntrinsic = hasIntrinsicName(callee);
  check(callee.type.kind === "pointer", "Called function must be a pointer!", call);
  check(
    variadic ? argumentCount >= parameters.length : argumentCount === parameters.length,
    "Incorrect number of arguments passed to called function!",
    call,
  );
  for (let index = 0; index < parameters.length; index++) {
    const argument = call.operand(index);
    check(
      argument.type === parameters[index],
      "Call parameter type does not match function signature!",
      argument,
      parameters[index],
      call,
    );
    if (isIntrinsic) continue;
    checkAlignable(verifier, call, argument.type, "argument passed");
    check(argument.type.kind !== "metadata", "Function has metadata parameter but isn't an intrinsic", call);
    check(!isTokenLike(argument.type), "Function has token parameter but isn't an intrinsic", call);
  }
  if (isIntrinsic) check(call.calledFunction, "Intrinsic called with incompatible signature", call);
  else checkAlignable(verifier, call, result, "return type");
  if (call.calledFunction) return;
  check(!isTokenLike(result), "Return type cannot be token for indirect call!");
  check(result.kind !== "x86_amx", "Return type cannot be x86_amx for indirect call!");
}

function checkSwiftErrorArgument(call: CallInstruction, argument: Value): void {
  const slot = underlyingObject(argument);
  if (slot.kind === "alloca")
    return check(slot.swiftError, "swifterror argument for call has mismatched alloca", slot, call);
  check(
    argument.kind === "argument",
    "swifterror argument should come from an alloca or parameter",
    argument,
    call,
  );
  check(
    argument.attributes.has("swifterror"),
    "swifterror argument for call has mismatched parameter",
    argument,
    call,
  );
}

function checkImmediate(call: CallInstruction, index: number): void {
  const argument = call.operand(index);
  check(
    argument.kind === "int" || argument.kind === "float",
    "immarg operand has non-immediate parameter",
    argument,
    call,
  );
  const range = call.attributesOfArgument(index).get("range");
  if (!range || argument.kind !== "int") return;
  const distance = (value: bigint): bigint => BigInt.asUintN(range.bits, value - range.lower);
  if (distance(argument.value) >= distance(range.upper))
    fail(`immarg value ${argument.signedValue} out of range [${range.lower}, ${range.upper})`, call);
}

function checkArgument(call: CallInstruction, callee: IrFunction | undefined, index: number): void {
  const own = attributesOfParameter(call, index);
  const declared = callee ? attributesOfParameter(callee, index) : AttributeSet.empty;
  if (own.isEmpty && declared.isEmpty) return;
  const argument = call.operand(index);
  if (own.has("inalloca") || declared.has("inalloca")) {
    const slot = underlyingObject(argument);
    check(
      slot.kind !== "alloca" || slot.inAlloca,
      "inalloca argument for call has mismatched alloca",
      slot,
      call,
    );
  }
  if (own.has("swifterror") || declared.has("swifterror")) checkSwiftErrorArgument(call, argument);
  if (own.has("immarg") || declared.has("immarg")) {
    check(declared.has("immarg"), "immarg may not apply only to call sites", argument, call);
    checkImmediate(call, index);
  }
  if (own.has("preallocated") || declared.has("preallocated")) {
    check(
      (call.bundle("preallocated") !== undefined) !== (call.tail === "musttail"),
      "preallocated operand either requires a preallocated bundle or the call to be musttail (but not both)",
      call,
    );
  }
}

function checkAssemblyCall(call: CallInstruction, assembly: InlineAssembly): void {
  const constraints = parseConstraints(assembly.constraints) ?? [];
  constraints.filter(takesArgument).forEach(({ indirect }, index) => {
    const hasElementType = attributesOfParameter(call, index).has("elementtype");
    if (!indirect)
      return check(
        !hasElementType,
        "Elementtype attribute can only be applied for indirect constraints",
        call,
      );
    check(
      call.operand(index).type.kind === "pointer",
      "Operand for indirect constraint must have pointer type",
      call,
    );
    check(
      hasElementType || call.context.typedPointers,
      "Operand for indirect constraint must have elementtype attribute",
      call,
    );
  });
  const labels = constraints.filter(({ role }) => role === "label").length;
  if (call.kind !== "callbr")
    return check(labels === 0, "Label constraints can only be used with callbr", call);
  check(!assembly.options.includes("unwind"), "Unwinding from Callbr is not allowed");
  check(
    labels === call.successors.length - 1 || call.context.typedPointers,
    "Number of label constraints does not match number of callbr dests",
    call,
  );
}

function checkIntrinsicBranch(call: CallInstruction): void {
  check(call.calledFunction, "Callbr: indirect function / invalid signature");
  check(call.bundles.length === 0, "Callbr for intrinsics currently doesn't support operand bundles");
  check(
    call.intrinsic === "llvm.amdgcn.kill",
    "Callbr currently only supports asm-goto and selected intrinsics",
  );
  check(call.successors.length === 2, "Callbr amdgcn_kill only supports one indirect dest");
  const { first } = call.successors[1].instructions;
  check(
    first?.kind === "unreachable" ||
      (first?.kind === "call" && first.intrinsic === "llvm.amdgcn.unreachable"),
    "Callbr amdgcn_kill indirect dest needs to be unreachable",
  );
}

function checkCallSite(verifier: Verifier, facts: FunctionFacts, call: CallInstruction): void {
  const { attributes, calledFunction, callee } = call;
  checkSignature(verifier, call);
  check(
    isCallableConvention(call.callingConvention) || call.context.typedPointers,
    "calling convention does not permit calls",
    call,
  );
  if (attributes.has("speculatable"))
    check(
      calledFunction?.attributes.has("speculatable"),
      "speculatable attribute may not apply to call sites",
      call,
    );
  if (attributes.has("preallocated"))
    check(
      call.intrinsic === "llvm.call.preallocated.arg",
      "preallocated as a call site attribute can only be on llvm.call.preallocated.arg",
    );
  verifier.run(checkAttributes, verifier, call, call.functionType);
  for (let index = 0; index < call.argumentCount; index++) checkArgument(call, calledFunction, index);
  if (calledFunction?.intrinsic) verifier.run(checkIntrinsicCall, verifier, facts, call, calledFunction);
  checkBundles(facts, call);
  if (
    facts.subprogram &&
    !call.debugLocation &&
    calledFunction &&
    !calledFunction.isDeclaration &&
    !calledFunction.isInterposable
  ) {
    checkDebugInfo(
      !calledFunction.getMetadata("dbg"),
      "inlinable function call in a function with debug info must have a !dbg location",
      call,
    );
  }
  if (callee.kind === "asm") checkAssemblyCall(call, callee);
}

export function checkCall(verifier: Verifier, facts: FunctionFacts, call: CallInstruction): void {
  if (call.kind === "callbr" && call.callee.kind !== "asm") checkIntrinsicBranch(call);
  // As in LLVM, a terminator is checked further even if it is a bad call.
  if (call.kind === "call") checkCallSite(verifier, facts, call);
  else verifier.run(checkCallSite, verifier, facts, call);
  if (call.tail === "musttail") checkMustTail(call);
  if (call.kind === "invoke")
    check(
      call.successors[1].firstNonPhi.isExceptionPad,
      "The unwind destination does not have an exception handling instruction!",
      call,
    );
}
