// An interpreter of gfx90a assembly, for tests only. It fails where the hardware would silently go wrong: at a
// register used before its load was waited for, a missing wait state, or an access outside what was declared.
import type { Launch } from "../kernels.ts";
import { accessStep } from "./access.ts";
import { workGroups } from "./dispatch.ts";
import { codeAddress, instructionSize, loadProgram } from "./program.ts";
import { scalarStep } from "./scalar.ts";
import type { Instruction } from "./syntax.ts";
import { vectorStep } from "./vector.ts";
import type { Step, Wave } from "./wave.ts";

const stepLimit = 2_000_000;

function stepOf(instruction: Instruction): Step {
  if (/^(s_load|ds|flat|global|buffer)_/.test(instruction.mnemonic)) return accessStep(instruction);
  return instruction.mnemonic.startsWith("s_") ? scalarStep(instruction) : vectorStep(instruction);
}

/** Runs a kernel, which changes the launch's buffers in place. */
export function runGcn(assembly: string, launch: Launch, kernel = "kernel"): void {
  const program = loadProgram(assembly, kernel);
  const steps: Step[] = [];

  function runToBarrier(wave: Wave): void {
    wave.state = "running";
    while (wave.state === "running") {
      const index = (wave.pc - codeAddress) / instructionSize;
      const instruction = program.instructions[index];
      if (!instruction) throw new Error(`no instruction at 0x${wave.pc.toString(16)}`);
      if (++wave.clock > stepLimit) throw new Error(`the kernel does not end, near ${instruction.text}`);
      wave.pc += instructionSize;
      try {
        (steps[index] ??= stepOf(instruction))(wave);
      } catch (cause) {
        throw new Error(`instruction ${index}, ${instruction.text}: ${(cause as Error).message}`, { cause });
      }
    }
  }

  for (let waves of workGroups(program, launch)) {
    for (; waves.length > 0; waves = waves.filter(({ state }) => state !== "ended"))
      waves.forEach(runToBarrier);
  }
}
