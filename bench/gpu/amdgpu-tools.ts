// The two compilers to gfx90a assembly, and LLVM's assembler.
import { execa } from "execa";
import llc from "../../compiler/tools/llc.entry.ts";
import { llvmTool } from "../setup.ts";
import { outputOf } from "./attempts.ts";

const target = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a"];

export const ourAssembly = (ir: string, level: string): Promise<string> =>
  outputOf(llc, [...target, level, "-verify-machineinstrs"], ir);

export async function referenceAssembly(ir: string): Promise<string> {
  return (await execa(llvmTool("llc"), target, { input: ir, timeout: 120_000, stripFinalNewline: false }))
    .stdout;
}

/** What llvm-mc says if it refuses the text. */
export async function assemblerComplaint(input: string): Promise<string | undefined> {
  const args = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-filetype=obj", "-o", "/dev/null"];
  const { failed, stderr } = await execa(llvmTool("llvm-mc"), args, {
    input,
    reject: false,
    timeout: 120_000,
  });
  return failed ? stderr.slice(0, 400) : undefined;
}
