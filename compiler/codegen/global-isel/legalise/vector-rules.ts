// The instructions that only move bits between values.
import type { MachineInstruction } from "../../mir/instruction.ts";
import { s1, s32, vector } from "../../mir/low-level-type.ts";
import { typeOf } from "../../mir/registers.ts";
import { constantOf } from "../constant-folding.ts";
import { each, laneWise, type Legaliser, type Rule, type Rules } from "./legaliser.ts";
import { times, wordCount, type Bits, type Word, type Words } from "./words.ts";

function undefinedBits(w: Words, bits: number): Bits {
  return { bits, words: times(wordCount(bits), () => w.builder.undefined(bits === 1 ? s1 : s32)) };
}

/** The bits of all the sources, in order, become those of all the results. */
const regroup: Rule = (legaliser, instruction) => {
  const { w } = legaliser;
  const { defCount, registerOperands } = instruction;
  let lanes = registerOperands.slice(defCount).flatMap(({ register }) => legaliser.lanesOf(register));
  const {
    length,
    element: { bits },
  } = typeOf(instruction.register(0));
  if (lanes[0].bits !== bits) {
    const { words } = w.concatenate(lanes);
    lanes = times(length * defCount, (lane) => w.extract(words, lane * bits, bits));
  }
  times(defCount, (index) =>
    legaliser.define(instruction.register(index), lanes.slice(index * length, (index + 1) * length)),
  );
};

const copy: Rule = (legaliser, instruction) => {
  const [target, source] = [instruction.register(0), instruction.register(1)];
  const isPlain =
    target.kind === "virtual" &&
    source.kind === "virtual" &&
    !target.registerClass &&
    source.type?.bits === target.type?.bits;
  if (isPlain) regroup(legaliser, instruction);
  else legaliser.keep(instruction);
};

/** Reads the lane at an index that is known only at run time, by comparing it with each one. */
export function readByComparison(w: Words, lanes: readonly Bits[], index: Word): Bits {
  return lanes.reduce((found, lane, position) => w.choose(w.compare("eq", index, position), lane, found));
}

export function writeByComparison(w: Words, lanes: readonly Bits[], index: Word, value: Bits): Bits[] {
  return lanes.map((lane, position) => w.choose(w.compare("eq", index, position), value, lane));
}

/** Up to this many lanes, comparisons are cheaper than indexing registers. */
const fewLanes = 4;

/** A vector's words in one register, which the target can index. */
class IndexedWords {
  private readonly w: Words;
  private readonly count: number;
  private register: Word;

  constructor(w: Words, words: readonly Word[], length: number) {
    this.w = w;
    this.count = words.length;
    this.register = w.join(
      times(length, (index) => words[index] ?? w.builder.undefined(s32)),
      vector(length, s32),
    );
  }

  /** An index out of range gives poison, but must not reach another value's registers. */
  private clamp(index: Word): Word {
    return this.w.op("UMIN", index, this.count - 1);
  }

  read(index: Word): Word {
    return this.w.builder.op("G_EXTRACT_VECTOR_ELT", s32, [this.register, this.clamp(index)]);
  }

  write(index: Word, word: Word): void {
    this.register = this.w.op("INSERT_VECTOR_ELT", this.register, word, this.clamp(index));
  }

  get words(): readonly Word[] {
    return this.w.split(this.register).slice(0, this.count);
  }
}

function readIndexed(w: Words, words: IndexedWords, index: Word, bits: number): Bits {
  if (bits >= 32)
    return {
      bits,
      words: times(bits / 32, (step) => words.read(w.op("ADD", w.op("MUL", index, bits / 32), step))),
    };
  const word = words.read(w.op("LSHR", index, Math.log2(32 / bits)));
  return { bits, words: [w.op("LSHR", word, w.op("AND", w.op("MUL", index, bits), 31))] };
}

function writeIndexed(w: Words, words: IndexedWords, index: Word, value: Bits): void {
  const { bits } = value;
  if (bits >= 32)
    return value.words.forEach((word, step) =>
      words.write(w.op("ADD", w.op("MUL", index, bits / 32), step), word),
    );
  const wordIndex = w.op("LSHR", index, Math.log2(32 / bits));
  const offset = w.op("AND", w.op("MUL", index, bits), 31);
  const others = w.op(
    "AND",
    words.read(wordIndex),
    w.op("XOR", w.op("SHL", w.word(2 ** bits - 1), offset), -1),
  );
  words.write(wordIndex, w.op("OR", others, w.op("SHL", w.extend(value, false)[0], offset)));
}

interface LaneAccess {
  readonly w: Words;
  readonly lanes: readonly Bits[];
  readonly index: Word;
  readonly known: bigint | undefined;
  /** Set if the access is by indexing registers. */
  readonly words: IndexedWords | undefined;
}

/** `indexableLength` gives the length of the smallest vector of words that the target can index and that holds so many. */
export function vectorRules(indexableLength: (count: number) => number | undefined): Rules {
  const access = (legaliser: Legaliser, instruction: MachineInstruction): LaneAccess => {
    const { w } = legaliser;
    const source = instruction.register(1);
    const lanes = legaliser.lanesOf(source);
    const [index] = w.extend(legaliser.packed(instruction.register(instruction.operands.length - 1)), false);
    const known = constantOf(index);
    const length =
      known === undefined && lanes.length > fewLanes && [8, 16, 32, 64].includes(lanes[0].bits)
        ? indexableLength(wordCount(typeOf(source).bits))
        : undefined;
    return {
      w,
      lanes,
      index,
      known,
      words: length ? new IndexedWords(w, legaliser.packed(source).words, length) : undefined,
    };
  };
  return {
    COPY: copy,
    ...each("G_BITCAST G_MERGE_VALUES G_UNMERGE_VALUES G_BUILD_VECTOR G_CONCAT_VECTORS", () => regroup),
    G_IMPLICIT_DEF: laneWise((w, _, bits) => undefinedBits(w, bits)),
    G_FREEZE: laneWise((w, [{ words }], bits) => ({
      bits,
      words: words.map((word) =>
        word.definition?.opcode === "G_IMPLICIT_DEF" ? w.builder.constant(typeOf(word), 0) : word,
      ),
    })),
    G_SHUFFLE_VECTOR(legaliser, instruction) {
      const lanes = [1, 2].flatMap((index) => legaliser.lanesOf(instruction.register(index)));
      legaliser.define(
        instruction.register(0),
        instruction
          .operand(3, "shufflemask")
          .lanes.map((lane) => lanes[lane] ?? undefinedBits(legaliser.w, lanes[0].bits)),
      );
    },
    G_EXTRACT_VECTOR_ELT(legaliser, instruction) {
      const { w, lanes, index, known, words } = access(legaliser, instruction);
      const lane = words
        ? readIndexed(w, words, index, lanes[0].bits)
        : known === undefined
          ? readByComparison(w, lanes, index)
          : lanes[Number(known)];
      legaliser.define(instruction.register(0), [lane ?? undefinedBits(w, lanes[0].bits)]);
    },
    G_INSERT_VECTOR_ELT(legaliser, instruction) {
      const { w, lanes, index, known, words } = access(legaliser, instruction);
      const [value] = legaliser.lanesOf(instruction.register(2));
      if (!words)
        return legaliser.define(
          instruction.register(0),
          known === undefined
            ? writeByComparison(w, lanes, index, value)
            : lanes.map((lane, at) => (at === Number(known) ? value : lane)),
        );
      writeIndexed(w, words, index, value);
      legaliser.definePacked(instruction.register(0), words.words);
    },
  };
}
