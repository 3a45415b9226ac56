// The instructions that compute a value from their operands. Each function starts after the opcode and flags.
import type { Instruction } from "../instruction.ts";
import {
  BinaryOperator,
  Cast,
  ExtractElement,
  ExtractValue,
  FloatCompare,
  InsertElement,
  InsertValue,
  IntegerCompare,
  Select,
  ShuffleVector,
  UnaryOperator,
} from "../instructions/operations.ts";
import {
  floatPredicates,
  integerPredicates,
  opcodes,
  type BinaryOpcode,
  type CastOpcode,
} from "../opcodes.ts";
import { isValidLaneAccess, problemWithSelect } from "../operand-types.ts";
import { describeType } from "../printer/print-type.ts";
import { isAggregate, memberType, scalarType } from "../types.ts";
import type { Value } from "../value.ts";
import { Token } from "./lexer.ts";
import { checkCast, shuffleMask } from "./operand-rules.ts";
import { acceptOperandComma, parseNextValue } from "./parse-operand.ts";
import { parseType } from "./parse-type.ts";
import { parseTypedValue, parseValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

export function parseBinary(parser: Parser, opcode: BinaryOpcode): Instruction {
  const { start } = parser;
  const isLogical = opcode === "and" || opcode === "or" || opcode === "xor";
  const left = parseTypedValue(parser);
  parser.expect(
    ",",
    isLogical ? "expected ',' in logical operation" : "expected ',' in arithmetic operation",
  );
  const right = parseValue(parser, left.type);
  if (scalarType(left.type).kind !== opcodes[opcode].domain) {
    parser.fail(
      isLogical
        ? "instruction requires integer or integer vector operands"
        : "invalid operand type for instruction",
      start,
    );
  }
  return new BinaryOperator(opcode, left, right);
}

export function parseUnary(parser: Parser, opcode: "fneg" | "freeze"): Instruction {
  const { start } = parser;
  const value = parseTypedValue(parser);
  if (opcode === "fneg" && scalarType(value.type).kind !== "float")
    parser.fail("invalid operand type for instruction", start);
  return new UnaryOperator(opcode, value);
}

export function parseCast(parser: Parser, opcode: CastOpcode): Instruction {
  const { start } = parser;
  const value = parseTypedValue(parser);
  parser.expect("to", "expected 'to' after cast value");
  const type = parseType(parser);
  checkCast(parser, opcode, value.type, type, start);
  return new Cast(opcode, value, type);
}

function parseComparedValues(parser: Parser, domain: "integer" | "float", message: string): [Value, Value] {
  const { start } = parser;
  const left = parseTypedValue(parser);
  parser.expect(",", "expected ',' after compare value");
  const right = parseValue(parser, left.type);
  const { kind } = scalarType(left.type);
  return (kind === "pointer" ? "integer" : kind) === domain ? [left, right] : parser.fail(message, start);
}

export function parseIntegerCompare(parser: Parser): Instruction {
  const predicate =
    parser.acceptOneOf(integerPredicates) ?? parser.fail("expected icmp predicate (e.g. 'eq')");
  return new IntegerCompare(
    predicate,
    ...parseComparedValues(parser, "integer", "icmp requires integer operands"),
  );
}

export function parseFloatCompare(parser: Parser): Instruction {
  const predicate =
    parser.acceptOneOf(floatPredicates) ?? parser.fail("expected fcmp predicate (e.g. 'oeq')");
  return new FloatCompare(
    predicate,
    ...parseComparedValues(parser, "float", "fcmp requires floating point operands"),
  );
}

export function parseSelect(parser: Parser): Instruction {
  const { start } = parser;
  const condition = parseTypedValue(parser);
  const whenTrue = parseNextValue(parser, "expected ',' after select condition");
  const whenFalse = parseNextValue(parser, "expected ',' after select value");
  const problem = problemWithSelect(condition, whenTrue, whenFalse);
  return problem ? parser.fail(problem, start) : new Select(condition, whenTrue, whenFalse);
}

export function parseExtractElement(parser: Parser): Instruction {
  const { start } = parser;
  const vector = parseTypedValue(parser);
  const index = parseNextValue(parser, "expected ',' after extract value");
  return isValidLaneAccess(vector, index)
    ? new ExtractElement(vector, index)
    : parser.fail("invalid extractelement operands", start);
}

export function parseInsertElement(parser: Parser): Instruction {
  const { start } = parser;
  const vector = parseTypedValue(parser);
  const element = parseNextValue(parser, "expected ',' after insertelement value");
  const index = parseNextValue(parser, "expected ',' after insertelement value");
  return isValidLaneAccess(vector, index, element)
    ? new InsertElement(vector, element, index)
    : parser.fail("invalid insertelement operands", start);
}

export function parseShuffle(parser: Parser): Instruction {
  const { start } = parser;
  const left = parseTypedValue(parser);
  const right = parseNextValue(parser, "expected ',' after shuffle mask");
  const mask = shuffleMask(parser, left, right, parseNextValue(parser, "expected ',' after shuffle value"));
  return mask ? new ShuffleVector(left, right, mask) : parser.fail("invalid shufflevector operands", start);
}

export function parseMemberAccess(parser: Parser, opcode: "extractvalue" | "insertvalue"): Instruction {
  const { start } = parser;
  const aggregate = parseTypedValue(parser);
  if (opcode === "insertvalue") parser.expect(",", "expected comma after insertvalue operand");
  const elementAt = parser.start;
  const element = opcode === "insertvalue" ? parseTypedValue(parser) : undefined;
  parser.expect(",", "expected ',' as start of index list");
  if (parser.at(Token.metadataName)) parser.fail("expected index");
  const indices: number[] = [];
  do indices.push(parser.unsigned());
  while (acceptOperandComma(parser));
  if (!isAggregate(aggregate.type)) parser.fail(`${opcode} operand must be aggregate type`, start);
  const member = memberType(aggregate.type, indices) ?? parser.fail(`invalid indices for ${opcode}`, start);
  if (!element) return new ExtractValue(aggregate, indices);
  if (member !== element.type)
    parser.fail(
      `insertvalue operand and field disagree in type: '${describeType(element.type)}' instead of '${describeType(member)}'`,
      elementAt,
    );
  return new InsertValue(aggregate, element, indices);
}
