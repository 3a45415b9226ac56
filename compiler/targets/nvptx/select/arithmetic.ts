// The instruction for each operation on legal types. A rule gives its text, and its operands if they are not the node's.
import { isNegation, isNot, isSum } from "../../../codegen/graph/combine/arithmetic.ts";
import { isNumber } from "../../../codegen/graph/combine/floats.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import { eitherWay, type RuleContext } from "../../../codegen/graph/rules.ts";
import { bf16, f16, f32, f64, i1, type ValueType } from "../../../codegen/graph/value-type.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { placeholders, ptx, registerTypeName } from "../machine/opcodes.ts";
import { bitField } from "./combines.ts";
import type { Nvptx } from "./legality.ts";

export type Choice = string | readonly [text: string, operands: readonly Node[]];
export type Pattern = (node: Node, context: RuleContext<Nvptx>) => Choice | Node | undefined | false;

/** Such as `s32`, `b64`, `u16x2`, `pred` or `bf16x2`. */
export function typeName(type: ValueType, letter = "b"): string {
  if (letter === "b" && !type.float) return registerTypeName(type.bits);
  return `${type.float ? type.element.name : letter + type.element.bits}${type.isVector ? "x2" : ""}`;
}

/** Only the wider floating-point types, and integers, have immediates. */
const operandsOf = ({ operands }: Node): string =>
  placeholders(operands[0].type.element.bits === 16 && operands[0].type.float ? "" : "i", operands.length);
const ftz = ({ element }: ValueType, target: Nvptx): string =>
  element === f32 || element === f16 ? target.ftz : "";

const integer =
  (mnemonic: string, letter: string): Pattern =>
  (node) =>
    `${mnemonic}.${typeName(node.type, letter)} \t$d0, ${node.type.isVector ? "$0, $1" : operandsOf(node)};`;
const float =
  (mnemonic: string, after = ""): Pattern =>
  (node, { target }) =>
    `${mnemonic}${ftz(node.type, target)}${after}.${typeName(node.type)} \t$d0, ${operandsOf(node)};`;
const shift =
  (mnemonic: string, letter: string): Pattern =>
  ({ type, operands }) =>
    `${mnemonic}.${letter}${type.bits} \t$d0, $${operands[1].op === "constant" ? "i" : ""}0, $i1;`;

/** Without `.rn`, ptxas may fuse the operation with another. */
const rounded =
  (mnemonic: string): Pattern =>
  (node, context) =>
    float(context.target.fusesFreely || node.hasFlag(Flag.contract) ? mnemonic : `${mnemonic}.rn`)(
      node,
      context,
    );

const multiplyAdd: Pattern = (node, { optimises, target }) =>
  optimises &&
  node.type.isInteger &&
  isSum(node) &&
  eitherWay(node, (product, addend): Choice | false => {
    const isWide = product.op === "mulWide" && target.options["nvptx-mad-wide-opt"];
    const mnemonic = isWide ? `wide.${product.text}${node.type.bits / 2}` : `lo.s${node.type.bits}`;
    return (
      (product.op === "mul" || isWide) &&
      product.hasOneUse && [`mad.${mnemonic} \t$d0, $0, $i1, $i2;`, [...product.operands, addend]]
    );
  });

const extractField: Pattern = (node) => {
  const field = bitField(node);
  return (
    field && [
      `bfe.${field.signed ? "s" : "u"}${node.type.bits} \t$d0, $0, ${field.start}, ${field.length};`,
      [field.value],
    ]
  );
};

const truncate: Pattern = ({ type, operands: [value] }, { graph }) => {
  if (type === i1)
    return graph.compare("ne", ptx(graph, value.type, `and.b${value.type.bits} \t$d0, $0, 1;`, [value]), 0);
  const isUpperHalf =
    (value.op === "lshr" || value.op === "ashr") &&
    2 * type.bits === value.type.bits &&
    value.operands[1].is(BigInt(type.bits));
  return isUpperHalf
    ? [`{ .reg .b${type.bits} tmp; mov.b${value.type.bits} {tmp, $d0}, $0; }`, [value.operands[0]]]
    : `cvt.u${type.bits}.u${value.type.bits} \t$d0, $0;`;
};

const extend: Pattern = ({ op, type, operands: [value] }) => {
  if (value.type === i1) return `selp.b${type.bits} \t$d0, ${op === "zext" ? 1 : -1}, 0, $0;`;
  return op === "sext"
    ? `cvt.s${type.bits}.s${value.type.bits} \t$d0, $0;`
    : `cvt.u${type.bits}.u${value.type.bits} \t$d0, $0;`;
};

const convert =
  (rounding: string, letter = "b"): Pattern =>
  ({ op, type, operands: [{ type: from }] }, { target }) => {
    const flushes = (type === f32 && !op.endsWith("tofp")) || (from === f32 && type !== f16 && type !== bf16);
    return `cvt${rounding}${flushes && (from !== bf16 || target.subtarget.has(90, 78)) ? target.ftz : ""}.${typeName(type, letter)}.${typeName(from, letter)} \t$d0, $0;`;
  };

/** Whether the root is approximate: by the options if they were given, and else by the flags. */
const isApproximateRoot = (root: Node, { options }: Nvptx): boolean =>
  root.type === f32 && (!options["nvptx-prec-sqrtf32"] || root.hasFlag(Flag.afn));

const reciprocalRoot: Pattern = ({ type, operands: [one, root] }, { target }) => {
  if (type !== f32 || !isNumber(one, 1) || !target.options["nvptx-rsqrt-approx-opt"]) return undefined;
  if (root.op === "machine" && root.text.startsWith("sqrt.approx")) return [`r${root.text}`, root.operands];
  return (
    root.op === "sqrt" &&
    isApproximateRoot(root, target) && [`rsqrt.approx${target.ftz}.f32 \t$d0, $0;`, root.operands]
  );
};

const divide: Pattern = (node, { graph, target }) => {
  const {
    type,
    operands: [dividend, divisor],
  } = node;
  if (type === f64 && isNumber(dividend, -1))
    return graph.unary("fneg", graph.binary("fdiv", graph.float(f64, 1), divisor));
  if (type === f64 && isNumber(dividend, 1) && divisor.op === "fneg")
    return graph.unary("fneg", graph.binary("fdiv", dividend, divisor.operands[0]));
  const level =
    type === f64 ? "3" : (target.options["nvptx-prec-divf32"] ?? (node.hasFlag(Flag.afn) ? "0" : "2"));
  const suffix = `${level === "3" ? "" : target.ftz}.${type.name}`;
  if (isNumber(dividend, 1)) return `rcp.${level < "2" ? "approx" : "rn"}${suffix} \t$d0, $1;`;
  return `div.${["approx", "full", "rn", "rn"][Number(level)]}${suffix} \t$d0, $0, $i1;`;
};

const unordered: Readonly<Record<string, string | undefined>> = { ord: "num", uno: "nan" };

export function floatComparison({ text, flags, operands: [{ type }] }: Node, target: Nvptx): string {
  const relation =
    unordered[text] ?? text.slice(1) + (text.startsWith("u") && !(flags & Flag.nnan) ? "u" : "");
  return `setp.${relation}${ftz(type, target)}.${typeName(type)}`;
}

const compareIntegers: Pattern = ({ text, operands }) => {
  const isByte = (value: Node): boolean =>
    value.op === "trunc" &&
    value.operands[0].op === "prmt" &&
    (value.operands[0].details.value ?? 0n) >> 8n === 0xff_ffffn;
  const inputs = operands.every(isByte) ? operands.map((value) => value.operands[0]) : operands;
  return [
    `setp.${text.slice(-2)}.${text.length === 2 ? "b" : text[0]}${inputs[0].type.bits} \t$d0, $i0, $i1;`,
    inputs,
  ];
};

export const arithmeticPatterns: Readonly<Record<string, Pattern | readonly Pattern[]>> = {
  add: [multiplyAdd, integer("add", "s")],
  sub: [(node) => isNegation(node) && `neg.s${node.type.bits} \t$d0, $1;`, integer("sub", "s")],
  mul: integer("mul.lo", "s"),
  mulhs: integer("mul.hi", "s"),
  mulhu: integer("mul.hi", "u"),
  mulWide: ({ text, type }) => `mul.wide.${text}${type.bits / 2} \t$d0, $0, $i1;`,
  sdiv: integer("div", "s"),
  udiv: integer("div", "u"),
  srem: integer("rem", "s"),
  urem: integer("rem", "u"),
  smin: integer("min", "s"),
  umin: integer("min", "u"),
  smax: integer("max", "s"),
  umax: integer("max", "u"),
  abs: integer("abs", "s"),
  and: [extractField, ({ type }) => `and.${typeName(type)} \t$d0, $0, $i1;`],
  or: [multiplyAdd, ({ type }) => `or.${typeName(type)} \t$d0, $0, $i1;`],
  xor: (node) =>
    isNot(node) ? `not.${typeName(node.type)} \t$d0, $0;` : `xor.${typeName(node.type)} \t$d0, $0, $i1;`,
  shl: shift("shl", "b"),
  lshr: [extractField, shift("shr", "u")],
  ashr: [extractField, shift("shr", "s")],
  fshl: ({ operands: [high, low, amount] }) => ["shf.l.wrap.b32 \t$d0, $0, $1, $i2;", [low, high, amount]],
  fshr: ({ operands: [high, low, amount] }) => ["shf.r.wrap.b32 \t$d0, $0, $1, $i2;", [low, high, amount]],
  addPair: () => "add.cc.s64 \t$d0, $i0, $i2;\n\taddc.cc.s64 \t$d1, $i1, $i3;",
  subPair: () => "sub.cc.s64 \t$d0, $i0, $i2;\n\tsubc.cc.s64 \t$d1, $i1, $i3;",
  ctpop: integer("popc", "b"),
  ctlz: integer("clz", "b"),
  bitreverse: integer("brev", "b"),
  prmt: ({ operands: [, , selector] }) =>
    `prmt.b32 \t$d0, $i0, $i1, ${selector.op === "constant" ? `0x${selector.constant!.toString(16)}U` : "$2"};`,
  trunc: truncate,
  zext: extend,
  sext: extend,
  anyext: extend,
  sextInPlace: ({ type, index }) => `cvt.s${type.bits}.s${index} \t$d0, $0;`,
  icmp: compareIntegers,
  select: ({ type }) =>
    `selp.${type === f32 || type === f64 ? type.name : `b${type.bits}`} \t$d0, $i1, $i2, $0;`,

  fadd: rounded("add"),
  fsub: rounded("sub"),
  fmul: rounded("mul"),
  fdiv: [reciprocalRoot, divide],
  fma: float("fma.rn"),
  fneg: float("neg"),
  fabs: float("abs"),
  sqrt: (node, context) =>
    float(isApproximateRoot(node, context.target) ? "sqrt.approx" : "sqrt.rn")(node, context),
  minnum: float("min"),
  maxnum: float("max"),
  minimum: float("min", ".NaN"),
  maximum: float("max", ".NaN"),
  copysign: ({ type }) => `copysign.${type.name} \t$d0, $1, $0;`,
  sin: float("sin.approx"),
  cos: float("cos.approx"),
  tanh: (node, { target }) => target.hasOperation("tanh", node.type) && "tanh.approx.f32 \t$d0, $0;",
  log2: float("lg2.approx"),
  exp2: ({ type }, { target }) =>
    `ex2.approx${type.element === bf16 ? ".ftz" : type === f32 ? target.ftz : ""}.${typeName(type)} \t$d0, $0;`,
  floor: convert(".rmi"),
  ceil: convert(".rpi"),
  ftrunc: convert(".rzi"),
  rint: convert(".rni"),
  fpext: convert(""),
  fptrunc: convert(".rn"),
  sitofp: convert(".rn", "s"),
  uitofp: convert(".rn", "u"),
  fptosi: convert(".rzi", "s"),
  fptoui: convert(".rzi", "u"),
  fcmp: (node, { target }) => `${floatComparison(node, target)} \t$d0, ${operandsOf(node)};`,
};
