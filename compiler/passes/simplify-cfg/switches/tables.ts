// The cheapest way to get one of a list of constants by its index.
import { fits } from "../../../analysis/values/integers.ts";
import {
  constantAggregate,
  constantInt,
  isUndefOrPoison,
  type Constant,
  type ConstantInt,
} from "../../../ir/constants.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import { GlobalVariable } from "../../../ir/globals.ts";
import { GetElementPtr } from "../../../ir/instructions/memory.ts";
import { Flag, inboundsFlags } from "../../../ir/opcodes.ts";
import { scalarBits, type Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import type { Builder } from "../../../ir/builder.ts";
import { fitsRegister } from "./density.ts";

export interface Table {
  readonly kind: "arithmetic" | "bits" | "array";
  read(builder: Builder, index: Value): Value;
}

export function packsInRegister(type: Type, size: bigint, layout: DataLayout): boolean {
  return type.kind === "integer" && fitsRegister(size * BigInt(type.bits), layout);
}

function linearTable(entries: readonly ConstantInt[]): Table | undefined {
  const [{ type, signedValue: first }] = entries;
  const step = BigInt.asIntN(type.bits, entries[1].signedValue - first);
  const exact = (index: number): bigint => first + step * BigInt(index);
  if (entries.some(({ signedValue }, index) => signedValue !== BigInt.asIntN(type.bits, exact(index))))
    return undefined;
  const last = entries.length - 1;

  const flags = [exact(last), exact(last) - first, BigInt(last)].every((value) =>
    fits(value, type.bits, true),
  )
    ? Flag.nsw
    : 0;
  return {
    kind: "arithmetic",
    read(builder, index) {
      const resized = builder.resize(index, type, "switch.idx.cast");
      const scaled =
        BigInt.asUintN(type.bits, step) === 1n
          ? resized
          : builder.binary("mul", resized, step, "switch.idx.mult", flags);
      return first === 0n ? scaled : builder.binary("add", scaled, first, "switch.offset", flags);
    },
  };
}

function bitTable(entries: readonly Constant[]): Table {
  const [{ type, context }] = entries;
  const width = scalarBits(type);
  const packed = entries.reduceRight(
    (bits, entry) => (bits << BigInt(width)) | (entry.kind === "int" ? entry.value : 0n),
    0n,
  );
  const bits = constantInt(context.integer(width * entries.length), packed);
  return {
    kind: "bits",
    read(builder, index) {
      const shift = builder.binary(
        "mul",
        builder.resize(index, bits.type, "switch.cast"),
        width,
        "switch.shiftamt",
        Flag.nuw | Flag.nsw,
      );
      return builder.cast(
        "trunc",
        builder.binary("lshr", bits, shift, "switch.downshift"),
        type,
        "switch.masked",
      );
    },
  };
}

function readArray(entries: readonly Constant[], builder: Builder, index: Value): Value {
  const { module, function: fn, context } = builder.point;
  const layout = module.dataLayout;
  const [{ type }] = entries;
  const contents = constantAggregate(context.array(type, entries.length), entries);
  const table = module.add(
    new GlobalVariable(`switch.table.${fn.name}`, contents.type, contents, layout.globalsAddressSpace),
  );
  table.linkage = "private";
  table.isConstant = true;
  table.unnamedAddress = "unnamed_addr";
  table.align = layout.preferredAlignment(type);

  const wide = builder.resize(index, layout.indexType(table.type));
  if (wide !== index && wide.kind === "zext" && entries.length <= 2 ** (scalarBits(index.type) - 1))
    wide.flags = Flag.nneg;
  const address = builder.emit(
    new GetElementPtr(contents.type, table, [constantInt(wide.type, 0), wide], inboundsFlags),
    "switch.gep",
  );
  return builder.load(type, address, layout.abiAlignment(type), "switch.load");
}

export function tableFor(entries: readonly Constant[], layout: DataLayout): Table {
  const defined = entries.filter(({ kind }) => kind !== "poison");
  const [first = entries[0]] = defined;
  if (defined.every((entry) => entry === first)) return { kind: "arithmetic", read: () => first };
  const filled = entries.map((entry) => (entry.kind === "poison" ? first : entry));
  const linear = filled.every((entry) => entry.kind === "int") ? linearTable(filled) : undefined;
  const isPackable =
    entries.every((entry) => entry.kind === "int" || isUndefOrPoison(entry)) &&
    packsInRegister(first.type, BigInt(entries.length), layout);
  return (
    linear ??
    (isPackable
      ? bitTable(entries)
      : { kind: "array", read: (builder, index) => readArray(entries, builder, index) })
  );
}
