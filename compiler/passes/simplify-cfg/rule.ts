import type { OptionValues } from "../../../support/options.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { CostModel } from "../../targets/costs.ts";
import type { TargetInfo } from "../../targets/target-info.ts";
import type { simplifyCfgOptions, simplifyCfgParameters } from "./passes.ts";

export type Settings = OptionValues<typeof simplifyCfgOptions & typeof simplifyCfgParameters>;

/** What the rules know while they work on one function. */
export interface Scope {
  readonly settings: Settings;
  readonly target: TargetInfo;
  readonly costs: CostModel;
  readonly loopHeaders: ReadonlySet<BasicBlock>;
}

/** Tries one transform on a block or a terminator, and returns whether anything changed. */
export type Rule<Subject> = (subject: Subject, scope: Scope) => boolean;
