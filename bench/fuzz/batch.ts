import { attempting } from "./watchdog.ts";

export interface Batch {
  /** How many of its inputs were given to LLVM too, and had an answer there. */
  readonly compared: number;
  /** How many differ from LLVM in a way that docs/compatibility.md lists. */
  readonly listed: number;
  readonly failures: readonly string[];
}

export interface Subject {
  readonly name: string;
  /** Its part of all the inputs, in proportion to the other subjects'. Slow ones get less. */
  readonly weight: number;
  readonly batchSize: number;
  readonly run: (seed: number, count: number) => Promise<Batch>;
}

/** One input, or several that a single run of LLVM's tool can answer. */
export interface Trial {
  readonly description: string;
  /** How many inputs it holds, if more than one. */
  readonly size?: number;
  /** Tells how we differ from LLVM. Throws if we crash. */
  readonly attempt: () => Promise<Verdict> | Verdict;
}

export type Verdict = "uncompared" | "same" | "listed" | { readonly difference: string };

export function verdictOf(difference: string | undefined): Verdict {
  return difference === undefined ? "same" : { difference };
}

export function sumOf(batches: readonly Batch[]): Batch {
  return {
    compared: batches.reduce((sum, { compared }) => sum + compared, 0),
    listed: batches.reduce((sum, { listed }) => sum + listed, 0),
    failures: batches.flatMap(({ failures }) => failures),
  };
}

export async function runTrials(trials: Iterable<Trial>): Promise<Batch> {
  const failures: string[] = [];
  let compared = 0;
  let listed = 0;
  for (const { description, size = 1, attempt } of trials) {
    attempting(description);
    try {
      const verdict = await attempt();
      if (verdict !== "uncompared") compared += size;
      if (verdict === "listed") listed += size;
      if (typeof verdict === "object") failures.push(`${description}: ${verdict.difference}`);
    } catch (error) {
      failures.push(`${description}: crashed with ${String(error)}`);
    }
  }
  attempting("");
  return { compared, listed, failures };
}
