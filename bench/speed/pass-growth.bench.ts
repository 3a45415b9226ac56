// Each pass on functions of 100,000 instructions. The remark says how much longer the pass takes than on a quarter
// of that: 4 is linear, and 16 quadratic. By default a pass meets the shapes that work it hardest; with
// SHAPES=all it meets every one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { optPasses } from "../../compiler/passes/table.ts";
import { largeFunctions, type Shape } from "../compiler/large-functions.ts";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";

const instructionCount = 100_000;
const scratch = scratchFolder();

const hardestShapes: Readonly<Record<string, readonly Shape[]>> = {
  sroa: ["many structs", "one large array"],
  instsimplify: ["one block"],
  simplifycfg: ["ifs in a row", "early exits"],
  sccp: ["loops in a row"],
  ipsccp: ["nested ifs"],
  mem2reg: ["nested ifs"],
  reg2mem: ["early exits"],
  dce: ["one block"],
  adce: ["nested ifs"],
  bdce: ["loops in a row"],
  "early-cse": ["one large array"],
  lcssa: ["loops in a row"],
  "loop-simplify": ["loops in a row"],
  "lower-switch": ["one switch"],
  structurizecfg: ["ifs in a row"],
};

/** The pass, after what has to run first for it to have work to do. */
function pipelineFor(pass: string): string {
  if (["mem2reg", "sroa", "early-cse"].includes(pass)) return pass;
  return pass === "structurizecfg" ? `mem2reg,lower-switch,${pass}` : `function(mem2reg),${pass}`;
}

/** The seconds that the pass itself took. */
async function secondsIn(pass: string, args: readonly string[]): Promise<number> {
  const { title } = optPasses.find(({ name }) => name === pass)!;
  const { stderr } = await execa(ourCommand("ts-opt"), ["-time-passes", ...args], { stdin: "ignore" });
  return parseFloat(stderr.split("\n").find((line) => line.endsWith(` ${title}`))!);
}

function inputFile(shape: Shape, size: number): string {
  const path = join(scratch, `${size}.ll`);
  writeFileSync(path, largeFunctions[shape](size));
  return path;
}

async function race(pass: string, shape: Shape): Promise<Race> {
  const args = ["-disable-output", `-passes=${pipelineFor(pass)}`];
  const quarter = await secondsIn(pass, [...args, inputFile(shape, instructionCount / 4)]);
  const large = inputFile(shape, instructionCount);
  let peerRemark = "";
  return {
    name: `${pass} on ${shape}`,
    peerName: "opt",
    async peer() {
      // Some of these shapes take LLVM minutes, or overflow its stack.
      const run = await execa(llvmTool("opt"), [...args, large], {
        stdin: "ignore",
        timeout: 2_000,
        reject: false,
      });
      if (run.failed) peerRemark = run.timedOut ? "; opt was stopped" : "; opt crashed";
    },
    ours: async () =>
      `grows ${((await secondsIn(pass, [...args, large])) / quarter).toFixed(1)}×${peerRemark}`,
  };
}

const benchmark: Benchmark = async function* () {
  for (const [pass, hardest] of Object.entries(hardestShapes)) {
    const shapes = process.env.SHAPES === "all" ? (Object.keys(largeFunctions) as Shape[]) : hardest;
    for (const shape of shapes) yield race(pass, shape);
  }
};

export default benchmark;
