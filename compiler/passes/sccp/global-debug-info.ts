import { castOperand } from "../../analysis/folding/casts.ts";
import type { Constant } from "../../ir/constants.ts";
import { debugExpression } from "../../ir/debug-expression.ts";
import { fieldOperands } from "../../ir/debug-info.ts";
import type { GlobalVariable } from "../../ir/globals.ts";
import { dwarfStep } from "../editing/debug-expressions.ts";

/** Before a global that never changes is erased, lets a debugger still show its value. */
export function describeAsConstant({ attachments, initializer, context }: GlobalVariable): void {
  const descriptions = attachments.filter(({ kind }) => kind === "dbg");
  const number = initializer && (castOperand("inttoptr", initializer) ?? initializer);
  const value = number && bitsOf(number);
  if (descriptions.length !== 1 || value === undefined) return;
  const [{ node }] = descriptions;
  const expr = debugExpression(context, [dwarfStep("constu", value), dwarfStep("stack_value")]);
  node.setOperands(fieldOperands(node.kind, { expr }, node));
}

function bitsOf(constant: Constant): bigint | undefined {
  if (constant.kind !== "int" && constant.kind !== "float") return constant.kind === "null" ? 0n : undefined;
  return constant.type.bits > 64 ? undefined : constant.kind === "int" ? constant.signedValue : constant.bits;
}
