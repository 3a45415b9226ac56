// No pass changes what a program prints. PASSES and PROGRAMS narrow the run: `PASSES="dce adce" PROGRAMS=20`.
import { execa } from "execa";
import { optPasses } from "../../compiler/passes/table.ts";
import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { eagerSimplifyCfg, isForGpusOnly } from "../compiler/pipelines.ts";
import { randomFunctions } from "../compiler/random-functions.ts";
import { programOutput, randomProgram } from "../compiler/random-programs.ts";
import type { Check, Tally } from "../conformance.ts";
import { Random } from "../filecheck/random.ts";
import { llvmTool } from "../setup.ts";

const level = "default<O1>";
const chosenPasses = process.env.PASSES?.split(" ");
const everyPass = optPasses.filter((pass) => !pass.readOnly && !isForGpusOnly(pass));
const patientSeconds = 60;

/** Most passes find little to do until the variables are in registers. */
function preparationFor(pass: string): string | undefined {
  if ([level, "mem2reg", "sroa"].includes(pass)) return undefined;
  return pass === "structurizecfg" ? "lower-switch" : "mem2reg";
}

async function transform(module: string, pass: string): Promise<string> {
  const args = ["-relocation-model=pic", "-disable-verify", "-verify-each", `-passes=${pass}`];
  const { exitCode, stdout, stderr } = await runTool(opt, args, { name: "opt", stdin: module });
  if (exitCode !== 0) throw new Error(String(stderr));
  return String(stdout);
}

async function verifyWithLlvm(module: string): Promise<void> {
  // Bad debug info is only a warning.
  const { stderr } = await execa(llvmTool("opt"), ["-passes=verify", "-disable-output"], { input: module });
  if (stderr) throw new Error(stderr);
}

function remembering<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => results.get(key) ?? results.set(key, compute(key)).get(key)!;
}

/** Gives a function that throws if a pass spoils the program. Passes share their preparations and equal results. */
function trialsOf(program: string, expected: string): (pass: string) => Promise<void> {
  const outputOf = remembering((module) => programOutput(module, patientSeconds));
  const resultOf = remembering(async (pass): Promise<string> => {
    const preparation = preparationFor(pass);
    return transform(preparation ? await resultOf(preparation) : program, pass);
  });
  return async (pass) => {
    const result = await resultOf(pass);
    if (pass === level) await verifyWithLlvm(result);
    const output = await outputOf(result);
    if (output !== expected) throw new Error(`printed ${output}, not ${expected}`);
  };
}

interface Program {
  readonly seed: number;
  readonly text: string;
  readonly expected: string;
}

/** Those that run for too long are left out. */
async function* csmithPrograms(seconds: number): AsyncIterable<Program> {
  for (let seed = 1; ; seed++) {
    const text = await randomProgram(seed, seed % 4 === 0 ? ["-g"] : []);
    const expected = await programOutput(text, seconds);
    if (expected !== undefined) yield { seed, text, expected };
  }
}

async function* functionModules(functionCount: number): AsyncIterable<Program> {
  for (let seed = 1; ; seed++) {
    const text = randomFunctions(new Random(seed), functionCount);
    const expected = await programOutput(text, patientSeconds);
    if (expected === undefined) throw new Error(`the random functions of seed ${seed} do not run`);
    yield { seed, text, expected };
  }
}

async function tally(
  subject: string,
  programs: AsyncIterable<Program>,
  passes: readonly string[],
  countFor: (pass: string) => number,
): Promise<Tally[]> {
  const tallies = passes.map((pass) => ({
    pass,
    name: `${subject} after ${pass.replace(/<.*;.*>/, "")}`,
    total: countFor(pass),
    failures: [] as string[],
  }));
  let done = 0;
  for await (const { seed, text, expected } of programs) {
    const trial = trialsOf(text, expected);
    for (const { pass, failures } of tallies.filter(({ total }) => done < total))
      await trial(pass).catch((error: unknown) => failures.push(`seed ${seed}: ${String(error)}`));
    done++;
    if (tallies.every(({ total }) => done >= total)) break;
  }
  return tallies;
}

const check: Check = async function* ({ sample }) {
  const [levelCount, passCount] = sample ? [4, 1] : [1000, 300];
  yield* await tally(
    "random programs",
    // The limit is generous in CI, so that a slow machine does not choose other programs.
    csmithPrograms(sample ? patientSeconds : 3),
    chosenPasses ?? [level, ...everyPass.map(({ name }) => name)],
    (pass) => Number(process.env.PROGRAMS ?? (pass === level ? levelCount : passCount)),
  );
  yield* await tally(
    "modules of random functions",
    functionModules(sample ? 150 : 500),
    chosenPasses ?? [level, "sroa", eagerSimplifyCfg, "structurizecfg"],
    () => (sample ? 1 : 10),
  );
};

export default check;
