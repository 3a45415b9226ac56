import { execa } from "execa";
import { packagePath } from "../../support/package-path.ts";
import { llvmTool } from "../setup.ts";

/** A program in sources/, and the flags that choose its language and target. */
export const sourcePrograms: readonly (readonly [string, ...string[]])[] = [
  ["features.c", "--target=x86_64-linux-gnu"],
  ["kernels.cl", "--target=spirv64", "-cl-std=CL2.0"],
  ["kernels.cl", "--target=amdgcn-amd-amdhsa", "-nogpulib"],
  ["kernels.cl", "--target=nvptx64-nvidia-cuda"],
  ["library.cpp", "-std=c++20"],
];

export async function clangOutput(source: string, flags: readonly string[]): Promise<Uint8Array> {
  const args = [
    ...flags,
    "-w",
    "-S",
    "-emit-llvm",
    "-o",
    "-",
    packagePath(`bench/compiler/sources/${source}`),
  ];
  return (await execa(llvmTool("clang"), args, { encoding: "buffer", stripFinalNewline: false })).stdout;
}
