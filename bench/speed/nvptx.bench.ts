// The corpus's NVPTX tests as a suite, and single modules of growing size.
import { execa } from "execa";
import { kernelIr, kernelNames } from "../../test/gpu/kernels.ts";
import { llvmTool, ourCommand } from "../setup.ts";
import type { Benchmark, Race } from "../speed.ts";
import { passingTestsRace } from "../suite-race.ts";

/** Copies of the test kernels that stand alone, each under a name of its own. */
async function manyKernels(copies: number): Promise<string> {
  const modules = await Promise.all(
    kernelNames.map((name) => kernelIr(llvmTool("clang"), name, "nvptx", ["-O2"])),
  );
  const bodies = modules.flatMap((module) =>
    /^[@%]|^define (?!.*@kernel)/m.test(module) ? [] : (/^define[^]*?^\}/m.exec(module) ?? []),
  );
  const plain = bodies.map((body) => body.replace(/, !\S+ !\d+| #\d+/g, ""));
  return Array.from({ length: copies }, (_, copy) =>
    plain.map((body, index) => body.replace("@kernel", `@k${copy}_${index}`)).join("\n"),
  ).join("\n");
}

function oneBlock(count: number): string {
  const step = (_: unknown, at: number): string =>
    `%p${at} = getelementptr i32, ptr %p, i32 ${3 * at}\n%l${at} = load i32, ptr %p${at}\n%v${at + 1} = mul i32 %l${at}, %v${at}\nstore i32 %v${at + 1}, ptr %p\n`;
  return `define void @f(ptr %p, i32 %v0) {\n${Array.from({ length: count }, step).join("")}ret void\n}\n`;
}

function manyBranches(count: number): string {
  const step = (_: unknown, at: number): string =>
    `b${at}:\n%c${at} = icmp ult i32 %v${at}, %n\nbr i1 %c${at}, label %t${at}, label %j${at}\nt${at}:\n%l${at} = load volatile i32, ptr %p\nbr label %j${at}\n` +
    `j${at}:\n%v${at + 1} = phi i32 [%v${at}, %b${at}], [%l${at}, %t${at}]\nbr label %b${at + 1}\n`;
  return `define i32 @f(ptr %p, i32 %v0, i32 %n) {\n${Array.from({ length: count }, step).join("")}b${count}:\nret i32 %v${count}\n}\n`;
}

function moduleRace(name: string, input: string): Race {
  const args = ["-mtriple=nvptx64", "-mcpu=sm_80", "-o", "/dev/null"];
  const lines = input.split("\n").length;
  return {
    name: `llc on ${name} (${lines} lines)`,
    peerName: "llc",
    async peer() {
      await execa(llvmTool("llc"), args, { input });
    },
    async ours() {
      const start = performance.now();
      await execa(ourCommand("ts-llc"), args, { input });
      return `${((1000 * (performance.now() - start)) / lines).toFixed(0)} µs a line`;
    },
  };
}

const benchmark: Benchmark = async function* () {
  yield await passingTestsRace("nvptx", "lit with llc");
  for (const scale of [1, 4]) {
    yield moduleRace("many kernels", await manyKernels(10 * scale));
    yield moduleRace("one block", oneBlock(1000 * scale));
    yield moduleRace("many branches", manyBranches(1000 * scale));
  }
};

export default benchmark;
