// Our FileCheck against LLVM's, on each kind of input: as a command, in the runner and as a function.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type * as Library from "../../index.ts";
import { packagePath } from "../../support/package-path.ts";
import { quote } from "../../support/quote.ts";
import { mutants } from "../filecheck/mutations.ts";
import { realJobs } from "../filecheck/real-jobs.ts";
import { runReference, type Job } from "../filecheck/runs.ts";
import { workloads, type Workload } from "../filecheck/workloads.ts";
import { corpusPath, llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";
import { lit, runPassing, tslit } from "../suite-run.ts";

// The built library is what users call. Loading the source adds a cost to each closure.
const { fileCheckTool, runTool }: typeof Library = await import(packagePath("dist/index.js"));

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

function asCommand(name: string, calls: readonly Call[]): Race {
  const command = [
    process.execPath,
    "--require",
    scratchFile(peakMemoryReporter),
    ourCommand("ts-filecheck"),
  ];
  return race(`ts-filecheck: ${name}`, calls, fromShell(command, calls));
}

function againstBareNode(call: Call): Race {
  const starts = 20;
  const repeated = (each: Call): Call[] => Array.from({ length: starts }, () => each);
  return {
    name: `ts-filecheck: ${starts} starts on 40 lines`,
    peerName: "Node on an empty file",
    peer: fromShell([process.execPath], repeated({ args: [scratchFile("")], exitCode: 0 })),
    ours: fromShell([process.execPath, ourCommand("ts-filecheck")], repeated(call)),
  };
}

/** A test for each call. */
function inRunner(name: string, calls: readonly Call[]): Race {
  const suite = join(scratch, `suite${fileCount++}`);
  mkdirSync(suite);
  copyFileSync(corpusPath("tests/lit.cfg.py"), join(suite, "lit.cfg.py"));
  for (const [index, { args, exitCode }] of calls.entries()) {
    const words = [...(exitCode === 0 ? [] : ["not"]), "FileCheck", ...args].map(quote);
    writeFileSync(join(suite, `${index}.test`), `RUN: ${words.join(" ").replaceAll("%", "%%")}\n`);
  }
  return {
    name: `FileCheck in the runner: ${name}`,
    peerName: "lit",
    peer: () => runPassing(lit, [suite]),
    ours: () => runPassing(tslit, [suite]),
  };
}

function inProcess(name: string, calls: readonly Call[]): Race {
  return race(`FileCheck in process: ${name}`, calls, async () => {
    for (const { args, exitCode } of calls) {
      const outcome = await runTool(fileCheckTool, args, { env: {} });
      if (outcome.exitCode !== exitCode)
        throw new Error(`wrong verdict on ${args.join(" ")}\n${outcome.stderr.toString()}`);
    }
  });
}

const benchmark: Benchmark = async function* () {
  yield againstBareNode(workloadCall(workloads["40 lines"]()));
  for (const [name, workload] of Object.entries(workloads)) {
    const calls = [workloadCall(workload())];
    for (const through of [asCommand, inRunner, inProcess]) yield through(name, calls);
  }

  const jobs = await realJobs(10);
  const [real, damaged] = [jobs.map(jobCall), Array.from(mutants(jobs, jobs.length), jobCall)];
  for (const through of [inRunner, inProcess]) {
    yield through(`${jobs.length} of the corpus's checks`, real);
    yield through("the same checks on damaged input", damaged);
  }
};

export default benchmark;
