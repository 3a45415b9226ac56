// Global variables and their initialisers.
import { asAddress, constantOffsetOf } from "../../../analysis/pointers.ts";
import { FatalError } from "../../../codegen/backend.ts";
import { forEachScalar, offsetSuffix } from "../../../codegen/globals.ts";
import { valueTypeOf } from "../../../codegen/graph/value-type.ts";
import { isNullValue, isUndefOrPoison, type Constant } from "../../../ir/constants.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import type { GlobalVariable } from "../../../ir/globals.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { isGlobal } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { imageKindOf, isManaged } from "../annotations.ts";
import { literalText } from "../select/select.ts";
import { Space, spaceNames, type Subtarget } from "../subtarget.ts";

/** An address that the loader works out: a symbol, perhaps made generic, plus an offset. Or just a number. */
function addressText(constant: Constant, variable: GlobalVariable, isGeneric = false, offset = 0n): string {
  const layout = variable.parent.dataLayout;
  if (constant.kind === "int" || constant.kind === "null")
    return String((constant.kind === "int" ? constant.signedValue : 0n) + offset);
  if (isGlobal(constant)) {
    const base = isGeneric && constant.kind === "variable" ? `generic(${constant.name})` : constant.name;
    return base + offsetSuffix(offset);
  }
  const address = asAddress(constant);
  const step = address && constantOffsetOf(address, layout);
  if (constant.kind === "expression") {
    const [inner, addend] = constant.operands;
    if (step !== undefined) return addressText(inner, variable, isGeneric, offset + step);
    if (constant.opcode === "add" && addend.kind === "int")
      return addressText(inner, variable, isGeneric, offset + addend.signedValue);
    if (constant.opcode === "addrspacecast" && addressSpaceOf(constant.type) === Space.generic)
      return addressText(inner, variable, true, offset);
    const keepsBits =
      layout.sizeInBits(constant.type) === layout.sizeInBits(inner.type) || inner.kind === "int";
    if (/^(ptrtoint|inttoptr|bitcast)$/.test(constant.opcode) && keepsBits)
      return addressText(inner, variable, isGeneric, offset);
  }
  throw new UnsupportedError(`an expression in the initialiser of @${variable.name}`, variable);
}

/** An initialiser as its bytes up to the last that is not zero, and the addresses within it. */
class Image {
  readonly bytes: number[] = [];
  readonly addresses = new Map<number, { text: string; size: number }>();
  private readonly variable: GlobalVariable;
  private readonly layout: DataLayout;

  constructor(variable: GlobalVariable) {
    this.variable = variable;
    this.layout = variable.parent.dataLayout;
  }

  private putBits(bits: bigint, offset: number): void {
    for (let at = offset; bits !== 0n; at++, bits >>= 8n) {
      while (this.bytes.length <= at) this.bytes.push(0);
      this.bytes[at] |= Number(bits & 0xffn);
    }
  }

  put(scalar: Constant, bit: number): void {
    const { layout } = this;
    const offset = Math.floor(bit / 8);
    if (scalar.kind === "int") return this.putBits(scalar.value << BigInt(bit % 8), offset);
    if (scalar.kind === "float") return this.putBits(scalar.bits, offset);
    const text = addressText(scalar, this.variable);
    if (/^-?\d+$/.test(text))
      this.putBits(BigInt.asUintN(layout.sizeInBits(scalar.type), BigInt(text)), offset);
    else this.addresses.set(offset, { text, size: layout.storeSize(scalar.type) });
  }

  /** Whole words if each address is one, and otherwise bytes that mask out each part of an address. */
  declare(size: number, { ptx }: Subtarget): string {
    const {
      bytes,
      addresses,
      variable: { name },
    } = this;
    if (addresses.size === 0) return `.b8 ${name}[${size}] = {${bytes.join(", ") || 0}}`;
    const word = this.layout.pointerBits() / 8;
    if (
      size % word === 0 &&
      [...addresses].every(([offset, address]) => offset % word === 0 && address.size === word)
    ) {
      const wordAt = (offset: number): bigint =>
        bytes.slice(offset, offset + word).reduceRight((all, byte) => (all << 8n) | BigInt(byte), 0n);
      return `.u${8 * word} ${name}[${size / word}] = {${Array.from({ length: size / word }, (_, index) => addresses.get(index * word)?.text ?? wordAt(index * word)).join(", ")}}`;
    }
    if (ptx < 71)
      throw new FatalError(
        `initialized packed aggregate with pointers '${name}' requires at least PTX ISA version 7.1`,
      );
    const items = Array.from({ length: size }, (_, at) => String(bytes[at] ?? 0));
    for (const [offset, { text, size: length }] of addresses)
      for (let at = 0; at < length; at++) items[offset + at] = `0xFF${"00".repeat(at)}(${text})`;
    return `.u8 ${name}[${size}] = {${items.join(", ")}}`;
  }
}

function linkageOf(
  { linkage, isDeclaration, hasLocalLinkage, addressSpace }: GlobalVariable,
  { ptx }: Subtarget,
): string {
  if (linkage === "external" || linkage === "extern_weak") return isDeclaration ? ".extern " : ".visible ";
  return hasLocalLinkage
    ? ""
    : linkage === "common" && addressSpace === Space.global && ptx >= 50
      ? ".common "
      : ".weak ";
}

const addressModes = ["wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror"];

/** An OpenCL sampler's bits: the address mode, whether coordinates are normalised, and the filter. */
function samplerState(bits: number): string {
  const modes = [0, 1, 2].map((axis) => `addr_mode_${axis} = ${addressModes[bits & 7] ?? "wrap"}, `).join("");
  return ` = { ${modes}filter_mode = ${((bits >> 4) & 3) === 1 ? "linear" : "nearest"}${bits & 8 ? "" : ", force_unnormalized_coords = 1"} }`;
}

function scalarText(value: Constant, variable: GlobalVariable): string {
  if (value.kind === "float")
    return literalText(valueTypeOf(value.type, variable.parent.dataLayout), value.bits);
  return value.kind === "int" && value.type.bits === 1 ? "1" : addressText(value, variable);
}

function typedName(variable: GlobalVariable, value: Constant | undefined, subtarget: Subtarget): string {
  const {
    name,
    valueType: type,
    parent: { dataLayout: layout },
  } = variable;
  const size = layout.storeSize(type);
  const isScalar =
    type.kind === "pointer" ||
    ((type.kind === "integer" || type.kind === "float") && [1, 2, 4, 8].includes(size));
  if (isScalar) {
    const letter = type.kind !== "float" ? "u" : size === 2 ? "b" : "f";
    const text = value && scalarText(value, variable);
    return `.${letter}${8 * size} ${name}${text ? ` = ${text}` : ""}`;
  }
  if (!value) return `.b8 ${name}${size > 0 ? `[${size}]` : variable.isDeclaration ? "[]" : ""}`;
  const image = new Image(variable);
  forEachScalar(value, layout, (scalar, bit) => image.put(scalar, bit));
  return image.declare(size, subtarget);
}

export function declareVariable(variable: GlobalVariable, subtarget: Subtarget): string {
  const { name, addressSpace, initializer } = variable;
  const linkage = linkageOf(variable, subtarget);
  const image = imageKindOf(variable);
  if (image)
    return `${linkage}.global .${image} ${name}${image === "samplerref" && initializer?.kind === "int" ? samplerState(Number(initializer.value)) : ""};`;
  if (addressSpace > Space.local || !spaceNames[addressSpace])
    throw new UnsupportedError(`a variable in address space ${addressSpace}`, variable);
  const value =
    initializer && !isNullValue(initializer) && !isUndefOrPoison(initializer) ? initializer : undefined;
  if (value && addressSpace !== Space.global && addressSpace !== Space.const)
    throw new FatalError(`initial value of '${name}' is not allowed in addrspace(${addressSpace})`);
  if (isManaged(variable) && !subtarget.has(30, 40))
    throw new FatalError(".attribute(.managed) requires PTX version >= 4.0 and sm_30");
  const align = variable.align || variable.parent.dataLayout.preferredAlignment(variable.valueType);
  return `${linkage}.${spaceNames[addressSpace]}${isManaged(variable) ? " .attribute(.managed)" : ""} .align ${align} ${typedName(variable, value, subtarget)};`;
}
