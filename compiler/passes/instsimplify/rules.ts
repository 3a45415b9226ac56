import type { Rule } from "./rule.ts";
import { addressRules } from "./rules/addresses.ts";
import { algebraRules } from "./rules/algebra.ts";
import { arithmeticRules } from "./rules/arithmetic.ts";
import { bitwiseRules } from "./rules/bitwise.ts";
import { callRules } from "./rules/calls.ts";
import { castRules } from "./rules/casts.ts";
import { comparisonFactRules } from "./rules/comparison-facts.ts";
import { comparisonRules } from "./rules/comparisons.ts";
import { conditionRules } from "./rules/conditions.ts";
import { divisionRules } from "./rules/division.ts";
import { elementRules } from "./rules/elements.ts";
import { floatArithmeticRules } from "./rules/float-arithmetic.ts";
import { floatComparisonRules } from "./rules/float-comparisons.ts";
import { floatIntrinsicRules } from "./rules/float-intrinsics.ts";
import { integerIntrinsicRules } from "./rules/integer-intrinsics.ts";
import { poisonRules } from "./rules/poison.ts";
import { blendRules, selectRules } from "./rules/selects.ts";
import { shiftRules } from "./rules/shifts.ts";
import { threadingRules } from "./rules/threading.ts";

/** The rules on integers, which are checked against an evaluator for every input of a few small widths. */
export const integerRules: readonly Rule[] = [
  ...poisonRules,
  ...arithmeticRules,
  ...divisionRules,
  ...shiftRules,
  ...bitwiseRules,
  ...conditionRules,
  ...castRules,
  ...comparisonRules,
  ...comparisonFactRules,
  ...selectRules,
  ...integerIntrinsicRules,
  ...algebraRules,
  ...threadingRules,
];

/** The first rule that gives a result wins. */
export const rules: readonly Rule[] = [
  ...integerRules,
  ...addressRules,
  ...floatArithmeticRules,
  ...floatComparisonRules,
  ...floatIntrinsicRules,
  ...elementRules,
  ...blendRules,
  ...callRules,
];
