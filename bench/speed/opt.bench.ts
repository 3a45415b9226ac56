// Reading, verifying, `mem2reg` and printing, as whole commands.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { randomProgram } from "../compiler/random-programs.ts";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";

const folder = scratchFolder();

/** Csmith's programs without optimisation, linked into one module of about this size. */
async function linkedPrograms(megabytes: number, clangFlags: readonly string[]): Promise<string> {
  const parts: string[] = [];
  for (let size = 0, seed = 1; size < megabytes * 1e6; seed++) {
    const program = (await randomProgram(seed, clangFlags)).replace("@main(", `@main${seed}(`);
    if (size + program.length > megabytes * 1.1e6) continue;
    size += program.length;
    parts.push(join(folder, `part${seed}.ll`));
    writeFileSync(parts[parts.length - 1], program);
  }
  return (await execa(llvmTool("llvm-link"), ["-S", ...parts])).stdout;
}

function manyBlocks(count: number): string {
  const block = (index: number): string =>
    `b${index}:\n  %v${index} = load i32, ptr %slot\n  %w${index} = add i32 %v${index}, 1\n  store i32 %w${index}, ptr %slot\n` +
    `  br i1 %c, label %b${index + 1}, label %b${Math.min(index + 2, count)}\n`;
  const body = Array.from({ length: count }, (_, index) => block(index)).join("");
  return `define i32 @f(i1 %c) {\n  %slot = alloca i32\n  store i32 0, ptr %slot\n  br label %b0\n${body}b${count}:\n  %r = load i32, ptr %slot\n  ret i32 %r\n}\n`;
}

function race(name: string, module: string): Race {
  const [input, ourOutput, peerOutput] = ["input", "ours", "peer"].map((file) => join(folder, `${file}.ll`));
  writeFileSync(input, module);
  const args = ["-S", "-passes=mem2reg", input, "-o"];
  const reportMemory =
    'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  return {
    name: `mem2reg on ${name} (${(module.length / 1e6).toFixed(1)} MB)`,
    peerName: "opt",
    async peer() {
      await execa(llvmTool("opt"), [...args, peerOutput]);
    },
    async ours() {
      const { stderr } = await execa(process.execPath, [
        "--import",
        reportMemory,
        ourCommand("ts-opt"),
        ...args,
        ourOutput,
      ]);
      const isSame = readFileSync(ourOutput).equals(readFileSync(peerOutput));
      return `${Math.round(Number(stderr) / 1024)} MB of memory, ${isSame ? "the same bytes" : "different bytes"}`;
    },
  };
}

const benchmark: Benchmark = async function* () {
  yield race("Csmith's programs", await linkedPrograms(1, []));
  yield race("Csmith's programs", await linkedPrograms(10, []));
  yield race("Csmith's programs with debug info", await linkedPrograms(10, ["-g"]));
  yield race("one function of 100,000 blocks", manyBlocks(100_000));
};

export default benchmark;
