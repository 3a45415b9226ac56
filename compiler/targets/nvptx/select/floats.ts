// The instruction for each floating-point operation on legal types.
import { isNumber } from "../../../codegen/graph/combine/floats.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import { eitherWay } from "../../../codegen/graph/rules.ts";
import { bf16, f16, f32, f64, type ValueType } from "../../../codegen/graph/value-type.ts";
import { Flag } from "../../../ir/opcodes.ts";
import type { Nvptx } from "./legality.ts";
import { operandsOf, typeName, type Choice, type Pattern, type Patterns } from "./pattern.ts";

const ftz = ({ element }: ValueType, target: Nvptx): string =>
  element === f32 || element === f16 ? target.ftz : "";

const float =
  (mnemonic: string, after = ""): Pattern =>
  (node, { target }) =>
    `${mnemonic}${ftz(node.type, target)}${after}.${typeName(node.type)} \t$d0, ${operandsOf(node)};`;

/** Without `.rn`, ptxas may fuse the operation with another. */
const rounding = (node: Node, { fusesFreely }: Nvptx): string =>
  fusesFreely || node.hasFlag(Flag.contract) ? "" : ".rn";

const rounded =
  (mnemonic: string): Pattern =>
  (node, context) =>
    float(mnemonic + rounding(node, context.target))(node, context);

/** As in LLVM, only the second operand may be an immediate. */
const subtractFloats: Pattern = (node, { target }) =>
  `sub${rounding(node, target)}${ftz(node.type, target)}.${typeName(node.type)} \t$d0, ${operandsOf(node).replace("$i0", "$$0")};`;

/** The 16-bit float that a float was extended from, where one instruction can take that in its place. */
function narrowSource({ op, type, operands: [source] }: Node, { subtarget, ftz }: Nvptx): Node | undefined {
  return op === "fpext" && type === f32 && !ftz && subtarget.has(100, 86) ? source : undefined;
}

const mixedSum =
  (mnemonic: "add" | "sub"): Pattern =>
  (node, { target }) => {
    const choose = (one: Node, other: Node): Choice | undefined => {
      const narrow = other.op === "constant" ? undefined : narrowSource(one, target);
      return narrow && [`${mnemonic}.rn.f32.${narrow.type.name} \t$d0, $0, $1;`, [narrow, other]];
    };
    return mnemonic === "add" ? eitherWay(node, choose) : choose(node.operands[0], node.operands[1]);
  };

const mixedMultiplyAdd: Pattern = ({ operands }, { target }) => {
  const [left, right] = operands.map((operand) => narrowSource(operand, target));
  return (
    left &&
    left.type === right?.type && [
      `fma.rn.f32.${left.type.name} \t$d0, $0, $1, $2;`,
      [left, right, operands[2]],
    ]
  );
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

export const floatPatterns: Patterns = {
  fadd: [mixedSum("add"), rounded("add")],
  fsub: [mixedSum("sub"), subtractFloats],
  fmul: rounded("mul"),
  fdiv: [reciprocalRoot, divide],
  fma: [mixedMultiplyAdd, float("fma.rn")],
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
