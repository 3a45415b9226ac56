// The selection graph of one block: its operations, each once, linked to their operands and users.
import { lowMask } from "../../analysis/values/integers.ts";
import type { Context } from "../../ir/context.ts";
import { floatFromNumber } from "../../ir/float.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import { foldNode } from "./fold.ts";
import { Node, noDetails, type Access, type Details, type Effect } from "./node.ts";
import { i1, i32, noValue, type ValueType } from "./value-type.ts";

/** A second operand. A number is a constant of the first operand's type. */
export type NodeLike = Node | bigint | number;

export const isShift = (op: string): boolean => op === "shl" || op === "lshr" || op === "ashr";
const isTimeless = (op: string): boolean => op === "constant" || op === "undef" || op === "operand";

function keyOf(op: string, type: ValueType, operands: readonly Node[], details: Details): string {
  let key = `${op} ${type.name}`;
  for (const operand of operands) key += ` ${operand.id}`;
  if (details === noDetails) return key;
  const { value, text, index, access, effect, results } = details;
  if (value !== undefined) key += `=${value}`;
  if (text !== undefined) key += `"${text}`;
  if (index !== undefined) key += `#${index}`;
  if (access)
    key += `[${access.space} ${access.type.name} ${access.extension} ${access.invariant} ${access.uniform}`;
  if (effect) key += `@${effect.step}`;
  if (results) key += `:${results.length}${results[0]?.name}`;
  return key;
}

export class Graph {
  readonly context: Context;
  /** Writes and exports. */
  readonly roots = new Set<Node>();
  /** What new nodes take as their position and origin. */
  order = 1;
  origin: Instruction | undefined = undefined;
  /** Called with each node that is new, or whose operands or users have changed. */
  onChange: ((node: Node) => void) | undefined = undefined;
  private readonly nodes = new Map<string, Node>();
  private nextId = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** Makes new nodes stand where this one does. */
  moveTo(node: Node): void {
    this.order = node.order;
    this.origin = node.origin;
  }

  /** The node for an operation, which may be a simpler one or one that exists already. */
  node(op: string, type: ValueType, operands: Node[] = [], details: Details = noDetails): Node {
    const folded = operands.length > 0 ? foldNode(this, op, type, operands, details) : undefined;
    if (folded) return folded;
    const isRoot = details.effect !== undefined && details.effect.kind !== "read";
    const key = isRoot ? "" : keyOf(op, type, operands, details);
    const existing = isRoot ? undefined : this.nodes.get(key);
    if (existing) return this.merged(existing, this.order, details);

    const node = new Node(
      this.nextId++,
      op,
      type,
      operands,
      details,
      isTimeless(op) ? 0 : this.order,
      this.origin,
    );
    for (const operand of operands) operand.users.add(node);
    if (isRoot) this.roots.add(node);
    else this.nodes.set((node.key = key), node);
    this.onChange?.(node);
    return node;
  }

  private merged(node: Node, order: number, { flags = 0 }: Details): Node {
    node.order = Math.min(node.order, order);
    if ((node.flags & flags) !== node.flags) node.details = { ...node.details, flags: node.flags & flags };
    return node;
  }

  /** The same operation on other operands. */
  copy(node: Node, operands: Node[], type: ValueType = node.type): Node {
    return this.node(node.op, type, operands, node.details);
  }

  /** For a vector type, the constant in every lane. */
  constant(type: ValueType, value: bigint | number): Node {
    if (type.isVector) return this.splat(type, this.constant(type.element, value));
    return this.node("constant", type, [], { value: BigInt.asUintN(type.bits, BigInt(value)) });
  }

  float(type: ValueType, value: number): Node {
    return this.constant(type, floatFromNumber(value, type.float!));
  }

  undef(type: ValueType): Node {
    return this.node("undef", type);
  }

  splat(type: ValueType, lane: Node): Node {
    return this.node("build", type, Array<Node>(type.lanes).fill(lane));
  }

  unary(op: string, operand: Node, flags = 0): Node {
    return this.node(op, operand.type, [operand], flags ? { flags } : noDetails);
  }

  /** A scalar's shift amount is an i32, and one of the width or more shifts every bit out. */
  binary(op: string, left: Node, right: NodeLike, flags = 0): Node {
    const type = isShift(op) && !left.type.isVector ? i32 : left.type;
    const operand =
      typeof right !== "object" ? this.constant(type, right) : isShift(op) ? this.resize(right, type) : right;
    return this.node(op, left.type, [left, operand], flags ? { flags } : noDetails);
  }

  not(value: Node): Node {
    return this.binary("xor", value, -1);
  }

  negate(value: Node): Node {
    return this.binary("sub", this.constant(value.type, 0), value);
  }

  /** A number is a constant of the left operand's type, floating-point or not. */
  compare(predicate: string, left: Node, right: NodeLike, flags = 0): Node {
    const { type } = left;
    const operand =
      typeof right === "object"
        ? right
        : type.float
          ? this.float(type, Number(right))
          : this.constant(type, right);
    return this.node(type.float ? "fcmp" : "icmp", type.withElement(i1), [left, operand], {
      text: predicate,
      flags,
    });
  }

  select(condition: Node, whenTrue: Node, whenFalse: Node): Node {
    return this.node("select", whenTrue.type, [condition, whenTrue, whenFalse]);
  }

  cast(op: string, value: Node, type: ValueType): Node {
    return value.type === type ? value : this.node(op, type, [value]);
  }

  bitcast(value: Node, type: ValueType): Node {
    return this.cast("bitcast", value, type);
  }

  /** Truncates, or extends as asked. */
  resize(value: Node, type: ValueType, extension = "zext"): Node {
    return this.cast(type.bits < value.type.bits ? "trunc" : extension, value, type);
  }

  /** The value with all but its low bits made copies of the sign, or zero, or left as they are. */
  extendInPlace(value: Node, bits: number, extension: string): Node {
    if (bits >= value.type.bits || extension === "anyext") return value;
    if (extension === "zext") return this.binary("and", value, lowMask(bits));
    return this.node("sextInPlace", value.type, [value], { index: bits });
  }

  lane(vector: Node, index: number): Node {
    return this.node("lane", vector.type.element, [vector], { index });
  }

  /** A vector's lanes, or a scalar alone. */
  lanes(value: Node): Node[] {
    return value.type.isVector
      ? Array.from({ length: value.type.lanes }, (_, index) => this.lane(value, index))
      : [value];
  }

  /** A vector of the lanes, or for a scalar type the only one. */
  build(type: ValueType, lanes: Node[]): Node {
    return type.isVector ? this.node("build", type, lanes) : lanes[0];
  }

  /** The results of a node that may have several. */
  results(node: Node): Node[] {
    return (
      node.details.results?.map((type, index) => this.node("result", type, [node], { index })) ??
      (node.type === noValue ? [] : [node])
    );
  }

  /** A node with any number of results, and those results. */
  withResults(op: string, types: readonly ValueType[], operands: Node[], details: Details): Node[] {
    const node =
      types.length > 1
        ? this.node(op, noValue, operands, { ...details, results: types })
        : this.node(op, types[0] ?? noValue, operands, { ...details, results: undefined });
    return this.results(node);
  }

  load(type: ValueType, pointer: Node, access: Access, effect: Effect | undefined): Node {
    const extension = type.bits === access.type.bits ? undefined : (access.extension ?? "anyext");
    return this.node("load", type, [pointer], {
      access: extension === access.extension ? access : { ...access, extension },
      effect,
    });
  }

  store(value: Node, pointer: Node, access: Access, effect: Effect | undefined): Node {
    return this.node("store", noValue, [pointer, value], { access, effect });
  }

  /** The address and description of the part of an access that has this type and starts this many bytes in. */
  part(pointer: Node, access: Access, type: ValueType, offset: number): [Node, Access] {
    const part = {
      ...access,
      type,
      align: alignmentAt(access.align, offset),
      offset: access.offset + offset,
    };
    return [this.binary("add", pointer, offset), part];
  }

  /** Makes the node's users use the replacement, and erases what is then unused. A root needs no replacement. */
  replace(old: Node, replacement?: Node): void {
    const pending: [Node, Node | undefined][] = [[old, replacement]];
    const replaced: Node[] = [];
    for (const [node, by] of pending) {
      this.roots.delete(node);
      this.forget(node);
      replaced.push(node);
      if (!by) continue;
      for (const user of node.users) {
        const twin = user === by ? undefined : this.redirect(user, node, by);
        if (twin) pending.push([user, twin]);
      }
      this.onChange?.(by);
    }
    for (const node of replaced) this.eraseIfUnused(node);
  }

  /** Changes one user. If that makes it the same as another node, the result is that node. */
  private redirect(user: Node, old: Node, replacement: Node): Node | undefined {
    const wasListed = this.forget(user);
    user.operands.forEach((operand, index) => {
      if (operand === old) user.operands[index] = replacement;
    });
    old.users.delete(user);
    replacement.users.add(user);
    this.onChange?.(user);
    if (!wasListed) return undefined;
    user.key = keyOf(user.op, user.type, user.operands, user.details);
    const twin = this.nodes.get(user.key);
    if (!twin) this.nodes.set(user.key, user);
    return twin && this.merged(twin, user.order, user.details);
  }

  private forget(node: Node): boolean {
    return this.nodes.get(node.key) === node && this.nodes.delete(node.key);
  }

  eraseIfUnused(start: Node): void {
    const pending = [start];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.isDead || node.users.size > 0 || this.roots.has(node)) continue;
      node.isDead = true;
      this.forget(node);
      for (const operand of node.operands) {
        operand.users.delete(node);
        if (operand.users.size === 0) pending.push(operand);
        else if (operand.users.size === 1) this.onChange?.(operand);
      }
    }
  }

  /** Whether any node passes the test. */
  has(test: (node: Node) => boolean): boolean {
    for (const nodes of [this.nodes.values(), this.roots])
      for (const node of nodes) if (test(node)) return true;
    return false;
  }

  /** Erases the nodes that no root needs. The rest are listed with each after its operands, and else by age. */
  sorted(): Node[] {
    for (const node of this.nodes.values()) if (node.users.size === 0) this.eraseIfUnused(node);
    const listed = new Set<Node>();
    const pending = [...this.nodes.values(), ...this.roots].sort((a, b) => b.id - a.id);
    for (let node = pending.at(-1); node; node = pending.at(-1)) {
      const before = pending.length;
      if (!listed.has(node))
        for (const operand of node.operands) if (!listed.has(operand)) pending.push(operand);
      if (pending.length === before) listed.add(pending.pop()!);
    }
    return [...listed];
  }
}
