// Runs a random kernel on the host, to have results to compare with.
import { execa } from "execa";
import type { Launch } from "../../test/gpu/kernels.ts";
import { Random } from "../filecheck/random.ts";
import { llvmTool } from "../setup.ts";
import { threadBytes } from "./random-kernels.ts";

/** One block, with an output buffer and a random input buffer. */
export function randomLaunch(seed: number, threads: number): Launch {
  const random = new Random(seed);
  const size = threads * threadBytes;
  const input = Buffer.from(
    Array.from({ length: size }, () =>
      random.pick([0, 0, 255, 128, random.below(256), random.below(256), random.below(256)]),
    ),
  );
  return {
    grid: 1,
    block: threads,
    args: [Buffer.alloc(size), input].map((bytes) => ({ kind: "buffer", bytes })),
  };
}

/** Runs the kernel's threads in turn with LLVM's JIT compiler. */
export async function runOnHost(kernel: string, { block: threads, args }: Launch): Promise<Buffer> {
  const input = args[1].bytes;
  const size = input.length;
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
