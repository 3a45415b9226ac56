// Where each lane of a memory instruction goes.
import { slice } from "./memory.ts";
import { apertures, special, type Instruction, type Operand } from "./syntax.ts";
import { asRegisters, bitsOf } from "./values.ts";
import { laneCount, type Queue, type Wave } from "./wave.ts";

export interface Place {
  readonly bytes: Buffer;
  readonly queue: Queue;
}

export type Addressing = (wave: Wave, lane: number, size: number) => Place;

const numberIn = (wave: Wave, operand: Operand, lane = 0): number => Number(bitsOf(wave, operand, lane));
const offsetOf = ({ flags }: Instruction): number => Number(flags.get("offset") ?? 0);

function local(wave: Wave, address: number, size: number): Place {
  return { bytes: slice("local", wave.resources.local, address, size), queue: "local" };
}

function global(wave: Wave, address: number, size: number): Place {
  return { bytes: wave.resources.global.at(address, size), queue: "vector" };
}

/** Lanes are interleaved, so a step of 64 in the wave's base is a step of one byte for each. */
function scratch(wave: Wave, base: number, lane: number, offset: number, size: number): Place {
  const { scratch: bytes, scratchAddress } = wave.resources;
  const laneSize = bytes.length / laneCount;
  const own = bytes.subarray(lane * laneSize, (lane + 1) * laneSize);
  return {
    bytes: slice("private", own, (base - scratchAddress) / laneCount + offset, size),
    queue: "vector",
  };
}

export function localAddressing(address: Operand, offset: number): Addressing {
  return (wave, lane, size) => local(wave, (numberIn(wave, address, lane) + offset) >>> 0, size);
}

export function globalAddressing(instruction: Instruction, address: Operand, base: Operand): Addressing {
  return (wave, lane, size) =>
    global(wave, numberIn(wave, base) + numberIn(wave, address, lane) + offsetOf(instruction), size);
}

export function flatAddressing(instruction: Instruction, address: Operand): Addressing {
  return (wave, lane, size) => {
    const flat = numberIn(wave, address, lane) + offsetOf(instruction);
    const aperture = Math.floor(flat / 2 ** 32);
    if (aperture === apertures.shared) return local(wave, flat >>> 0, size);
    if (aperture !== apertures.private) return global(wave, flat, size);
    const base = numberIn(wave, { kind: "scalar", first: special.flat_scratch, count: 2 });
    return scratch(wave, base, lane, flat >>> 0, size);
  };
}

/** The only buffer that a kernel is given is its scratch memory. */
export function bufferAddressing(
  instruction: Instruction,
  [address, resource, waveOffset]: readonly Operand[],
): Addressing {
  return (wave, lane, size) => {
    const base = Number(BigInt.asUintN(48, wave.read(asRegisters(resource)))) + numberIn(wave, waveOffset);
    return scratch(wave, base, lane, numberIn(wave, address, lane) + offsetOf(instruction), size);
  };
}
