// What an instruction may do besides producing its result.
import { Access, memoryAccess, memoryEffects, type AttributeSet } from "../ir/attributes.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { Load, Store } from "../ir/instructions/memory.ts";
import type { Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";

const anyEffects = memoryEffects(Access.readwrite);

/** What a call may do on account of an operand bundle. One that is not listed may read and write. */
const bundleAccess: Readonly<Record<string, number | undefined>> = {
  ptrauth: Access.none,
  kcfi: Access.none,
  convergencectrl: Access.none,
  "deactivation-symbol": Access.none,
  deopt: Access.read,
  funclet: Access.read,
};

export function isCall(value: Value): value is CallInstruction {
  return value.kind === "call" || value.kind === "invoke" || value.kind === "callbr";
}

/** The name of the intrinsic that a value is a call to, without its type suffixes. */
export function intrinsicOf(value: Value): string | undefined {
  return value.kind === "call" ? value.intrinsic : undefined;
}

export function isLifetimeMarker(value: Value): boolean {
  const intrinsic = intrinsicOf(value);
  return intrinsic === "llvm.lifetime.start" || intrinsic === "llvm.lifetime.end";
}

/** In the form of a `memory` attribute: read it with `memoryAccess`. */
export function callMemoryEffects(call: CallInstruction): number {
  let declared = call.calledFunction?.attributes.get("memory") ?? anyEffects;
  if (call.intrinsic !== "llvm.assume") {
    for (const { tag } of call.bundles) declared |= memoryEffects(bundleAccess[tag] ?? Access.readwrite);
  }
  return declared & (call.attributes.get("memory") ?? anyEffects);
}

/** `Access` bits. Volatile and ordered accesses count as both reading and writing. */
export function accessOf(instruction: Instruction): number {
  switch (instruction.kind) {
    case "load":
      return instruction.isUnordered ? Access.read : Access.readwrite;
    case "store":
      return instruction.isUnordered ? Access.write : Access.readwrite;
    case "fence":
    case "cmpxchg":
    case "atomicrmw":
    case "va_arg":
    case "catchpad":
    case "catchret":
      return Access.readwrite;
    default:
      return isCall(instruction) ? memoryAccess(callMemoryEffects(instruction)) : Access.none;
  }
}

export function mayReadMemory(instruction: Instruction): boolean {
  return (accessOf(instruction) & Access.read) !== 0;
}

export function mayWriteMemory(instruction: Instruction): boolean {
  return (accessOf(instruction) & Access.write) !== 0;
}

/** `catch ptr null`, or a filter that allows nothing. */
function catchesEverything({ kind, type }: Value): boolean {
  return kind === "null" || (type.kind === "array" && type.length === 0);
}

/** Whether an exception may leave the function from here. */
export function mayThrow(instruction: Instruction): boolean {
  switch (instruction.kind) {
    case "call":
      return !instruction.hasAttribute("nounwind");
    case "invoke": {
      const pad = instruction.successors[1].firstNonPhi;
      return pad.kind === "landingpad" && !pad.cleanup && !pad.operands.some(catchesEverything);
    }
    case "cleanupret":
      return instruction.target === undefined;
    case "catchswitch":
      return instruction.unwindsToCaller;
    default:
      return instruction.kind === "resume";
  }
}

/** Whether it is sure to finish, if only by throwing. */
export function willReturn(instruction: Instruction): boolean {
  if (instruction.kind === "store") return !instruction.volatile;
  return !isCall(instruction) || instruction.hasAttribute("willreturn");
}

export function mayHaveSideEffects(instruction: Instruction): boolean {
  return mayWriteMemory(instruction) || mayThrow(instruction) || !willReturn(instruction);
}

/** Whether the next instruction, or a successor, is sure to run after this one. */
export function alwaysContinues(instruction: Instruction): boolean {
  const { kind } = instruction;
  // Other runtimes construct the exception's object here, which may run any code.
  if (kind === "catchpad")
    return instruction.function.headerConstant("personality")?.name === "ProcessCLRException";
  return kind !== "ret" && kind !== "unreachable" && !mayThrow(instruction) && willReturn(instruction);
}

/** The attributes of an argument, or of a call's result. */
export function attributesOfValue(value: Value): AttributeSet | undefined {
  if (value.kind === "argument") return value.attributes;
  return isCall(value) ? value.attributesOfResult() : undefined;
}

/** The type of the value that a load or a store moves. */
export function accessedType(access: Load | Store): Type;
export function accessedType(user: Value): Type | undefined;
export function accessedType(user: Value): Type | undefined {
  if (user.kind === "store") return user.value.type;
  return user.kind === "load" ? user.type : undefined;
}
