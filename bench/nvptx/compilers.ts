// The two compilers to PTX, and NVIDIA's assembler.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import llc from "../../compiler/tools/llc.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import type { Tool } from "../../support/tool.ts";
import { llvmTool, scratchFolder } from "../setup.ts";

/** From conda-forge's cuda-nvcc-tools. */
const ptxas = process.env.PTXAS ?? "ptxas";
const folder = scratchFolder();
let files = 0;

export const hasPtxas: boolean = !execaSync(ptxas, ["--version"], { reject: false }).failed;

export async function outputOf(tool: Tool, args: readonly string[], stdin: string): Promise<string> {
  const { exitCode, stdout, stderr } = await runTool(tool, args, { stdin });
  if (exitCode !== 0) throw new Error(String(stderr));
  return String(stdout);
}

export const ourPtx = (ir: string, args: readonly string[]): Promise<string> => outputOf(llc, args, ir);

export async function referencePtx(ir: string, args: readonly string[]): Promise<string> {
  return (await execa(llvmTool("llc"), args, { input: ir, timeout: 120_000 })).stdout;
}

/** What the assembler says if it refuses the text for sm_80. */
export async function ptxasComplaint(ptx: string): Promise<string | undefined> {
  const path = join(folder, `${files++}.ptx`);
  writeFileSync(path, ptx);
  const { failed, stderr } = await execa(ptxas, ["-arch=sm_80", "-O0", "-c", path, "-o", `${path}.o`], {
    stdin: "ignore",
    reject: false,
    timeout: 300_000,
  });
  return failed ? stderr : undefined;
}

/** A case's problem: what it returns, or what it throws. */
export async function problemOf(attempt: () => Promise<string | undefined>): Promise<string | undefined> {
  return attempt().catch((error: unknown) => String(error).slice(0, 400));
}
