// Our gfx90a assembly for each test kernel leaves the same memory as llc's, and llvm-mc accepts it.
import { isDeepStrictEqual } from "node:util";
import { runGcn } from "../../test/gpu/gcn/run.ts";
import { kernelIr, kernelNames, launchOf, type Launch } from "../../test/gpu/kernels.ts";
import { assemblerComplaint, ourAssembly, referenceAssembly } from "../gpu/amdgpu-tools.ts";
import type { Check } from "../conformance.ts";
import { problemOf } from "../gpu/attempts.ts";
import { llvmTool } from "../setup.ts";

const levels = ["-O0", "-O1", "-O2"];

function afterRunning(assembly: string, launch: Launch): Launch {
  runGcn(assembly, launch);
  return launch;
}

async function compare(name: string, level: string, seeds: readonly number[]): Promise<string | undefined> {
  const ir = await kernelIr(llvmTool("clang"), name, "amdgpu", [level]);
  const [ours, reference] = [await ourAssembly(ir, level), await referenceAssembly(ir)];
  const seed = seeds.find(
    (each) =>
      !isDeepStrictEqual(
        afterRunning(ours, launchOf(name, each)),
        afterRunning(reference, launchOf(name, each)),
      ),
  );
  return seed === undefined ? assemblerComplaint(ours) : `the memory differs for seed ${seed}`;
}

const check: Check = async function* ({ sample }) {
  for (const [turn, level] of levels.entries()) {
    // The sample takes each kernel at one of the levels.
    const names = kernelNames.filter((_, index) => !sample || index % levels.length === turn);
    const failures: string[] = [];
    for (const name of names) {
      const problem = await problemOf(() => compare(name, level, sample ? [1] : [1, 2]));
      if (problem) failures.push(`${name}: ${problem}`);
    }
    yield { name: `kernels that assemble and have llc's results at ${level}`, total: names.length, failures };
  }
};

export default check;
