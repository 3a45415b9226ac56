// Runs the checks in conformance/ and fails when a pass count falls below the one recorded beside a check.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import glob from "fast-glob";
import { packagePath } from "../support/package-path.ts";

export interface Tally {
  readonly name: string;
  readonly total: number;
  readonly failures: readonly string[];
}

/** The default export of each check. With `sample`, it picks a fixed part of its inputs that suits CI. */
export type Check = (options: { sample: boolean }) => AsyncIterable<Tally>;

const { values: options, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    sample: { type: "boolean", default: false },
    record: { type: "boolean", default: false },
    failures: { type: "boolean", default: false },
  },
});

async function runCheck(file: string): Promise<boolean> {
  const recordFile = file.replace(/\.ts$/, ".json");
  const record: Record<string, Record<string, number>> = existsSync(recordFile)
    ? JSON.parse(readFileSync(recordFile, "utf8"))
    : {};
  const extent = options.sample ? "sample" : "full";
  const floors = new Map(Object.entries(record[extent] ?? {}));
  const counts: Record<string, number> = {};
  const check: Check = (await import(file)).default;

  for await (const { name, total, failures } of check(options)) {
    counts[name] = total - failures.length;
    console.log(`${name}: ${counts[name]} of ${total}`);
    if (options.failures || counts[name] < (floors.get(name) ?? 0)) {
      for (const failure of failures) console.log(`  ${failure}`);
    }
  }
  if (options.record) {
    writeFileSync(recordFile, `${JSON.stringify({ ...record, [extent]: counts }, null, 2)}\n`);
    return true;
  }
  const fallen = [...floors].filter(([name, floor]) => (counts[name] ?? 0) < floor);
  for (const [name, floor] of fallen) console.log(`FALLEN: ${name} had ${floor} passes`);
  if (floors.size === 0)
    console.log(`UNRECORDED: ${basename(file)} has no ${extent} counts; run with --record`);
  return floors.size > 0 && fallen.length === 0;
}

const checks = await glob(wanted.length > 0 ? wanted.map((name) => `${name}.check.ts`) : "*.check.ts", {
  cwd: packagePath("bench/conformance"),
  absolute: true,
});
if (checks.length < Math.max(wanted.length, 1)) throw new Error(`no such check among: ${wanted.join(" ")}`);
for (const file of checks.sort()) {
  if (!(await runCheck(file))) process.exitCode = 1;
}
