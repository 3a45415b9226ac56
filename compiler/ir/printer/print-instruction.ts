import { attributesOfParameter } from "../attributes.ts";
import type { Instruction } from "../instruction.ts";
import type { CallInstruction } from "../instructions/calls.ts";
import type { Phi, Switch } from "../instructions/control.ts";
import type { LandingPad } from "../instructions/exceptions.ts";
import type { Alloca, AtomicUpdate, CompareExchange, Load, Store } from "../instructions/memory.ts";
import { opcodes } from "../opcodes.ts";
import { addressSpaceOf } from "../types.ts";
import type { Value } from "../value.ts";
import { quoted } from "./names.ts";
import { flagsText, maskText } from "./print-constant.ts";
import { attachmentsText, metadataText } from "./print-metadata.ts";
import { addressSpaceText } from "./print-type.ts";
import type { Printer } from "./printer.ts";

const continuation = "\n          ";

/** The convention after a space, or nothing for C's. */
export function conventionText(convention: string): string {
  if (convention === "ccc") return "";
  return convention.startsWith("avr_") ? ` ${convention} ` : ` ${convention}`;
}

/** The address space of code is left out only where both it and the module's default are 0. */
export function codeAddressSpaceText(printer: Printer, addressSpace: number): string {
  return addressSpace !== 0 || printer.module.dataLayout.programAddressSpace !== 0
    ? ` addrspace(${addressSpace})`
    : "";
}

export function alignText(align: number): string {
  return align === 0 ? "" : `, align ${align}`;
}

function typedOperands(printer: Printer, instruction: Instruction): string {
  const uses = instruction.operandUses;
  let text = printer.typed(uses[0].value);
  for (let index = 1; index < uses.length; index++) text += `, ${printer.typed(uses[index].value)}`;
  return text;
}

function argumentsText(printer: Printer, call: CallInstruction): string {
  let text = "";
  for (let index = 0; index < call.argumentCount; index++) {
    const argument = call.operand(index);
    text += `${text && ", "}${printer.type(argument.type)}${printer.attributes(attributesOfParameter(call, index))} ${printer.value(argument)}`;
  }
  const forwardsRest = call.tail === "musttail" && call.block?.owner?.valueType.variadic;
  return forwardsRest ? `${text}${text && ", "}...` : text;
}

function callText(printer: Printer, call: CallInstruction): string {
  const { functionType, callee, bundles } = call;
  const space = call.kind === "callbr" ? "" : codeAddressSpaceText(printer, addressSpaceOf(callee.type));
  const type = printer.type(functionType.variadic ? functionType : functionType.result);
  let text = `${conventionText(call.callingConvention)}${printer.attributes(call.returnAttributes)}${space} ${type} `;
  text += `${printer.value(callee)}(${argumentsText(printer, call)})${printer.attributeGroup(call.attributes)}`;
  if (bundles.length > 0)
    text += ` [ ${bundles.map(({ tag, inputs }) => `${quoted(tag)}(${printer.typedList(inputs)})`).join(", ")} ]`;
  if (call.kind === "call") return text;
  const [normal, ...others] = call.successors;
  const rest = printer.typedList(others);
  return `${text}${continuation}to ${printer.typed(normal)} ${call.kind === "invoke" ? `unwind ${rest}` : `[${rest}]`}`;
}

function scopeText(syncScope: string): string {
  return syncScope && ` syncscope(${quoted(syncScope)})`;
}

function accessText(printer: Printer, access: Load | Store | CompareExchange | AtomicUpdate): string {
  let prefix = access.volatile ? " volatile" : "";
  let ordering = access.ordering ? `${scopeText(access.syncScope)} ${access.ordering}` : "";
  if (access.kind === "atomicrmw") prefix += ` ${access.operation}`;
  else if (access.kind === "cmpxchg") {
    if (access.weak) prefix = ` weak${prefix}`;
    ordering += ` ${access.failureOrdering}`;
  } else if (access.ordering) prefix = ` atomic${prefix}`;
  if (access.kind === "load") prefix += ` ${printer.type(access.type)},`;
  return `${prefix} ${typedOperands(printer, access)}${ordering}${alignText(access.align)}`;
}

function allocaText(printer: Printer, alloca: Alloca): string {
  const { count, type } = alloca;
  const keywords = `${alloca.inAlloca ? " inalloca" : ""}${alloca.swiftError ? " swifterror" : ""}`;
  const size = alloca.isArray || count.type !== type.context.i32 ? `, ${printer.typed(count)}` : "";
  const space = type.addressSpace === 0 ? "" : `,${addressSpaceText(type.addressSpace)}`;
  return `${keywords} ${printer.type(alloca.allocatedType)}${size}${alignText(alloca.align)}${space}`;
}

function phiText(printer: Printer, phi: Phi): string {
  const entries = phi.incomingBlocks.map(
    (block, index) => `[ ${printer.value(phi.operand(index))}, ${printer.value(block)} ]`,
  );
  return ` ${printer.type(phi.type)} ${entries.join(", ")}`;
}

function switchText(printer: Printer, { condition, defaultBlock, cases }: Switch): string {
  const lines = cases.map(({ value, block }) => `\n    ${printer.typed(value)}, ${printer.typed(block)}`);
  return ` ${printer.typed(condition)}, ${printer.typed(defaultBlock)} [${lines.join("")}\n  ]`;
}

function landingPadText(printer: Printer, pad: LandingPad): string {
  const clauses = pad.operands.map(
    (clause) => `${clause.type.kind === "array" ? "filter" : "catch"} ${printer.typed(clause)}`,
  );
  return [` ${printer.type(pad.type)}`, ...(pad.cleanup ? ["cleanup"] : []), ...clauses].join(continuation);
}

function unwindText(printer: Printer, target: Value | undefined): string {
  return ` unwind ${target ? printer.typed(target) : "to caller"}`;
}

/** What follows the opcode and its flags. */
function operandsText(printer: Printer, instruction: Instruction): string {
  switch (instruction.kind) {
    case "load":
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return accessText(printer, instruction);
    case "call":
    case "invoke":
    case "callbr":
      return callText(printer, instruction);
    case "getelementptr":
      return ` ${printer.type(instruction.sourceType)}, ${typedOperands(printer, instruction)}`;
    case "icmp":
    case "fcmp":
      return ` ${instruction.predicate} ${printer.typed(instruction.left)}, ${printer.value(instruction.right)}`;
    case "alloca":
      return allocaText(printer, instruction);
    case "phi":
      return phiText(printer, instruction);
    case "ret":
      return instruction.value ? ` ${printer.typed(instruction.value)}` : " void";
    case "switch":
      return switchText(printer, instruction);
    case "unreachable":
      return "";
    case "indirectbr":
      return ` ${printer.typed(instruction.address)}, [${printer.typedList(instruction.successors)}]`;
    case "shufflevector":
      return ` ${typedOperands(printer, instruction)}, ${maskText(instruction.mask, instruction.type)}`;
    case "extractvalue":
    case "insertvalue":
      return ` ${typedOperands(printer, instruction)}, ${instruction.indices.join(", ")}`;
    case "fence":
      return `${scopeText(instruction.syncScope)} ${instruction.ordering}`;
    case "va_arg":
      return ` ${typedOperands(printer, instruction)}, ${printer.type(instruction.type)}`;
    case "landingpad":
      return landingPadText(printer, instruction);
    case "catchpad":
    case "cleanuppad":
      return ` within ${printer.value(instruction.parentPad)} [${printer.typedList(instruction.args)}]`;
    case "catchswitch":
      return ` within ${printer.value(instruction.parentPad)} [${printer.typedList(instruction.handlers)}]${unwindText(printer, instruction.unwindBlock)}`;
    case "catchret":
      return ` from ${printer.value(instruction.pad)} to ${printer.typedList(instruction.successors)}`;
    case "cleanupret":
      return ` from ${printer.value(instruction.pad)}${unwindText(printer, instruction.target)}`;
    default: {
      const { group } = opcodes[instruction.kind];
      if (group === "binary")
        return ` ${printer.typed(instruction.operand(0))}, ${printer.value(instruction.operand(1))}`;
      return ` ${typedOperands(printer, instruction)}${group === "cast" ? ` to ${printer.type(instruction.type)}` : ""}`;
    }
  }
}

/** Names the base and the derived pointer that a `gc.relocate` gives the indices of. */
function relocationComment(printer: Printer, relocation: CallInstruction): string {
  const [token, ...indices] = relocation.args;
  const statepoint = token?.kind === "landingpad" ? token.block?.predecessors.at(0)?.terminator : token;
  const isCall = statepoint?.kind === "call" || statepoint?.kind === "invoke";
  const live = isCall ? (statepoint.bundle("gc-live") ?? statepoint.args) : [];
  const pointers = indices.map((index) => (index.kind === "int" ? live.at(Number(index.value)) : undefined));
  return ` ; (${pointers.map((pointer) => (pointer ? printer.value(pointer) : "undef")).join(", ")})`;
}

/** The instruction's line, indented, without its newline. */
export function instructionText(printer: Printer, instruction: Instruction): string {
  const { kind, debugLocation } = instruction;
  const result = instruction.type.kind === "void" ? "  " : `  ${printer.value(instruction)} = `;
  const opcode = instruction.kind === "call" && instruction.tail ? `${instruction.tail} call` : kind;
  const text = result + opcode + flagsText(instruction.flags) + operandsText(printer, instruction);
  const location = debugLocation ? `, !dbg ${metadataText(printer, debugLocation)}` : "";
  const comment =
    instruction.kind === "call" && instruction.intrinsic === "llvm.experimental.gc.relocate"
      ? relocationComment(printer, instruction)
      : "";
  return text + location + attachmentsText(printer, instruction.attachments, ", ") + comment;
}
