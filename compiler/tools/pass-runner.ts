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
  readonly printBefore: boolean;
  readonly printAfter: boolean;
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

  private instrument(pass: Pass, unit: Unit, run: () => void): void {
    const { printBefore, printAfter, verify: when } = this.instrumentation;
    const fn = unit instanceof Module ? undefined : unit;
    const dump = (moment: string): void =>
      this.context.report(
        `; *** IR Dump ${moment} ${pass.title} on ${fn?.name ?? "[module]"} ***\n${printUnit(unit)}`,
      );
    this.progress.activity = `in pass '${pass.name}'${fn ? ` on @${fn.name}` : ""}`;
    this.progress.sourceOffset = fn?.sourceOffset;

    if (printBefore && !pass.readOnly) dump("Before");
    this.timer.time(pass.title, run);
    if (printAfter && !pass.readOnly) dump("After");
    if (when === "after each pass" && !pass.readOnly) verify(unit);
  }
}
