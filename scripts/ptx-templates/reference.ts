// Asks LLVM's llc what it makes of probes, and for which processors.
import { spawnSync } from "node:child_process";
import { llvmTool } from "../../bench/setup.ts";
import { firstPtxVersions, ptxVersions } from "../../compiler/targets/nvptx/processors.ts";
import type { Probe } from "./probes.ts";

export interface Subtarget {
  readonly processor: string;
  readonly ptx: number;
}

export interface Availability {
  /** The table's two columns. */
  readonly text: string;
  readonly example: Subtarget;
}

const latestPtx = ptxVersions.at(-1)!;
const plainProcessors = [
  "20",
  "30",
  "32",
  "35",
  "50",
  "52",
  "53",
  "60",
  "61",
  "70",
  "72",
  "75",
  "80",
  "86",
  "89",
  "90",
  "100",
  "120",
];
const specificProcessors = Object.keys(firstPtxVersions).filter((name) => /[af]$/.test(name));
/** The last subtarget that has `shfl` and `vote` without `.sync`. */
const lastUnsynchronised: Subtarget = { processor: "62", ptx: 63 };

/** The body of each probe's function, or undefined where llc fails. */
export function compileProbes(probes: readonly Probe[], subtarget: Subtarget): (string | undefined)[] {
  const input = probes.map((probe, index) => probe.definition(`probe${index}`)).join("");
  const args = ["-mtriple=nvptx64", `-mcpu=sm_${subtarget.processor}`, `-mattr=+ptx${subtarget.ptx}`];
  const run = spawnSync(llvmTool("llc"), args, {
    input,
    encoding: "latin1",
    env: { LLVM_DISABLE_SYMBOLIZATION: "1" },
    maxBuffer: 1 << 28,
  });
  if (run.status === 0)
    return [...run.stdout.matchAll(/^\/\/ %bb\.0:\n([^]*?)^\tret;/gm)].map(([, body]) => body);
  return probes.length === 1 ? [undefined] : probes.flatMap((probe) => compileProbes([probe], subtarget));
}

const lastIndices = new Map<string, number>();

/** The first of the steps that passes, given that the last does. Neighbouring intrinsics mostly agree. */
function firstPassing<Step>(kind: string, steps: readonly Step[], passes: (step: Step) => boolean): Step {
  let [low, high] = [0, steps.length - 1];
  const guess = Math.min(lastIndices.get(kind) ?? 0, high);
  for (const planned = [guess, guess - 1]; low < high;) {
    const next = planned.shift();
    const index = next !== undefined && next >= low && next < high ? next : (low + high) >> 1;
    if (passes(steps[index])) high = index;
    else low = index + 1;
  }
  lastIndices.set(kind, low);
  return steps[low];
}

/** Where the probe compiles: from a processor on, on a list of them, or only before synchronising was required. */
export function findAvailability(probe: Probe): Availability | undefined {
  const passes = (processor: string, ptx: number): boolean =>
    compileProbes([probe], { processor, ptx })[0] !== undefined;
  const withFirstPtx = (processor: string, text: string, last: number): Availability => {
    const versions = ptxVersions.filter((ptx) => ptx >= firstPtxVersions[processor]! && ptx <= last);
    const ptx = firstPassing("ptx", versions, (version) => passes(processor, version));
    return { text: `${text}\t${ptx}`, example: { processor, ptx } };
  };
  if (passes("120", latestPtx)) {
    const first = firstPassing("processor", plainProcessors, (processor) => passes(processor, latestPtx));
    return withFirstPtx(first, `${first}+`, latestPtx);
  }
  if (/\.(shfl|vote)\./.test(probe.name) && passes(lastUnsynchronised.processor, lastUnsynchronised.ptx))
    return withFirstPtx("30", "unsynchronised", lastUnsynchronised.ptx);
  if (!["100a", "120a", "90a", "103a"].some((processor) => passes(processor, latestPtx))) return undefined;
  const listed = specificProcessors.filter((processor) =>
    passes(processor, processor.startsWith("101") ? 88 : latestPtx),
  );
  return withFirstPtx(listed[0], listed.join(), latestPtx);
}
