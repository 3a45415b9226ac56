import { MachineInstruction } from "./instruction.ts";
import { implicitDef, implicitUse, State } from "./operands.ts";
import { overlap, type Register } from "./registers.ts";

/** Makes one unit of the instructions from `first` to `last`, under a header that sums up their registers. */
export function bundle(first: MachineInstruction, last: MachineInstruction): void {
  // Each with its state in the header.
  const defined = new Map<Register, number>();
  const used = new Map<Register, number>();
  for (let at: MachineInstruction | undefined = first; at && at !== last.next; at = at.next) {
    at.isBundled = true;
    const operands = at.registerOperands;
    for (const operand of operands) {
      const { register, state } = operand;
      if (operand.isDef) continue;
      if ([...defined.keys()].some((other) => overlap(other, register))) {
        operand.state |= State.internal;
        if (state & State.killed && defined.has(register)) defined.set(register, State.dead);
      } else used.set(register, (used.get(register) ?? state & State.undef) | (state & State.killed));
    }
    for (const { register, state, isDef } of operands)
      if (isDef) defined.set(register, (defined.get(register) ?? State.dead) & state & State.dead);
  }
  const header = new MachineInstruction("BUNDLE", [
    ...[...defined].map(([register, state]) => implicitDef(register, state)),
    ...[...used].map(([register, state]) => implicitUse(register, state)),
  ]);
  header.debugLocation = first.debugLocation;
  header.origin = first.origin;
  first.parent.insert(header, first);
}
