import { stripConstantOffsets } from "../../../analysis/pointers.ts";
import { elementAt, isNullValue, isUndefOrPoison, type Constant } from "../../../ir/constants.ts";
import type { GlobalValue, GlobalVariable } from "../../../ir/globals.ts";
import { addressSpaceOf, elementCount, isAggregate } from "../../../ir/types.ts";
import { isGlobal, type Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { AddressSpace } from "../subtarget.ts";
import { indent, offsetText, symbolName } from "./operands.ts";

export function linkageLines(global: GlobalValue): string[] {
  const name = symbolName(global);
  if (global.hasLocalLinkage) return [];
  const visibility = global.visibility === "default" ? [] : [`.${global.visibility}\t${name}`];
  if (global.isDeclaration)
    return global.linkage === "extern_weak" ? [...visibility, `.weak\t${name}`] : visibility;
  return [...visibility, `${global.linkage === "external" ? ".globl" : ".weak"}\t${name}`];
}

const wideSpaces: readonly number[] = [AddressSpace.flat, AddressSpace.global, AddressSpace.constant];

export function addressText(value: Value, owner: GlobalValue): string {
  const { base, offset } =
    value.type.kind === "pointer"
      ? stripConstantOffsets(value, owner.parent.dataLayout)
      : { base: value, offset: 0n };
  if (base.kind === "int") return String(base.value + offset);
  if (isGlobal(base) && wideSpaces.includes(base.addressSpace)) return symbolName(base) + offsetText(offset);
  const isSameAddress =
    base.kind === "expression" &&
    ["addrspacecast", "ptrtoint", "inttoptr"].includes(base.opcode) &&
    [base, base.operand(0)].every(
      ({ type }) => type.kind !== "pointer" || wideSpaces.includes(addressSpaceOf(type)),
    );
  if (!isSameAddress) throw new UnsupportedError("this constant expression in an initializer", owner);
  return addressText(base.operand(0), owner) + offsetText(offset);
}

const directives: Readonly<Record<number, string | undefined>> = {
  1: ".byte",
  2: ".short",
  4: ".long",
  8: ".quad",
};

/** Fills `size` bytes, of which the constant is the start. */
function dataLines(constant: Constant, size: number, owner: GlobalVariable): string[] {
  const { type } = constant;
  const layout = owner.parent.dataLayout;
  const zeros = (count: number): string[] => (count > 0 ? [`.zero\t${count}`] : []);
  if (isNullValue(constant) || isUndefOrPoison(constant)) return zeros(size);
  if (isAggregate(type) || type.kind === "vector") {
    if (type.kind === "vector" && layout.sizeInBits(type.element) !== 8 * layout.allocSize(type.element))
      throw new UnsupportedError("a vector of such elements in an initializer", owner);
    const offsetOf = (index: number): number =>
      index === elementCount(type)
        ? size
        : type.kind === "struct"
          ? layout.structLayout(type).offsets[index]
          : index * layout.allocSize(type.element);
    return Array.from({ length: elementCount(type) }, (_, index) =>
      dataLines(elementAt(constant, index)!, offsetOf(index + 1) - offsetOf(index), owner),
    ).flat();
  }
  const own = layout.storeSize(type);
  const bits =
    constant.kind === "int" ? constant.value : constant.kind === "float" ? constant.bits : undefined;
  const bytes = (value: bigint): string =>
    Array.from({ length: own }, (_, index) => (value >> BigInt(8 * index)) & 0xffn).join();
  const text =
    bits === undefined || directives[own]
      ? `${directives[own]}\t${bits ?? addressText(constant, owner)}`
      : `.byte\t${bytes(bits)}`;
  return [text, ...zeros(size - own)];
}

export function variableText(variable: GlobalVariable): string {
  const {
    initializer,
    valueType,
    section,
    addressSpace,
    parent: { dataLayout },
  } = variable;
  if (
    addressSpace === AddressSpace.local ||
    section === "llvm.metadata" ||
    variable.name === "llvm.used" ||
    variable.name === "llvm.compiler.used"
  )
    return "";
  if (!wideSpaces.includes(addressSpace) || variable.threadLocal || variable.linkage === "appending")
    throw new UnsupportedError("this kind of global variable", variable);

  if (!initializer || variable.linkage === "available_externally")
    return initializer ? "" : indent(linkageLines(variable));
  const [name, size] = [symbolName(variable), dataLayout.allocSize(valueType)];
  const data = dataLines(initializer, size, variable);
  const isRelocated = data.some((line) => /\t\D/.test(line));
  const [standard, flags] =
    variable.isConstant && !isRelocated
      ? [".rodata", "a"]
      : [variable.isConstant ? ".data.rel.ro" : ".data", "aw"];
  const align = Math.log2(variable.align || dataLayout.preferredAlignment(valueType));
  const header = [
    `.type\t${name},@object`,
    `.section\t${section ? JSON.stringify(section) : standard},"${flags}",@progbits`,
    ...linkageLines(variable),
    `.p2align\t${align}, 0x0`,
  ];
  return `${indent(header)}${name}:\n${indent([...data, `.size\t${name}, ${size}`])}\n`;
}
