// Every texture and surface intrinsic gives llc's instruction, and ptxas accepts ours wherever it accepts llc's.
import { readFileSync } from "node:fs";
import { lookupIntrinsic } from "../../compiler/ir/intrinsics.ts";
import { packagePath } from "../../support/package-path.ts";
import type { Check } from "../conformance.ts";
import { hasPtxas, ourPtx, ptxasComplaint, referencePtx } from "../gpu/nvptx-tools.ts";

const names =
  readFileSync(packagePath("compiler/ir/intrinsics.tsv"), "latin1").match(
    /^nvvm\.(tex|tld4|suld|sust|txq|suq|istypep)\.\S+/gm,
  ) ?? [];
const needsSampler = (name: string): boolean => /^nvvm\.(tex|tld4)\.(?!unified)/.test(name);

/** A kernel that passes its parameters to the intrinsic and stores the result. */
function kernelFor(name: string, index: number): string {
  const { results, parameters } = lookupIntrinsic(`llvm.${name}`)!;
  const args = parameters.map((type, at) => `${type} %a${at}`).join(", ");
  const result = results.length > 1 ? `{${results.join(", ")}}` : results[0];
  const body = result
    ? `%r = call ${result} @llvm.${name}(${args})\nstore ${result} %r, ptr %out`
    : `call void @llvm.${name}(${args})`;
  return `define ptx_kernel void @k${index}(${args}, ptr %out) {\n${body}\nret void\n}\n`;
}

/** In independent mode, a kernel's first two parameters are a texture and a sampler. */
function annotations(kernels: number): string {
  const numbers = [...Array(kernels).keys()];
  const nodes = numbers.map(
    (index) => `!${index} = !{ptr @k${index}, !"rdoimage", i32 0, !"sampler", i32 1}\n`,
  );
  return `!nvvm.annotations = !{${numbers.map((index) => `!${index}`).join(", ")}}\n${nodes.join("")}`;
}

/** Each kernel's text. */
const kernelsIn = (ptx: string): string[] => ptx.match(/^(?:\.visible )?\.entry[^]*?^\}/gm) ?? [];
const instructionIn = (kernel: string): string | undefined =>
  /^\t(tex|tld4|su|txq|istypep).*/m
    .exec(kernel)?.[0]
    .replace(/\s+/g, " ")
    .replace(/\d+(?=[,}\];])/g, "");

/** The kernels that the assembler refuses. It names the line of each error. */
async function refusedIn(ptx: string): Promise<Set<number>> {
  const lines = ptx.split("\n");
  const complaint = (await ptxasComplaint(ptx)) ?? "";
  const kernelAt = (line: number): number =>
    Number(/k(\d+)\(/.exec(lines.slice(0, line).findLast((text) => text.includes(".entry")) ?? "")?.[1]);
  const refused = new Set(
    [...complaint.matchAll(/line (\d+); error/g)].map(([, line]) => kernelAt(Number(line))),
  );
  if (complaint && refused.size === 0) throw new Error(complaint);
  return refused;
}

const check: Check = async function* () {
  const [different, refused]: string[][] = [[], []];
  let accepted = 0;
  for (const isIndependent of [false, true]) {
    const chosen = names.filter((name) => needsSampler(name) === isIndependent);
    const module = chosen.map(kernelFor).join("") + (isIndependent ? annotations(chosen.length) : "");
    const args = [`-mtriple=nvptx64-nvidia-${isIndependent ? "nvcl" : "cuda"}`, "-mcpu=sm_80"];
    const [ours, reference] = [await ourPtx(module, args), await referencePtx(module, args)];
    const [ourLines, referenceLines] = [ours, reference].map((ptx) => kernelsIn(ptx).map(instructionIn));
    different.push(
      ...chosen.filter((_, index) => !ourLines[index] || ourLines[index] !== referenceLines[index]),
    );
    if (!hasPtxas) continue;
    const [ourRefusals, referenceRefusals] = [await refusedIn(ours), await refusedIn(reference)];
    accepted += chosen.length - referenceRefusals.size;
    refused.push(...chosen.filter((_, index) => ourRefusals.has(index) && !referenceRefusals.has(index)));
  }
  yield { name: "image intrinsics with llc's instruction", total: names.length, failures: different };
  if (hasPtxas)
    yield {
      name: "image intrinsics that ptxas accepts, of those it accepts from llc",
      total: accepted,
      failures: refused,
    };
};

export default check;
