// csmith's programs give the same checksum through our PTX as on the host. PROGRAMS sets how many.
import { runPtx } from "../../test/gpu/ptx/run.ts";
import { programOutput } from "../compiler/random-programs.ts";
import type { Check } from "../conformance.ts";
import { problemOf } from "../gpu/attempts.ts";
import { ourPtx, referencePtx } from "../gpu/nvptx-tools.ts";
import { irOf, randomSource } from "../gpu/random-programs.ts";

const levels = ["-O0", "-O1", "-O2"];

async function checksumOfPtx(source: string, level: string, compile: typeof ourPtx): Promise<string> {
  const ir = await irOf(source, ["--target=nvptx64", "-march=sm_80", "-fno-inline-functions", level]);
  const ptx = await compile(ir, ["-mcpu=sm_80", "-verify-machineinstrs"]);
  const [result] = runPtx(ptx, { grid: 1, block: 1, args: [{ kind: "buffer", bytes: Buffer.alloc(8) }] });
  return String(result.readBigUInt64LE());
}

const check: Check = async function* ({ sample }) {
  const total = Number(process.env.PROGRAMS ?? (sample ? 2 : 100));
  const failures: string[] = [];
  for (let seed = 1, done = 0; done < total; seed++) {
    const source = await randomSource(seed);
    const expected = await programOutput(await irOf(source, []), sample ? 60 : 5);
    if (seed > 2 * total + 10) throw new Error("the host cannot run csmith's programs");
    // A few programs never end.
    if (expected === undefined) continue;
    const problemWith = (compile: typeof ourPtx): Promise<string | undefined> =>
      problemOf(async () => {
        const checksum = await checksumOfPtx(source, levels[seed % levels.length], compile);
        return checksum === expected ? undefined : `the checksum is ${checksum}, not ${expected}`;
      });
    const problem = await problemWith(ourPtx);
    // A few point to a field of a packed struct, which only the host forgives.
    if (problem?.includes("not aligned") && (await problemWith(referencePtx))?.includes("not aligned"))
      continue;
    done++;
    if (problem) failures.push(`seed ${seed}: ${problem}`);
  }
  yield { name: "csmith's programs with the host's checksum", total, failures };
};

export default check;
