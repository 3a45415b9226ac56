// No pass changes what a program prints. PASSES and PROGRAMS narrow the run: `PASSES="dce adce" PROGRAMS=20`.
import { optPasses } from "../../compiler/passes/table.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { programOutput, randomProgram } from "../compiler/random-programs.ts";
import type { Check } from "../conformance.ts";

const passes =
  process.env.PASSES?.split(" ") ?? optPasses.filter((pass) => !pass.readOnly).map((pass) => pass.name);

async function fault(pass: string, program: string, expected: string): Promise<string | undefined> {
  // Most passes find little to do until the variables are in registers.
  const pipeline = pass === "mem2reg" || pass === "sroa" ? pass : `function(mem2reg),${pass}`;
  try {
    const { exitCode, stdout, stderr } = await runTool(
      opt,
      ["-relocation-model=pic", `-passes=${pipeline}`],
      { name: "opt", stdin: program },
    );
    if (exitCode !== 0) return String(stderr);
    const output = await programOutput(stdout, 60);
    return output === expected ? undefined : `printed ${output}, not ${expected}`;
  } catch (error) {
    return String(error);
  }
}

const check: Check = async function* ({ sample }) {
  const total = Number(process.env.PROGRAMS ?? (sample ? 4 : 300));
  const failures = new Map(passes.map((pass): [string, string[]] => [pass, []]));
  for (let seed = 1, done = 0; done < total; seed++) {
    const program = await randomProgram(seed, seed % 4 === 0 ? ["-g"] : []);
    const expected = await programOutput(program, 3);
    if (expected === undefined) continue;
    done++;
    for (const [pass, found] of failures) {
      const problem = await fault(pass, program, expected);
      if (problem !== undefined) found.push(`seed ${seed}: ${problem}`);
    }
  }
  for (const [pass, found] of failures)
    yield { name: `random programs after ${pass}`, total, failures: found };
};

export default check;
