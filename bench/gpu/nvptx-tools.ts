// The two compilers to PTX, and NVIDIA's assembler.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import llc from "../../compiler/tools/llc.entry.ts";
import { llvmTool, scratchFolder } from "../setup.ts";
import { outputOf } from "./attempts.ts";

/** From conda-forge's cuda-nvcc-tools. */
const ptxas = process.env.PTXAS ?? "ptxas";
const folder = scratchFolder();
let files = 0;

export const hasPtxas: boolean = !execaSync(ptxas, ["--version"], { reject: false }).failed;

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
