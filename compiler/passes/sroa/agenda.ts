import { asAddress } from "../../analysis/pointers.ts";
import { poison, undef } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { debugRecordsOf } from "../../ir/debug-record.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Alloca } from "../../ir/instructions/memory.ts";
import { Flag } from "../../ir/opcodes.ts";
import { isScalable, type Type } from "../../ir/types.ts";
import { isInstruction, type Use, type Value } from "../../ir/value.ts";
import { isTriviallyDead } from "../editing/dead-code.ts";
import { Worklist } from "../editing/worklist.ts";

/** The alloca that a pointer lies within, if that is plain to see. */
export function enclosingAlloca(pointer: Value): Alloca | undefined {
  const seen = new Set<Value>();
  for (let at = pointer; !seen.has(at);) {
    if (at.kind === "alloca") return at;
    seen.add(at);
    const staysInside =
      at.kind === "bitcast" || at.kind === "addrspacecast" || (asAddress(at)?.flags ?? 0) & Flag.inbounds;
    if (staysInside && isInstruction(at)) at = at.operand(0);
  }
  return undefined;
}

/** What is left to do in one function. */
export class Agenda {
  readonly layout: DataLayout;
  /** The function's `vscale`, or 0 if it is not fixed. */
  readonly vscale: number;
  readonly toSplit = new Worklist<Alloca>();
  readonly toPromote = new Set<Alloca>();
  /** Allocas whose address is stored in one that is about to be promoted. */
  readonly toRetry = new Set<Alloca>();
  private readonly dead: Instruction[] = [];

  constructor(fn: IrFunction) {
    const [least = 0, most = least] = fn.attributes.get("vscale_range") ?? [];
    this.layout = fn.parent.dataLayout;
    this.vscale = least === most ? least : 0;
  }

  /** How many bytes an access of this type touches, if that is known. */
  accessSize(type: Type): number | undefined {
    const size = this.layout.storeSize(type);
    return isScalable(type) ? size * this.vscale || undefined : size;
  }

  /** Has the alloca behind a pointer, if there is one, looked at again. */
  revisit(pointer: Value): Alloca | undefined {
    const alloca = enclosingAlloca(pointer);
    if (alloca) this.toSplit.push(alloca);
    return alloca;
  }

  /** Erasing waits until an alloca is done, as one instruction is rewritten once for each piece that it touches. */
  discard(instruction: Instruction): void {
    this.dead.push(instruction);
  }

  discardIfUnused(value: Value): void {
    if (isInstruction(value) && isTriviallyDead(value)) this.discard(value);
  }

  clear(use: Use): void {
    const old = use.value;
    use.set(poison(old.type));
    this.discardIfUnused(old);
  }

  eraseDiscarded(): void {
    for (let instruction = this.dead.pop(); instruction; instruction = this.dead.pop()) {
      if (!instruction.block) continue;
      if (instruction.kind === "alloca") {
        this.withdraw(instruction);
        for (const record of debugRecordsOf(instruction)) if (record.kind !== "assign") record.erase();
      }
      const { operands } = instruction;
      if (instruction.type.kind === "void") instruction.erase();
      else instruction.replaceAndErase(undef(instruction.type));
      for (const operand of operands) this.discardIfUnused(operand);
    }
  }

  /** Its variable keeps its declaration, so that a debugger still lists it. */
  eraseUnused(alloca: Alloca): void {
    this.withdraw(alloca);
    alloca.replaceAndErase(poison(alloca.type));
  }

  private withdraw(alloca: Alloca): void {
    this.toSplit.withdraw(alloca);
    this.toPromote.delete(alloca);
    this.toRetry.delete(alloca);
  }
}
