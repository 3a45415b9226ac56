// Keeps variables visible in a debugger when the instruction that computes them goes.
import { offsetOf } from "../../analysis/pointers.ts";
import {
  debugExpression,
  expressionOperations,
  type ExpressionOperation,
} from "../../ir/debug-expression.ts";
import { debugRecordsOf, type DebugRecord } from "../../ir/debug-record.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { GetElementPtr } from "../../ir/instructions/memory.ts";
import { BinaryOperator, Cast, type IntegerCompare } from "../../ir/instructions/operations.ts";
import { ValueMetadata, type MetadataNode } from "../../ir/metadata.ts";
import type { Value } from "../../ir/value.ts";
import {
  applyToArgument,
  asComputedValue,
  assignment,
  dwarfStep,
  offsetSteps,
  simplifySteps,
  withExplicitArguments,
} from "./debug-expressions.ts";

/** How to compute an instruction from its first operand. A value stands for pushing that value. */
type Recipe = readonly (ExpressionOperation | Value)[];

const maxValues = 16;
const maxElements = 128;
const encodings = { signed: 5n, unsigned: 7n };

const dwarfOperators: Readonly<Record<string, string | undefined>> = {
  add: "plus",
  sub: "minus",
  mul: "mul",
  sdiv: "div",
  srem: "mod",
  and: "and",
  or: "or",
  xor: "xor",
  shl: "shl",
  lshr: "shr",
  ashr: "shra",
};

function castRecipe({ kind, value, type, module }: Cast): Recipe | undefined {
  if (kind === "bitcast") return [];
  if (!["trunc", "zext", "sext", "ptrtoint", "inttoptr"].includes(kind) || type.kind === "vector")
    return undefined;
  const widths = [value.type, type].map((side) => BigInt(module.dataLayout.sizeInBits(side)));
  const encoding = kind === "sext" ? encodings.signed : encodings.unsigned;
  return widths[0] === widths[1] ? [] : widths.map((bits) => dwarfStep("LLVM_convert", bits, encoding));
}

function addressRecipe(address: GetElementPtr): Recipe | undefined {
  const offset = offsetOf(address, address.module.dataLayout);
  if (!offset) return undefined;
  const terms = [...offset.scales].flatMap(([index, scale]): Recipe => [
    index,
    dwarfStep("constu", scale),
    dwarfStep("mul"),
    dwarfStep("plus"),
  ]);
  return [...terms, ...offsetSteps(offset.constant)];
}

function operatorRecipe(instruction: BinaryOperator | IntegerCompare): Recipe | undefined {
  const { kind, right } = instruction;
  const operator = kind === "icmp" ? instruction.predicate.slice(-2) : dwarfOperators[kind];
  if (!operator || right.type.kind === "vector") return undefined;
  if (right.kind !== "int") return [right, dwarfStep(operator)];
  if (right.type.bits > 64) return undefined;
  if (kind === "add" || kind === "sub")
    return offsetSteps(kind === "add" ? right.signedValue : -right.signedValue);
  const push = kind === "icmp" && instruction.predicate.startsWith("s") ? "consts" : "constu";
  return [dwarfStep(push, right.signedValue), dwarfStep(operator)];
}

function recipeFor(instruction: Instruction): Recipe | undefined {
  if (instruction instanceof Cast) return castRecipe(instruction);
  if (instruction.kind === "getelementptr") return addressRecipe(instruction);
  return instruction instanceof BinaryOperator || instruction.kind === "icmp"
    ? operatorRecipe(instruction)
    : undefined;
}

const isOperation = (step: ExpressionOperation | Value): step is ExpressionOperation => !("kind" in step);

/** Returns whether the record can say it. */
function salvageLocation(record: DebugRecord, dying: Instruction, recipe: Recipe): boolean {
  const { values } = record;
  const needsList = !recipe.every(isOperation);
  const isValue = record.kind !== "declare";
  if (needsList && !isValue) return false;

  const written = expressionOperations(record.expression);
  let operations = needsList ? withExplicitArguments(written) : written;
  record.values.forEach((value, index) => {
    if (value !== dying) return;
    values[index] = dying.operand(0);
    const steps = recipe.map((step): ExpressionOperation =>
      isOperation(step) ? step : dwarfStep("LLVM_arg", BigInt(values.push(step) - 1)),
    );
    operations = applyToArgument(operations, index, steps);
  });
  operations = simplifySteps(isValue && recipe.length > 0 ? asComputedValue(operations) : operations);
  const expression = debugExpression(dying.context, operations);
  if (values.length > maxValues || expression.operands.length > maxElements) return false;

  record.expression = expression;
  record.setLocation(needsList || !(record.operands[0] instanceof ValueMetadata) ? values : values[0]);
  return true;
}

/** An assignment's address that this leaves alone turns into poison when the instruction is erased. */
function salvageAddress(record: DebugRecord, dying: Instruction, recipe: Recipe): void {
  const address = record.operands[assignment.address];
  if (!(address instanceof ValueMetadata) || address.value !== dying || !recipe.every(isOperation)) return;
  const operations = expressionOperations(record.operands[assignment.addressExpression] as MetadataNode);
  record.operands[assignment.addressExpression] = debugExpression(
    dying.context,
    simplifySteps([...recipe, ...operations]),
  );
  record.replaceValue(dying, dying.operand(0));
}

/** Restates the debug records that mention an instruction in terms of its operands. Call it just before erasing. */
export function salvageDebugInfo(dying: Instruction): void {
  const records = debugRecordsOf(dying);
  const recipe = records.length > 0 ? recipeFor(dying) : undefined;
  for (const record of records) {
    if (record.values.includes(dying) && !(recipe && salvageLocation(record, dying, recipe)))
      record.killLocation();
    if (recipe && record.kind === "assign") salvageAddress(record, dying, recipe);
  }
}
