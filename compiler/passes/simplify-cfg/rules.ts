// Every rule, in the order in which they are tried on a block. The order decides which result comes out.
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Branch, Switch } from "../../ir/instructions/control.ts";
import { eraseDeadBlocks, mergeIntoPredecessor } from "../editing/blocks.ts";
import { isFork, type Fork } from "./block-shapes.ts";
import { foldImpliedCondition, mergeMirroredForks, mergeWithEarlierFork } from "./branch-pairs.ts";
import { mergeLandingPads, removeEmptyCleanup, removeRethrows } from "./cleanups.ts";
import { mergeWithPredecessorTest } from "./common-destination.ts";
import { chainToSwitch } from "./comparison-chains.ts";
import { mergeConditionalStores } from "./conditional-stores.ts";
import { foldDecidedTerminator, pruneIndirectBranch, switchOnSelect } from "./decided-terminators.ts";
import { bypassEmptyBlock, mergeTwinPhis } from "./empty-blocks.ts";
import { flattenDiamond } from "./flatten-diamonds.ts";
import { hoistCommonCode } from "./hoist.ts";
import {
  foldComparisonUnderSwitch,
  mergeIntoPredecessorDispatches,
  narrowByPredecessor,
} from "./merge-dispatches.ts";
import { mergeInvokes } from "./merge-invokes.ts";
import type { Rule, Scope, Settings } from "./rule.ts";
import { sinkCommonCode } from "./sink.ts";
import { speculateThenBlock } from "./speculate.ts";
import { forwardCondition, mergeEqualArms, removeImpossibleCases } from "./switches/cases.ts";
import { switchOnExponent, switchOnQuotient } from "./switches/density.ts";
import { rangeToComparison, threeWayToComparison } from "./switches/to-branch.ts";
import { switchToLookup } from "./switches/to-lookup.ts";
import { switchToSelect } from "./switches/to-select.ts";
import { threadSettledEdges } from "./threading.ts";
import { removeUndefinedEdge } from "./undefined-edges.ts";
import { trimUnreachable } from "./unreachable.ts";

interface Row<Subject> {
  readonly rule: Rule<Subject>;
  /** The settings that must all be on. */
  readonly needs?: readonly (keyof Settings)[];
  /** After this rule the block waits for the next sweep. After any other it is tried again at once. */
  readonly yields?: true;
}

const sinking = ["sink-common-insts", "simplifycfg-sink-common"] as const;

const blockRules: readonly Row<BasicBlock>[] = [
  { rule: removeUndefinedEdge },
  { rule: mergeIntoPredecessor },
  { rule: sinkCommonCode, needs: sinking, yields: true },
  { rule: mergeInvokes, needs: sinking, yields: true },
  { rule: flattenDiamond, needs: ["speculate-blocks"], yields: true },
];

const jumpRules: readonly Row<Branch>[] = [
  { rule: bypassEmptyBlock },
  { rule: foldComparisonUnderSwitch },
  { rule: mergeLandingPads, yields: true },
];

const forkRules: readonly Row<Fork>[] = [
  { rule: narrowByPredecessor },
  { rule: mergeIntoPredecessorDispatches },
  { rule: chainToSwitch, yields: true },
  { rule: foldImpliedCondition },
  { rule: mergeWithPredecessorTest, needs: ["speculate-blocks"] },
  { rule: hoistCommonCode },
  { rule: speculateThenBlock, needs: ["speculate-blocks"] },
  { rule: threadSettledEdges },
  { rule: mergeWithEarlierFork },
  { rule: mergeConditionalStores, needs: ["simplifycfg-merge-cond-stores"] },
  { rule: mergeMirroredForks },
];

const switchRules: readonly Row<Switch>[] = [
  { rule: narrowByPredecessor },
  { rule: switchOnSelect },
  { rule: mergeIntoPredecessorDispatches },
  { rule: rangeToComparison, needs: ["switch-range-to-icmp"] },
  { rule: removeImpossibleCases },
  { rule: threeWayToComparison },
  { rule: switchToSelect },
  { rule: forwardCondition, needs: ["forward-switch-cond"] },
  { rule: switchToLookup },
  { rule: switchOnExponent },
  { rule: switchOnQuotient },
  { rule: hoistCommonCode },
  { rule: mergeEqualArms },
];

type Outcome = "again" | "yield" | undefined;

function applyFirst<Subject>(rows: readonly Row<Subject>[], subject: Subject, scope: Scope): Outcome {
  const applied = rows.find(
    ({ rule, needs }) => (!needs || needs.every((name) => scope.settings[name])) && rule(subject, scope),
  );
  return applied && (applied.yields ? "yield" : "again");
}

function simplifyTerminator({ terminator }: BasicBlock, scope: Scope): Outcome {
  switch (terminator.kind) {
    case "br":
      if (!isFork(terminator)) return applyFirst(jumpRules, terminator, scope);
      return scope.settings["simplify-cond-branch"] ? applyFirst(forkRules, terminator, scope) : undefined;
    case "switch":
      return applyFirst(switchRules, terminator, scope);
    case "indirectbr":
      return pruneIndirectBranch(terminator) ? "yield" : undefined;
    case "resume":
      return removeRethrows(terminator) ? "yield" : undefined;
    case "cleanupret":
      return removeEmptyCleanup(terminator) ? "yield" : undefined;
    default:
      return terminator.kind === "unreachable" && trimUnreachable(terminator) ? "yield" : undefined;
  }
}

/** Returns whether anything changed. The block may be gone afterwards. */
export function simplifyBlock(block: BasicBlock, scope: Scope): boolean {
  for (let changed = false; ; changed = true) {
    if (!block.isEntry && (!block.hasUses || block.singlePredecessor === block)) {
      eraseDeadBlocks([block]);
      return true;
    }
    const tidied = [foldDecidedTerminator(block), mergeTwinPhis(block)].includes(true);
    const outcome = applyFirst(blockRules, block, scope) ?? simplifyTerminator(block, scope);
    if (outcome !== "again" || !block.owner) return changed || tidied || outcome !== undefined;
  }
}
