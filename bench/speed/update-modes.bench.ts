// Each mode of update-checks. Debian has none of LLVM's scripts, so the peer is lit merely running the finished
// files: a script has to run the same commands, and then write the checks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { modeNames, type ModeName } from "../../lit/update-checks/request.ts";
import { numbered, runAsPlanned, suiteRace, writeSuite, type SuitePlan } from "../generated-suite.ts";
import type { Benchmark, Race } from "../speed.ts";
import { lit, runSuite } from "../suite-run.ts";
import { samples } from "../update-samples.ts";
import { requireUpdate } from "../updates.ts";

function planFor(mode: ModeName, fileCount: number, size: number): SuitePlan {
  const { extension, text } = samples[mode];
  return { extension, tests: numbered(fileCount, () => text(size)) };
}

/** lit passes the files of a first, untimed update, which shows that their checks are real. */
function updateRace(name: string, plan: SuitePlan, action: "update" | "check"): Race {
  let [bare, finished] = ["", ""];
  const firstFile = (folder: string): string => readFileSync(join(folder, `0${plan.extension}`), "latin1");
  return {
    name,
    peerName: "lit, only running them",
    async prepare() {
      bare = writeSuite(plan);
      if (!finished) await requireUpdate([(finished = writeSuite(plan))], ": updated");
    },
    async ours() {
      if (action === "check") return requireUpdate(["--check", finished], ": up to date");
      await requireUpdate([bare], ": updated");
      if (firstFile(bare) !== firstFile(finished)) throw new Error("update-checks wrote other checks");
    },
    async peer() {
      await runAsPlanned(lit, plan, [finished]);
    },
  };
}

/** lit has this one too. */
function failingDiffRace(count: number): Race {
  const test =
    "RUN: split-file %s %t\nRUN: echo new > %t.out\nRUN: diff %t/expected %t.out\n#--- expected\nold\n";
  const plan = { tests: numbered(count, () => test) };
  return suiteRace(`\`--update-tests\` on ${count} failing diffs`, plan, async (runner, folder) => {
    await runSuite(runner, ["-q", "--update-tests", folder], [1]);
    if (!readFileSync(join(folder, "0.test"), "utf8").endsWith("new\n"))
      throw new Error("nothing was updated");
  });
}

const benchmark: Benchmark = async function* () {
  for (const mode of modeNames) {
    const [unit, size] = mode === "mc" ? ["instructions", 300] : ["functions", 1000];
    yield updateRace(`\`${mode}\` mode: 20 files of 3 ${unit}`, planFor(mode, 20, 3), "update");
    yield updateRace(`\`${mode}\` mode: one file of ${size} ${unit}`, planFor(mode, 1, size), "update");
  }
  yield updateRace("`--check` of 100 files in `opt` mode", planFor("opt", 100, 3), "check");
  yield failingDiffRace(40);
};

export default benchmark;
