// Reading and rewriting the steps of a DIExpression.
import { fits } from "../../analysis/values/integers.ts";
import { expressionOperations, type ExpressionOperation } from "../../ir/debug-expression.ts";
import type { MetadataNode } from "../../ir/metadata.ts";

/** Where a `#dbg_assign` has the operands that other records lack. */
export const assignment = { id: 3, address: 4, addressExpression: 5 } as const;

/** One step, named without its `DW_OP_` prefix. */
export function dwarfStep(name: string, ...args: bigint[]): ExpressionOperation {
  return { name: `DW_OP_${name}`, args };
}

const isFragment = (step: ExpressionOperation): boolean => step.name === "DW_OP_LLVM_fragment";
const isArgument = (step: ExpressionOperation): boolean => step.name === "DW_OP_LLVM_arg";

/** The bits of the variable that an expression describes, if it is only some of them. */
export function fragmentOf(expression: MetadataNode): { offset: number; size: number } | undefined {
  const fragment = expressionOperations(expression).find(isFragment);
  return fragment && { offset: Number(fragment.args[0]), size: Number(fragment.args[1]) };
}

export function startsWithDeref(expression: MetadataNode): boolean {
  return expressionOperations(expression).at(0)?.name === "DW_OP_deref";
}

export function offsetSteps(offset: bigint): ExpressionOperation[] {
  if (offset === 0n) return [];
  return offset > 0n
    ? [dwarfStep("plus_uconst", offset)]
    : [dwarfStep("constu", -offset), dwarfStep("minus")];
}

/** The form for a DIArgList, in which even the first value is pushed by a step. */
export function withExplicitArguments(steps: readonly ExpressionOperation[]): readonly ExpressionOperation[] {
  return steps.some(isArgument) ? steps : [dwarfStep("LLVM_arg", 0n), ...steps];
}

/** Makes an expression apply `added` to one of its location's values before it uses it. */
export function applyToArgument(
  steps: readonly ExpressionOperation[],
  argument: number,
  added: readonly ExpressionOperation[],
): ExpressionOperation[] {
  if (!steps.some(isArgument)) return [...added, ...steps];
  return steps.flatMap((step) =>
    isArgument(step) && step.args[0] === BigInt(argument) ? [step, ...added] : [step],
  );
}

/** Says that an expression computes the variable's value, and not where it is kept. */
export function asComputedValue(steps: readonly ExpressionOperation[]): ExpressionOperation[] {
  const body = steps.filter((step) => step.name !== "DW_OP_stack_value" && !isFragment(step));
  return [...body, dwarfStep("stack_value"), ...steps.filter(isFragment)];
}

/** By operator, the constant operand that changes nothing. */
const neutralOperands = new Map(
  Object.entries({ plus: 0n, minus: 0n, shl: 0n, shr: 0n, mul: 1n, div: 1n }).map(([name, value]) => [
    `DW_OP_${name}`,
    value,
  ]),
);

/** Joins offsets that follow each other, and drops steps that do nothing, as repeated salvaging leaves them. */
export function simplifySteps(steps: readonly ExpressionOperation[]): ExpressionOperation[] {
  const kept: ExpressionOperation[] = [];
  for (const step of steps) {
    const previous = kept.at(-1);
    const addsAgain = step.name === "DW_OP_plus_uconst" && previous?.name === step.name;
    const sum = addsAgain ? previous.args[0] + step.args[0] : undefined;
    if (sum !== undefined && fits(sum, 64, false)) kept[kept.length - 1] = dwarfStep("plus_uconst", sum);
    else if (previous?.name === "DW_OP_constu" && previous.args[0] === neutralOperands.get(step.name))
      kept.pop();
    else kept.push(step);
  }
  return kept;
}
