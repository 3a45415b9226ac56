// The instruction for each integer operation on legal types.
import { isNegation, isNot, isSum } from "../../../codegen/graph/combine/arithmetic.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import { eitherWay } from "../../../codegen/graph/rules.ts";
import { f32, f64, i1, i16, i32 } from "../../../codegen/graph/value-type.ts";
import { ptx } from "../machine/opcodes.ts";
import { bitField } from "./combines.ts";
import { operandsOf, typeName, type Choice, type Pattern, type Patterns } from "./pattern.ts";

const integer =
  (mnemonic: string, letter: string): Pattern =>
  (node) =>
    `${mnemonic}.${typeName(node.type, letter)} \t$d0, ${node.type.isVector ? "$0, $1" : operandsOf(node)};`;

const shift =
  (mnemonic: string, letter: string): Pattern =>
  ({ type, operands }) =>
    `${mnemonic}.${letter}${type.bits} \t$d0, $${operands[1].op === "constant" ? "i" : ""}0, $i1;`;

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
  const isLowLane = value.op === "lane" && value.index === 0 && value.type === i16;
  if (op === "sext" && type === i32 && isLowLane) return ["cvt.s32.s16 \t$d0, $0;", value.operands];
  if (value.type === i1) return `selp.b${type.bits} \t$d0, ${op === "zext" ? 1 : -1}, 0, $0;`;
  return op === "sext"
    ? `cvt.s${type.bits}.s${value.type.bits} \t$d0, $0;`
    : `cvt.u${type.bits}.u${value.type.bits} \t$d0, $0;`;
};

const extendInPlace: Pattern = ({ type, index, operands: [value] }) =>
  type === i16 && value.op === "trunc" && value.operands[0].type === i32
    ? ["cvt.s8.s32 \t$d0, $0;", value.operands]
    : `cvt.s${type.bits}.s${index} \t$d0, $0;`;

function spreadsSign({ operands: [, , { constant = 0n }] }: Node): boolean {
  return constant >> 4n === ((constant & 7n) | 8n) * 0x111n;
}

const compareIntegers: Pattern = ({ text, operands }) => {
  // Bytes that `prmt` has extended compare as words just as they do as halves of words.
  const isByte = ({ op, operands: [word] }: Node): boolean =>
    op === "trunc" &&
    word.op === "prmt" &&
    (spreadsSign(word) || (word.details.value ?? 0n) >> 8n === 0xff_ffffn);
  const inputs = operands.every(isByte) ? operands.map((value) => value.operands[0]) : operands;
  return [
    `setp.${text.slice(-2)}.${text.length === 2 ? "b" : text[0]}${inputs[0].type.bits} \t$d0, $i0, $i1;`,
    inputs,
  ];
};

export const arithmeticPatterns: Patterns = {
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
  fshr: ({ operands: [high, low, amount] }) =>
    amount.op === "shl" && amount.operands[1].is(3n)
      ? ["prmt.b32.f4e \t$d0, $0, $1, $2;", [low, high, amount.operands[0]]]
      : ["shf.r.wrap.b32 \t$d0, $0, $1, $i2;", [low, high, amount]],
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
  sextInPlace: extendInPlace,
  icmp: compareIntegers,
  select: ({ type }) =>
    `selp.${type === f32 || type === f64 ? type.name : `b${type.bits}`} \t$d0, $i1, $i2, $0;`,
};
