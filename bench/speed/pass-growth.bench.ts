// Each pass on functions of 100,000 instructions. The remark says how much longer the passes take than on a
// quarter of that: 4 is linear, and 16 quadratic. `--filter` takes a pass or a shape.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { optPasses } from "../../compiler/passes/table.ts";
import { largeFunctions } from "../compiler/large-functions.ts";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark } from "../speed.ts";

const instructionCount = 100_000;
const scratch = scratchFolder();
const patience = { stdin: "ignore", timeout: 30_000, reject: false } as const;

/** What has to run first for a pass to have work to do. */
const preparations: Readonly<Record<string, string | undefined>> = {
  mem2reg: "",
  sroa: "",
  structurizecfg: "mem2reg,lower-switch,",
};

/** The seconds that the pass itself took. */
async function secondsIn(title: string, args: readonly string[]): Promise<number> {
  const run = await execa(ourCommand("ts-opt"), ["-time-passes", ...args], patience);
  if (run.timedOut) return Infinity;
  if (run.failed) throw new Error(run.stderr);
  return parseFloat(run.stderr.split("\n").find((line) => line.endsWith(` ${title}`)) ?? "");
}

const benchmark: Benchmark = async function* () {
  const passes = optPasses.filter(({ level, readOnly }) => level === "function" && !readOnly);
  for (const [shape, generate] of Object.entries(largeFunctions)) {
    const [small, large] = [instructionCount / 4, instructionCount].map((size) => {
      const path = join(scratch, `${size}.ll`);
      writeFileSync(path, generate(size));
      return path;
    });
    for (const { name, title } of passes) {
      const args = ["-disable-output", `-passes=${preparations[name] ?? "mem2reg,"}${name}`];
      let quarter: number | undefined;
      yield {
        name: `${name} on ${shape}`,
        peerName: "opt",
        async peer() {
          // Some of these shapes take LLVM far longer, or overflow its stack.
          await execa(llvmTool("opt"), [...args, large], patience);
        },
        async ours() {
          quarter ??= await secondsIn(title, [...args, small]);
          const whole = await secondsIn(title, [...args, large]);
          return whole === Infinity ? "timed out" : `grows ${(whole / quarter).toFixed(1)}x`;
        },
      };
    }
  }
};

export default benchmark;
