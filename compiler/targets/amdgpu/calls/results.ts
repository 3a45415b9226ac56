// How a function hands back its result: in registers, or through memory if there are too few.
import {
  Assigner,
  extensionOf,
  piecesOf,
  type ArgumentPiece,
} from "../../../codegen/global-isel/calls/assignment.ts";
import { addressWithin } from "../../../codegen/global-isel/translate/addresses.ts";
import type { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { scalar } from "../../../codegen/mir/low-level-type.ts";
import { MemoryFlag, type MemoryBase } from "../../../codegen/mir/operands.ts";
import { typeOf, VirtualRegister } from "../../../codegen/mir/registers.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { splitValue } from "../../../codegen/value-pieces.ts";
import type { AttributeSet } from "../../../ir/attributes.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import { alignmentAt } from "../../../ir/sizes.ts";
import type { Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { isEntryPoint, isKernel, isShader } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { resultConvention } from "./conventions.ts";
import { privateMemory, send } from "./transfers.ts";

/** For a function that returns through memory, the hidden first argument that says where. */
export const resultAddresses = new WeakMap<MachineFunction, VirtualRegister>();

export function resultAssigner({ fn, layout }: Translator, convention: string): Assigner {
  return new Assigner(resultConvention(convention, infoOf(fn).subtarget), layout);
}

export function fitsResultRegisters(
  translator: Translator,
  convention: string,
  type: Type,
  attributes: AttributeSet,
): boolean {
  if (isEntryPoint(convention)) return true;
  const standIns = splitValue(type, translator.layout).map((piece) =>
    Object.assign(new VirtualRegister(0), { type: translator.typeFor(piece.type) }),
  );
  return (
    resultAssigner(translator, convention).assign(piecesOf(type, standIns, attributes, translator.layout)) !==
    undefined
  );
}

/** Loads or stores each piece of a result that goes through memory. */
export function accessResult(
  translator: Translator,
  flag: number,
  value: Value,
  address: VirtualRegister,
  base?: MemoryBase,
): void {
  const { builder, layout } = translator;
  const registers = translator.registersOf(value);
  splitValue(value.type, layout).forEach(({ offset }, index) => {
    const memory = privateMemory(
      flag,
      typeOf(registers[index]),
      alignmentAt(layout.preferredAlignment(value.type), offset),
      base,
    );
    if (flag === MemoryFlag.load)
      builder.load(registers[index], addressWithin(builder, address, offset), memory);
    else builder.store(registers[index], addressWithin(builder, address, offset), memory);
  });
}

/** An integer result fills whole registers. */
function widenResult({ builder }: Translator, piece: ArgumentPiece): ArgumentPiece {
  const { type } = piece;
  if (type.kind !== "integer" || type.bits % 32 === 0) return piece;
  const bits = alignTo(type.bits, 32);
  return {
    ...piece,
    type: type.context.integer(bits),
    register: builder.op(extensionOf(piece), scalar(bits), [piece.register]),
  };
}

export function lowerReturn(translator: Translator, returned: Value | undefined): void {
  const { fn, builder, layout } = translator;
  const convention = fn.ir.callingConvention;
  const value = returned && translator.registersOf(returned).length > 0 ? returned : undefined;
  infoOf(fn).values.returnsVoid = !value;
  if (isKernel(convention) || (isShader(convention) && !value)) return void builder.emit("S_ENDPGM", [], [0]);
  const instruction = builder.create(isShader(convention) ? "SI_RETURN_TO_EPILOG" : "SI_RETURN", []);
  const address = resultAddresses.get(fn);
  if (value && address) accessResult(translator, MemoryFlag.store, value, address);
  else if (value) {
    const pieces = piecesOf(value.type, translator.registersOf(value), fn.ir.returnAttributes, layout);
    const assignments = resultAssigner(translator, convention).assign(
      pieces.map((piece) => widenResult(translator, piece)),
    );
    if (!assignments) throw unsupported("a larger result than a shader has registers for", builder);
    send(builder, assignments, instruction);
  }
  builder.insert(instruction);
}
