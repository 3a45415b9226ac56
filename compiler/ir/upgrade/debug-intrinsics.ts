// Calls of `llvm.dbg.*` become debug records.
import { isNullValue } from "../constants.ts";
import { debugExpression, expressionOperations } from "../debug-info.ts";
import { DebugRecord, type DebugRecordKind } from "../debug-record.ts";
import { metadataNode, MetadataNode, type Metadata } from "../metadata.ts";
import type { Value } from "../value.ts";
import type { Expansion, OldCall } from "./rule.ts";

/** What is missing becomes an empty tuple, which the verifier then finds. */
function addRecord({ call }: OldCall, kind: DebugRecordKind, args: readonly Value[]): DebugRecord {
  const nothing = metadataNode(call.context, []);
  const count = kind === "label" ? 1 : kind === "assign" ? 6 : 3;
  const operands = Array.from({ length: count }, (_, index): Metadata => {
    const argument = args.at(index);
    return argument?.kind === "metadata" ? argument.metadata : nothing;
  });
  return new DebugRecord(kind, operands, call.debugLocation ?? nothing).insertBefore(call);
}

export const debugRules: readonly Expansion[] = [
  {
    // The oldest form has an offset, and records cannot express one.
    name: /^dbg\.value$/,
    shape: /^vmimm$/,
    expand(old) {
      if (isNullValue(old.args[1])) addRecord(old, "value", old.args.toSpliced(1, 1));
      return undefined;
    },
  },
  {
    name: /^dbg\.(value|declare|assign|label)$/,
    shape: /^v/,
    expand: (old) => void addRecord(old, old.match[1] as DebugRecordKind, old.args),
  },
  {
    name: /^dbg\.addr$/,
    shape: /^vmmm$/,
    expand(old) {
      const record = addRecord(old, "value", old.args);
      const { expression } = record;
      if (!(expression instanceof MetadataNode) || expression.kind !== "DIExpression") return undefined;
      const steps = expressionOperations(expression);
      const end = steps.findIndex(
        ({ name }) => name === "DW_OP_stack_value" || name === "DW_OP_LLVM_fragment",
      );
      record.expression = debugExpression(
        old.call.context,
        steps.toSpliced(end < 0 ? steps.length : end, 0, { name: "DW_OP_deref", args: [] }),
      );
      return undefined;
    },
  },
];
