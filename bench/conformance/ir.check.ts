// `ts-opt -S` must print the bytes that `opt -S` prints, and refuse what it refuses.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import glob from "fast-glob";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { clangOutput, sourcePrograms } from "../compiler/clang-output.ts";
import { randomProgram } from "../compiler/random-programs.ts";
import type { Check, Tally } from "../conformance.ts";
import { corpusPath, llvmTool } from "../setup.ts";

interface Comparison {
  readonly name: string;
  readonly accepted: boolean;
  readonly sameResult: boolean;
  readonly sameMessage: boolean;
}

async function compare(name: string, input: Uint8Array): Promise<Comparison> {
  const theirs = spawnSync(llvmTool("opt"), ["-S"], { input, argv0: "opt", maxBuffer: Infinity });
  const ours = await runTool(opt, ["-S"], { name: "opt", stdin: input }).catch(() => undefined);
  const accepted = theirs.status === 0;
  const firstLine = (text: Buffer | undefined): string | undefined =>
    text?.toString("latin1").split("\n", 1)[0];
  return {
    name,
    accepted,
    sameResult: accepted ? ours?.exitCode === 0 && ours.stdout.equals(theirs.stdout) : ours?.exitCode === 1,
    sameMessage: firstLine(ours?.stderr) === firstLine(theirs.stderr),
  };
}

function tally(
  name: string,
  comparisons: readonly Comparison[],
  aspect: "sameResult" | "sameMessage" = "sameResult",
): Tally {
  return {
    name,
    total: comparisons.length,
    failures: comparisons.filter((comparison) => !comparison[aspect]).map((comparison) => comparison.name),
  };
}

async function compareCorpus(sample: boolean): Promise<Comparison[]> {
  const files = (
    await glob(["tests/**/*.ll", "updates/before/*.ll", "!tests/out"], { cwd: corpusPath("") })
  ).sort();
  const comparisons: Comparison[] = [];
  for (const [index, file] of files.entries()) {
    if (!sample || index % (file.startsWith("tests/ir/") ? 4 : 30) === 0)
      comparisons.push(await compare(file, readFileSync(corpusPath(file))));
  }
  return comparisons;
}

async function compareClangOutput(sample: boolean): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const flags of [["-O0"], ["-O2"], ["-O0", "-g"], ["-O2", "-g"]]) {
    for (const [source, ...target] of sourcePrograms) {
      if (sample && source.endsWith(".cpp")) continue;
      comparisons.push(
        await compare(
          [source, ...target, ...flags].join(" "),
          await clangOutput(source, [...target, ...flags]),
        ),
      );
    }
    for (let seed = 1; seed <= (sample ? 0 : 10); seed++)
      comparisons.push(
        await compare(
          `Csmith's seed ${seed} ${flags.join(" ")}`,
          Buffer.from(await randomProgram(seed, flags)),
        ),
      );
  }
  return comparisons;
}

const check: Check = async function* ({ sample }) {
  const corpus = await compareCorpus(sample);
  const rejected = corpus.filter(({ name, accepted }) => !accepted && name.startsWith("tests/ir/"));
  yield tally(
    "corpus files printed with the same bytes",
    corpus.filter(({ accepted }) => accepted),
  );
  yield tally("invalid files in ir/ rejected", rejected);
  yield tally("invalid files in ir/ with the same first message", rejected, "sameMessage");
  yield tally("clang's output printed with the same bytes", await compareClangOutput(sample));
};

export default check;
