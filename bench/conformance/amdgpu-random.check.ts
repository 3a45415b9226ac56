// Random kernels leave the same memory through our gfx90a assembly as on the host. KERNELS sets how many of each kind.
import { runGcn } from "../../test/gpu/gcn/run.ts";
import { assemblerComplaint, ourAssembly } from "../gpu/amdgpu-tools.ts";
import { problemOf } from "../gpu/attempts.ts";
import { randomFlow } from "../gpu/random-flow.ts";
import type { Check } from "../conformance.ts";
import { randomLaunch, runOnHost } from "../gpu/host.ts";
import { randomKernel, threadBytes } from "../gpu/random-kernels.ts";

/** AMDGPU has no arithmetic on bfloat. */
const randomOperations = (seed: number): string =>
  randomKernel(seed).replaceAll("bfloat", "half").replaceAll("0xR", "0xH").replaceAll("bf16", "f16");

const kinds = { operations: randomOperations, "control flow": randomFlow };

function forAmdgpu(kernel: string): string {
  return kernel
    .replace("ptx_kernel", "amdgpu_kernel")
    .replaceAll("nvvm.read.ptx.sreg.tid.x", "amdgcn.workitem.id.x")
    .replace(
      /^(%\S+) = (alloca (?!.*addrspace).*)/gm,
      "$1.own = $2, addrspace(5)\n$1 = addrspacecast ptr addrspace(5) $1.own to ptr",
    );
}

async function compare(kernel: string, seed: number): Promise<string | undefined> {
  const launch = randomLaunch(seed, 6);
  const expected = await runOnHost(kernel, launch);
  const assembly = await ourAssembly(forAmdgpu(kernel), seed % 2 === 0 ? "-O0" : "-O2");
  runGcn(assembly, launch);
  const offset = launch.args[0].bytes.findIndex((byte, index) => byte !== expected[index]);
  return offset < 0 ? assemblerComplaint(assembly) : `differs at offset ${offset % threadBytes}`;
}

const check: Check = async function* ({ sample }) {
  const total = Number(process.env.KERNELS ?? (sample ? 6 : 60));
  for (const [kind, generate] of Object.entries(kinds)) {
    const failures: string[] = [];
    for (let seed = 1; seed <= total; seed++) {
      const problem = await problemOf(async () => compare(await generate(seed), seed));
      if (problem) failures.push(`seed ${seed}: ${problem}`);
    }
    yield { name: `random ${kind} with the host's results`, total, failures };
  }
};

export default check;
