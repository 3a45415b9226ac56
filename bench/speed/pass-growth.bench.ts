// Every pass on each shape of module, called in process as the runner calls it. The remark names the slowest pass,
// and the one whose time grows most with ten times the input: 10 is linear, and 100 quadratic.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Pass } from "../../compiler/passes/pass.ts";
import { optPasses } from "../../compiler/passes/table.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { largeModules } from "../compiler/large-modules.ts";
import { eagerSimplifyCfg, isForGpusOnly } from "../compiler/pipelines.ts";
import { llvmTool, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";

const sizes = [4_000, 40_000];
/** A shorter time is mostly the garbage collector's whim. */
const measurableSeconds = 0.25;
/** Some shapes take LLVM minutes. */
const peerMilliseconds = 2_000;
const scratch = scratchFolder();

/** The pass at its busiest, after what has to run first for it to have work to do. */
function pipelineFor(name: string): string {
  if (name === "mem2reg" || name === "sroa") return name;
  if (name === "early-cse") return "early-cse<memssa>";
  if (name === "structurizecfg") return `mem2reg,lower-switch,${name}`;
  return `function(mem2reg),${name === "simplifycfg" ? eagerSimplifyCfg : name}`;
}

function argumentsFor({ name }: Pass, file: string): string[] {
  const quietly = ["-disable-output", "-disable-verify", "-assume-default-is-flat-addrspace"];
  return [...quietly, `-passes=${pipelineFor(name)}`, file];
}

/** The seconds that the pass itself took. */
async function secondsIn(pass: Pass, file: string): Promise<number> {
  const { exitCode, stderr } = await runTool(opt, ["-time-passes", ...argumentsFor(pass, file)]);
  if (exitCode !== 0) throw new Error(String(stderr));
  const lines = String(stderr).split("\n");
  return parseFloat(lines.find((line) => line.endsWith(` ${pass.title}`)) ?? "0");
}

async function worstOf(passes: readonly Pass[], [small, large]: readonly string[]): Promise<string> {
  const timings = [];
  for (const pass of passes) {
    const [before, seconds] = [await secondsIn(pass, small), await secondsIn(pass, large)];
    timings.push({ name: pass.name, seconds, growth: seconds / before });
  }
  const [slowest] = timings.sort((a, b) => b.seconds - a.seconds);
  const measurable = timings.filter(({ seconds }) => seconds >= measurableSeconds);
  const [steepest = slowest] = measurable.sort((a, b) => b.growth - a.growth);
  return `${slowest.name} takes ${slowest.seconds.toFixed(2)} s; ${steepest.name} grows ${steepest.growth.toFixed(0)}×`;
}

function race(shape: string): Race {
  const files = sizes.map((size) => join(scratch, `${size}.ll`));
  sizes.forEach((size, index) => writeFileSync(files[index], largeModules[shape](size)));
  const refusesShape = ({ name }: Pass): boolean => name === "structurizecfg" && shape.startsWith("invokes");
  const passes = optPasses.filter((pass) => !pass.readOnly && !isForGpusOnly(pass) && !refusesShape(pass));
  let unfinished = 0;
  return {
    name: `${passes.length} passes on ${shape}`,
    peerName: "opt",
    async peer() {
      unfinished = 0;
      const options = { stdin: "ignore", timeout: peerMilliseconds, reject: false } as const;
      for (const args of passes.flatMap((pass) => files.map((file) => argumentsFor(pass, file))))
        if ((await execa(llvmTool("opt"), args, options)).failed) unfinished++;
    },
    ours: async () =>
      (await worstOf(passes, files)) + (unfinished ? `; opt crashed or was stopped ${unfinished}×` : ""),
  };
}

const benchmark: Benchmark = async function* () {
  for (const shape of Object.keys(largeModules)) yield race(shape);
};

export default benchmark;
