// Values of any width as lists of 32-bit words, and the steps that every legalisation rule is made of.
import { s1, s32, s64, scalar, vector, type LowLevelType } from "../../mir/low-level-type.ts";
import type { OperandLike } from "../../mir/operands.ts";
import { typeOf, type VirtualRegister } from "../../mir/registers.ts";
import { constantOf } from "../constant-folding.ts";
import type { GenericBuilder } from "../generic-builder.ts";
import { operandAsResult } from "../identities.ts";

export type Word = VirtualRegister;

/** The lowest word is first, and the bits of the last one beyond `bits` are undefined. One bit is an `s1`. */
export interface Bits {
  readonly bits: number;
  readonly words: readonly Word[];
}

export const wordCount = (bits: number): number => Math.ceil(bits / 32);

export const bitsOf = (words: readonly Word[]): Bits => ({ bits: 32 * words.length, words });

export const boolean = (condition: Word): Bits => ({ bits: 1, words: [condition] });

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  // `Array.from` takes several times as long.
  const items: Item[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

export class Words {
  readonly builder: GenericBuilder;

  constructor(builder: GenericBuilder) {
    this.builder = builder;
  }

  word(value: Word | number | bigint): Word {
    return typeof value === "object" ? value : this.builder.constant(s32, value);
  }

  constant(bits: number, value: bigint | number): Bits {
    if (bits === 1) return boolean(this.builder.constant(s1, value));
    return { bits, words: times(wordCount(bits), (index) => this.word(BigInt(value) >> BigInt(32 * index))) };
  }

  typed(opcode: string, type: LowLevelType, uses: readonly OperandLike[]): Word {
    return operandAsResult(opcode, uses) ?? this.builder.op(opcode, type, uses);
  }

  /** An operation whose result has the type of its first operand. `name` lacks the `G_`. */
  op(name: string, first: Word, ...rest: (Word | number | bigint)[]): Word {
    return this.typed(`G_${name}`, typeOf(first), [first, ...rest.map((operand) => this.word(operand))]);
  }

  compare(predicate: string, left: Word, right: Word | number): Word {
    return this.builder.compare(predicate, left, this.word(right));
  }

  not(condition: Word): Word {
    return this.op("XOR", condition, this.builder.constant(s1, 1));
  }

  select(condition: Word, whenTrue: Word | number, whenFalse: Word | number): Word {
    const [yes, no] = [this.word(whenTrue), this.word(whenFalse)];
    if (typeOf(yes) !== s1) return this.typed("G_SELECT", s32, [condition, yes, no]);
    return this.op("OR", this.op("AND", condition, yes), this.op("AND", this.not(condition), no));
  }

  choose(condition: Word, whenTrue: Bits, whenFalse: Bits): Bits {
    return {
      bits: whenTrue.bits,
      words: whenTrue.words.map((word, index) => this.select(condition, word, whenFalse.words[index])),
    };
  }

  /** Whole words, with the bits beyond the value's own filled in. */
  extend({ bits, words }: Bits, isSigned: boolean, count = words.length): Word[] {
    const spare = 32 * words.length - bits;
    let top = words[words.length - 1];
    if (bits === 1) top = this.select(top, isSigned ? -1 : 1, 0);
    else if (isSigned) top = this.op("ASHR", this.op("SHL", top, spare), spare);
    else top = this.op("AND", top, 0xffffffff >>> spare);
    const filler = count > words.length ? [isSigned ? this.op("ASHR", top, 31) : this.word(0)] : [];
    return [...words.slice(0, -1), top, ...times(Math.max(0, count - words.length), () => filler[0])].slice(
      0,
      count,
    );
  }

  /** Whole words, with whatever is in the bits beyond the value's own. */
  loose(value: Bits): readonly Word[] {
    return value.bits === 1 ? this.extend(value, false) : value.words;
  }

  truncate(words: readonly Word[], bits: number): Bits {
    return bits === 1
      ? boolean(this.compare("ne", this.op("AND", words[0], 1), 0))
      : { bits, words: words.slice(0, wordCount(bits)) };
  }

  /** The bits of `words` from `offset` on. */
  extract(words: readonly Word[], offset: number, bits: number): Bits {
    const [first, shift] = [offset >> 5, offset & 31];
    const moved = times(wordCount(bits), (index) => {
      const low = this.op("LSHR", words[first + index], shift);
      const crosses = shift > 0 && shift + bits - 32 * index > 32;
      return crosses ? this.op("OR", low, this.op("SHL", words[first + index + 1], 32 - shift)) : low;
    });
    return this.truncate(moved, bits);
  }

  /** The values side by side, the first lowest. */
  concatenate(values: readonly Bits[]): Bits {
    const words: Word[] = [];
    let bits = 0;
    for (const [position, value] of values.entries()) {
      const shift = bits & 31;
      const put = (index: number, part: Word): void =>
        void (words[index] = words[index] ? this.op("OR", words[index], part) : part);
      const parts = position === values.length - 1 ? this.loose(value) : this.extend(value, false);
      parts.forEach((word, index) => {
        put((bits >> 5) + index, this.op("SHL", word, shift));
        if (shift > 0 && shift + value.bits - 32 * index > 32)
          put((bits >> 5) + index + 1, this.op("LSHR", word, 32 - shift));
      });
      bits += value.bits;
    }
    return bits === 1 ? values[0] : { bits, words };
  }

  /** The register that the words were split from, if they are all of one. */
  private sourceOf(words: readonly Word[]): Word | undefined {
    const split = words[0].definition;
    if (
      !split ||
      !["G_UNMERGE_VALUES", "G_PTRTOINT", "G_ANYEXT"].includes(split.opcode) ||
      split.defCount !== words.length
    )
      return undefined;
    return words.every((word, index) => split.register(index) === word)
      ? split.virtual(words.length)
      : undefined;
  }

  /** One register that holds the words. Its type is `type` if that is legal, and else one of the same words. */
  join(words: readonly Word[], type: LowLevelType = scalar(32 * words.length)): Word {
    const { builder } = this;
    const legal = type.isPointer || type.bits === 16 || type === s64 ? type : vector(words.length, s32);
    if (type === s1 || legal === s32) return words[0];
    const source = this.sourceOf(words);
    if (source?.type === legal) return source;
    if (words.length === 1)
      return builder.op(
        legal.isPointer ? "G_INTTOPTR" : "G_TRUNC",
        legal.isPointer ? legal : scalar(16),
        words,
      );
    const [low, high] = words.map(constantOf);
    if (words.length === 2 && !legal.isVector && low !== undefined && high !== undefined)
      return builder.constant(legal, BigInt.asUintN(32, low) | (high << 32n));
    return builder.merge(legal, words);
  }

  /** The words of a register whose type is legal. */
  split(register: Word): readonly Word[] {
    const type = typeOf(register);
    const constant = constantOf(register);
    if (type === s1 || type === s32) return [register];
    if (constant !== undefined) return this.constant(type.bits, constant).words;
    if (type.bits > 32) return this.builder.unmerge(s32, register);
    return [
      this.builder.op(type.isPointer ? "G_PTRTOINT" : type.bits < 32 ? "G_ANYEXT" : "G_BITCAST", s32, [
        register,
      ]),
    ];
  }
}
