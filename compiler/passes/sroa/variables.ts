// The source variables that live in an alloca follow it into its pieces.
import {
  debugExpression,
  expressionOperations,
  type ExpressionOperation,
} from "../../ir/debug-expression.ts";
import { variableSize } from "../../ir/debug-info.ts";
import { DebugRecord, debugRecordsOf } from "../../ir/debug-record.ts";
import type { Alloca } from "../../ir/instructions/memory.ts";
import { ValueMetadata, type MetadataNode } from "../../ir/metadata.ts";
import { assignment, dwarfStep, fragmentOf, offsetSteps } from "../editing/debug-expressions.ts";
import { demoteAssignment } from "../editing/promoted-variables.ts";
import { coincide, overlapOf, sizeOf } from "./partitions.ts";
import type { Piece } from "./window.ts";

/** The expression for what a piece holds of a record's variable, if it holds any. Spans here are in bits. */
function stepsInPiece(record: DebugRecord, piece: Piece): ExpressionOperation[] | undefined {
  const steps = expressionOperations(record.expression).filter(({ name }) => name !== "DW_OP_LLVM_fragment");
  const offset = steps.at(0)?.name === "DW_OP_plus_uconst" ? Number(steps.shift()!.args[0]) : 0;
  const fragment = fragmentOf(record.expression);
  const size = fragment?.size ?? variableSize(record.variable);
  if (size === undefined) return undefined;

  const bits = Math.min(8 * sizeOf(piece), piece.alloca.module.dataLayout.sizeInBits(piece.type));
  const variable = { start: 8 * offset, end: 8 * offset + size };
  const held = overlapOf(variable, { start: 8 * piece.start, end: 8 * piece.start + bits });
  const isWhole = coincide(held, variable);
  // Steps that compute with the contents would need all of them.
  const isPlain = steps.length === (record.kind === "value" ? 1 : 0);
  if (sizeOf(held) <= 0 || !(isWhole || isPlain)) return undefined;
  const start = (fragment?.offset ?? 0) + held.start - variable.start;
  const ending =
    isWhole && !fragment ? [] : [dwarfStep("LLVM_fragment", BigInt(start), BigInt(sizeOf(held)))];
  return [...offsetSteps(BigInt(held.start / 8 - piece.start)), ...steps, ...ending];
}

/** Assignment tracking does not survive a split: the variable is declared to live in the alloca instead. */
function declareTrackedVariables(alloca: Alloca): void {
  const id = alloca.getMetadata("DIAssignID");
  for (const record of debugRecordsOf(alloca)) {
    if (record.kind !== "assign" || record.operands[assignment.id] !== id) continue;
    const offset = expressionOperations(record.operands[assignment.addressExpression] as MetadataNode);
    record.expression = debugExpression(alloca.context, [
      ...offset,
      ...expressionOperations(record.expression),
    ]);
    demoteAssignment(record);
    record.kind = "declare";
    record.setLocation(alloca);
  }
}

export function describePieces(alloca: Alloca, pieces: readonly Piece[]): void {
  if (!alloca.mentions || pieces.some(({ isReused }) => isReused)) return;
  declareTrackedVariables(alloca);
  for (const record of debugRecordsOf(alloca)) {
    const describesContents =
      record.kind === "declare" ||
      (record.kind === "value" &&
        expressionOperations(record.expression).some(({ name }) => name === "DW_OP_deref"));
    if (!describesContents || record.values.length !== 1) continue;
    for (const piece of pieces) {
      const steps = stepsInPiece(record, piece);
      if (!steps) continue;
      const operands = [
        new ValueMetadata(piece.alloca),
        record.variable,
        debugExpression(alloca.context, steps),
      ];
      new DebugRecord(record.kind, operands, record.debugLocation).insertBefore(
        record.kind === "declare" ? alloca : record.owner!,
      );
    }
  }
}
