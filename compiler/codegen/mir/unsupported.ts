import { UnsupportedError } from "../../passes/pass.ts";
import type { MachineInstruction } from "./instruction.ts";

/** The error for what cannot be compiled, at the source of the instruction that needs it. */
export function unsupported(what: string, { origin }: Pick<MachineInstruction, "origin">): UnsupportedError {
  return new UnsupportedError(what, typeof origin === "number" ? { sourceOffset: origin } : origin);
}
