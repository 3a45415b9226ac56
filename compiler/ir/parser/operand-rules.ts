// What an instruction and the constant expression of the same name both ask of their operands.
import { isValidCast } from "../casts.ts";
import { elementAt, isUndefOrPoison } from "../constants.ts";
import { indexedType } from "../instructions/memory.ts";
import { fastMathFlags, Flag, inboundsFlags, opcodes, type CastOpcode, type Opcode } from "../opcodes.ts";
import { describeType } from "../printer/print-type.ts";
import { haveSameShape, isScalable, isSized, scalarType, type Type } from "../types.ts";
import type { Value } from "../value.ts";
import type { Parser } from "./parser.ts";

const flagWords = new Map(Object.entries({ ...Flag, fast: fastMathFlags, inbounds: inboundsFlags }));

export function parseFlags(parser: Parser, opcode: Opcode): number {
  if (!flagWords.has(parser.token)) return 0;
  const allowed = opcodes[opcode].flags ?? 0;
  const mayRepeat = (allowed & (fastMathFlags | Flag.inbounds)) !== 0;
  let flags = 0;
  for (let flag = flagWords.get(parser.token); flag && flag & allowed; flag = flagWords.get(parser.token)) {
    if (flag & flags && !mayRepeat) break;
    flags |= flag;
    parser.advance();
  }
  return flags;
}

export function checkCast(parser: Parser, opcode: CastOpcode, from: Type, to: Type, offset: number): void {
  if (!isValidCast(opcode, from, to))
    parser.fail(`invalid cast opcode for cast from '${describeType(from)}' to '${describeType(to)}'`, offset);
}

export function checkPointee(parser: Parser, pointer: Value, pointee: Type, offset: number): void {
  const type = scalarType(pointer.type);
  if (type.kind === "pointer" && type.pointee && type.pointee !== pointee)
    parser.fail("explicit pointee type doesn't match operand's pointee type", offset);
}

/** `offsets` tells where each operand is, the pointer being operand 0. */
export function checkAddress(
  parser: Parser,
  sourceType: Type,
  pointer: Value,
  indices: readonly Value[],
  offsets: readonly number[],
): void {
  const offset = offsets[0];
  if (scalarType(pointer.type).kind !== "pointer")
    parser.fail("base of getelementptr must be a pointer", offset);
  checkPointee(parser, pointer, sourceType, offset);
  let shape = pointer.type;
  for (let index = 0; index < indices.length; index++) {
    const { type } = indices[index];
    if (scalarType(type).kind !== "integer")
      parser.fail("getelementptr index must be an integer", offsets[index + 1]);
    if (type.kind !== "vector") continue;
    if (shape.kind === "vector" && !haveSameShape(shape, type))
      parser.fail("getelementptr vector index has a wrong number of elements", offsets[index + 1]);
    shape = type;
  }
  if (indices.length > 0 && !isSized(sourceType))
    parser.fail("base element of getelementptr must be sized", offset);
  if (sourceType.kind === "struct" && isScalable(sourceType))
    parser.fail("getelementptr cannot target structure that contains scalable vector type", offset);
  if (!indexedType(sourceType, indices)) parser.fail("invalid getelementptr indices", offset);
}

const maxLanes = 1 << 20;

/** A splat and a shuffle's mask are short to write, and are held lane by lane. */
export function checkLaneCount(parser: Parser, type: Type, offset: number): void {
  if (type.kind === "vector" && type.length > maxLanes)
    parser.refuse(`a splat or a shuffle of more than ${maxLanes} lanes`, offset);
}

/** The lanes that a shuffle's mask picks, if all three operands are valid. */
export function shuffleMask(
  parser: Parser,
  { type: input }: Value,
  right: Value,
  mask: Value,
): number[] | undefined {
  const { type } = mask;
  checkLaneCount(parser, type, parser.start);
  if (input.kind !== "vector" || input !== right.type || type.kind !== "vector") return undefined;
  if (type.element !== type.context.i32 || type.scalable !== input.scalable) return undefined;
  if (type.scalable && mask.kind !== "zeroinitializer" && !isUndefOrPoison(mask)) return undefined;
  const lanes = Array.from({ length: type.length }, (_, index) => {
    const lane = elementAt(mask, index);
    return lane?.kind === "int" ? Number(lane.value) : lane && isUndefOrPoison(lane) ? -1 : Infinity;
  });
  return lanes.every((lane) => lane < 2 * input.length) ? lanes : undefined;
}
