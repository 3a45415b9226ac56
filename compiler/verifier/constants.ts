import { isValidCast } from "../ir/casts.ts";
import type { ConstantExpression } from "../ir/compound-constants.ts";
import type { Instruction } from "../ir/instruction.ts";
import { addressSpaceOf, scalarBits } from "../ir/types.ts";
import { isCompoundConstant, isGlobal, type Value } from "../ir/value.ts";
import type { Verifier } from "./verifier.ts";
import { check } from "./violation.ts";

export function checkAddressWidth({ module }: Verifier, cast: Instruction | ConstantExpression): void {
  const bits = module.dataLayout.indexBits(addressSpaceOf(cast.operand(0).type));
  check(scalarBits(cast.type) === bits, "PtrToAddr result must be address width", cast);
}

function checkExpression(verifier: Verifier, expression: ConstantExpression): void {
  const { opcode, operands, type } = expression;
  if (opcode === "bitcast") check(isValidCast(opcode, operands[0].type, type), "Invalid bitcast", expression);
  if (opcode === "dso_local_equivalent")
    check(
      isGlobal(operands[0]) && operands[0].valueType.kind === "function",
      "expected a function, alias to function, or ifunc in dso_local_equivalent",
      operands[0],
    );
  if (opcode === "ptrtoaddr") checkAddressWidth(verifier, expression);
  if (opcode === "ptrauth" && operands.length > 4)
    check(
      isGlobal(operands[4]),
      "signed ptrauth constant deactivation symbol must be a global value or null",
    );
}

export function checkConstant(verifier: Verifier, root: Value): void {
  const pending = [root];
  for (let constant = pending.pop(); constant; constant = pending.pop()) {
    if (isGlobal(constant))
      check(constant.owner === verifier.module, "Referencing global in another module!", root, constant);
    if (!isCompoundConstant(constant) || !verifier.isNewTo(checkConstant, constant)) continue;
    if (constant.kind === "expression") checkExpression(verifier, constant);
    for (const { value } of constant.operandUses) if (value.category !== "data") pending.push(value);
  }
}
