// Where poison and undef come from, and where they go.
import type { AttributeSet } from "../../ir/attributes.ts";
import { asConstantInt, isUndefOrPoison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Flag, isBinaryOpcode, isCastOpcode } from "../../ir/opcodes.ts";
import { elementCount, scalarBits } from "../../ir/types.ts";
import { isConstant, isGlobal, isInstruction, type Value } from "../../ir/value.ts";
import { alwaysContinues, attributesOfValue, isCall } from "../effects.ts";
import { assumedBundles } from "./conditions.ts";
import { deeper, depthLimit, type Query } from "./query.ts";
import { operatorOf, termOf, type Term } from "./term.ts";

const poisonFlags: number =
  Flag.inbounds |
  Flag.nusw |
  Flag.nuw |
  Flag.nsw |
  Flag.exact |
  Flag.disjoint |
  Flag.nneg |
  Flag.samesign |
  Flag.nnan |
  Flag.ninf;
/** The attributes and metadata that make undef or poison undefined behaviour. */
export const definednessPromises: readonly string[] = [
  "noundef",
  "dereferenceable",
  "dereferenceable_or_null",
];
const poisonMetadata = ["range", "nonnull", "align"];
const poisonAttributes = ["range", "nonnull", "align", "nofpclass"];

/** Intrinsics that work lane by lane, give poison for poison, and otherwise only by a flag operand. */
const strictIntrinsics =
  /^llvm\.([su](add|sub|mul)\.with\.overflow|[su](add|sub|shl)\.sat|ct(pop|lz|tz)|abs|[su](min|max|cmp)|bitreverse|bswap|fsh[lr]|[su]mul\.fix(\.sat)?|powi?|sinh?|cosh?|sincos(pi)?|tanh?|a(sin|cos|tan2?)|canonicalize|sqrt|exp(2|10)?|log(2|10)?|modf|floor|ceil|trunc|rint|nearbyint|round(even)?|ll?rint)$/;
const totalIntrinsics =
  /^llvm\.(ptrmask|fpto[su]i\.sat|fma|fmuladd|fabs|copysign|(min|max)(num|imum|imumnum)|is\.fpclass|ldexp|frexp|ll?round|fptrunc\.round|arithmetic\.fence)$/;

/** Whether the result is poison whenever this operand is. */
export function propagatesPoison(operator: string, index: number): boolean {
  if (operator === "select") return index === 0;
  return (
    isBinaryOpcode(operator) ||
    isCastOpcode(operator) ||
    ["icmp", "fcmp", "fneg", "getelementptr"].includes(operator) ||
    strictIntrinsics.test(operator)
  );
}

export function hasPoisonAnnotations(instruction: Instruction): boolean {
  if (instruction.flags & poisonFlags || poisonMetadata.some((kind) => instruction.getMetadata(kind)))
    return true;
  return isCall(instruction) && poisonAttributes.some((key) => instruction.returnAttributes.has(key));
}

export function dropPoisonAnnotations(instruction: Instruction): void {
  instruction.flags &= ~poisonFlags;
  for (const kind of poisonMetadata) instruction.setMetadata(kind, undefined);
  if (isCall(instruction))
    instruction.returnAttributes = instruction.returnAttributes.without(...poisonAttributes);
}

function isBelow(value: Value, limit: number): boolean {
  const lanes = value.kind === "aggregate" ? value.operands : [asConstantInt(value)];
  return lanes.every((lane) => lane?.kind === "int" && lane.value < limit);
}

/** Whether an operation may give poison or undef for operands that are neither. */
export function canCreatePoison({ operator, operands, flags, type, origin }: Term): boolean {
  if (flags & poisonFlags || (origin && hasPoisonAnnotations(origin))) return true;
  switch (operator) {
    case "shl":
    case "lshr":
    case "ashr":
    case "llvm.sshl.sat":
    case "llvm.ushl.sat":
      return !isBelow(operands[1], scalarBits(type));
    case "extractelement":
    case "insertelement":
      return !isBelow(operands[operands.length - 1], elementCount(operands[0].type));
    case "shufflevector":
      return origin?.kind !== "shufflevector" || origin.mask.includes(-1);
    case "llvm.ctlz":
    case "llvm.cttz":
    case "llvm.abs":
      return !isBelow(operands[1], 1);
    case "fptosi":
    case "fptoui":
    case "addrspacecast":
      return true;
    default:
      return (
        !propagatesPoison(operator, 0) &&
        !totalIntrinsics.test(operator) &&
        !["phi", "freeze", "extractvalue", "insertvalue", "splat"].includes(operator)
      );
  }
}

/** The operands for which undef or poison is undefined behaviour, and those for which only poison is. */
function requiredOperands(instruction: Instruction, poisonOnly: boolean): Value[] {
  switch (instruction.kind) {
    case "load":
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return [instruction.pointer];
    case "br":
    case "switch":
      return [instruction.operand(0)];
    case "ret":
      return instruction.function.returnAttributes.has("noundef") ? instruction.operands : [];
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem":
      return poisonOnly ? [instruction.right] : [];
    default:
      return isCall(instruction)
        ? [
            instruction.callee,
            ...instruction.args.filter((_, index) =>
              promisesDefined(instruction.attributesOfArgument(index)),
            ),
          ]
        : [];
  }
}

export function promisesDefined(attributes: AttributeSet | undefined): boolean {
  return definednessPromises.some((key) => attributes?.has(key));
}

const scanLimit = 32;

function firstToSee(value: Value): Instruction | undefined {
  if (value.kind === "argument") return value.parent.blocks.first?.instructions.first;
  return isInstruction(value) ? value.next : undefined;
}

/** Whether the program is sure to have undefined behaviour soon after computing the value, were it undefined. */
function isRequiredSoon(value: Value, poisonOnly: boolean): boolean {
  const tainted = new Set([value]);
  let at = firstToSee(value);
  for (let count = 0; at && count < scanLimit; count++, at = at.next) {
    const user = at;
    if (requiredOperands(user, poisonOnly).some((operand) => tainted.has(operand))) return true;
    if (!alwaysContinues(user)) return false;
    if (
      poisonOnly &&
      user.operandUses.some((use) => tainted.has(use.value) && propagatesPoison(operatorOf(user), use.index))
    )
      tainted.add(user);
  }
  return false;
}

/** Whether the program would have undefined behaviour if the value were poison. */
export function isPoisonUndefined(value: Value): boolean {
  return isRequiredSoon(value, true);
}

/** Whether a branch that dominates the query's point has tested the value. */
function wasBranchedOn(value: Value, poisonOnly: boolean, { point, dominators }: Query): boolean {
  let block = point?.block && dominators?.immediateDominator(point.block);
  for (let count = 0; block && count < scanLimit; count++, block = dominators?.immediateDominator(block)) {
    const { terminator } = block;
    const tested =
      terminator.kind === "br" || terminator.kind === "switch" ? terminator.condition : undefined;
    if (tested === value) return true;
    const term = poisonOnly && tested ? termOf(tested) : undefined;
    if (term?.operands.some((operand, index) => operand === value && propagatesPoison(term.operator, index)))
      return true;
  }
  return false;
}

type Fault = "poison" | "undef" | "either";

function isFreeOf(fault: Fault, value: Value, query: Query): boolean {
  if (isUndefOrPoison(value)) return fault !== "either" && fault !== value.kind;
  if (value.kind === "aggregate") return value.operands.every((element) => isFreeOf(fault, element, query));
  if (
    value.category === "data" ||
    value.kind === "alloca" ||
    value.kind === "freeze" ||
    (isGlobal(value) && value.kind !== "alias")
  )
    return true;
  if (promisesDefined(attributesOfValue(value))) return true;
  if (value.kind === "load" && definednessPromises.some((kind) => value.getMetadata(kind))) return true;
  if (query.depth >= depthLimit) return false;

  const term = termOf(value);
  if (term && term.operands.length <= 8) {
    const isPure = !canCreatePoison(term) || (fault === "undef" && propagatesPoison(term.operator, 0));
    const from = (index: number): Query =>
      value.kind === "phi"
        ? { ...query, depth: query.depth + 2, point: value.incomingBlocks[index].instructions.last }
        : deeper(query);
    if (
      isPure &&
      term.operands.every((operand, index) => operand === value || isFreeOf(fault, operand, from(index)))
    )
      return true;
  }
  if (isConstant(value)) return false;
  return (
    isRequiredSoon(value, fault === "poison") ||
    wasBranchedOn(value, fault === "poison", query) ||
    assumedBundles("noundef", value, query).length > 0
  );
}

export function isNeverPoison(value: Value, query: Query): boolean {
  return isFreeOf("poison", value, query);
}

export function isNeverUndef(value: Value, query: Query): boolean {
  return isFreeOf("undef", value, query);
}

/** Neither undef nor poison. */
export function isWellDefined(value: Value, query: Query): boolean {
  return isFreeOf("either", value, query);
}

function spreadsTo(source: Value, value: Value, depth: number): boolean {
  if (source === value) return true;
  const term = depth > 0 && isInstruction(value) ? termOf(value) : undefined;
  if (!term) return false;
  if (
    term.operands.some(
      (operand, index) => propagatesPoison(term.operator, index) && spreadsTo(source, operand, depth - 1),
    )
  )
    return true;
  // The two results of checked arithmetic are poison together.
  const call =
    value.kind === "extractvalue" && operatorOf(value.aggregate).endsWith(".with.overflow")
      ? termOf(value.aggregate)
      : undefined;
  return (
    call !== undefined &&
    (call.operands.includes(source) || (source.kind === "extractvalue" && source.aggregate === call.origin))
  );
}

/** Whether `value` is poison whenever `source` is. */
export function impliesPoison(source: Value, value: Value, query: Query, depth = 2): boolean {
  if (spreadsTo(source, value, 2) || isNeverPoison(source, query)) return true;
  const term = depth > 0 && source.kind !== "phi" ? termOf(source) : undefined;
  return (
    term !== undefined &&
    !canCreatePoison(term) &&
    term.operands.every((operand) => impliesPoison(operand, value, query, depth - 1))
  );
}
