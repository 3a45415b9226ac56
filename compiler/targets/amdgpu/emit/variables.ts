import { stripConstantOffsets } from "../../../analysis/pointers.ts";
import { forEachScalar, offsetSuffix } from "../../../codegen/globals.ts";
import type { Constant } from "../../../ir/constants.ts";
import type { GlobalValue, GlobalVariable } from "../../../ir/globals.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { isGlobal, type Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { AddressSpace } from "../subtarget.ts";
import { indent, symbolName } from "./operands.ts";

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
  if (isGlobal(base) && wideSpaces.includes(base.addressSpace))
    return symbolName(base) + offsetSuffix(offset);
  const isSameAddress =
    base.kind === "expression" &&
    ["addrspacecast", "ptrtoint", "inttoptr"].includes(base.opcode) &&
    [base, base.operand(0)].every(
      ({ type }) => type.kind !== "pointer" || wideSpaces.includes(addressSpaceOf(type)),
    );
  if (!isSameAddress) throw new UnsupportedError("this constant expression in an initializer", owner);
  return addressText(base.operand(0), owner) + offsetSuffix(offset);
}

const directives: Readonly<Record<number, string | undefined>> = {
  1: ".byte",
  2: ".short",
  4: ".long",
  8: ".quad",
};

function scalarLine(scalar: Constant, size: number, owner: GlobalVariable): string {
  if (scalar.kind !== "int" && scalar.kind !== "float")
    return `${directives[size]}\t${addressText(scalar, owner)}`;
  const bits = scalar.kind === "int" ? scalar.value : scalar.bits;
  if (directives[size]) return `${directives[size]}\t${bits}`;
  return `.byte\t${Array.from({ length: size }, (_, index) => (bits >> BigInt(8 * index)) & 0xffn).join()}`;
}

function dataLines(initializer: Constant, size: number, owner: GlobalVariable): string[] {
  const layout = owner.parent.dataLayout;
  const lines: string[] = [];
  let end = 0;
  const skipTo = (offset: number): void => {
    if (offset < end || !Number.isInteger(offset))
      throw new UnsupportedError("a vector whose lanes are not whole bytes, in an initializer", owner);
    if (offset > end) lines.push(`.zero\t${offset - end}`);
  };
  forEachScalar(initializer, layout, (scalar, bit) => {
    skipTo(bit / 8);
    lines.push(scalarLine(scalar, layout.storeSize(scalar.type), owner));
    end = bit / 8 + layout.storeSize(scalar.type);
  });
  skipTo(size);
  return lines;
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
