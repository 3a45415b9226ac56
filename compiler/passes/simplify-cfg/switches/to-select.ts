// A switch that chooses among two or three constants becomes selects.
import { appendTo } from "../../../analysis/collections.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { countOnes } from "../../../analysis/values/integers.ts";
import { queryAt } from "../../../analysis/values/query.ts";
import type { Constant, ConstantInt } from "../../../ir/constants.ts";
import { Branch, type Switch } from "../../../ir/instructions/control.ts";
import type { Value } from "../../../ir/value.ts";
import { removePredecessor } from "../../editing/blocks.ts";
import { Builder } from "../../../ir/builder.ts";
import { setWeights, total, weightsOf } from "../../editing/weights.ts";
import { isDeadEnd } from "../block-shapes.ts";
import type { Scope } from "../rule.ts";
import { resultsOf } from "./results.ts";

/** One test for a set of values that is every combination of some bits. */
function maskTest(builder: Builder, condition: Value, values: readonly ConstantInt[]): Value | undefined {
  const freedom = Math.log2(values.length);
  if (!Number.isInteger(freedom)) return undefined;
  const shared = values.reduce((bits, { value }) => bits & value, -1n);
  if (countOnes(knownBitsOf(condition, queryAt(builder.point)).greatest & ~shared) === freedom) {
    const test = builder.binary("and", condition, shared);
    return builder.compare("eq", test, shared);
  }
  const least = values.reduce((a, b) => (b.signedValue < a.signedValue ? b : a));
  const varying = values.reduce((bits, { signedValue }) => bits | (signedValue - least.signedValue), 0n);
  if (countOnes(varying) !== freedom) return undefined;
  const offset = least.value ? builder.binary("sub", condition, least) : condition;
  return builder.compare("eq", builder.binary("and", offset, ~varying, "switch.and"), 0, "switch.selectcmp");
}

function membershipTest(
  builder: Builder,
  condition: Value,
  values: readonly ConstantInt[],
): Value | undefined {
  const test = maskTest(builder, condition, values);
  if (test || values.length !== 2) return test;
  const [first, second] = values.map((value, index) =>
    builder.compare("eq", condition, value, `switch.selectcmp.case${index + 1}`),
  );
  return builder.binary("or", first, second, "switch.selectcmp");
}

function buildChoice(
  instruction: Switch,
  groups: [Constant, ConstantInt[]][],
  otherwise: Constant | undefined,
): Value | undefined {
  const { condition, caseValues } = instruction;
  const builder = new Builder(instruction);
  const weights = weightsOf(instruction);
  const weighed = (select: Value, chosen: number[], rest: number[]): Value => {
    if (select.kind === "select")
      setWeights(select, weights && [chosen, rest].map((edges) => total(edges.map((edge) => weights[edge]))));
    return select;
  };
  if (groups.length === 1) {
    const test = otherwise && membershipTest(builder, condition, caseValues);
    return (
      test &&
      weighed(
        builder.select(test, groups[0][0], otherwise),
        caseValues.map((_, index) => index + 1),
        [0],
      )
    );
  }
  if (groups.length !== 2 || caseValues.length !== 2) return undefined;
  const choose = (index: number, fallback: Value, rest: number[]): Value => {
    const test = builder.compare("eq", condition, caseValues[index], "switch.selectcmp");
    return weighed(builder.select(test, groups[index][0], fallback, "switch.select"), [index + 1], rest);
  };
  return choose(0, otherwise ? choose(1, otherwise, [0]) : groups[1][0], [0, 2]);
}

export function switchToSelect(instruction: Switch, { settings }: Scope): boolean {
  const { caseValues, parent: block } = instruction;
  const results =
    caseValues.length <= Math.max(2, settings["max-switch-cases-per-result"])
      ? resultsOf(instruction)
      : undefined;
  if (results?.phis.length !== 1 || (!results.otherwise && !isDeadEnd(instruction.defaultBlock)))
    return false;
  const groups = new Map<Constant, ConstantInt[]>();
  results.rows.forEach(([result], index) => appendTo(groups, result, caseValues[index]));
  const choice = buildChoice(instruction, [...groups], results.otherwise?.[0]);
  if (!choice) return false;

  const [phi] = results.phis;
  while (phi.incomingBlocks.includes(block)) phi.removeIncoming(block);
  phi.addIncoming(choice, block);
  for (const next of instruction.successors) if (next !== results.join) removePredecessor(next, block);
  new Builder(instruction).insert(new Branch(results.join));
  instruction.erase();
  return true;
}
