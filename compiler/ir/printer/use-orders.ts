// The `uselistorder` directives that bring back each value's order of uses when the text is read again.
import { appendTo } from "../../analysis/collections.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import type { IrFunction } from "../function.ts";
import type { Module } from "../module.ts";
import { isCompoundConstant, isInstruction, ownerOf, type User, type Value } from "../value.ts";
import type { Printer } from "./printer.ts";

/** For each use, in the order that reading will give, its place now. */
interface UseOrder {
  readonly value: Value;
  readonly places: readonly number[];
}

/** The orders that belong in each function. Those of globals and constants are under `undefined`. */
export type UseOrders = ReadonlyMap<IrFunction | undefined, readonly UseOrder[]>;

/** Numbers the values in the order in which reading makes them. A constant is made before its first user. */
function readingOrder(module: Module): Map<Value, number> {
  const times = new Map<Value, number>();
  const make = (value: Value): void => void times.set(value, times.size);
  const makeUser = (user: User): void => {
    for (const { value } of user.operandUses)
      if (isCompoundConstant(value) && !times.has(value)) makeUser(value);
    make(user);
  };
  for (const global of module.globals) {
    makeUser(global);
    if (global.kind !== "function" || global.isDeclaration) continue;
    global.args.forEach(make);
    for (const block of global.blocks) {
      make(block);
      for (const instruction of block) makeUser(instruction);
    }
  }
  return times;
}

function placesOfUses(value: Value, times: ReadonlyMap<Value, number>): number[] {
  const timeOf = (made: Value): number => times.get(made) ?? 0;
  // To LLVM, the address of a block is a use of the block and not of its function.
  const uses = value.uses.filter(
    ({ user }) => times.has(user) && !(user.kind === "expression" && user.details.block),
  );
  if (value.kind === "block" && value.address?.hasUses && uses.length > 0)
    throw new UnsupportedError("the order of uses of a block whose address is taken");
  const oldestFirst = [...uses.entries()].sort(
    ([, a], [, b]) => timeOf(a.user) - timeOf(b.user) || a.index - b.index,
  );
  // Uses that come before the definition go to a placeholder, and moving them from there reverses them.
  const early =
    value.kind === "block" ? [] : oldestFirst.filter(([, { user }]) => timeOf(user) <= timeOf(value));
  return [...oldestFirst.slice(early.length).reverse(), ...early].map(([place]) => place);
}

export function findUseOrders(module: Module): UseOrders {
  const orders = new Map<IrFunction | undefined, UseOrder[]>();
  const times = readingOrder(module);
  for (const value of times.keys()) {
    const places = placesOfUses(value, times);
    if (places.every((place, index) => place === index)) continue;
    const isLocal = isInstruction(value) || value.kind === "block" || value.kind === "argument";
    appendTo(orders, isLocal ? ownerOf(value) : undefined, { value, places });
  }
  return orders;
}

export function useOrdersText(printer: Printer, owner?: IrFunction): string {
  const lines = printer.useOrders
    ?.get(owner)
    ?.map(
      ({ value, places }) =>
        `${owner ? "  " : ""}uselistorder ${printer.typed(value)}, { ${places.join(", ")} }\n`,
    );
  return lines ? `\n; uselistorder directives\n${lines.join("")}` : "";
}
