// Chooses the part of a target's pipeline that the options ask for, and runs it.
import type { IrFunction } from "../ir/function.ts";
import { UnsupportedError } from "../passes/pass.ts";
import type { Progress } from "../tools/failures.ts";
import { PassTimer } from "../tools/pass-timer.ts";
import { FatalError, type Backend, type CodegenPass, type Compilation, type LlcValues } from "./backend.ts";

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
  const known = [...pipeline, ...(backend.extraPasses ?? [])];
  return named
    .filter((name) => name !== "none")
    .map((name) => {
      const pass = known.find((candidate) => answersTo(candidate, name));
      if (!pass) throw missingPass(name);
      return pass;
    });
}

/** Runs passes. Timing, verification and skipping happen here, and in no pass. */
export function runPasses(
  passes: readonly CodegenPass[],
  backend: Backend,
  compilation: Compilation,
  progress: Progress,
): void {
  const { module, options, machineFunctions } = compilation;
  const timer = new PassTimer();
  let optionalRuns = 0;

  const runOn = (pass: CodegenPass, fn: IrFunction | undefined): void => {
    if (pass.optional && (fn?.attributes.has("optnone") || optionalRuns++ >= options["opt-bisect-limit"]))
      return;
    progress.activity = `in pass '${pass.name}'${fn ? ` on @${fn.name}` : ""}`;
    progress.sourceOffset = fn?.sourceOffset;
    if (pass.level === "module") pass.run(module, compilation);
    if (!fn) return;
    if (pass.level === "function") pass.run(fn, compilation);
    const machineFunction = machineFunctions.get(fn);
    if (!machineFunction) return;
    if (pass.level === "machine") pass.run(machineFunction, compilation);
    if (options["verify-machineinstrs"]) backend.verify(machineFunction, compilation, pass.name);
  };

  for (const pass of passes) {
    const run = (): void => {
      for (const fn of pass.level === "module" ? [undefined] : module.definitions) runOn(pass, fn);
    };
    if (options["time-passes"]) timer.time(pass.name, run);
    else run();
  }
  Object.assign(progress, { activity: undefined, sourceOffset: -1 });
  if (options["time-passes"]) compilation.report(timer.render());
}
