import type { IrFunction } from "../../ir/function.ts";
import { hasExactDefinition, withFact } from "./attributes.ts";
import { unknown } from "./facts.ts";
import { rewriteFunction } from "./rewrite.ts";
import { Solver } from "./solver.ts";

export default function propagateConstants(fn: IrFunction): void {
  const solver = new Solver();
  if (hasExactDefinition(fn)) solver.contents.set(fn, unknown);
  solver.copies.insertInto(fn);
  solver.enter(fn);
  solver.solve();
  rewriteFunction(fn, solver);
  solver.copies.remove();
  fn.returnAttributes = withFact(fn.returnAttributes, solver.contents.get(fn) ?? unknown);
}
