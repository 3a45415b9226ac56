// Random kernels leave the same memory through our PTX as on the host. KERNELS sets how many.
import { runPtx } from "../../test/gpu/ptx/run.ts";
import type { Check } from "../conformance.ts";
import { problemOf } from "../gpu/attempts.ts";
import { ourPtx } from "../gpu/nvptx-tools.ts";
import { randomLaunch, runOnHost } from "../gpu/host.ts";
import { randomKernel, threadBytes } from "../gpu/random-kernels.ts";

const threads = 4;
const settings = [
  ["-O2", "-mcpu=sm_80"],
  ["-O0", "-mcpu=sm_52"],
  ["-O2", "-mcpu=sm_90", "-mattr=+ptx80", "-disable-cgp"],
  ["-O0", "-mcpu=sm_30"],
];

async function compare(seed: number): Promise<string | undefined> {
  const launch = randomLaunch(seed, threads);
  const kernel = randomKernel(seed);
  const [ours] = runPtx(await ourPtx(kernel, settings[seed % settings.length]), launch);
  const expected = await runOnHost(kernel, launch);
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
