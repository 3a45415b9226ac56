// A kernel's launch bounds limit what its special registers can hold.
import { greater, lesser } from "../../../analysis/values/integers.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { isKernel } from "../calls/parameters.ts";

/** The product of an attribute's dimensions. */
function totalOf({ attributes }: IrFunction, name: string): number | undefined {
  return attributes
    .getString(`nvvm.${name}`)
    ?.split(",")
    .reduce((product, dimension) => product * Number(dimension), 1);
}

/** The most that each register counts, whatever the bounds. */
const hardwareLimits: Readonly<Record<string, number | undefined>> = {
  "tid.x": 1024,
  "tid.y": 1024,
  "tid.z": 64,
  "ctaid.x": 2 ** 31 - 1,
  "ctaid.y": 65_535,
  "ctaid.z": 65_535,
};

const register = /^llvm\.nvvm\.read\.ptx\.sreg\.(?:(n?)(tid\.[xyz])|cluster\.(n?)(ctaid\.[xyz]|ctarank))$/;

export default function annotateRanges(fn: IrFunction): void {
  const threads = totalOf(fn, "reqntid") ?? totalOf(fn, "maxntid");
  const blocks = totalOf(fn, "cluster_dim") || totalOf(fn, "maxclusterrank");
  if (!isKernel(fn) || !(threads || blocks)) return;
  for (const call of fn.instructions) {
    const match = call.kind === "call" ? register.exec(call.intrinsic ?? "") : null;
    if (call.kind !== "call" || !match) continue;
    const limit = Math.min(
      (match[2] ? threads : blocks) || Infinity,
      hardwareLimits[match[2] ?? match[4]] ?? Infinity,
    );
    if (limit === Infinity) continue;
    // An index is less than the limit, and a count is at least 1.
    const least = match[1] || match[3] ? 1n : 0n;
    const known = call.returnAttributes.get("range");
    const [lower, upper] = [
      greater(least, known?.lower ?? least),
      lesser(least + BigInt(limit), known?.upper ?? 2n ** 31n),
    ];
    if (lower < upper)
      call.returnAttributes = call.returnAttributes.with("range", {
        bits: 32,
        lower,
        upper: BigInt.asIntN(32, upper),
      });
  }
}
