import type { Tally } from "../conformance.ts";
import { sumOf, type Batch, type Subject } from "./batch.ts";
import { ir, mir } from "./compiler.ts";
import { backreferences, checkFiles, jumbledRegexes, numericExpressions, regexes } from "./filecheck.ts";
import { booleanExpressions, shellLines } from "./lit.ts";

export const subjects: readonly Subject[] = [
  booleanExpressions,
  shellLines,
  numericExpressions,
  regexes,
  backreferences,
  jumbledRegexes,
  checkFiles,
  ir,
  mir,
];

/** Shares `count` inputs among the subjects. The same arguments give the same inputs. */
export async function* fuzz(
  chosen: readonly Subject[],
  count: number,
  seed: number,
): AsyncGenerator<Tally & Batch> {
  const totalWeight = chosen.reduce((sum, { weight }) => sum + weight, 0);
  for (const { name, weight, batchSize, run } of chosen) {
    const total = Math.ceil((count * weight) / totalWeight);
    const batches: Batch[] = [];
    for (let done = 0; done < total; done += batchSize)
      batches.push(await run(Math.imul(seed, 0x9e3779b1) + done, Math.min(batchSize, total - done)));
    yield { name, total, ...sumOf(batches) };
  }
}
