// Taking the address of a device function's `byval` parameter makes ptxas copy it into local memory. If the
// address is only loaded from, the loads can read the parameter itself.

import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { RegisterUses } from "../../../codegen/mir/register-uses.ts";
import { parameterName } from "../calls/parameters.ts";

const isCast = ({ opcode }: MachineInstruction): boolean =>
  opcode === "COPY" || /^0\|cvta(\.to)?\.local/.test(opcode);
const plainLoad = /^(\d+\|ld)(?:\.local)?(?=\.(v\d\.)?[bs]\d+ )/;

export function forwardParameters(fn: MachineFunction): void {
  const names = new Set(
    fn.ir.args
      .filter(({ attributes }) => attributes.has("byval"))
      .map(({ index }) => parameterName(fn.ir, index)),
  );
  if (names.size === 0) return;
  const uses = new RegisterUses(fn);
  for (const move of fn.instructions) {
    const parameter = move.operands.at(1);
    if (!move.opcode.startsWith("0|mov") || parameter?.kind !== "symbol" || !names.has(parameter.name))
      continue;
    const addresses = [move];
    const loads: MachineInstruction[] = [];
    for (const address of addresses)
      for (const user of uses.usersOf(address)) (isCast(user) ? addresses : loads).push(user);
    if (
      !loads.every(({ opcode }) => plainLoad.test(opcode)) ||
      !addresses.every((address) => uses.isPure(address))
    )
      continue;
    for (const address of addresses) address.remove();
    for (const load of loads) {
      load.opcode = load.opcode.replace(plainLoad, "$1.param");
      load.operands[load.defCount] = parameter;
    }
  }
}
