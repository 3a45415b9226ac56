// csmith's programs as kernels of one thread, which stores a checksum of the program's variables.
import { execa } from "execa";
import { llvmTool, scratchFolder } from "../setup.ts";

/** It stands in for csmith's runtime, which prints. */
const runtime = `
#include <stdint.h>
#include <limits.h>
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#include <float.h>
#include "safe_math.h"
static uint64_t checksum;
static void transparent_crc(uint64_t value, const char *name, int verbose) { checksum = checksum * 31 + value; }
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(...)
#define printf(...)
#define main run
`;

const entries = `
#undef main
#undef printf
#ifdef __NVPTX__
__attribute__((nvptx_kernel)) void kernel(uint64_t *out) { run(); *out = checksum; }
#else
int printf(const char *, ...);
int main(void) { run(); printf("%lu", checksum); return 0; }
#endif
`;

const folder = scratchFolder();

export async function randomSource(seed: number): Promise<string> {
  const args = ["--seed", String(seed), "--no-argc", "--max-funcs", "5", "--max-array-len-per-dim", "4"];
  const { stdout } = await execa("csmith", args, { cwd: folder, stdin: "ignore" });
  return stdout.replace('#include "csmith.h"', runtime) + entries;
}

export async function irOf(source: string, flags: readonly string[]): Promise<string> {
  const args = [
    "-xc",
    "-",
    "-w",
    "-ffreestanding",
    "-I/usr/include/csmith",
    "-S",
    "-emit-llvm",
    "-o-",
    ...flags,
  ];
  return (await execa(llvmTool("clang"), args, { input: source })).stdout;
}
