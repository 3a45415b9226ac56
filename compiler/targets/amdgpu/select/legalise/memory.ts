// Splits loads, stores and block copies into accesses of the sizes that each address space has.
import { constantOf } from "../../../../codegen/global-isel/constant-folding.ts";
import { compareBits } from "../../../../codegen/global-isel/legalise/integer-rules.ts";
import {
  each,
  keep,
  laneWise,
  type Legaliser,
  type Rule,
  type Rules,
} from "../../../../codegen/global-isel/legalise/legaliser.ts";
import {
  boolean,
  times,
  wordCount,
  type Bits,
  type Word,
  type Words,
} from "../../../../codegen/global-isel/legalise/words.ts";
import { s32, scalar, vector, type LowLevelType } from "../../../../codegen/mir/low-level-type.ts";
import { alignmentOf, type MemoryOperand } from "../../../../codegen/mir/operands.ts";
import { typeOf } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import { alignmentAt } from "../../../../ir/sizes.ts";
import { AddressSpace } from "../../subtarget.ts";

const reachableSpaces: readonly (number | undefined)[] = [
  AddressSpace.flat,
  AddressSpace.global,
  AddressSpace.local,
  AddressSpace.constant,
  AddressSpace.private,
];

interface Access {
  readonly address: Word;
  readonly memory: MemoryOperand & { readonly type: LowLevelType };
  readonly offset: number;
}

function accessesOf(w: Words, base: Word, memory: MemoryOperand, bytes: number): Access[] {
  const { addressSpace, bits } = typeOf(base);
  if (!reachableSpaces.includes(addressSpace))
    throw unsupported(`memory in address space ${addressSpace}`, w.builder);
  const accesses: Access[] = [];
  for (let offset = 0, size = 0; offset < bytes; offset += size) {
    const align = alignmentAt(alignmentOf(memory), offset);
    const limit =
      addressSpace === AddressSpace.private
        ? Math.min(align, 4)
        : align < 4 || addressSpace === AddressSpace.local
          ? align
          : 16;
    size = [16, 8, 4, 2, 1].find((candidate) => candidate <= Math.min(limit, bytes - offset))!;
    const address = w.op("PTR_ADD", base, w.builder.constant(scalar(bits), offset));
    accesses.push({
      address,
      offset,
      memory: { ...memory, offset: memory.offset + offset, type: scalar(8 * size), metadata: undefined },
    });
  }
  if (memory.ordering && accesses.length > 1 && addressSpace !== AddressSpace.private)
    throw unsupported("an atomic access of this size or alignment", w.builder);
  return accesses;
}

function load(w: Words, base: Word, whole: MemoryOperand, bytes: number): readonly Word[] {
  const parts = accessesOf(w, base, whole, bytes).map(({ address, memory }): Bits => {
    const { bits } = memory.type;
    return { bits, words: w.split(w.builder.load(vector(wordCount(bits), s32), address, memory)) };
  });
  return w.concatenate(parts).words;
}

function store(w: Words, base: Word, whole: MemoryOperand, bytes: number, words: readonly Word[]): void {
  for (const { address, memory, offset } of accessesOf(w, base, whole, bytes)) {
    w.builder.store(w.join(w.extract(words, 8 * offset, memory.type.bits).words), address, memory);
  }
}

const loadRule =
  (opcode: string): Rule =>
  (legaliser, instruction) => {
    const { w } = legaliser;
    const [memory] = instruction.memory;
    const result = instruction.register(0);
    const { bits, bytes } = memory.type ?? typeOf(result);
    const words = load(w, legaliser.whole(instruction.register(1)), memory, bytes);
    legaliser.definePacked(
      result,
      bits < typeOf(result).bits
        ? w.extend(w.truncate(words, bits), opcode === "G_SEXTLOAD", wordCount(typeOf(result).bits))
        : words,
    );
  };

const storeRule: Rule = (legaliser, instruction) => {
  const { w } = legaliser;
  const [memory] = instruction.memory;
  const value = legaliser.packed(instruction.register(0));
  store(
    w,
    legaliser.whole(instruction.register(1)),
    memory,
    (memory.type ?? scalar(value.bits)).bytes,
    value.bits % 8 === 0 ? value.words : w.extend(value, false),
  );
};

/** How many bytes a copy holds in registers at once, unless its ends may overlap. */
const copyStride = 64;

const blockRule =
  (opcode: string): Rule =>
  (legaliser: Legaliser, instruction) => {
    const { w } = legaliser;
    const size = constantOf(legaliser.whole(instruction.register(2)));
    if (size === undefined) throw unsupported(`${opcode} of a variable size`, instruction);
    const [target, source] = [0, 1].map((index) => legaliser.whole(instruction.register(index)));
    const stride = opcode === "G_MEMMOVE" ? Number(size) : copyStride;
    const pattern = opcode === "G_MEMSET" && w.op("MUL", w.op("AND", source, 0xff), 0x01010101);
    for (let offset = 0; offset < size; offset += stride) {
      const bytes = Math.min(stride, Number(size) - offset);
      const at = (base: Word): Word =>
        w.op("PTR_ADD", base, w.builder.constant(scalar(typeOf(base).bits), offset));
      const [written, read] = instruction.memory.map((memory) => ({
        ...memory,
        offset: memory.offset + offset,
      }));
      store(
        w,
        at(target),
        written,
        bytes,
        pattern ? times(wordCount(8 * bytes), () => pattern) : load(w, at(source), read, bytes),
      );
    }
  };

const compareExchange: Rule = (legaliser, instruction) => {
  const { builder, w } = legaliser;
  const [address, expected, value] = [2, 3, 4].map((index) => legaliser.whole(instruction.register(index)));
  const old = builder.register(typeOf(value));
  builder.emit("G_ATOMIC_CMPXCHG", [old], [address, expected, value]).memory = instruction.memory;
  legaliser.defineWhole(instruction.register(0), old);
  legaliser.define(instruction.register(1), [
    boolean(
      compareBits(
        w,
        "eq",
        legaliser.packed(instruction.register(0)),
        legaliser.packed(instruction.register(3)),
      ),
    ),
  ]);
};

export const memoryRules: Rules = {
  ...each("G_LOAD G_ZEXTLOAD G_SEXTLOAD", loadRule),
  G_STORE: storeRule,
  ...each("G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE G_MEMSET", blockRule),
  G_ATOMIC_CMPXCHG_WITH_SUCCESS: compareExchange,
  ...each(
    "XCHG FADD FMIN FMAX ADD SUB AND OR XOR MIN MAX UMIN UMAX UINC_WRAP UDEC_WRAP".replace(
      /\w+/g,
      "G_ATOMICRMW_$&",
    ),
    () => keep,
  ),
  ...each("G_FENCE G_FRAME_INDEX G_AMDGPU_WAVE_ADDRESS", () => keep),
  ...each("G_PREFETCH LIFETIME_START LIFETIME_END", () => () => undefined),
  G_PTR_ADD: laneWise((w, [base, offset], bits, instruction) => {
    const { element } = typeOf(instruction.register(0));
    if (bits > 64)
      throw unsupported(`arithmetic on pointers in address space ${element.addressSpace}`, instruction);
    return {
      bits,
      words: w.split(
        w.op("PTR_ADD", w.join(base.words, element), w.join(w.extend(offset, true, base.words.length))),
      ),
    };
  }),
};
