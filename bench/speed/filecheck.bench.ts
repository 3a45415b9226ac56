// Our FileCheck against LLVM's: as a command, and as the function that the runner calls.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { mutants } from "../filecheck/mutations.ts";
import { realJobs } from "../filecheck/real-jobs.ts";
import { runOurs, runReference, type Job } from "../filecheck/runs.ts";
import { capturingChecks, hugeInput, workloads, type Workload } from "../filecheck/workloads.ts";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";

const scratch = scratchFolder();
let fileCount = 0;

function scratchFile(content: string): string {
  const path = join(scratch, `${fileCount++}.txt`);
  writeFileSync(path, content, "latin1");
  return path;
}

/** The arguments of one run, with its input in a file, and the exit code that it must give. */
interface Call {
  readonly args: readonly string[];
  readonly exitCode: number;
}

function workloadCall({ checks, input, flags = [], fails }: Workload): Call {
  return {
    args: [scratchFile(checks), `--input-file=${scratchFile(input)}`, ...flags],
    exitCode: fails ? 1 : 0,
  };
}

function jobCall(job: Job): Call {
  const args = [...job.args, `--input-file=${scratchFile(job.input)}`];
  return { args, exitCode: runReference(job).exitCode ?? 0 };
}

/** A shell starts the programs, since starting them from this large process would add to their time. */
function fromShell(command: readonly string[], calls: readonly Call[]): () => Promise<string> {
  const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  const line = ({ args, exitCode }: Call): string =>
    `${[...command, ...args].map(quote).join(" ")} 2>/dev/null; [ $? = ${exitCode} ] || exit 1\n`;
  const script = scratchFile(calls.map(line).join(""));
  return async () => (await execa("sh", [script], { stdin: "ignore" })).stdout;
}

function race(name: string, calls: readonly Call[], ours: Race["ours"]): Race {
  return { name, peerName: "FileCheck", peer: fromShell([llvmTool("FileCheck")], calls), ours };
}

const peakMemoryReporter = `process.on("exit", () => {
  const kilobytes = /VmHWM:\\s*(\\d+)/.exec(require("fs").readFileSync("/proc/self/status", "utf8"))[1];
  require("fs").writeSync(1, "peak memory " + Math.round(kilobytes / 1024) + " MB");
});`;

function asCommand(name: string, workload: Workload): Race {
  const calls = [workloadCall(workload)];
  const command = [
    process.execPath,
    "--require",
    scratchFile(peakMemoryReporter),
    ourCommand("ts-filecheck"),
  ];
  return race(`ts-filecheck: ${name}`, calls, fromShell(command, calls));
}

function inProcess(name: string, calls: readonly Call[]): Race {
  return race(`FileCheck in process: ${name}`, calls, async () => {
    for (const { args, exitCode } of calls) {
      const outcome = await runOurs({ name, args, input: "" });
      if (outcome.exitCode !== exitCode)
        throw new Error(`wrong verdict on ${args.join(" ")}\n${outcome.stderr}`);
    }
  });
}

const benchmark: Benchmark = async function* () {
  yield asCommand("160,000 lines with captures", capturingChecks(160_000));
  yield asCommand("40 lines", capturingChecks(40));
  yield asCommand("100 MB of input", hugeInput());
  for (const [name, workload] of Object.entries(workloads)) yield inProcess(name, [workloadCall(workload())]);

  const jobs = await realJobs(10);
  yield inProcess(`${jobs.length} of the corpus's checks`, jobs.map(jobCall));
  yield inProcess("the same checks on damaged input", Array.from(mutants(jobs, jobs.length), jobCall));
};

export default benchmark;
