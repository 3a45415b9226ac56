// Loads, stores and atomics. A result is there at once, but its registers may not be used until it is waited for.
import {
  bufferAddressing,
  flatAddressing,
  globalAddressing,
  localAddressing,
  type Addressing,
} from "./addressing.ts";
import { computation } from "./arithmetic.ts";
import type { Instruction, Operand, Registers } from "./syntax.ts";
import { asRegisters, bitsOf, decode, encode, typeNamed, type Type } from "./values.ts";
import { laneCount, type Queue, type Step, type Wave } from "./wave.ts";

interface Access {
  readonly type: Type;
  /** Two for `ds_read2` and `ds_write2`. */
  readonly places: readonly Addressing[];
  readonly result?: Registers;
  /** What to store at a place, if anything. */
  readonly update?: (wave: Wave, lane: number, old: bigint, place: number) => bigint;
}

const load = (bytes: Buffer): bigint => bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);

function store(bytes: Buffer, value: bigint): void {
  for (let index = 0; index < bytes.length; index++, value >>= 8n) bytes[index] = Number(value & 255n);
}

function perform({ type, places, result, update }: Access, usualQueue: Queue): Step {
  return (wave) => {
    const queues = new Set<Queue>();
    for (const lane of wave.activeLanes()) {
      let loaded = 0n;
      for (const [index, { bytes, queue }] of places
        .map((place) => place(wave, lane, type.width / 8))
        .entries()) {
        const old = load(bytes);
        if (update) store(bytes, update(wave, lane, old, index));
        loaded |= BigInt(decode(old, type)) << BigInt(index * type.width);
        queues.add(queue);
      }
      if (result) wave.deliver(result, loaded, lane);
    }
    for (const queue of queues.size > 0 ? queues : [usualQueue]) wave.issue(queue, result);
  };
}

function storing(data: readonly Operand[], mnemonic: string): Access["update"] {
  return (wave, lane, _old, place) =>
    bitsOf(wave, data[place], lane) >> (mnemonic.endsWith("_d16_hi") ? 16n : 0n);
}

function combining(stem: string, type: Type, data: Operand): Access["update"] {
  const compute = computation(stem, type, type);
  return (wave, lane, old) =>
    encode(compute([decode(old, type), decode(bitsOf(wave, data, lane), type)]), type.width);
}

function swappingIfEqual(expected: Operand, replacement: Operand): Access["update"] {
  return (wave, lane, old) => (old === bitsOf(wave, expected, lane) ? bitsOf(wave, replacement, lane) : old);
}

function vectorAtomic(name: string, data: Registers): Pick<Access, "type" | "update"> {
  const [, sign, stem, wide, float] = /^([su](?=min|max))?([a-z]+)(_x2)?(?:_(f\d\d))?$/.exec(name)!;
  const type = typeNamed(float ?? `${sign === "s" ? "i" : "u"}${wide ? 64 : 32}`);
  if (stem === "swap") return { type, update: storing([data], name) };
  if (stem !== "cmpswap") return { type, update: combining(stem, type, data) };
  const count = data.count / 2;
  return { type, update: swappingIfEqual({ ...data, first: data.first + count, count }, { ...data, count }) };
}

function sizeType(name: string): Type {
  const [, sign, unit, count = "1"] = /^([us])?(byte|short|dword)(?:x(\d+))?$/.exec(name) ?? [];
  if (!unit) throw new Error("unknown instruction");
  return {
    letter: sign === "s" ? "i" : "u",
    width: { byte: 8, short: 16, dword: 32 }[unit]! * Number(count),
  };
}

function vectorAccess(instruction: Instruction): Access {
  const { mnemonic, flags } = instruction;
  const [, space, verb, name] = /^(flat|global|buffer)_(load|store|atomic)_(\w+)$/.exec(mnemonic)!;
  const operands = [...instruction.operands];
  const next = (): Registers => asRegisters(operands.shift()!);
  const returns = verb === "load" || (verb === "atomic" && flags.has("glc"));
  const result = returns ? next() : undefined;
  let data: Registers | undefined;
  let place: Addressing;
  if (space === "buffer") {
    data = verb === "atomic" ? (result ?? next()) : verb === "store" ? next() : undefined;
    place = bufferAddressing(instruction, operands);
  } else {
    const address = next();
    data = verb === "load" ? undefined : next();
    place =
      space === "flat"
        ? flatAddressing(instruction, address)
        : globalAddressing(instruction, address, operands[0]);
  }
  if (!data) return { type: sizeType(name), places: [place], result };
  if (verb === "atomic") return { ...vectorAtomic(name, data), places: [place], result };
  return { type: sizeType(name.replace("_d16_hi", "")), places: [place], update: storing([data], mnemonic) };
}

function localAccess({ mnemonic, operands, flags }: Instruction): Access {
  const [, stem, pair, stride, returns, typeName] =
    /^ds_([a-z]+)(2(st64)?)?(_rtn)?_([buif]\d+)(?:_d16_hi)?$/.exec(mnemonic) ?? [];
  if (!stem) throw new Error("unknown instruction");
  const type = typeNamed(typeName);
  const result = stem === "read" || returns ? asRegisters(operands[0]) : undefined;
  const [address, ...data] = operands.slice(result ? 1 : 0);
  const scale = pair ? (type.width / 8) * (stride ? 64 : 1) : 1;
  const places = (pair ? ["offset0", "offset1"] : ["offset"]).map((name) =>
    localAddressing(address, Number(flags.get(name) ?? 0) * scale),
  );
  if (stem === "read") return { type, places, result };
  if (stem === "write" || stem === "wrxchg") return { type, places, result, update: storing(data, mnemonic) };
  const update = stem === "cmpst" ? swappingIfEqual(data[0], data[1]) : combining(stem, type, data[0]);
  return { type, places, result, update };
}

function backwardPermute({ operands: [result, address, data], flags }: Instruction): Step {
  return (wave) => {
    const lanes = wave.activeLanes();
    const values = lanes.map((lane) => {
      const from =
        ((Number(bitsOf(wave, address, lane)) + Number(flags.get("offset") ?? 0)) >>> 2) % laneCount;
      return lanes.includes(from) ? bitsOf(wave, data, from) : 0n;
    });
    lanes.forEach((lane, index) => wave.deliver(asRegisters(result), values[index], lane));
    wave.issue("local", asRegisters(result));
  };
}

function scalarLoad({ operands: [destination, base, offset], flags }: Instruction): Step {
  const result = asRegisters(destination);
  return (wave) => {
    const address = Number(bitsOf(wave, base) + bitsOf(wave, offset)) + Number(flags.get("offset") ?? 0);
    wave.write(result, load(wave.resources.global.at(address - (address & 3), result.count * 4)));
    wave.issue("scalar", result);
  };
}

export function accessStep(instruction: Instruction): Step {
  const { mnemonic, operands } = instruction;
  if (mnemonic.startsWith("s_")) return scalarLoad(instruction);
  if (mnemonic === "ds_bpermute_b32") return backwardPermute(instruction);
  if (mnemonic.startsWith("ds_")) return perform(localAccess(instruction), "local");
  // There is no cache to write back or invalidate.
  if (/^buffer_(wb|inv)/.test(mnemonic)) return () => {};
  const step = perform(vectorAccess(instruction), "vector");
  return (wave) => {
    for (const operand of operands) if (operand.kind === "scalar") wave.requireWaitStates(operand, 5);
    step(wave);
  };
}
