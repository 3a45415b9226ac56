// The stack programs of `!DIExpression`.
import type { Context } from "./context.ts";
import { operations } from "./dwarf.ts";
import { metadataNode, type MetadataNode } from "./metadata.ts";

/** One step of a DIExpression, such as `{ name: "DW_OP_plus_uconst", args: [8n] }`. */
export interface ExpressionOperation {
  readonly name: string;
  readonly args: readonly bigint[];
}

function argumentCount(name: string): number {
  if (/^DW_OP_(bregx|LLVM_(convert|fragment|extract_bits_.*))$/.test(name)) return 2;
  return /^DW_OP_(const[us]|deref_size|plus_uconst|regx|breg\d+|LLVM_(tag_offset|entry_value|arg))$/.test(
    name,
  )
    ? 1
    : 0;
}

/** An unknown operation has an empty name. */
export function expressionOperations(expression: MetadataNode): ExpressionOperation[] {
  const elements = expression.operands as (number | bigint)[];
  const steps: ExpressionOperation[] = [];
  for (let at = 0; at < elements.length;) {
    const name = operations.byCode.get(Number(elements[at++])) ?? "";
    steps.push({ name, args: elements.slice(at, (at += argumentCount(name))).map(BigInt) });
  }
  return steps;
}

export function debugExpression(context: Context, steps: readonly ExpressionOperation[]): MetadataNode {
  const elements = steps.flatMap(({ name, args }) => {
    const code = operations.code(name);
    if (code === undefined) throw new Error(`${name} is not a DWARF operation`);
    return [code, ...args.map((argument) => BigInt.asUintN(64, argument))];
  });
  return metadataNode(context, elements, "DIExpression");
}

const allowedAnywhere =
  /^DW_OP_(LLVM_(implicit_pointer|convert|arg|tag_offset|extract_bits_.*)|const[us]|plus_uconst|plus|minus|mul|div|mod|or|and|xor|shl|shra?|x?deref|deref_size|lit0|not|dup|b?regx|push_object_address|over|rot|eq|ne|[gl][te]|neg|abs)$/;

export function isValidExpression(expression: MetadataNode): boolean {
  const steps = expressionOperations(expression);
  for (const [index, { name, args }] of steps.entries()) {
    if (args.length < argumentCount(name)) return false;
    if (/^DW_OP_b?reg\d+$/.test(name)) return true;
    const next = steps.at(index + 1);
    if (name === "DW_OP_LLVM_fragment") return !next;
    if (name === "DW_OP_stack_value") {
      if (next && next.name !== "DW_OP_LLVM_fragment") return false;
    } else if (name === "DW_OP_LLVM_entry_value") {
      const first = steps[0].name === "DW_OP_LLVM_arg" && steps[0].args[0] === 0n ? 1 : 0;
      if (index !== first || args[0] !== 1n) return false;
    } else if (name === "DW_OP_swap" ? steps.length === 1 : !allowedAnywhere.test(name)) return false;
  }
  return true;
}
