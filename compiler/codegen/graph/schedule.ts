// Orders a block's selected instructions. It works upwards from the end, and keeps to the source's order. Within
// one source instruction it prefers what needs fewer registers, and what is used soonest.
import { Heap } from "../../../support/heap.ts";
import type { Effect } from "./node.ts";

/** One instruction to be placed. */
export class Unit<Payload> {
  readonly payload: Payload | undefined;
  readonly order: number;
  readonly inputs: Unit<Payload>[] = [];
  /** What must come before it only for the sake of memory. */
  readonly after: Unit<Payload>[] = [];
  waitingUsers = 0;
  isUsed = false;
  /** The registers that computing it takes, by Sethi and Ullman's count. */
  registers = 0;
  priority = 0;
  depth = 0;
  /** Counted from the end of the block: when its nearest user was placed, and the earliest that it can be. */
  nearestUse = 0;
  height = 0;
  arrival = 0;

  /** A unit with no payload only joins dependencies. */
  constructor(payload: Payload | undefined, order: number) {
    this.payload = payload;
    this.order = order;
  }
}

export interface Anchored<Payload> {
  readonly unit: Unit<Payload>;
  readonly effect: Effect;
  readonly offset: number;
}

/** Makes each step's units wait for those of the step before. The result waits for all of them. */
function chain<Payload>(anchored: readonly Anchored<Payload>[]): Unit<Payload> {
  const sorted = anchored.toSorted(
    (a, b) => a.effect.step - b.effect.step || a.effect.rank - b.effect.rank || a.offset - b.offset,
  );
  let [previous, current] = [undefined as Unit<Payload> | undefined, new Unit<Payload>(undefined, 0)];
  const exports: Unit<Payload>[] = [];
  let step = -1;
  for (const { unit, effect } of sorted) {
    if (effect.kind === "export") {
      exports.push(unit);
      continue;
    }
    if (effect.step !== step && current.after.length > 0)
      [previous, current] = [current, new Unit<Payload>(undefined, 0)];
    step = effect.step;
    if (previous) unit.after.push(previous);
    current.after.push(unit);
  }
  const end = new Unit<Payload>(undefined, 0);
  for (const unit of [...exports, ...current.after]) end.after.push(unit);
  return end;
}

/** Fills in what the choice among ready units depends on, with each unit after those that it waits for. */
function measure<Payload>(last: Unit<Payload>): void {
  const pending = [last];
  const entered = new Set<Unit<Payload>>();
  for (let unit = pending.at(-1); unit; unit = pending.at(-1)) {
    if (!entered.has(unit)) {
      entered.add(unit);
      for (const input of unit.inputs) input.isUsed = true;
      for (const earlier of [...unit.inputs, ...unit.after]) {
        earlier.waitingUsers++;
        if (!entered.has(earlier)) pending.push(earlier);
      }
      continue;
    }
    pending.pop();
    let ties = 0;
    unit.registers = 0;
    for (const { registers } of unit.inputs) {
      ties = registers > unit.registers ? 0 : ties + Number(registers === unit.registers);
      unit.registers = Math.max(unit.registers, registers);
    }
    unit.registers = Math.max(1, unit.registers + ties);
    for (const earlier of [...unit.inputs, ...unit.after])
      unit.depth = Math.max(unit.depth, earlier.depth + Number(earlier.payload !== undefined));
  }
}

function priorityOf<Payload>({ inputs, isUsed, registers }: Unit<Payload>): number {
  if (isUsed) return inputs.length === 0 ? 0 : registers;
  // A store ends its operands' lives, so it goes as near to them as it can.
  return inputs.length > 0 ? 0xffff : registers;
}

/** Negative if `a` is to be placed first, which is later in the block. */
function compare<Payload>(a: Unit<Payload>, b: Unit<Payload>): number {
  const position = ({ order }: Unit<Payload>): number => order || Number.MAX_SAFE_INTEGER;
  return (
    Number(a.payload !== undefined) - Number(b.payload !== undefined) ||
    position(b) - position(a) ||
    a.priority - b.priority ||
    b.nearestUse - a.nearestUse ||
    a.inputs.length - b.inputs.length ||
    a.height - b.height ||
    b.depth - a.depth ||
    a.arrival - b.arrival
  );
}

/** `anchored` are the units that have effects. The rest are found through them. */
export function schedule<Payload>(
  anchored: readonly Anchored<Payload>[],
  terminators: readonly Unit<Payload>[],
): Payload[] {
  let last = chain(anchored);
  for (const terminator of terminators) {
    terminator.after.push(last);
    last = terminator;
  }
  measure(last);
  const exports = new Set(anchored.filter(({ effect }) => effect.kind === "export").map(({ unit }) => unit));

  const ready = new Heap<Unit<Payload>>(compare);
  const placed: Payload[] = [];
  let arrivals = 0;
  const release = (unit: Unit<Payload>, height: number): void => {
    unit.height = Math.max(unit.height, height);
    if (--unit.waitingUsers > 0) return;
    unit.arrival = arrivals++;
    unit.priority = exports.has(unit) ? 0 : priorityOf(unit);
    ready.push(unit);
  };
  const fixed = terminators.toReversed();
  for (
    let unit: Unit<Payload> | undefined = fixed.shift() ?? last;
    unit;
    unit = fixed.shift() ?? ready.pop()
  ) {
    if (unit.waitingUsers < 0) continue;
    unit.waitingUsers = -1;
    if (unit.payload !== undefined) placed.push(unit.payload);
    for (const input of unit.inputs) {
      input.nearestUse = placed.length;
      release(input, placed.length + 1);
    }
    for (const earlier of unit.after) release(earlier, placed.length + 1);
  }
  return placed.reverse();
}
