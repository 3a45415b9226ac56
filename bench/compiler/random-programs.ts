// Csmith's programs as unoptimised IR, and what they print under LLVM's interpreter.
import { execa } from "execa";
import { llvmTool, scratchFolder } from "../setup.ts";

// Csmith leaves a file in its working directory.
const cwd = scratchFolder();

export async function randomProgram(seed: number, clangFlags: readonly string[] = []): Promise<string> {
  const { stdout: source } = await execa("csmith", ["--seed", String(seed)], { cwd, stdin: "ignore" });
  const flags = ["-O0", "-Xclang", "-disable-O0-optnone", "-w", "-I/usr/include/csmith", ...clangFlags];
  return (
    await execa(llvmTool("clang"), [...flags, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], { input: source })
  ).stdout;
}

/** Undefined if the module is invalid, or the program crashes or runs for too long. */
export async function programOutput(
  module: string | Uint8Array,
  seconds: number,
): Promise<string | undefined> {
  // MCJIT compiles these programs in less than half the time of the default engine.
  const run = await execa(llvmTool("lli"), ["-O0", "-jit-kind=mcjit"], {
    input: module,
    timeout: seconds * 1000,
    killSignal: "SIGKILL",
    reject: false,
  });
  return run.failed ? undefined : run.stdout;
}
