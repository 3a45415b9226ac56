import { integerRules } from "../../../../codegen/global-isel/legalise/integer-rules.ts";
import {
  each,
  keep,
  laneWise,
  Legaliser,
  type Rule,
  type Rules,
} from "../../../../codegen/global-isel/legalise/legaliser.ts";
import { vectorRules } from "../../../../codegen/global-isel/legalise/vector-rules.ts";
import type { MachineFunction } from "../../../../codegen/mir/function.ts";
import { s32 } from "../../../../codegen/mir/low-level-type.ts";
import { layOutLocalMemory } from "../local-memory.ts";
import { selectedIntrinsics } from "../operations.ts";
import { addressRules, globalRule } from "./addresses.ts";
import { lowerControlIntrinsics } from "./control-flow.ts";
import { conversionRules } from "./conversions.ts";
import { floatRules } from "./floats.ts";
import { memoryRules } from "./memory.ts";

const indexableLengths = [2, 3, 4, 5, 8, 9, 10, 11, 12, 16, 32];

/** For an intrinsic that moves a value between lanes, one word at a time. */
const wordWise: Rule = laneWise((w, [value, ...rest], bits, { opcode, operands }) => {
  const moved = w
    .loose(value)
    .map((word) => w.builder.op(opcode, s32, [operands[1], word, ...rest.map(({ words }) => words[0])]));
  return w.truncate(moved, bits);
});

const rules: Rules = {
  ...integerRules,
  ...vectorRules((count) => indexableLengths.find((length) => length >= count)),
  ...floatRules,
  ...conversionRules,
  ...memoryRules,
  ...addressRules,
  ...each(`G_BR G_BRCOND G_SI_CALL G_TRAP ${selectedIntrinsics.join(" ")}`, () => keep),
  ...each("llvm.amdgcn.readfirstlane llvm.amdgcn.readlane", () => wordWise),
};

export function legalise(fn: MachineFunction): void {
  lowerControlIntrinsics(fn);
  new Legaliser(fn).run(rules, { G_GLOBAL_VALUE: globalRule(layOutLocalMemory(fn)) });
}
