// The debug records of a variable that moves from an alloca into registers.
import { allocationSize } from "../../analysis/dereferenceable.ts";
import { poison } from "../../ir/constants.ts";
import { debugExpression, expressionOperations } from "../../ir/debug-expression.ts";
import { debugNode, field, variableSize } from "../../ir/debug-info.ts";
import { DebugRecord, debugRecordsOf } from "../../ir/debug-record.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Alloca, Store } from "../../ir/instructions/memory.ts";
import { ValueMetadata } from "../../ir/metadata.ts";
import type { Value } from "../../ir/value.ts";
import { assignment, fragmentOf, startsWithDeref } from "./debug-expressions.ts";

/** Keeps the variables that live in one alloca described as its stores disappear. */
export class PromotedVariables {
  private readonly alloca: Alloca;
  private readonly declarations: DebugRecord[];
  /** Records of assignment tracking, by the ID that links them to a store. */
  private readonly assignments: DebugRecord[];

  constructor(alloca: Alloca) {
    const records = debugRecordsOf(alloca);
    this.alloca = alloca;
    this.declarations = records.filter((record) => record.kind === "declare");
    this.assignments = records.filter((record) => record.kind === "assign");
  }

  /** Call it before erasing a store to the alloca. */
  noteStore(store: Store): void {
    for (const declaration of this.declarations) {
      const holdsAddress = startsWithDeref(declaration.expression);
      const known = holdsAddress
        ? declaration.expression.operands.length === 1
        : this.covers(store.value, declaration);
      valueRecord(declaration, known ? store.value : poison(store.value.type)).insertBefore(store);
    }
    if (this.assignments.length === 0) return;
    const id = store.getMetadata("DIAssignID");
    const linked = this.assignments.filter((record) => record.operands[assignment.id] === id);
    for (const record of this.trackedVariables()) {
      if (!linked.some(({ variable }) => variable === record.variable))
        valueRecord(record, store.value).insertBefore(store);
    }
  }

  /** Call it before erasing the only store: a variable that is read through the address has the stored value. */
  noteOnlyStore(store: Store): void {
    for (const record of debugRecordsOf(this.alloca)) {
      if (record.kind !== "value" || !startsWithDeref(record.expression)) continue;
      const direct = valueRecord(record, store.value).insertBefore(store);
      direct.expression = debugExpression(store.context, expressionOperations(record.expression).slice(1));
    }
  }

  /** Call it for each phi that merges the alloca's values. */
  notePhi(phi: Phi): void {
    const point = phi.parent.firstInsertionPoint;
    for (const record of [...this.declarations, ...this.trackedVariables()]) {
      if (point && this.covers(phi, record)) valueRecord(record, phi).insertAt(point, 0);
    }
  }

  /** Call it before erasing the alloca: what spoke of its memory goes, and assignments keep only their values. */
  finish(): void {
    const id = this.alloca.getMetadata("DIAssignID");
    for (const record of debugRecordsOf(this.alloca)) {
      if (record.kind === "assign" && record.operands[assignment.id] !== id) demoteAssignment(record);
      else if (record.kind !== "value" || startsWithDeref(record.expression)) record.erase();
    }
  }

  /** One record for each variable whose assignments to this alloca are tracked. */
  private trackedVariables(): DebugRecord[] {
    const id = this.alloca.getMetadata("DIAssignID");
    return this.assignments.filter((record) => record.operands[assignment.id] === id);
  }

  private covers(value: Value, record: DebugRecord): boolean {
    const layout = this.alloca.module.dataLayout;
    const allocated = allocationSize(this.alloca, layout) ?? Infinity;
    return (
      layout.allocSize(value.type) * 8 >=
      (fragmentOf(record.expression)?.size ?? variableSize(record.variable) ?? allocated * 8)
    );
  }
}

export function demoteAssignment(record: DebugRecord): void {
  const address = record.operands[assignment.address];
  if (address instanceof ValueMetadata) address.release();
  record.kind = "value";
  record.operands = record.operands.slice(0, assignment.id);
}

/** A `#dbg_value` for the variable of another record. It is at line 0, as it belongs to no statement. */
function valueRecord({ variable, expression, debugLocation }: DebugRecord, value: Value): DebugRecord {
  const place = { scope: field(debugLocation, "scope"), inlinedAt: field(debugLocation, "inlinedAt") };
  return new DebugRecord(
    "value",
    [new ValueMetadata(value), variable, expression],
    debugNode(value.context, "DILocation", place),
  );
}
