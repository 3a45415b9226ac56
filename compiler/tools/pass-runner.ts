// Runs a pipeline. Timing, dumps and verification happen here, and in no pass.
import type { IrFunction } from "../ir/function.ts";
import { Module } from "../ir/module.ts";
import { printUnit } from "../passes/checks/print.ts";
import verify from "../passes/checks/verify.ts";
import type { Pass, PassContext } from "../passes/pass.ts";
import type { OptionTable } from "../../support/options.ts";
import type { Progress } from "./failures.ts";
import { PassTimer } from "./pass-timer.ts";
import type { Stage, Step } from "./pipeline.ts";

export interface Instrumentation {
  readonly verify: "never" | "at the end" | "after each pass";
  printsBefore(pass: Pass): boolean;
  printsAfter(pass: Pass): boolean;
  /** If there are none, all are printed. */
  readonly printedFunctions: readonly string[];
  readonly printsWholeModule: boolean;
  readonly time: boolean;
}

type Unit = Module | IrFunction;
type SharedContext = Omit<PassContext<OptionTable>, "parameters">;

export class PassRunner {
  private readonly context: SharedContext;
  private readonly instrumentation: Instrumentation;
  private readonly progress: Progress;
  private readonly timer = new PassTimer();

  constructor(context: SharedContext, instrumentation: Instrumentation, progress: Progress) {
    this.context = context;
    this.instrumentation = instrumentation;
    this.progress = progress;
  }

  async run(stages: readonly Stage[]): Promise<void> {
    const { module, report } = this.context;
    for (const stage of stages) {
      const runs = await Promise.all([stage].flat().map((step) => this.prepare(step)));
      for (const unit of Array.isArray(stage) ? module.definitions : [module])
        for (const run of runs) run(unit);
    }
    if (this.instrumentation.verify === "at the end" && stages.flat().some(({ pass }) => !pass.readOnly)) {
      Object.assign(this.progress, {
        activity: "after the passes (-verify-each tells which)",
        sourceOffset: -1,
      });
      verify(module);
    }
    Object.assign(this.progress, { activity: undefined, sourceOffset: -1 });
    if (this.instrumentation.time) report(this.timer.render());
  }

  private async prepare({ pass, parameters }: Step<Pass>): Promise<(unit: Unit) => void> {
    const loaded: { default(unit: Unit, context: PassContext<OptionTable, OptionTable>): unknown } =
      await pass.load();
    const context = { ...this.context, parameters };
    return (unit) => {
      const skipped = !pass.required && !(unit instanceof Module) && unit.attributes.has("optnone");
      if (!skipped) this.instrument(pass, unit, () => loaded.default(unit, context));
    };
  }

  private dump(moment: "Before" | "After", pass: Pass, unit: Unit): void {
    const { module, report } = this.context;
    const { printedFunctions, printsWholeModule } = this.instrumentation;
    const heading = `; *** IR Dump ${moment} ${pass.title} on ${unit instanceof Module ? "[module]" : unit.name} ***\n`;
    const functions = unit instanceof Module ? [...unit.functions] : [unit];
    const chosen =
      printedFunctions.length === 0
        ? [unit]
        : functions.filter(({ name }) => printedFunctions.includes(name));
    if (chosen.length > 0) report(heading + (printsWholeModule ? [module] : chosen).map(printUnit).join(""));
  }

  private instrument(pass: Pass, unit: Unit, run: () => void): void {
    const { instrumentation, progress } = this;
    const fn = unit instanceof Module ? undefined : unit;
    progress.activity = `in pass '${pass.name}'${fn ? ` on @${fn.name}` : ""}`;
    progress.sourceOffset = fn?.sourceOffset;
    if (!pass.readOnly && instrumentation.printsBefore(pass)) this.dump("Before", pass, unit);
    if (instrumentation.time) this.timer.time(pass.title, run);
    else run();
    if (pass.readOnly) return;
    if (instrumentation.printsAfter(pass)) this.dump("After", pass, unit);
    if (instrumentation.verify === "after each pass") verify(unit);
  }
}
