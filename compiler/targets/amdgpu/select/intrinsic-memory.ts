// What memory the target's intrinsics reach, as the memory operand of their generic instruction.
import { countOnes } from "../../../analysis/values/integers.ts";
import type { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import { scalar, vector, type LowLevelType } from "../../../codegen/mir/low-level-type.ts";
import { MemoryFlag, type MemoryOperand } from "../../../codegen/mir/operands.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import { addressSpaceOf, type Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";

type Describer = (translator: Translator, call: CallInstruction, name: string) => MemoryOperand;

const resourceAddressSpace = 8;
const readsAndWrites = MemoryFlag.load | MemoryFlag.store;
const hiddenAtomic = readsAndWrites | MemoryFlag.volatile | MemoryFlag.dereferenceable;

const integerOf = (value: Value | undefined): bigint => (value?.kind === "int" ? value.signedValue : 0n);
const isStore = (name: string): boolean => name.includes(".store");
const isUpdate = (name: string): boolean => /(buffer|image)\.atomic\./.test(name);

/** A load may give a status word after its data. */
function dataType({ args, type }: CallInstruction, name: string): Type {
  if (isStore(name)) return args[0].type;
  return type.kind === "struct" ? type.fields[0] : type;
}

/** The last argument is the cache policy, whose top bit means volatile. */
function resourceFlags({ args }: CallInstruction, name: string): number {
  if (isUpdate(name)) return hiddenAtomic;
  const volatile = integerOf(args.at(-1)) < 0n ? MemoryFlag.volatile : 0;
  return (isStore(name) ? MemoryFlag.store : MemoryFlag.load) | MemoryFlag.dereferenceable | volatile;
}

const withoutPointers = (type: LowLevelType): LowLevelType => type.withElement(scalar(type.element.bits));

/** Only a descriptor that is a pointer says where the buffer is. */
const buffer: Describer = (translator, call, name) => {
  const descriptor = call.args.find(
    ({ type }) => type.kind === "pointer" && type.addressSpace === resourceAddressSpace,
  );
  return {
    flags: resourceFlags(call, name),
    type: withoutPointers(translator.typeFor(dataType(call, name))),
    base: descriptor && { kind: "value", value: descriptor },
    offset: 0,
    baseAlign: 1,
    addressSpace: resourceAddressSpace,
  };
};

/** A mask picks the channels. A gather gives four values of one channel instead. */
function channelCount({ args }: CallInstruction, name: string): number {
  if (isUpdate(name) || /gather4|msaa\.load/.test(name)) return 4;
  const mask = integerOf(args[isStore(name) ? 1 : 0]);
  return Math.max(1, countOnes(BigInt.asUintN(32, mask)));
}

const image: Describer = (translator, call, name) => {
  const { length, element } = translator.typeFor(dataType(call, name));
  const channels = Math.min(length, channelCount(call, name));
  const type = channels > 1 ? vector(channels, element) : element;
  return {
    flags: resourceFlags(call, name),
    type,
    base: undefined,
    offset: 0,
    baseAlign: nextPowerOfTwo(type.bytes),
    addressSpace: resourceAddressSpace,
  };
};

/** The result is what the first argument points to. */
function throughPointer(flagsOf: (call: CallInstruction) => number): Describer {
  return (translator, call) => {
    const [pointer] = call.args;
    const type = translator.typeFor(call.type);
    return {
      flags: flagsOf(call),
      type,
      base: { kind: "value", value: pointer },
      offset: 0,
      baseAlign: nextPowerOfTwo(type.bytes),
      addressSpace: addressSpaceOf(pointer.type),
    };
  };
}

const counter = (volatileIndex: number): Describer =>
  throughPointer(({ args }) => readsAndWrites | (integerOf(args[volatileIndex]) ? MemoryFlag.volatile : 0));

const describers: readonly (readonly [RegExp, Describer])[] = [
  [/^(raw|struct)(\.ptr)?(\.atomic)?\.t?buffer\.(load|store|atomic)(?!.*lds)/, buffer],
  [/^image\.(load|store|atomic|gather4|msaa|sample(?!.*nortn))/, image],
  [/^ds\.(append|consume)$/, counter(1)],
  [/^ds\.ordered\./, counter(4)],
  [/^(global|flat)\.atomic\./, throughPointer(() => hiddenAtomic)],
];

export function intrinsicMemory(translator: Translator, call: CallInstruction): MemoryOperand | undefined {
  const name = call.intrinsic?.replace("llvm.amdgcn.", "") ?? "";
  return describers.find(([pattern]) => pattern.test(name))?.[1](translator, call, name);
}
