// What is simplified as soon as a node is asked for: constants, identities, and casts of casts.
import {
  countOnes,
  funnelAmount,
  funnelLeft,
  leadingZeros,
  lowMask,
  magnitude,
  reverseGroups,
  signBit,
} from "../../analysis/values/integers.ts";
import { constantInt, type ConstantInt } from "../../ir/constants.ts";
import {
  addFloats,
  compareFloats,
  convertFloat,
  divideFloats,
  floatFromInteger,
  floatToInteger,
  multiplyFloats,
  subtractFloats,
} from "../../ir/float-arithmetic.ts";
import type { FloatKind } from "../../ir/float.ts";
import { evaluateIntegers, type IntegerOpcode } from "../../ir/fold/arithmetic.ts";
import { compareIntegers } from "../../ir/fold/comparisons.ts";
import { floatPredicates, type FloatPredicate, type IntegerPredicate } from "../../ir/opcodes.ts";
import type { Graph } from "./graph.ts";
import type { Details, Node } from "./node.ts";
import type { ValueType } from "./value-type.ts";

const commutative = new Set(
  "add mul mulhs mulhu and or xor smin smax umin umax fadd fmul minnum maxnum minimum maximum".split(" "),
);
const integerArithmetic = new Set("add sub mul sdiv udiv srem urem and or xor".split(" "));
/** Whatever one operand is, the other can make the result anything. */
const keepsUndefined = new Set(["add", "sub", "xor"]);
const floatArithmetic: Readonly<
  Record<string, ((left: bigint, right: bigint, kind: FloatKind) => bigint) | undefined>
> = {
  fadd: addFloats,
  fsub: subtractFloats,
  fmul: multiplyFloats,
  fdiv: divideFloats,
};
const outcomes = { equal: 1, greater: 2, less: 4, unordered: 8 };

export const isExtension = (op: string): boolean => op === "zext" || op === "sext" || op === "anyext";

/** Whether it is a constant, or a vector of constants. */
export function isConstantNode(node: Node): boolean {
  return (
    node.op === "constant" ||
    (node.op === "build" && node.operands.every(({ op }) => op === "constant" || op === "undef"))
  );
}

/** The constant that it is, or that it has in every lane. */
export function uniformConstant(node: Node): bigint | undefined {
  const [first] = node.operands;
  return node.op === "build" && node.operands.every((lane) => lane === first)
    ? first.constant
    : node.constant;
}

function evaluate(
  graph: Graph,
  op: string,
  type: ValueType,
  operands: Node[],
  details: Details,
): bigint | boolean | undefined {
  const [a, b, c] = operands.map((operand) => operand.constant!);
  const [signedA, signedB] = operands.map((operand) => operand.signedConstant!);
  const { bits, float } = operands[0].type;
  const asIr = (value: bigint): ConstantInt => constantInt(graph.context.integer(bits), value);
  if (integerArithmetic.has(op)) return evaluateIntegers(op as IntegerOpcode, asIr(a), asIr(b));
  // prettier-ignore
  switch (op) {
    case "shl": return b >= bits ? 0n : a << b;
    case "lshr": return a >> b;
    case "ashr": return signedA >> b;
    case "mulhu": return (a * b) >> BigInt(bits);
    case "mulhs": return (signedA * signedB) >> BigInt(bits);
    case "smin": case "smax": return signedA < signedB === (op === "smin") ? a : b;
    case "umin": case "umax": return a < b === (op === "umin") ? a : b;
    case "abs": return magnitude(signedA);
    case "ctpop": return BigInt(countOnes(a));
    case "ctlz": return BigInt(leadingZeros(a, bits));
    case "bswap": return reverseGroups(a, bits, 8);
    case "bitreverse": return reverseGroups(a, bits, 1);
    case "fshl": case "fshr": return funnelLeft(a, b, funnelAmount(`llvm.${op}`, c, bits), bits);
    case "zext": case "anyext": case "trunc": case "freeze": return a;
    case "bitcast": return a;
    case "sext": return signedA;
    case "sextInPlace": return BigInt.asIntN(details.index!, a);
    case "pair": return a | (b << BigInt(bits));
    case "half": return a >> BigInt(details.index! * type.bits);
    case "icmp": return compareIntegers(details.text as IntegerPredicate, asIr(a), asIr(b));
    case "fcmp": return (floatPredicates.indexOf(details.text as FloatPredicate) & outcomes[compareFloats(a, b, float!)]) !== 0;
    case "fneg": return a ^ signBit(bits);
    case "fabs": return a & lowMask(bits - 1);
    case "fpext": case "fptrunc": return convertFloat(a, float!, type.float!);
    case "sitofp": return floatFromInteger(signedA, type.float!);
    case "uitofp": return floatFromInteger(a, type.float!);
    case "fptosi": case "fptoui": return floatToInteger(a, float!);
    default: return floatArithmetic[op]?.(a, b, float!);
  }
}

function foldIdentity(op: string, [left, right]: Node[]): Node | undefined {
  const value = uniformConstant(right);
  if (value === undefined) return left === right && /^(and|or|[su]m(in|ax))$/.test(op) ? left : undefined;
  const isAllOnes = value === lowMask(right.type.element.bits);
  // prettier-ignore
  switch (op) {
    case "add": case "sub": case "xor": case "shl": case "lshr": case "ashr": return value === 0n ? left : undefined;
    case "or": return value === 0n ? left : isAllOnes ? right : undefined;
    case "and": return value === 0n ? right : isAllOnes ? left : undefined;
    case "mul": return value === 0n ? right : value === 1n ? left : undefined;
    case "mulhu": case "mulhs": return value === 0n ? right : undefined;
    case "udiv": case "sdiv": return value === 1n ? left : undefined;
    default: return undefined;
  }
}

function foldCast(graph: Graph, op: string, type: ValueType, value: Node): Node | undefined {
  const [inner] = value.operands;
  if (value.type === type) return value;
  if (value.op === "undef")
    return op === "zext" || op === "sext" ? graph.constant(type, 0) : graph.undef(type);
  if (op === "bitcast") return value.op === "bitcast" ? graph.bitcast(inner, type) : undefined;
  if (op === "trunc")
    return value.op === "trunc" || isExtension(value.op) ? graph.resize(inner, type, value.op) : undefined;
  if (isExtension(value.op) && (op === value.op || op === "anyext" || (op === "sext" && value.op === "zext")))
    return graph.cast(value.op, inner, type);
  return op === "anyext" && value.op === "trunc" && inner.type === type ? inner : undefined;
}

/** The one vector whose lanes these are, in order. */
function wholeVector(type: ValueType, lanes: readonly Node[]): Node | undefined {
  const source = lanes.find((lane) => lane.op !== "undef")?.operands[0];
  const isInPlace = (lane: Node, index: number): boolean =>
    lane.op === "undef" || (lane.op === "lane" && lane.index === index && lane.operands[0] === source);
  return source?.type === type && lanes.every(isInPlace) ? source : undefined;
}

export function foldNode(
  graph: Graph,
  op: string,
  type: ValueType,
  operands: Node[],
  details: Details,
): Node | undefined {
  if (details.effect || op === "machine") return undefined;
  const [first, second, third] = operands;
  if (!type.isVector && operands.every((operand) => operand.op === "constant")) {
    const value = evaluate(graph, op, type, operands, details);
    if (value !== undefined) return graph.constant(type, BigInt(value));
  }
  // prettier-ignore
  switch (op) {
    case "zext": case "sext": case "anyext": case "trunc": case "bitcast": return foldCast(graph, op, type, first);
    case "lane": return first.op === "build" ? graph.resize(first.operands[details.index!], type, "anyext") : first.op === "undef" ? graph.undef(type) : undefined;
    case "half": return first.op === "pair" ? first.operands[details.index!] : first.op === "undef" ? graph.undef(type) : undefined;
    case "build": return operands.every((lane) => lane.op === "undef") ? graph.undef(type) : wholeVector(type, operands);
    case "fneg": return first.op === "fneg" ? first.operands[0] : undefined;
    case "freeze": return first.op === "undef" ? graph.constant(type, 0) : undefined;
    case "select": return first.op === "constant" ? (first.constant ? second : third) : second === third || third.op === "undef" ? second : second.op === "undef" ? third : undefined;
  }
  if (operands.length !== 2) return undefined;
  if (keepsUndefined.has(op) && first !== second && (first.op === "undef" || second.op === "undef"))
    return graph.undef(type);
  if (commutative.has(op) && isConstantNode(first) && !isConstantNode(second))
    return graph.node(op, type, [second, first], details);
  return type.float ? undefined : foldIdentity(op, operands);
}
