// Random kernels leave the same memory through our PTX as on the host. KERNELS sets how many.
import { execa } from "execa";
import type { Launch } from "../../test/gpu/kernels.ts";
import { runPtx } from "../../test/gpu/ptx/run.ts";
import type { Check } from "../conformance.ts";
import { Random } from "../filecheck/random.ts";
import { ourPtx, problemOf } from "../nvptx/compilers.ts";
import { randomKernel, threadBytes } from "../nvptx/random-kernels.ts";
import { llvmTool } from "../setup.ts";

const threads = 4;
const size = threads * threadBytes;
const settings = [
  ["-O2", "-mcpu=sm_80"],
  ["-O0", "-mcpu=sm_52"],
  ["-O2", "-mcpu=sm_90", "-mattr=+ptx80", "-disable-cgp"],
  ["-O0", "-mcpu=sm_30"],
];

/** Runs the kernel's threads in turn with LLVM's JIT compiler. */
async function runOnHost(kernel: string, input: Buffer): Promise<Buffer> {
  const calls = Array.from(
    { length: threads },
    (_, thread) => `call void @kernel(i32 ${thread}, ptr @out, ptr @in)`,
  );
  const module = [
    kernel
      .replace(/^(target|%thread).*$/gm, "")
      .replace("ptx_kernel void @kernel(", "void @kernel(i32 %thread, "),
    `@in = global [${size} x i8] [${[...input].map((byte) => `i8 ${byte}`).join(", ")}], align 16`,
    `@out = global [${size} x i8] zeroinitializer, align 16`,
    "declare i64 @write(i32, ptr, i64)",
    `define i32 @main() {\n${calls.join("\n")}\ncall i64 @write(i32 1, ptr @out, i64 ${size})\nret i32 0\n}`,
  ];
  const { stdout } = await execa(llvmTool("lli"), ["-O0"], {
    input: module.join("\n"),
    encoding: "buffer",
    stripFinalNewline: false,
    timeout: 60_000,
  });
  return Buffer.from(stdout);
}

async function compare(seed: number): Promise<string | undefined> {
  const random = new Random(seed);
  const input = Buffer.from(
    Array.from({ length: size }, () =>
      random.pick([0, 0, 255, 128, random.below(256), random.below(256), random.below(256)]),
    ),
  );
  const launch: Launch = {
    grid: 1,
    block: threads,
    args: [Buffer.alloc(size), input].map((bytes) => ({ kind: "buffer", bytes })),
  };
  const kernel = randomKernel(seed);
  const [ours] = runPtx(await ourPtx(kernel, settings[seed % settings.length]), launch);
  const expected = await runOnHost(kernel, input);
  const offset = ours.findIndex((byte, index) => byte !== expected[index]);
  return offset < 0 ? undefined : `differs at offset ${offset % threadBytes}`;
}

const check: Check = async function* ({ sample }) {
  const total = Number(process.env.KERNELS ?? (sample ? 12 : 400));
  const failures: string[] = [];
  for (let seed = 1; seed <= total; seed++) {
    const problem = await problemOf(() => compare(seed));
    if (problem) failures.push(`seed ${seed}: ${problem}`);
  }
  yield { name: "random kernels with the host's results", total, failures };
};

export default check;
