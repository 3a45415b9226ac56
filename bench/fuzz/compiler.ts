// Small files of the corpus with a token damaged. We must accept what LLVM accepts, and print the same.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import glob from "fast-glob";
import llc from "../../compiler/tools/llc.entry.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { toBytes, type ByteString } from "../../support/bytes.ts";
import { runTool, type ToolRun } from "../../support/run-tool.ts";
import { InconclusiveError, ToolAbort, type Tool } from "../../support/tool.ts";
import { Random } from "../filecheck/random.ts";
import { corpusPath, llvmTool } from "../setup.ts";
import { runTrials, verdictOf, type Subject, type Trial, type Verdict } from "./batch.ts";

interface Language {
  readonly name: string;
  readonly weight: number;
  readonly files: string;
  readonly command: string;
  readonly tool: Tool;
  readonly args: readonly string[];
  readonly comparedOneIn: number;
}

interface Sample {
  readonly file: string;
  readonly tokens: readonly ByteString[];
}

const largestSample = 1500;
const edgeValues = ["0", "-1", "4294967296", "18446744073709551616", "i1", "ptr", '""', "\n", "\xff"];

function readSamples(pattern: string): Sample[] {
  return glob
    .sync(pattern, { cwd: corpusPath("tests") })
    .sort()
    .flatMap((file) => {
      const text = readFileSync(corpusPath(`tests/${file}`), "latin1").replace(/^\s*[;#].*\n/gm, "");
      return text.length > largestSample ? [] : { file, tokens: text.split(/([-\w%@!$.]+)/) };
    });
}

function damage(
  { file, tokens }: Sample,
  donor: Sample,
  random: Random,
): { description: string; input: Buffer } {
  const place = random.below(tokens.length);
  const other = random.pick(random.pick([tokens, tokens, donor.tokens, edgeValues]));
  const replacement = random.pick(["", other, other, `${other} ${tokens[place]}`]);
  const line = tokens.slice(0, place).join("").split("\n").length;
  const change = `${JSON.stringify(tokens[place])} made ${JSON.stringify(replacement)}`;
  return {
    description: `${file} without comments, line ${line}, ${change}`,
    input: toBytes(tokens.with(place, replacement).join("")),
  };
}

/** Undefined if the tool says that the input is beyond it, or aborts as LLVM's does. */
async function runOurs({ tool, command, args }: Language, stdin: Buffer): Promise<ToolRun | undefined> {
  try {
    return await runTool(tool, args, { name: command, stdin });
  } catch (error) {
    const isRefusal = error instanceof InconclusiveError && /: error: unsupported/.test(error.message);
    if (isRefusal || error instanceof ToolAbort) return undefined;
    throw error;
  }
}

function compare({ command, args }: Language, input: Buffer, ours: ToolRun): Verdict {
  const env = { LLVM_DISABLE_SYMBOLIZATION: "1" };
  const theirs = spawnSync(llvmTool(command), args, { input, env, argv0: command, timeout: 60_000 });
  if (theirs.status === null) return "uncompared";
  const [message] = (theirs.status === 0 ? ours : theirs).stderr.toString().split("\n");
  if (theirs.status !== ours.exitCode)
    return { difference: `exit code ${ours.exitCode}, not ${theirs.status} (${message})` };
  return verdictOf(
    theirs.status !== 0 || ours.stdout.equals(theirs.stdout) ? undefined : "printed differently",
  );
}

function subjectFor(language: Language): Subject {
  let cachedSamples: Sample[] | undefined;
  function* trials(random: Random, count: number): Generator<Trial> {
    const samples = (cachedSamples ??= readSamples(language.files));
    for (let index = 0; index < count; index++) {
      const { description, input } = damage(random.pick(samples), random.pick(samples), random);
      const attempt = async (): Promise<Verdict> => {
        const ours = await runOurs(language, input);
        return ours && index % language.comparedOneIn === 0 ? compare(language, input, ours) : "uncompared";
      };
      yield { description, attempt };
    }
  }
  const { name, weight } = language;
  return { name, weight, batchSize: 1000, run: (seed, count) => runTrials(trials(new Random(seed), count)) };
}

export const ir = subjectFor({
  name: "ir",
  weight: 22,
  files: "{ir,opt}/**/*.ll",
  command: "opt",
  tool: opt,
  args: ["-S"],
  comparedOneIn: 25,
});

export const mir = subjectFor({
  name: "mir",
  weight: 3,
  files: "amdgpu/**/*.mir",
  command: "llc",
  tool: llc,
  args: ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-run-pass=none", "-x=mir"],
  comparedOneIn: 15,
});
