// No pass changes what a program prints. PASSES and PROGRAMS narrow the run: `PASSES="dce adce" PROGRAMS=20`.
import { execa } from "execa";
import { optPasses } from "../../compiler/passes/table.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { randomFunctions } from "../compiler/random-functions.ts";
import { programOutput, randomProgram } from "../compiler/random-programs.ts";
import type { Check } from "../conformance.ts";
import { Random } from "../filecheck/random.ts";
import { llvmTool } from "../setup.ts";

const level = "default<O1>";
const eagerSimplifyCfg =
  "simplifycfg<hoist-common-insts;sink-common-insts;switch-range-to-icmp;forward-switch-cond;switch-to-lookup>";
const forGpusOnly = /nvvm|nvptx/;
const passes = process.env.PASSES?.split(" ") ?? [
  level,
  ...optPasses.filter((pass) => !pass.readOnly && !forGpusOnly.test(pass.name)).map((pass) => pass.name),
];

/** Most passes find little to do until the variables are in registers. */
function pipelineFor(pass: string): string {
  if ([level, "mem2reg", "sroa"].includes(pass)) return pass;
  return pass === "structurizecfg" ? `function(mem2reg,lower-switch,${pass})` : `function(mem2reg),${pass}`;
}

function programCount(pass: string, sample: boolean): number {
  const [few, all] = pass === level ? [4, 1000] : [1, 300];
  return Number(process.env.PROGRAMS ?? (sample ? few : all));
}

async function fault(pass: string, program: string, expected: string): Promise<string | undefined> {
  try {
    const args = ["-relocation-model=pic", `-passes=${pipelineFor(pass)}`];
    const { exitCode, stdout, stderr } = await runTool(opt, args, { name: "opt", stdin: program });
    if (exitCode !== 0) return String(stderr);
    // Bad debug info is only a warning.
    const { stderr: complaint } = await execa(llvmTool("opt"), ["-passes=verify", "-disable-output"], {
      input: stdout,
      reject: false,
    });
    if (complaint) return complaint;
    const output = await programOutput(stdout, 60);
    return output === expected ? undefined : `printed ${output}, not ${expected}`;
  } catch (error) {
    return String(error);
  }
}

const check: Check = async function* ({ sample }) {
  const results = passes.map((pass) => ({
    pass,
    total: programCount(pass, sample),
    failures: [] as string[],
  }));
  for (let seed = 1, done = 0; results.some(({ total }) => done < total); seed++) {
    const program = await randomProgram(seed, seed % 4 === 0 ? ["-g"] : []);
    // The limit is generous in CI, so that a slow machine does not choose other programs.
    const expected = await programOutput(program, sample ? 60 : 3);
    if (expected === undefined) continue;
    for (const { pass, failures } of results.filter(({ total }) => done < total)) {
      const problem = await fault(pass, program, expected);
      if (problem !== undefined) failures.push(`seed ${seed}: ${problem}`);
    }
    done++;
  }
  for (const { pass, total, failures } of results)
    yield { name: `random programs after ${pass}`, total, failures };

  const modules = Array.from({ length: sample ? 1 : 10 }, (_, seed) =>
    randomFunctions(new Random(seed + 1), sample ? 150 : 500),
  );
  const outputs = await Promise.all(modules.map((module) => programOutput(module, 60)));
  for (const pass of process.env.PASSES ? passes : [level, "sroa", eagerSimplifyCfg, "structurizecfg"]) {
    const failures: string[] = [];
    for (const [index, module] of modules.entries()) {
      const problem = await fault(pass, module, outputs[index] ?? "");
      if (problem !== undefined) failures.push(`seed ${index + 1}: ${problem}`);
    }
    yield {
      name: `modules of random functions after ${pass.replace(/<.*;.*>/, "")}`,
      total: modules.length,
      failures,
    };
  }
};

export default check;
