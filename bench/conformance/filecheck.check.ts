// Our FileCheck must give LLVM's exit code and the same bytes on stderr.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Check, Tally } from "../conformance.ts";
import { generatedInput, generatedPattern, jumbledPattern } from "../filecheck/generated-patterns.ts";
import { mutants } from "../filecheck/mutations.ts";
import { Random } from "../filecheck/random.ts";
import { realJobs } from "../filecheck/real-jobs.ts";
import { difference, runReference, type Job } from "../filecheck/runs.ts";
import { scratchFolder } from "../setup.ts";

async function tally(name: string, jobs: Iterable<Job>): Promise<Tally> {
  const failures: string[] = [];
  let total = 0;
  for (const job of jobs) {
    const expected = runReference(job);
    // LLVM overflows its stack on some back-references, and then there is nothing to compare with.
    if (expected.exitCode === null) continue;
    const failure = await difference(job, expected);
    if (failure !== undefined) failures.push(failure);
    total++;
  }
  return { name, total, failures };
}

/** With `-v`, stderr shows where the match and each capture lie. */
function* patternJobs(count: number, makePattern: (random: Random) => string): Generator<Job> {
  const random = new Random(1);
  const checkFile = join(scratchFolder(), "check.txt");
  for (let index = 0; index < count; index++) {
    const [pattern, input] = [makePattern(random), generatedInput(random)];
    const flags = random.pick([
      [],
      [],
      [],
      ["--ignore-case"],
      ["--match-full-lines"],
      ["--strict-whitespace"],
    ]);
    writeFileSync(checkFile, `CHECK: ${pattern}\n`, "latin1");
    const name = [pattern, "on", JSON.stringify(input), ...flags].join(" ");
    yield { name, args: [checkFile, "-v", "--dump-input=never", ...flags], input };
  }
}

const check: Check = async function* ({ sample }) {
  const count = sample ? 500 : 3000;
  yield tally(
    "generated patterns",
    patternJobs(count, (random) => generatedPattern(random, false)),
  );
  yield tally(
    "generated back-references",
    patternJobs(count, (random) => generatedPattern(random, true)),
  );
  yield tally("jumbled regular expressions", patternJobs(count, jumbledPattern));

  const jobs = await realJobs(sample ? 50 : 10);
  const traced = jobs.map((job) => ({ ...job, args: [...job.args, "-vv", "--dump-input=always"] }));
  yield tally("real output, traced", traced);
  yield tally("real output, damaged", mutants(jobs, sample ? 300 : 2000));
};

export default check;
