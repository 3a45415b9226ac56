// Chooses each node's instruction, and fills in its operands: registers, immediates, symbols and addresses.
import { isSum } from "../../../codegen/graph/combine/arithmetic.ts";
import type { Selected } from "../../../codegen/graph/emit.ts";
import { unsupportedNode } from "../../../codegen/graph/legalise/round.ts";
import { Node } from "../../../codegen/graph/node.ts";
import type { RuleContext } from "../../../codegen/graph/rules.ts";
import { f32, i32, type ValueType } from "../../../codegen/graph/value-type.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { immediate, use, type Operand } from "../../../codegen/mir/operands.ts";
import {
  branchOpcode,
  jumpOpcode,
  localStackPointer,
  opcodeOf,
  placeholders,
  registerTypeName,
  stackPointer,
  templateOf,
  type Placeholder,
} from "../machine/opcodes.ts";
import { Space, spaceNames } from "../subtarget.ts";
import { arithmeticPatterns } from "./arithmetic.ts";
import { orderingQualifier, spaceQualifier } from "./atomics.ts";
import { floatPatterns } from "./floats.ts";
import type { Nvptx } from "./legality.ts";
import { unpack } from "./packs.ts";
import { typeName, type Choice, type Pattern, type Patterns } from "./pattern.ts";

export function literalText({ bits, float }: ValueType, value: bigint): string {
  if (!float) return String(BigInt.asIntN(bits, value));
  return `0${{ 16: "x", 32: "f", 64: "d" }[bits]}${value
    .toString(16)
    .toUpperCase()
    .padStart(bits / 4, "0")}`;
}

const named = (name: string): Operand => ({ kind: "symbol", name, offset: 0n });
const throughBitcasts = (node: Node): Node =>
  node.op === "bitcast" && node.type.isVector ? node.operands[0] : node;

/** An address is a register, a symbol or the frame, plus a 32-bit offset. */
function address(node: Node): [Node | Operand, Operand] {
  let [base, offset] = [node, 0n];
  while (isSum(base) && base.operands[1].op === "constant") {
    const total = offset + base.operands[1].signedConstant!;
    if (total !== BigInt.asIntN(32, total)) break;
    [base, offset] = [base.operands[0], total];
  }
  if (base.op === "frame") return [use(stackPointer), immediate(offset + BigInt(base.text))];
  return [base.op === "symbol" ? named(base.text) : base, immediate(offset)];
}

function bind(form: Placeholder["form"], operand: Node): Node | Operand {
  if (operand.op === "operand") return operand.details.machine!;
  const value = throughBitcasts(operand);
  if (form === "i" && value.op === "constant") return named(literalText(value.type, value.constant!));
  return form === "s" && operand.op === "symbol" ? named(operand.text) : operand;
}

function memoryMnemonic(node: Node, count: number, { subtarget }: Nvptx): string {
  const { op, access, origin } = node;
  const isCached = access.invariant && access.space === Space.global && subtarget.sm >= 32;
  const head = access.uniform
    ? "ldu.global"
    : isCached
      ? "ld.global.nc"
      : `${op === "load" ? "ld" : "st"}${orderingQualifier(access, op, subtarget, origin)}${spaceQualifier(access.space, origin)}`;
  if (op === "store" && access.space === Space.const) throw unsupportedNode(node);
  return `${head}${count > 1 ? `.v${count}` : ""}.${access.extension === "sext" ? "s" : "b"}${access.type.bits / count}`;
}

const listed = (list: string, count: number): string => (count > 1 ? `{${list}}` : list);

/** A sign extension reads the low lane where it is. */
const needsRegister = ({ index, users }: Node): boolean =>
  index > 0 || [...users].some(({ op, type }) => op !== "sext" || type !== i32);

const selectLane: Pattern = ({ type, index, operands: [pack] }, { graph, target }) => {
  const usesOther = [...pack.users].some(
    (user) => user.op === "lane" && user.index !== index && needsRegister(user),
  );
  if (usesOther) return unpack(graph, pack, type)[index];
  if (target.subtarget.ptx >= 71)
    return `mov.b${pack.type.bits} \t{${index === 0 ? "$d0, _" : "_, $d0"}}, $0;`;
  return `{ .reg .b${type.bits} tmp; mov.b${pack.type.bits} {${index === 0 ? "$d0, tmp" : "tmp, $d0"}}, $0; }`;
};

/** One conversion rounds two floats into a pack. */
const roundPair: Pattern = ({ type, operands }, { target }) => {
  const isRounded = operands.every(
    (lane) => lane.op === "fptrunc" && lane.hasOneUse && lane.operands[0].type === f32,
  );
  return (
    isRounded &&
    type.bits === 32 &&
    target.hasOperation("maxnum", type) && [
      `cvt.rn.${typeName(type)}.f32 \t$d0, $0, $1;`,
      operands.map((lane) => lane.operands[0]).reverse(),
    ]
  );
};

const join: Pattern = ({ type }) => `mov.b${type.bits} \t$d0, {$0, $1};`;

const selectAddressCast: Pattern = (
  { type, text, index: space, operands: [pointer] },
  { graph, optimises },
) => {
  const isLocalFrame = optimises && pointer.op === "frame" && text === ".to" && space === Space.local;
  if (!isLocalFrame) return `cvta${text}.${spaceNames[space]}.u${type.bits} \t$d0, $0;`;
  return [
    `add.u${type.bits} \t$d0, $0, ${pointer.text};`,
    [graph.node("operand", type, [], { machine: use(localStackPointer), text: "SPL" })],
  ];
};

const patterns: Patterns = {
  ...arithmeticPatterns,
  ...floatPatterns,
  machine: ({ text }) => text,
  bitcast: ({ operands }) => operands[0],
  freeze: ({ operands }) => operands[0],
  constant: (node) => [`mov.${registerTypeName(node.type.bits)} \t$d0, $i0;`, [node]],
  symbol: (node) => [`mov.b${node.type.bits} \t$d0, $s0;`, [node]],
  parameter: ({ type, text }, { graph }) => [
    `mov.b${type.bits} \t$d0, $s0;`,
    [graph.node("symbol", type, [], { text })],
  ],
  frame: ({ type, text }, { graph }) => [
    `add.u${type.bits} \t$d0, $0, ${text};`,
    [graph.node("operand", type, [], { machine: use(stackPointer), text: "SP" })],
  ],
  cvta: selectAddressCast,
  lane: selectLane,
  build: [roundPair, join],
  pair: join,
  load(node, { target }) {
    const count = node.details.results?.length ?? 1;
    return `${memoryMnemonic(node, count, target)} \t${listed(placeholders("d", count), count)}, [$a0];`;
  },
  store(node, { target }) {
    const count = node.operands.length - 1;
    return `${memoryMnemonic(node, count, target)} \t[$a0], ${listed(placeholders("i", count, 1), count)};`;
  },
};

function traitsOf({ op, details: { traits, access, effect } }: Node): number {
  if (!access) return traits ?? 0;
  if (effect?.kind === "write") return op === "store" ? Trait.store : Trait.load | Trait.sideEffects;
  return access.invariant ? Trait.mayFault : Trait.load;
}

const patternsByOp = new Map(Object.entries(patterns).map(([op, listed]) => [op, [listed].flat()]));

export function selectNode(node: Node, context: RuleContext<Nvptx>): Selected | Node {
  if (node.op === "jump")
    return {
      opcode: node.operands.length > 0 ? branchOpcode : jumpOpcode,
      uses: [...node.operands, node.details.machine!],
    };
  let choice: Choice | Node | undefined | false;
  for (const pattern of patternsByOp.get(node.op) ?? []) choice ||= pattern(node, context);
  if (!choice) throw unsupportedNode(node);
  if (choice instanceof Node) return choice;
  const opcode = opcodeOf(typeof choice === "string" ? choice : choice[0], traitsOf(node));
  const operands = typeof choice === "string" ? node.operands : choice[1];
  const { inputs, hasSeveralLines } = templateOf(opcode);
  const uses: (Node | Operand)[] = [];
  for (const { form, index } of inputs) {
    if (form === "a") uses.push(...address(operands[index]));
    else uses.push(bind(form, operands[index]));
  }
  // An operand that a given text does not mention is still read.
  if (node.op === "machine") {
    const mentioned = new Set(inputs.map(({ index }) => index));
    for (const [index, operand] of operands.entries())
      if (!mentioned.has(index)) uses.push(bind("", operand));
  }
  return { opcode, uses, writesEarly: hasSeveralLines };
}
