// Scalar replacement of aggregates: each alloca is cut where its accesses allow, and the pieces become registers.
import { poison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Alloca } from "../../ir/instructions/memory.ts";
import { isScalable } from "../../ir/types.ts";
import type { PassContext } from "../pass.ts";
import { isPromotable } from "../editing/promotable.ts";
import { promoteAllocas } from "../editing/promote-allocas.ts";
import { Agenda } from "./agenda.ts";
import { splitAggregateAccesses } from "./aggregates.ts";
import { shadowReadOnlyAlloca } from "./forward-stores.ts";
import type { sroaParameters } from "./passes.ts";
import { AllocaUses } from "./slices.ts";
import { splitAlloca } from "./split-alloca.ts";

function dropPointlessUses({ pointless, pointlessOperands }: AllocaUses, agenda: Agenda): void {
  for (const user of pointless) {
    for (const use of user.operandUses) agenda.clear(use);
    if (user.hasUses) user.replaceAllUsesWith(poison(user.type));
    agenda.discard(user);
  }
  for (const use of pointlessOperands) agenda.clear(use);
}

function takeApart(alloca: Alloca, agenda: Agenda, mayBranch: boolean): void {
  if (!alloca.hasUses) return agenda.eraseUnused(alloca);
  const { allocatedType } = alloca;
  const size = agenda.layout.allocSize(allocatedType);
  if (
    alloca.isArray ||
    alloca.swiftError ||
    isScalable(allocatedType) ||
    size === 0 ||
    !Number.isSafeInteger(8 * size)
  )
    return;
  splitAggregateAccesses(alloca);
  const uses = new AllocaUses(alloca, agenda);
  if (uses.escape === "reads")
    for (const shadow of shadowReadOnlyAlloca(alloca, uses.slices)) agenda.toPromote.add(shadow);
  if (uses.escape !== "none") return;
  dropPointlessUses(uses, agenda);
  splitAlloca(alloca, uses, agenda, mayBranch);
}

export default function replaceAggregates(
  fn: IrFunction,
  { parameters }: PassContext<{}, typeof sroaParameters>,
): void {
  const agenda = new Agenda(fn);
  const { toSplit, toPromote, toRetry } = agenda;
  for (const alloca of fn.entry) {
    if (alloca.kind !== "alloca") continue;
    if (isScalable(alloca.allocatedType) || alloca.swiftError) toPromote.add(alloca);
    else toRetry.add(alloca);
  }
  do {
    for (const alloca of toRetry) toSplit.push(alloca);
    toRetry.clear();
    for (let alloca = toSplit.pop(); alloca; alloca = toSplit.pop()) {
      takeApart(alloca, agenda, !parameters["preserve-cfg"]);
      agenda.eraseDiscarded();
    }
    const ready = [...toPromote].filter(isPromotable);
    toPromote.clear();
    for (const alloca of ready) toRetry.delete(alloca);
    promoteAllocas(ready);
  } while (toRetry.size > 0);
}
