import { printFloat } from "../../../ir/float-text.ts";
import { identifier, quoted } from "../../../ir/printer/names.ts";
import { metadataText } from "../../../ir/printer/print-metadata.ts";
import type { Printer } from "../../../ir/printer/printer.ts";
import { isConstant, isGlobal, type Value } from "../../../ir/value.ts";
import type { StackObject } from "../frame.ts";
import type { MachineFunction } from "../function.ts";
import {
  alignmentOf,
  MemoryFlag,
  memoryMetadataKinds,
  type MemoryBase,
  type MemoryOperand,
  type Operand,
  type RegisterOperand,
} from "../operands.ts";
import type { Register, VirtualRegister } from "../registers.ts";

export function registerText(register: Register): string {
  return register.kind === "physical" ? `$${register.name}` : `%${register.name || register.id}`;
}

export function classOrBankText(register: VirtualRegister): string {
  return register.registerClass?.name.toLowerCase() ?? register.bank ?? "_";
}

/** Fixed objects are numbered from the newest. */
export function stackObjectNumber(object: StackObject, { frame }: MachineFunction): number {
  return object.fixed ? frame.fixedObjects.length - 1 - object.id : object.id;
}

export function stackObjectText(object: StackObject, fn: MachineFunction): string {
  const name = object.alloca?.name;
  return `%${object.fixed ? "fixed-" : ""}stack.${stackObjectNumber(object, fn)}${name ? `.${name}` : ""}`;
}

export function laneMaskText(lanes: bigint): string {
  return `0x${lanes.toString(16).toUpperCase().padStart(16, "0")}`;
}

function offsetText(offset: number | bigint): string {
  return offset < 0 ? ` - ${-offset}` : offset > 0 ? ` + ${offset}` : "";
}

/** `%ir.NAME` or `%ir-block.NAME`. */
export function localValueText(value: Value, printer: Printer): string {
  return `%ir${value.kind === "block" ? "-block" : ""}.${printer.value(value).replace(/^%/, "")}`;
}

function bareText(operand: Exclude<Operand, RegisterOperand>, fn: MachineFunction, printer: Printer): string {
  switch (operand.kind) {
    case "immediate":
      return String(operand.value);
    case "integer":
      return `i${operand.bits} ${operand.bits === 1 ? operand.value !== 0n : operand.value}`;
    case "float":
      return `${operand.value.type.name} ${printFloat(operand.value.bits, operand.value.type.name)}`;
    case "block":
      return `%bb.${operand.block.number}`;
    case "stack":
      return stackObjectText(operand.object, fn);
    case "global":
      return printer.value(operand.global);
    case "blockaddress":
      return printer.value(operand.address).replace(", %", ", %ir-block.");
    case "symbol":
      return `&${identifier(operand.name)}`;
    case "label":
      return `<mcsymbol ${operand.name}>`;
    case "intrinsic":
      return `intrinsic(@${operand.name})`;
    case "target-index":
    case "intpred":
    case "floatpred":
      return `${operand.kind}(${operand.name})`;
    case "subregister":
      return `%subreg.${operand.name}`;
    case "mask":
      return operand.preserved
        ? `CustomRegMask(${operand.preserved.map(registerText).join()})`
        : operand.name;
    case "shufflemask":
      return `shufflemask(${operand.lanes.map((lane) => (lane < 0 ? "undef" : lane)).join(", ")})`;
    case "lanemask":
      return `lanemask(${laneMaskText(operand.lanes)})`;
    case "metadata":
      // A node made to wrap a constant is no part of the module, and LLVM shows its address.
      if (operand.wrapsValue) return `<0x${operand.node.id.toString(16)}>`;
      return metadataText(printer, operand.node);
    case "cfi":
      return operand.text;
  }
}

export function operandText(
  operand: Exclude<Operand, RegisterOperand>,
  fn: MachineFunction,
  printer: Printer,
): string {
  const flags =
    "targetFlags" in operand && operand.targetFlags ? `target-flags(${operand.targetFlags}) ` : "";
  return flags + bareText(operand, fn, printer) + ("offset" in operand ? offsetText(operand.offset) : "");
}

function baseText(base: MemoryBase | undefined, fn: MachineFunction, printer: Printer): string {
  if (!base) return "unknown-address";
  if (base.kind !== "value") return base.kind === "stack" ? stackObjectText(base.object, fn) : base.name;
  const { value } = base;
  if (isGlobal(value)) return printer.value(value);
  return isConstant(value) ? `\`${printer.typed(value)}\`` : localValueText(value, printer);
}

const flagBits = Object.entries(MemoryFlag);

export function memoryText(memory: MemoryOperand, fn: MachineFunction, printer: Printer): string {
  const { flags, type, base, offset, baseAlign } = memory;
  let text = "(";
  for (const [name, bit] of flagBits) {
    if (name === "load") for (const flag of memory.targetFlags ?? []) text += `"${flag}" `;
    if (flags & bit) text += `${name} `;
  }
  if (memory.syncScope) text += `syncscope(${quoted(memory.syncScope)}) `;
  for (const ordering of [memory.ordering, memory.failureOrdering]) if (ordering) text += `${ordering} `;
  text += type ? `(${type.text})` : "unknown-size";
  const preposition = flags & MemoryFlag.store ? (flags & MemoryFlag.load ? "on" : "into") : "from";
  if (base || offset !== 0) text += ` ${preposition} ${baseText(base, fn, printer)}${offsetText(offset)}`;
  const align = alignmentOf(memory);
  if (align !== type?.bytes && type?.bits !== 0) text += `, align ${align}`;
  if (align !== baseAlign) text += `, basealign ${baseAlign}`;
  for (const kind of memory.metadata?.length ? memoryMetadataKinds : []) {
    const node = memory.metadata?.find(([name]) => name === kind)?.[1];
    if (node) text += `, !${kind} ${metadataText(printer, node)}`;
  }
  return `${text}${memory.addressSpace ? `, addrspace ${memory.addressSpace}` : ""})`;
}
