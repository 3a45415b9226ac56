// One large test against the same at a tenth of the size. A ratio below 0.1 would be worse than linear.
import { numberedLines, runAsPlanned, writeSuite, type SuitePlan } from "../generated-suite.ts";
import type { Benchmark, Race } from "../speed.ts";
import { tslit } from "../suite-run.ts";
import { requireUpdate } from "../updates.ts";

interface Shape {
  readonly name: string;
  readonly size: number;
  readonly text: (size: number) => string;
}

const failingEnd = "RUN: echo a | FileCheck %s\nCHECK: b\n";

/** Each fails at its end, so that it also has a log, an explanation and reports. */
const scripts: readonly Shape[] = [
  {
    name: "RUN lines",
    size: 20_000,
    text: (size) => numberedLines(size, (n) => `RUN: echo ${n}`) + failingEnd,
  },
  {
    name: "DEFINEs",
    size: 20_000,
    text: (size) => numberedLines(size, (n) => `DEFINE: %{v${n}} = ${n}\nRUN: : %{v${n}}`) + failingEnd,
  },
  {
    name: "continuation lines",
    size: 100_000,
    text: (size) => `RUN: : \\\n${numberedLines(size, (n) => `RUN: "word ${n}" \\`)}RUN: ; \\\n${failingEnd}`,
  },
  {
    name: "characters in one word",
    size: 5_000_000,
    text: (size) => `RUN: echo "${"a".repeat(size)}" | FileCheck %s\nCHECK: b\n`,
  },
  {
    name: "lines of output",
    size: 1_000_000,
    text: (size) => `RUN: seq ${size}\nRUN: seq ${size} | FileCheck %s\nCHECK: 5b\n`,
  },
  {
    name: "dead checks",
    size: 20_000,
    text: (size) => failingEnd + numberedLines(size, (n) => `CHECK-NXET: line ${n}`),
  },
];

/** `%tmp1` and `%1` get one variable at first, so the checks need a repair. */
function functionWithGlobal(index: number): string {
  return `@${index} = global i32 ${index}
define i32 @f${index}(i32 %tmp1) {
  %1 = load i32, ptr @${index}
  %2 = sub i32 %1, %tmp1
  ret i32 %2
}`;
}

const module: Shape = {
  name: "functions and globals, whose new checks need a repair",
  size: 10_000,
  text: (size) => `; RUN: opt -S < %s | FileCheck %s\n${numberedLines(size, functionWithGlobal)}`,
};

function race({ name, size, text }: Shape, run: (plan: SuitePlan) => Promise<unknown>): Race {
  const atSize = (count: number): (() => Promise<void>) => {
    const plan = { tests: [text(count)], failures: 1 };
    return async () => {
      await run(plan);
    };
  };
  return {
    name: `${size.toLocaleString("en")} ${name}`,
    peerName: "a tenth of them",
    ours: atSize(size),
    peer: atSize(size / 10),
  };
}

function runWithReports(plan: SuitePlan): Promise<unknown> {
  const folder = writeSuite(plan);
  const reports = ["junit", "tap", "json", "github", "html"].map(
    (name) => `--reporter=${name}=${folder}/${name}`,
  );
  return runAsPlanned(tslit, plan, ["-v", "--display=rich", ...reports, folder]);
}

const benchmark: Benchmark = async function* () {
  for (const script of scripts) yield race(script, runWithReports);
  yield race(module, (plan) => requireUpdate([writeSuite(plan)], ": updated"));
};

export default benchmark;
