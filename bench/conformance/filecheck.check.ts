// Our FileCheck must give LLVM's exit code and the same bytes on stderr.
import type { Check, Tally } from "../conformance.ts";
import { mutants } from "../filecheck/mutations.ts";
import { realJobs } from "../filecheck/real-jobs.ts";
import { firstDifference, runOurs, runReference, type Job } from "../filecheck/runs.ts";

async function tally(name: string, jobs: Iterable<Job>): Promise<Tally> {
  const failures: string[] = [];
  let total = 0;
  for (const job of jobs) {
    const failure = firstDifference(await runOurs(job), runReference(job));
    if (failure !== undefined) failures.push(`${job.name}: ${failure}`);
    total++;
  }
  return { name, total, failures };
}

const check: Check = async function* ({ sample }) {
  const jobs = await realJobs(sample ? 50 : 10);
  const traced = jobs.map((job) => ({ ...job, args: [...job.args, "-vv", "--dump-input=always"] }));
  yield tally("real output, traced", traced);
  yield tally("real output, damaged", mutants(jobs, sample ? 300 : 2000));
};

export default check;
