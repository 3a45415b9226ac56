// Says where each source variable is: in a stack object for good, or in a register or constant from here on.
import type { DebugRecord } from "../../../ir/debug-record.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { ValueMetadata } from "../../../ir/metadata.ts";
import { isConstant, type Value } from "../../../ir/value.ts";
import type { Operand, OperandLike } from "../../mir/operands.ts";
import { noRegister } from "../../mir/registers.ts";
import type { Translator } from "./translator.ts";

/** A value's operand, and what follows it: `$noreg` after a register, and else 0. */
function placeOf(translator: Translator, value: Value | undefined): OperandLike[] {
  if (value?.kind === "int")
    return [
      value.type.bits > 64
        ? { kind: "integer", bits: value.type.bits, value: value.signedValue }
        : BigInt.asIntN(64, value.value),
      0,
    ];
  if (value?.kind === "float") return [{ kind: "float", value }, 0];
  if (value?.kind === "null") return [0, 0];
  const registers = value && !isConstant(value) ? translator.registersOf(value) : [];
  return registers.length === 1 ? [registers[0], noRegister] : [noRegister, 0];
}

function translateRecord(translator: Translator, record: DebugRecord): void {
  const { builder } = translator;
  const { kind, variable, debugLocation } = record;
  builder.debugLocation = debugLocation;
  if (kind === "label") return void builder.emit("DBG_LABEL", [], [{ kind: "metadata", node: variable }]);
  const {
    expression,
    values,
    operands: [location],
  } = record;
  const value = location instanceof ValueMetadata ? values[0] : undefined;
  const object = kind === "declare" && value && translator.stackObjects.get(value);
  if (object) return void (object.debugInfo = [variable, expression, debugLocation]);
  if (kind === "declare" && (!value || isConstant(value))) return;
  const [place, directness] = placeOf(translator, value);
  const described = [variable, expression].map((node): Operand => ({ kind: "metadata", node }));
  builder.emit("DBG_VALUE", [], [place, kind === "declare" ? 0 : directness, ...described]);
}

export function translateDebugRecords(translator: Translator, { debugRecords }: Instruction): void {
  for (const record of debugRecords) translateRecord(translator, record);
}
