// Chooses the part of a target's pipeline that the options ask for, and runs it.
import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { UnsupportedError } from "../passes/pass.ts";
import type { Progress } from "../tools/failures.ts";
import { PassTimer } from "../tools/pass-timer.ts";
import { FatalError, type Backend, type CodegenPass, type Compilation, type LlcValues } from "./backend.ts";
import { verifyMachineFunction } from "./mir/verifier.ts";

const answersTo = (pass: CodegenPass, name: string): boolean =>
  pass.name === name || pass.aliases?.includes(name) === true;

function missingPass(name: string): UnsupportedError {
  return new UnsupportedError(`the pass '${name}', which this target does not run with these options`);
}

/** The index that `-start-before=NAME` and its like stand for. `NAME,1` is the second pass of that name. */
function boundary(
  pipeline: readonly CodegenPass[],
  options: LlcValues,
  side: "start" | "stop",
): number | undefined {
  const [before, after] = [options[`${side}-before`], options[`${side}-after`]];
  if (before && after) throw new FatalError(`${side}-before and ${side}-after specified!`, false);
  if (!before && !after) return undefined;
  const [name, instance = "0"] = (before || after).split(",");
  const index = pipeline.flatMap((pass, at) => (answersTo(pass, name) ? [at] : [])).at(Number(instance));
  if (index === undefined) throw missingPass(name);
  return after ? index + 1 : index;
}

function namedPasses(options: LlcValues): readonly string[] {
  return [...options["run-pass"], ...options.passes];
}

/** Whether the run ends before the assembly is written, so that its output is MIR. */
export function stopsEarly(options: LlcValues): boolean {
  return namedPasses(options).length > 0 || Boolean(options["stop-before"] || options["stop-after"]);
}

export async function choosePasses(
  backend: Backend,
  compilation: Compilation,
): Promise<readonly CodegenPass[]> {
  const { options } = compilation;
  const pipeline = await backend.pipeline(compilation);
  const named = namedPasses(options);
  if (named.length === 0)
    return pipeline.slice(boundary(pipeline, options, "start"), boundary(pipeline, options, "stop"));

  return named
    .filter((name) => name !== "none")
    .map((name) => {
      const pass = pipeline.find((candidate) => answersTo(candidate, name));
      if (!pass) throw missingPass(name);
      return pass;
    });
}

/** The passes between two on the whole module take one function at a time, so that its garbage dies young. */
function* inOrderOfWork(
  passes: readonly CodegenPass[],
  module: Module,
): Generator<[CodegenPass, IrFunction | undefined]> {
  let waiting: CodegenPass[] = [];
  for (const next of [...passes, undefined]) {
    if (next && next.level !== "module") {
      waiting.push(next);
      continue;
    }
    for (const fn of module.definitions) for (const pass of waiting) yield [pass, fn];
    waiting = [];
    if (next) yield [next, undefined];
  }
}

function runPass(pass: CodegenPass, fn: IrFunction | undefined, compilation: Compilation): void {
  if (pass.level === "module") pass.run(compilation.module, compilation);
  else if (pass.level === "function") pass.run(fn!, compilation);
  else if (compilation.machineFunctions.has(fn!))
    pass.run(compilation.machineFunctions.get(fn!)!, compilation);
}

/** Runs passes. Timing, verification and skipping happen here, and in no pass. */
export function runPasses(
  passes: readonly CodegenPass[],
  compilation: Compilation,
  progress: Progress,
): void {
  const { module, options, machineFunctions, report } = compilation;
  const timer = options["time-passes"] ? new PassTimer() : undefined;
  let optionalRuns = 0;
  for (const [pass, fn] of inOrderOfWork(passes, module)) {
    if (pass.optional && (fn?.attributes.has("optnone") || optionalRuns++ >= options["opt-bisect-limit"]))
      continue;
    progress.activity = `in pass '${pass.name}'${fn ? ` on @${fn.name}` : ""}`;
    progress.sourceOffset = fn?.sourceOffset;
    if (timer) timer.time(pass.name, () => runPass(pass, fn, compilation));
    else runPass(pass, fn, compilation);
    const verified = fn && options["verify-machineinstrs"] && machineFunctions.get(fn);
    if (verified) verifyMachineFunction(verified, report, pass.name);
  }
  Object.assign(progress, { activity: undefined, sourceOffset: -1 });
  if (timer) report(timer.render());
}
