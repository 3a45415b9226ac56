import { debugExpression, fieldOperands } from "../../ir/debug-info.ts";
import type { GlobalVariable } from "../../ir/globals.ts";
import { dwarfStep } from "../utils/debug-expressions.ts";

/** Before a global that never changes is erased, lets a debugger still show its value. */
export function describeAsConstant({ attachments, initializer, context }: GlobalVariable): void {
  const descriptions = attachments.filter(({ kind }) => kind === "dbg");
  const isSmall =
    (initializer?.kind === "int" || initializer?.kind === "float") && initializer.type.bits <= 64;
  const value = !isSmall
    ? initializer?.kind === "null"
      ? 0n
      : undefined
    : initializer.kind === "int"
      ? initializer.signedValue
      : initializer.bits;
  if (descriptions.length !== 1 || value === undefined) return;
  const [{ node }] = descriptions;
  const expr = debugExpression(context, [dwarfStep("constu", value), dwarfStep("stack_value")]);
  node.setOperands(fieldOperands(node.kind, { expr }, node));
}
