// Translates the instructions and constant expressions that only compute a value.
import { asAddress, type Address } from "../../../analysis/pointers.ts";
import type { ConstantExpression } from "../../../ir/compound-constants.ts";
import { asConstantInt } from "../../../ir/constants.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { isBinaryOpcode, isCastOpcode, type CastOpcode } from "../../../ir/opcodes.ts";
import { elementType, scalarType, type Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { firstPieceOf, pieceCount } from "../../value-pieces.ts";
import type { Graph } from "../graph.ts";
import type { Node } from "../node.ts";
import type { BlockBuilder } from "./block-builder.ts";

const floatOperations = /^(f(add|sub|mul|div|rem|neg|cmp|p\w+)|.itofp)$/;

/** Refuses arithmetic on the floating-point types that are only moved as integers. */
export function requireNativeFloats(instruction: Instruction): void {
  for (const { type } of [instruction, ...instruction.operands]) {
    const scalar = scalarType(type);
    if (scalar.kind === "float" && scalar.bits > 64)
      throw new UnsupportedError(`arithmetic on ${scalar.name}`, instruction);
  }
}

function translateCast(
  opcode: CastOpcode,
  operand: Value,
  resultType: Type,
  builder: BlockBuilder,
  flags = 0,
): Node {
  if (opcode === "addrspacecast") return builder.castAddress(operand, resultType);
  const [value, type] = [builder.nodeOf(operand), builder.typeOf(resultType)];
  return opcode.startsWith("ptrto") || opcode === "inttoptr"
    ? builder.graph.resize(value, type)
    : builder.graph.node(opcode, type, [value], { flags });
}

function translateAddress(
  { sourceType, pointer, indices }: Address,
  resultType: Type,
  builder: BlockBuilder,
): Node {
  const { graph, layout } = builder;
  const type = builder.typeOf(resultType);
  const spread = (node: Node): Node =>
    type.isVector && !node.type.isVector ? graph.splat(node.type.times(type.lanes), node) : node;
  let address = spread(builder.nodeOf(pointer));
  let outer: Type | undefined;
  for (const index of indices) {
    const field = Number(asConstantInt(index)?.value ?? 0);
    const member: Type = outer ? elementType(outer, field)! : sourceType;
    const stride = outer?.kind === "vector" ? layout.storeSize(member) : layout.allocSize(member);
    const scaled = (): Node => {
      const position = graph.resize(spread(builder.nodeOf(index)), type, "sext");
      return Number.isInteger(Math.log2(stride))
        ? graph.binary("shl", position, Math.log2(stride))
        : graph.binary("mul", position, stride);
    };
    address = graph.binary(
      "add",
      address,
      outer?.kind === "struct" ? layout.structLayout(outer).offsets[field] : scaled(),
    );
    outer = member;
  }
  return address;
}

/** Whether a lane's number, which may be known only at run time, is this one. */
const isLane = (graph: Graph, index: Node, lane: number): Node =>
  graph.compare(lane < 2 ** index.type.bits ? "eq" : "ult", index, lane < 2 ** index.type.bits ? lane : 0);

function extractLane(graph: Graph, vector: Node, index: Node): Node {
  const known = index.constant;
  if (known !== undefined)
    return known < vector.type.lanes ? graph.lane(vector, Number(known)) : graph.undef(vector.type.element);
  return graph
    .lanes(vector)
    .reduceRight((later, lane, at) => graph.select(isLane(graph, index, at), lane, later));
}

function insertLane(graph: Graph, vector: Node, lane: Node, index: Node): Node {
  const known = index.constant === undefined ? undefined : Number(index.constant);
  const laneAt = (old: Node, at: number): Node =>
    known === undefined ? graph.select(isLane(graph, index, at), lane, old) : known === at ? lane : old;
  return graph.build(vector.type, graph.lanes(vector).map(laneAt));
}

export function translateExpression(expression: ConstantExpression, builder: BlockBuilder): Node {
  const { opcode, operands, type } = expression;
  const address = asAddress(expression);
  if (address) return translateAddress(address, type, builder);
  if (isCastOpcode(opcode)) return translateCast(opcode, operands[0], type, builder);
  if (isBinaryOpcode(opcode))
    return builder.graph.binary(opcode, builder.nodeOf(operands[0]), builder.nodeOf(operands[1]));
  if (opcode === "dso_local_equivalent" || opcode === "no_cfi") return builder.nodeOf(operands[0]);
  throw new UnsupportedError(`the constant expression '${opcode}'`, builder.graph.origin);
}

/** The integer minimum, maximum or absolute value that a select spells out. */
function selectedExtreme(
  graph: Graph,
  { op, text, operands: [left, right] }: Node,
  whenTrue: Node,
  whenFalse: Node,
): Node | undefined {
  if (op !== "icmp" || text.length < 3 || left.type !== whenTrue.type) return undefined;
  const [ifLess, ifGreater] = text[1] === "l" ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  if (ifLess === left && ifGreater === right) return graph.binary(`${text[0]}min`, left, right);
  if (ifLess === right && ifGreater === left) return graph.binary(`${text[0]}max`, left, right);
  const testsSign =
    text[0] === "s" && (right.is(0n) || right.is(text === "slt" || text === "sge" ? 1n : -1n));
  const isNegated = ifLess.op === "sub" && ifLess.operands[0].is(0n) && ifLess.operands[1] === left;
  return testsSign && left.type.bits > 1 && isNegated && ifGreater === left
    ? graph.unary("abs", left)
    : undefined;
}

function translateSelect(
  flags: number,
  condition: Node,
  whenTrue: Node,
  whenFalse: Node,
  graph: Graph,
): Node {
  return (
    selectedExtreme(graph, condition, whenTrue, whenFalse) ??
    graph.node("select", whenTrue.type, [condition, whenTrue, whenFalse], { flags })
  );
}

/** The instruction's pieces, or undefined if it is of another kind. */
export function translateOperation(instruction: Instruction, builder: BlockBuilder): Node[] | undefined {
  const { graph } = builder;
  const flags = builder.flagsOf(instruction);
  const operand = (index: number): Node => builder.nodeOf(instruction.operand(index));
  if (floatOperations.test(instruction.kind)) requireNativeFloats(instruction);
  if (isBinaryOpcode(instruction.kind))
    return [graph.binary(instruction.kind, operand(0), operand(1), flags)];
  if (isCastOpcode(instruction.kind))
    return [
      translateCast(instruction.kind, instruction.operand(0), instruction.type, builder, instruction.flags),
    ];
  switch (instruction.kind) {
    case "fneg":
    case "freeze":
      return builder.piecesOf(instruction.value).map((piece) => graph.unary(instruction.kind, piece, flags));
    case "icmp":
    case "fcmp":
      return [
        graph.compare(instruction.predicate, operand(0), operand(1), instruction.kind === "fcmp" ? flags : 0),
      ];
    case "select": {
      const otherwise = builder.piecesOf(instruction.whenFalse);
      return builder
        .piecesOf(instruction.whenTrue)
        .map((piece, index) => translateSelect(flags, operand(0), piece, otherwise[index], graph));
    }
    case "getelementptr":
      return [translateAddress(instruction, instruction.type, builder)];
    case "extractelement":
      return [extractLane(graph, operand(0), operand(1))];
    case "insertelement":
      return [insertLane(graph, operand(0), operand(1), operand(2))];
    case "shufflevector": {
      const type = builder.typeOf(instruction.type);
      const width = operand(0).type.lanes;
      return [
        graph.build(
          type,
          instruction.mask.map((lane) =>
            lane < 0 ? graph.undef(type.element) : graph.lane(operand(Number(lane >= width)), lane % width),
          ),
        ),
      ];
    }
    case "extractvalue": {
      const first = firstPieceOf(instruction.aggregate.type, instruction.indices);
      return builder.piecesOf(instruction.aggregate).slice(first, first + pieceCount(instruction.type));
    }
    case "insertvalue": {
      const [whole, inserted] = [
        builder.piecesOf(instruction.aggregate),
        builder.piecesOf(instruction.element),
      ];
      const first = firstPieceOf(instruction.type, instruction.indices);
      return whole.map((piece, index) => inserted[index - first] ?? piece);
    }
    default:
      return undefined;
  }
}
