// Operations on an integer that is held as two halves. They rely on a shift by the width or more giving zero.
import type { Graph } from "../graph.ts";
import type { Node } from "../node.ts";
import { f32, f64, i32, i64, i128, intType, noValue, type ValueType } from "../value-type.ts";
import { expandFunnel } from "./operations.ts";
import { pair } from "./parts.ts";
import { unsupportedNode, type Round } from "./round.ts";

type Halves = readonly Node[];

function addOrSubtract({ graph, target }: Round, op: string, [a, b]: Halves, [c, d]: Halves): Node[] {
  if (target.hasOperation(`${op}Pair`, a.type))
    return graph.withResults(`${op}Pair`, [a.type, a.type], [a, b, c, d], {});
  const high = graph.binary(op, b, d);
  const low = graph.binary(op, a, c);
  const carry = op === "add" ? graph.compare("ult", low, a) : graph.compare("ult", a, c);
  return [low, graph.binary(op, high, graph.cast("zext", carry, a.type))];
}

function multiply(graph: Graph, [a, b]: Halves, [c, d]: Halves): Node[] {
  const high = graph.binary(
    "add",
    graph.binary("add", graph.binary("mulhu", a, c), graph.binary("mul", a, d)),
    graph.binary("mul", b, c),
  );
  return [graph.binary("mul", a, c), high];
}

/** The upper half of a product, from the four products of the operands' halves. */
function multiplyHigh(graph: Graph, type: ValueType, left: Halves, right: Halves): Node {
  const [a, b, c, d] = [...left, ...right].map((half) => graph.cast("zext", half, type));
  const upper = (value: Node): Node => graph.binary("lshr", value, type.bits / 2);
  const middle = graph.binary("add", graph.binary("mul", b, c), upper(graph.binary("mul", a, c)));
  const other = graph.binary(
    "add",
    graph.binary("mul", a, d),
    graph.extendInPlace(middle, type.bits / 2, "zext"),
  );
  return graph.binary("add", graph.binary("add", graph.binary("mul", b, d), upper(middle)), upper(other));
}

function shift(graph: Graph, op: string, [low, high]: Halves, amount: Node): Node[] {
  const { bits } = low.type;
  // Bits move from the source half into the other.
  const [source, other, along, against] =
    op === "shl" ? [low, high, "shl", "lshr"] : [high, low, "lshr", "shl"];
  const near = (): Node =>
    graph.binary(
      "or",
      graph.binary(along, other, amount),
      graph.binary(against, source, graph.binary("sub", graph.constant(i32, bits), amount)),
    );
  const far = (): Node => graph.binary(op, source, graph.binary("add", amount, -bits));
  const known = amount.constant;
  const mixed =
    known === undefined
      ? graph.select(graph.compare("sge", amount, bits), far(), near())
      : known >= bits
        ? far()
        : near();
  const plain = graph.binary(op, source, amount);
  return op === "shl" ? [plain, mixed] : [mixed, plain];
}

function compare(graph: Graph, predicate: string, [a, b]: Halves, [c, d]: Halves): Node {
  if (predicate === "eq" || predicate === "ne")
    return graph.compare(
      predicate,
      graph.binary("or", graph.binary("xor", a, c), graph.binary("xor", b, d)),
      0,
    );
  if ((predicate === "slt" && c.is(0n) && d.is(0n)) || (predicate === "sgt" && c.is(-1n) && d.is(-1n)))
    return graph.compare(predicate, b, d);
  const byLow = graph.binary("and", graph.compare("eq", b, d), graph.compare(`u${predicate.slice(1)}`, a, c));
  return graph.binary("or", byLow, graph.compare(`${predicate.slice(0, 2)}t`, b, d));
}

function load(
  { graph, target, partsOf }: Round,
  { type, access, details: { effect }, operands }: Node,
): Node[] {
  const [pointer] = partsOf(operands[0]);
  const half = intType(type.bits / 2);
  if (access.type.bits <= half.bits)
    return [graph.cast(access.extension!, graph.load(half, pointer, access, effect), type)];
  if (access.type === type && access.align >= type.bytes && target.canAccess(half, 2, access))
    return graph.withResults("load", [half, half], [pointer], {
      access: { ...access, type: half.times(2) },
      effect,
    });
  const rest = intType(access.type.bits - half.bits);
  return [
    graph.load(half, ...graph.part(pointer, access, half, 0), effect),
    graph.load(half, ...graph.part(pointer, access, rest, half.bytes), effect),
  ];
}

function store({ graph, target, partsOf }: Round, { access, details: { effect }, operands }: Node): Node[] {
  const [[pointer], [low, high]] = operands.map(partsOf);
  const half = low.type;
  if (access.type.bits <= half.bits) return [graph.store(low, pointer, access, effect)];
  if (
    access.type.bits === 2 * half.bits &&
    access.align >= access.type.bytes &&
    target.canAccess(half, 2, access)
  )
    return [
      graph.node("store", noValue, [pointer, low, high], {
        access: { ...access, type: half.times(2) },
        effect,
      }),
    ];
  const rest = intType(access.type.bits - half.bits);
  return [
    graph.store(low, ...graph.part(pointer, access, half, 0), effect),
    graph.store(high, ...graph.part(pointer, access, rest, half.bytes), effect),
  ];
}

/** Converts the top 64 bits, with the lowest of them set if any below is, so that there is only one rounding. */
function toFloat(graph: Graph, value: Node, type: ValueType, signed: boolean): Node {
  const size = signed ? graph.unary("abs", value) : value;
  const dropped = graph.binary(
    "smax",
    graph.binary("sub", graph.constant(i32, 64), graph.cast("trunc", graph.unary("ctlz", size), i32)),
    0,
  );
  const top = graph.binary("lshr", size, dropped);
  const isInexact = graph.compare("ne", graph.binary("shl", top, dropped), size);
  const rounded = graph.cast(
    "uitofp",
    graph.binary("or", graph.cast("trunc", top, i64), graph.cast("zext", isInexact, i64)),
    type,
  );
  const [bias, fraction] = type === f64 ? [1023, 52] : [127, 23];
  const scale = graph.binary(
    "shl",
    graph.resize(graph.binary("add", dropped, bias), intType(type.bits)),
    fraction,
  );
  const magnitude = graph.binary("fmul", rounded, graph.bitcast(scale, type));
  return signed
    ? graph.select(graph.compare("slt", value, 0), graph.unary("fneg", magnitude), magnitude)
    : magnitude;
}

function fromFloat(graph: Graph, narrow: Node, signed: boolean): Node {
  const value = graph.cast("fpext", narrow, f64);
  const size = graph.unary("fabs", value);
  const high = graph.cast("fptoui", graph.binary("fmul", size, graph.float(f64, 2 ** -64)), i64);
  const rest = graph.binary(
    "fsub",
    size,
    graph.binary("fmul", graph.cast("uitofp", high, f64), graph.float(f64, 2 ** 64)),
  );
  const magnitude = pair(graph, graph.cast("fptoui", rest, i64), high);
  return signed
    ? graph.select(graph.compare("olt", value, 0), graph.negate(magnitude), magnitude)
    : magnitude;
}

/** The result as its halves, or as one node. */
export function expandInteger(node: Node, round: Round): Node[] {
  const { graph, partsOf } = round;
  const { op, type } = node;
  const [left, right, third] = node.operands.map(partsOf);
  const half = intType(Math.ceil(type.bits / 2));
  const whole = ([low, high]: Halves): Node => pair(graph, low, high);
  const each = (make: (index: number) => Node): Node[] => [make(0), make(1)];
  const zero = (): Node => graph.constant(half, 0);
  switch (op) {
    case "constant":
      return each((index) => graph.constant(half, node.constant! >> BigInt(index * half.bits)));
    case "undef":
      return each(() => graph.undef(half));
    case "and":
    case "or":
    case "xor":
      return each((index) => graph.binary(op, left[index], right[index]));
    case "freeze":
      return each((index) => graph.unary(op, left[index]));
    case "select":
      return each((index) => graph.select(left[0], right[index], third[index]));
    case "add":
    case "sub":
      return addOrSubtract(round, op, left, right);
    case "mul":
      return multiply(graph, left, right);
    case "mulhu":
      return [multiplyHigh(graph, type, left, right)];
    case "shl":
    case "lshr":
    case "ashr":
      return shift(graph, op, left, right[0]);
    case "fshl":
    case "fshr":
      return [expandFunnel(graph, op, whole(left), whole(right), third[0])];
    case "icmp":
      return [compare(graph, node.text, left, right)];
    case "smin":
    case "smax":
    case "umin":
    case "umax": {
      const isFirst = compare(graph, `${op[0]}${op.endsWith("min") ? "lt" : "gt"}`, left, right);
      return each((index) => graph.select(isFirst, left[index], right[index]));
    }
    case "abs":
      return [graph.select(graph.compare("slt", left[1], 0), graph.negate(whole(left)), whole(left))];
    case "ctpop":
      return [graph.binary("add", graph.unary(op, left[0]), graph.unary(op, left[1])), zero()];
    case "ctlz":
      return [
        graph.select(
          graph.compare("ne", left[1], 0),
          graph.unary(op, left[1]),
          graph.binary("add", graph.unary(op, left[0]), half.bits),
        ),
        zero(),
      ];
    case "bswap":
    case "bitreverse":
      return each((index) => graph.unary(op, left[1 - index]));
    case "sextInPlace": {
      if (node.index > half.bits)
        return [left[0], graph.extendInPlace(left[1], node.index - half.bits, "sext")];
      const low = graph.extendInPlace(left[0], node.index, "sext");
      return [low, graph.binary("ashr", low, half.bits - 1)];
    }
    case "load":
    case "store":
      if (node.access.ordering) throw unsupportedNode(node);
      return op === "load" ? load(round, node) : store(round, node);
    case "sitofp":
    case "uitofp":
      if (node.operands[0].type !== i128 || type.float === "bfloat") throw unsupportedNode(node);
      return [
        graph.cast("fptrunc", toFloat(graph, whole(left), type === f64 ? f64 : f32, op === "sitofp"), type),
      ];
    case "fptosi":
    case "fptoui":
      if (type !== i128) throw unsupportedNode(node);
      return [fromFloat(graph, left[0], op === "fptosi")];
    default:
      throw unsupportedNode(node);
  }
}
