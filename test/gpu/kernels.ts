// The kernels that both GPU targets are tested on. Each is a C file with one function named `kernel`, and a line
// that says how to launch it: `// launch: grid=2 block=64 f32[128] i32=100`. `T[N]` is a pointer to N seeded
// values, and `T=V` is a scalar. No kernel's result depends on the order in which its threads run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { floatFromNumber } from "../../compiler/ir/float.ts";
import { packagePath } from "../../support/package-path.ts";
import { floatKinds } from "./gcn/values.ts";

/** A buffer is passed by its address, and a scalar as its little-endian bytes. */
export interface KernelArgument {
  readonly kind: "buffer" | "scalar";
  readonly bytes: Buffer;
}

/** One-dimensional: `grid` blocks of `block` threads. */
export interface Launch {
  readonly grid: number;
  readonly block: number;
  readonly args: readonly KernelArgument[];
}

const folder = packagePath("test/gpu/kernels");

export const kernelNames: readonly string[] = readdirSync(folder)
  .filter((file) => file.endsWith(".c"))
  .map((file) => file.slice(0, -2));

function randomWords(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

function makeArgument(text: string, random: () => number): KernelArgument {
  const [, letter, width, count, scalar] = /^([iuf])(\d+)(?:\[(\d+)\]|=(.+))$/.exec(text)!;
  const size = Number(width) / 8;
  const nextValue = (): bigint => {
    if (letter === "f")
      return floatFromNumber(scalar ? Number(scalar) : random() / 2 ** 29 - 4, floatKinds[Number(width)]);
    return scalar ? BigInt(scalar) : (BigInt(random()) << 32n) | BigInt(random());
  };
  const bytes = Buffer.alloc(size * Number(count ?? 1));
  for (let start = 0; start < bytes.length; start += size) {
    for (let value = nextValue(), byte = 0; byte < size; byte++, value >>= 8n)
      bytes[start + byte] = Number(value & 0xffn);
  }
  return { kind: scalar ? "scalar" : "buffer", bytes };
}

/** Fresh arguments, the same for the same seed. Integers take any value, and floats lie between -4 and 4. */
export function launchOf(name: string, seed = 1): Launch {
  const source = readFileSync(join(folder, `${name}.c`), "utf8");
  const [, grid, block, args] = /^\/\/ launch: grid=(\d+) block=(\d+) (.*)$/m.exec(source)!;
  const random = randomWords(seed);
  return {
    grid: Number(grid),
    block: Number(block),
    args: args.split(" ").map((text) => makeArgument(text, random)),
  };
}

const targetFlags = {
  nvptx: ["--target=nvptx64-nvidia-cuda", "-march=sm_80", "-Xclang", "-target-feature", "-Xclang", "+ptx70"],
  amdgpu: ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a"],
};

/** The kernel's IR. `flags` hold the optimisation level. Contraction is off, so that rounding is the source's. */
export async function kernelIr(
  clang: string,
  name: string,
  target: keyof typeof targetFlags,
  flags: readonly string[],
): Promise<string> {
  const { grid, block } = launchOf(name);
  const common = [
    "-S",
    "-emit-llvm",
    "-o-",
    "-nogpulib",
    "-ffp-contract=off",
    "-fno-math-errno",
    `-DGRID=${grid}`,
    `-DBLOCK=${block}`,
  ];
  const { stdout } = await execa(
    clang,
    [...targetFlags[target], ...common, ...flags, join(folder, `${name}.c`)],
    { stdin: "ignore" },
  );
  return stdout;
}
