// Runs the benchmarks in speed/, each contender in turn with its peer, and prints the ratios.
import { parseArgs } from "node:util";
import glob from "fast-glob";
import { packagePath } from "../support/package-path.ts";

export interface Race {
  readonly name: string;
  readonly peerName: string;
  /** Called before each round, and not timed. */
  readonly prepare?: () => Promise<void> | void;
  /** Each does the whole job once, and throws if the result is wrong. It may return a remark to print. */
  readonly ours: () => Promise<string | void>;
  readonly peer: () => Promise<string | void>;
}

/** The default export of each benchmark. */
export type Benchmark = () => AsyncIterable<Race>;

const { values: options, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" }, filter: { type: "string", default: "" } },
});

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

async function runRace(race: Race): Promise<string> {
  const milliseconds = { ours: [] as number[], peer: [] as number[] };
  let remark = "";
  for (let round = 0; round < Number(options.rounds); round++) {
    await race.prepare?.();
    for (const side of ["peer", "ours"] as const) {
      const start = performance.now();
      remark = (await race[side]()) ?? remark;
      milliseconds[side].push(performance.now() - start);
    }
  }
  const [ours, peer] = [median(milliseconds.ours), median(milliseconds.peer)];
  const cells = [race.name, `${ours.toFixed(0)} ms`, `${race.peerName}, ${peer.toFixed(0)} ms`];
  return `| ${cells.join(" | ")} | ${(peer / ours).toFixed(2)}× | ${remark} |`;
}

const benchmarks = await glob(wanted.length > 0 ? wanted.map((name) => `${name}.bench.ts`) : "*.bench.ts", {
  cwd: packagePath("bench/speed"),
  absolute: true,
});
if (benchmarks.length < wanted.length) throw new Error(`no such benchmark among: ${wanted.join(" ")}`);
console.log("| Job | Ours | Peer | Speed ratio | Remark |\n|---|--:|--:|--:|---|");
for (const file of benchmarks.sort()) {
  const benchmark: Benchmark = (await import(file)).default;
  for await (const race of benchmark()) {
    if (race.name.includes(options.filter)) console.log(await runRace(race));
  }
}
