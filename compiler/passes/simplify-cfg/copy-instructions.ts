import type { Instruction } from "../../ir/instruction.ts";
import type { Value } from "../../ir/value.ts";

/** Copies instructions of one block to a point in another, with each copy using the copies before it. */
export class Copier {
  readonly copies = new Map<Value, Value>();
  private readonly point: Instruction;

  constructor(point: Instruction) {
    this.point = point;
  }

  copyOf(value: Value): Value {
    return this.copies.get(value) ?? value;
  }

  copyRecordsOf(original: Instruction): void {
    for (const record of original.debugRecords) {
      const copy = record.clone().insertBefore(this.point);
      for (const { value } of record.mentions()) copy.replaceValue(value, this.copyOf(value));
    }
  }

  copy(original: Instruction): Instruction {
    this.copyRecordsOf(original);
    const copy = original.clone().insertBefore(this.point);
    for (const use of copy.operandUses) if (this.copies.has(use.value)) use.set(this.copyOf(use.value));
    this.copies.set(original, copy);
    return copy;
  }
}
