import type { Instruction } from "../../../ir/instruction.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { MachineFlag } from "../../mir/instruction.ts";

const pairs = (Object.keys(Flag) as (keyof typeof Flag)[]).map((name) => [Flag[name], MachineFlag[name]]);

/** The `MachineFlag` bits for an instruction's own. */
export function flagsOf(instruction: Instruction): number {
  let flags = instruction.getMetadata("unpredictable") ? MachineFlag.unpredictable : 0;
  if (instruction.flags !== 0) for (const [irBit, bit] of pairs) if (instruction.flags & irBit) flags |= bit;
  return flags;
}
