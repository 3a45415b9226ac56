import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { AtomicUpdate, CompareExchange } from "../../ir/instructions/memory.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";

const wordBytes = 4;

function convert(builder: Builder, value: Value, type: Type): Value {
  if (value.type.kind === "pointer") return builder.cast("ptrtoint", value, type);
  return builder.cast(type.kind === "pointer" ? "inttoptr" : "bitcast", value, type);
}

/** Where an atomic value lies within the aligned integer that is exchanged. It may be all of it. */
export class AtomicWord {
  readonly pointer: Value;
  readonly type: Type;
  readonly align: number;
  /** Set if the value is only part of the word: its position, the mask of its bits, and that of the others. */
  readonly part: Record<"shift" | "own" | "others", Value> | undefined;
  private readonly valueType: Type;
  private readonly integerType: Type;

  constructor(atomic: AtomicUpdate | CompareExchange) {
    const { pointer, context, align, value, module } = atomic;
    const size = module.dataLayout.storeSize(value.type);
    this.valueType = value.type;
    this.integerType = context.integer(8 * size);
    this.type = size < wordBytes ? context.i32 : this.integerType;
    this.align = Math.max(align, wordBytes);
    this.pointer = pointer;
    if (size >= wordBytes) return;

    const builder = new Builder(atomic);
    let shift: Value = constantInt(this.type, 0);
    if (align < wordBytes) {
      const index = module.dataLayout.indexType(pointer.type);
      const mask = constantInt(index, -wordBytes);
      this.pointer = builder.intrinsic("llvm.ptrmask", [pointer.type, index], [pointer, mask], "AlignedAddr");
      const byte = builder.binary("and", builder.cast("ptrtoint", pointer, index), wordBytes - 1, "PtrLSB");
      shift = builder.resize(builder.binary("shl", byte, 3), this.type, "ShiftAmt");
    }
    const own = builder.binary("shl", constantInt(this.type, 256 ** size - 1), shift, "Mask");
    this.part = { shift, own, others: builder.not(own, "Inv_Mask") };
  }

  extract(builder: Builder, word: Value): Value {
    const bits = this.part
      ? builder.resize(builder.binary("lshr", word, this.part.shift), this.integerType)
      : word;
    return convert(builder, bits, this.valueType);
  }

  /** The value in its place, with zeros around it. */
  position(builder: Builder, value: Value): Value {
    const bits = convert(builder, value, this.integerType);
    return this.part ? builder.binary("shl", builder.resize(bits, this.type), this.part.shift) : bits;
  }

  /** The word with a value that is in its place already. */
  merge(builder: Builder, word: Value, positioned: Value): Value {
    return this.part
      ? builder.binary("or", builder.binary("and", word, this.part.others), positioned)
      : positioned;
  }
}
