// The fact of an operation's result, from those of its operands. `unknown` means "ask again later".
import { foldComparison } from "../../analysis/folding/addresses.ts";
import { foldWithOperands } from "../../analysis/folding/fold.ts";
import { checkedArithmetic } from "../../analysis/values/bits-of.ts";
import { isNullValid } from "../../analysis/values/null-pointers.ts";
import { isWellDefined, propagatesPoison } from "../../analysis/values/poison.ts";
import { isEquality } from "../../analysis/values/predicates.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { Range } from "../../analysis/values/range.ts";
import { hasRangeRule, neverOverflows, rangeOfOperation } from "../../analysis/values/range-arithmetic.ts";
import { vscaleRange } from "../../analysis/values/range-of.ts";
import { operatorOf, termOfInstruction } from "../../analysis/values/term.ts";
import { constantInt, isNullValue } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { GetElementPtr } from "../../ir/instructions/memory.ts";
import type { IntegerCompare } from "../../ir/instructions/operations.ts";
import { Flag, isBinaryOpcode, isCastOpcode } from "../../ir/opcodes.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import { isConstant, type Value } from "../../ir/value.ts";
import { simplifyOperation } from "../instsimplify/simplify.ts";
import type { Constraint } from "./copies.ts";
import {
  constantIn,
  declaredFact,
  factOfConstant,
  fieldOf,
  inRange,
  isIntegral,
  isUnresolved,
  join,
  nonNull,
  rangeIn,
  unknown,
  varying,
  type Fact,
} from "./facts.ts";

export type FactOf = (value: Value) => Fact;

/** Folds an instruction whose operands are all known constants. */
function folded(instruction: Instruction, operands: readonly Value[], factOf: FactOf): Fact {
  const facts = operands.map((operand) => (operand.kind === "metadata" ? varying : factOf(operand)));
  if (facts.some(isUnresolved)) return unknown;
  const constants = operands.map((operand, index) =>
    operand.kind === "metadata" ? operand : constantIn(facts[index], operand.type),
  );
  return constants.every((constant) => constant !== undefined)
    ? factOfConstant(foldWithOperands(instruction, constants))
    : varying;
}

function byRanges(instruction: Instruction, operands: readonly Value[], factOf: FactOf): Fact {
  if (operands.some((operand) => isUnresolved(factOf(operand)))) return unknown;
  const ranges = operands.map((operand) => rangeIn(factOf(operand), operand.type));
  return inRange(
    rangeOfOperation(
      operatorOf(instruction),
      ranges,
      instruction.flags & (Flag.nuw | Flag.nsw),
      scalarBits(instruction.type),
    ),
  );
}

function binaryFact(instruction: Instruction, factOf: FactOf): Fact {
  const { operands } = instruction;
  const facts = operands.map(factOf);
  if (facts.some(isUnresolved)) return unknown;
  if (facts.every((fact) => fact.kind === "varying")) return varying;
  const known = operands.map((operand, index) => constantIn(facts[index], operand.type) ?? operand);
  const isSymbolic = facts.some((fact) => fact.kind === "equal");
  if (isSymbolic || known.every(isConstant)) {
    const result = simplifyOperation(
      { ...termOfInstruction(instruction, known), flags: 0 },
      queryAt(instruction),
    );
    if (result && isConstant(result) && (isSymbolic || result.kind !== "poison"))
      return factOfConstant(result);
  }
  return isIntegral(instruction.type) ? byRanges(instruction, operands, factOf) : varying;
}

function comparisonFact(compare: IntegerCompare, factOf: FactOf): Fact {
  const { predicate, left, right, type } = compare;
  const [a, b] = [factOf(left), factOf(right)];
  if (isUnresolved(a) || isUnresolved(b)) return unknown;
  if (a.kind === "equal" && b.kind === "equal")
    return factOfConstant(foldComparison(predicate, a.constant, b.constant, compare.module.dataLayout));
  if (
    "constant" in a &&
    "constant" in b &&
    a.kind !== b.kind &&
    a.constant === b.constant &&
    isEquality(predicate)
  )
    return factOfConstant(constantInt(type, predicate === "ne"));
  const verdict = a.kind === "range" && b.kind === "range" ? a.range.compare(predicate, b.range) : undefined;
  return verdict === undefined ? varying : factOfConstant(constantInt(type, verdict));
}

function addressFact(address: GetElementPtr, factOf: FactOf): Fact {
  const base = factOf(address.pointer);
  if (base.kind !== "unequal" || !isNullValue(base.constant))
    return folded(address, address.operands, factOf);
  return address.hasFlag(Flag.nuw) ||
    (address.hasFlag(Flag.inbounds) && !isNullValid(address.type, address.function))
    ? nonNull(address.type)
    : varying;
}

/** For a call whose callee's results are not followed. */
export function callFact(call: CallInstruction, factOf: FactOf): Fact {
  const { args, type } = call;
  const operator = operatorOf(call);
  if (operator === "llvm.vscale") return inRange(vscaleRange(call.function, scalarBits(type)));
  const checked = checkedArithmetic(call);
  if (checked && type.kind === "struct") {
    if (args.some((operand) => isUnresolved(factOf(operand)))) return unknown;
    const [a, b] = args.map((operand) => rangeIn(factOf(operand), operand.type));
    const overflow = neverOverflows(checked.arithmetic, a, b, checked.signed)
      ? factOfConstant(constantInt(type.fields[1], false))
      : varying;
    return {
      kind: "fields",
      fields: [inRange(rangeOfOperation(checked.arithmetic, [a, b], 0, a.bits)), overflow],
    };
  }
  if (hasRangeRule(operator) && !operator.endsWith("cmp")) return byRanges(call, args, factOf);
  const mayFold =
    call.calledFunction?.isDeclaration &&
    type.kind !== "struct" &&
    (call.intrinsic !== undefined || args.every((operand) => operand.type.kind === "float"));
  const fact = mayFold ? folded(call, args, factOf) : varying;
  // As in LLVM, what is declared of arithmetic that did not fold is not used.
  return fact.kind === "varying" && !propagatesPoison(operator, 0) ? declaredFact(call, call.function) : fact;
}

/** The fact of a copy: that of its source, and what the test adds. */
export function constrainedFact(source: Fact, type: Type, { predicate }: Constraint, other: Fact): Fact {
  if (other.kind === "unknown") return unknown;
  if (source.kind === "range" || other.kind === "range") {
    const own = source.kind === "range" ? source.range : Range.full(scalarBits(type));
    const range = other.kind === "range" ? Range.allowedBy(predicate, other.range).intersect(own) : own;
    // Knowing one value that it is not tends to be worth more than a smaller range that has that value.
    return inRange(own.inverse().size === 1n && !own.contains(range) ? own : range);
  }
  if (predicate === "eq" && "constant" in other) return other;
  return predicate === "ne" && other.kind === "equal"
    ? { kind: "unequal", constant: other.constant }
    : source;
}

/** For an instruction that depends on nothing but its operands. */
export function operationFact(instruction: Instruction, factOf: FactOf): Fact {
  const { kind, type, operands } = instruction;
  if (isBinaryOpcode(kind)) return binaryFact(instruction, factOf);
  if (isCastOpcode(kind)) {
    const fact = folded(instruction, operands, factOf);
    return fact.kind === "varying" && hasRangeRule(kind) ? byRanges(instruction, operands, factOf) : fact;
  }
  switch (instruction.kind) {
    case "icmp":
      return comparisonFact(instruction, factOf);
    case "fcmp":
    case "fneg":
      return folded(instruction, operands, factOf);
    case "getelementptr":
      return addressFact(instruction, factOf);
    case "alloca":
      return isNullValid(type, instruction.function) ? varying : nonNull(type);
    case "freeze": {
      const fact = factOf(instruction.value);
      const constant = constantIn(fact, type);
      if (isUnresolved(fact) && type.kind !== "struct") return unknown;
      return constant && isWellDefined(constant, queryAt(instruction)) ? factOfConstant(constant) : varying;
    }
    case "select": {
      const condition = factOf(instruction.condition);
      const choice = constantIn(condition, instruction.condition.type);
      if (type.kind === "struct") return varying;
      if (isUnresolved(condition)) return unknown;
      return choice?.kind === "int"
        ? factOf(operands[choice.value ? 1 : 2])
        : join(factOf(operands[1]), factOf(operands[2]));
    }
    case "extractvalue":
      return type.kind !== "struct" &&
        instruction.aggregate.type.kind === "struct" &&
        instruction.indices.length === 1
        ? fieldOf(factOf(instruction.aggregate), instruction.indices[0])
        : varying;
    case "insertvalue": {
      const { aggregate, element, indices } = instruction;
      if (type.kind !== "struct" || indices.length > 1) return varying;
      const inserted = element.type.kind === "struct" ? varying : factOf(element);
      return {
        kind: "fields",
        fields: type.fields.map((_, index) =>
          index === indices[0] ? inserted : fieldOf(factOf(aggregate), index),
        ),
      };
    }
    default:
      return varying;
  }
}
