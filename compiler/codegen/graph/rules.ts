// What a target tells the selection graph, and the form of the rules that rewrite it.
import type { Graph } from "./graph.ts";
import type { Access, Node } from "./node.ts";
import type { ValueType } from "./value-type.ts";

/** What a target has registers and instructions for. Comparisons give i1, and shift amounts are i32. */
export interface Legality {
  /** The widths of its integer registers, rising. */
  readonly integerWidths: readonly number[];
  /** The vector that holds several lanes of this element in one register, if there is one. */
  packOf(element: ValueType): ValueType | undefined;
  /** Whether one instruction does the operation on this legal type. */
  hasOperation(op: string, type: ValueType): boolean;
  /** Whether one instruction can move this many registers of this memory type. */
  canAccess(part: ValueType, count: number, access: Access): boolean;
  isTruncationFree(from: ValueType, to: ValueType): boolean;
  /** Whether a multiplication and an addition may become an `fma` though their flags do not say so. */
  readonly fusesFreely: boolean;
  /** The fast-math flags that the options or the function's attributes give to every operation. */
  readonly assumedFlags: number;
}

/** Types become legal after the first phase, and operations after the second. */
export type Phase = "built" | "typed" | "lowered";

export interface RuleContext<Target extends Legality = Legality> {
  readonly graph: Graph;
  readonly target: Target;
  readonly phase: Phase;
  readonly optimises: boolean;
}

/** Gives what replaces the node, or nothing. The replacement of a root is a root, or an `undef` to delete it. */
export type Rule<Target extends Legality = Legality> = (
  node: Node,
  context: RuleContext<Target>,
) => Node | undefined | false;

/** Each key names the operations that its rules apply to, with spaces between. */
export type RuleTable<Target extends Legality = Legality> = Readonly<
  Record<string, Rule<Target> | readonly Rule<Target>[]>
>;

export type RuleSet<Target extends Legality> = ReadonlyMap<string, readonly Rule<Target>[]>;

/** Earlier tables' rules are tried first. */
export function ruleSet<Target extends Legality>(...tables: RuleTable<Target>[]): RuleSet<Target> {
  const rules = new Map<string, Rule<Target>[]>();
  for (const [ops, listed] of tables.flatMap((table) => Object.entries(table))) {
    for (const op of ops.split(" ")) rules.set(op, [...(rules.get(op) ?? []), ...[listed].flat()]);
  }
  return rules;
}

export function isLegalType(type: ValueType, target: Legality): boolean {
  if (type.isVector) return target.packOf(type.element) === type;
  return !type.isInteger || target.integerWidths.includes(type.bits);
}

/** Whether a rule may make this operation now, without undoing what legalisation did. */
export function mayCreate(op: string, type: ValueType, { target, phase }: RuleContext): boolean {
  return (
    phase === "built" || (isLegalType(type, target) && (phase === "typed" || target.hasOperation(op, type)))
  );
}

/** The result of a rule for the operands in the first order that gives one. */
export function eitherWay<Result>(
  { operands: [left, right] }: Node,
  attempt: (one: Node, other: Node) => Result | undefined | false,
): Result | undefined {
  return attempt(left, right) || attempt(right, left) || undefined;
}
