// With one line of real output damaged, the explanation must point at that line. FileCheck's rate is beside it.
import type { Check } from "../conformance.ts";
import { mutants } from "../filecheck/mutations.ts";
import { fileCheckPointer, ourPointer, pointsAtDamage } from "../filecheck/pointing.ts";
import { realJobs } from "../filecheck/real-jobs.ts";
import { runReference } from "../filecheck/runs.ts";

const check: Check = async function* ({ sample }) {
  const misses = { ours: [] as string[], fileCheck: [] as string[] };
  let total = 0;
  for (const mutant of mutants(await realJobs(sample ? 80 : 7), sample ? 400 : 6000)) {
    const { exitCode, stderr } = runReference(mutant);
    if (exitCode !== 1) continue;
    total++;
    if (!(await pointsAtDamage(await ourPointer(mutant), mutant))) misses.ours.push(mutant.name);
    if (!(await pointsAtDamage(fileCheckPointer(stderr), mutant))) misses.fileCheck.push(mutant.name);
  }
  yield { name: "the explanation points at the damaged line", total, failures: misses.ours };
  yield { name: "LLVM's FileCheck points at it", total, failures: misses.fileCheck };
};

export default check;
