import type { RuleTable } from "../rules.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { castRules } from "./casts.ts";
import { comparisonRules } from "./comparisons.ts";
import { demandedBitsRules } from "./demanded-bits.ts";
import { divisionRules } from "./division.ts";
import { floatRules } from "./floats.ts";
import { memoryRules } from "./memory.ts";
import { shiftRules } from "./shifts.ts";

/** The simplifications that suit any target. */
export const sharedCombines: readonly RuleTable[] = [
  memoryRules,
  comparisonRules,
  arithmeticRules,
  shiftRules,
  divisionRules,
  castRules,
  floatRules,
  demandedBitsRules,
];
