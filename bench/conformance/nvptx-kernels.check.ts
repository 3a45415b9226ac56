// Our PTX for each test kernel leaves the same memory as llc's, and NVIDIA's assembler accepts it.
import { isDeepStrictEqual } from "node:util";
import opt from "../../compiler/tools/opt.entry.ts";
import { kernelIr, kernelNames, launchOf } from "../../test/gpu/kernels.ts";
import { runPtx } from "../../test/gpu/ptx/run.ts";
import type { Check } from "../conformance.ts";
import { outputOf, problemOf } from "../gpu/attempts.ts";
import { hasPtxas, ourPtx, ptxasComplaint, referencePtx } from "../gpu/nvptx-tools.ts";
import { llvmTool } from "../setup.ts";

interface Variant {
  readonly title: string;
  readonly clang: readonly string[];
  readonly llc: string;
  readonly opt?: string;
}

const variants: readonly Variant[] = [
  ...["-O0", "-O1", "-O2"].map((level) => ({ title: `at ${level}`, clang: [level], llc: level })),
  { title: "after our opt -O1", clang: ["-O0", "-Xclang", "-disable-O0-optnone"], opt: "-O1", llc: "-O2" },
];

const check: Check = async function* ({ sample }) {
  const seeds = sample ? [1] : [1, 2];
  for (const [turn, variant] of variants.entries()) {
    // The sample takes each kernel in one of the variants.
    const names = kernelNames.filter((_, index) => !sample || index % variants.length === turn);
    const [wrong, refused]: string[][] = [[], []];
    for (const name of names) {
      const ir = await kernelIr(llvmTool("clang"), name, "nvptx", variant.clang);
      const args = ["-mcpu=sm_80", variant.llc];
      let ptx = "";
      const problem = await problemOf(async () => {
        ptx = await ourPtx(variant.opt ? await outputOf(opt, [variant.opt], ir) : ir, args);
        const reference = await referencePtx(ir, ["-mcpu=sm_80"]);
        const seed = seeds.find(
          (each) =>
            !isDeepStrictEqual(runPtx(ptx, launchOf(name, each)), runPtx(reference, launchOf(name, each))),
        );
        return seed === undefined ? undefined : `the memory differs for seed ${seed}`;
      });
      if (problem) wrong.push(`${name}: ${problem}`);
      const complaint = hasPtxas ? await ptxasComplaint(ptx) : undefined;
      if (complaint) refused.push(`${name}: ${complaint}`);
    }
    yield { name: `kernels with llc's results ${variant.title}`, total: names.length, failures: wrong };
    if (hasPtxas)
      yield { name: `kernels that ptxas accepts ${variant.title}`, total: names.length, failures: refused };
  }
};

export default check;
