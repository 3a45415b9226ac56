import {
  constantAggregate,
  constantBytes,
  constantFloat,
  constantInt,
  constantSplat,
  nullValue,
  poison,
  undef,
  type Constant,
} from "../constants.ts";
import { floatLiteralKind, parseFloatLiteral } from "../float-text.ts";
import { describeType } from "../printer/print-type.ts";
import { targetTypeHas } from "../target-types.ts";
import { isFirstClass, isScalar, type Type } from "../types.ts";
import type { Value } from "../value.ts";
import { Token } from "./lexer.ts";
import { checkLaneCount } from "./operand-rules.ts";
import { parseExpression } from "./parse-expression.ts";
import { parseType } from "./parse-type.ts";
import type { Parser } from "./parser.ts";

function checkType(parser: Parser, actual: Type, expected: Type, offset: number): void {
  if (actual !== expected)
    parser.fail(
      `constant expression type mismatch: got type '${describeType(actual)}' but expected '${describeType(expected)}'`,
      offset,
    );
}

function floatLiteral(parser: Parser, type: Type): Constant {
  const bits = type.kind === "float" ? parseFloatLiteral(parser.text, type.name) : undefined;
  if (bits !== undefined) return constantFloat(type, bits);
  const isOtherFormat =
    type.kind === "float" && (type.bits > 64 || floatLiteralKind(parser.text) !== "double");
  return parser.fail(
    isOtherFormat
      ? `floating point constant does not have type '${describeType(type)}'`
      : "floating point constant invalid for type",
  );
}

/** The constant that the current token is, if it is a whole one. */
function literal(parser: Parser, type: Type): Constant | undefined {
  const { token } = parser;
  switch (token) {
    case Token.integer:
      return type.kind === "integer"
        ? constantInt(type, parser.integer)
        : parser.fail("integer constant must have integer type");
    case Token.global:
      return parser.globals.use(parser.key, type, parser.start);
    case Token.float:
      return floatLiteral(parser, type);
    case "true":
    case "false":
      checkType(parser, parser.context.i1, type, parser.start);
      return constantInt(type, token === "true");
    case "null":
      return type.kind === "pointer" ? nullValue(type) : parser.fail("null must be a pointer type");
    case "none":
      return type.kind === "token" ? nullValue(type) : parser.fail("invalid type for none constant");
    case "undef":
    case "poison":
    case "zeroinitializer":
      if (
        !isFirstClass(type) ||
        type.kind === "label" ||
        (token === "zeroinitializer" && type.kind === "target" && !targetTypeHas(type, "zero"))
      )
        parser.fail(`invalid type for ${token === "zeroinitializer" ? "null" : token} constant`);
      return token === "undef" ? undef(type) : token === "poison" ? poison(type) : nullValue(type);
    default:
      return undefined;
  }
}

export function parseConstants(parser: Parser, close: string, message: string): Constant[] {
  return parser.list(close, message, () => parseTypedConstant(parser));
}

function parseStruct(parser: Parser, type: Type, packed: boolean, offset: number): Constant {
  const fields = parseConstants(parser, "}", "expected end of struct constant");
  if (packed) parser.expect(">", "expected end of constant");
  if (type.kind !== "struct") parser.fail("constant expression type mismatch", offset);
  if (type.fields.length !== fields.length)
    parser.fail("initializer with struct type has wrong # elements", offset);
  if (type.packed !== packed) parser.fail("packed'ness of initializer and type don't match", offset);
  const wrong = fields.findIndex((field, index) => field.type !== type.fields[index]);
  if (wrong >= 0)
    parser.fail(`element ${wrong} of struct initializer doesn't match struct element type`, offset);
  return constantAggregate(type, fields);
}

function parseSequence(parser: Parser, type: Type, kind: "array" | "vector", offset: number): Constant {
  const firstAt = parser.start;
  const elements =
    kind === "array"
      ? parseConstants(parser, "]", "expected end of array constant")
      : parseConstants(parser, ">", "expected end of constant");
  if (elements.length === 0) {
    if (kind === "vector") parser.fail("constant vector must not be empty", offset);
    return type.kind === "array" && type.length === 0
      ? poison(type)
      : parser.fail("invalid empty array initializer", offset);
  }
  const element = elements[0].type;
  if (kind === "vector" && !isScalar(element) && element.kind !== "target")
    parser.fail("vector elements must have integer, pointer or floating point type", firstAt);
  const wrong = elements.findIndex((other) => other.type !== element);
  if (wrong >= 0) parser.fail(`${kind} element #${wrong} is not of type '${describeType(element)}`, firstAt);
  checkType(parser, parser.context[kind](element, elements.length), type, offset);
  return constantAggregate(type, elements);
}

function parseSplat(parser: Parser, type: Type, offset: number): Constant {
  parser.expect("(", "expected '(' after vector splat");
  const element = parseTypedConstant(parser);
  parser.expect(")", "expected ')' at end of vector splat");
  if (type.kind !== "vector") parser.fail("vector constant must have vector type", offset);
  checkType(parser, element.type, type.element, offset);
  checkLaneCount(parser, type, offset);
  return constantSplat(type, element);
}

export function parseConstant(parser: Parser, type: Type): Constant {
  if (type.kind === "function") parser.fail("functions are not values, refer to them as pointers");
  const simple = literal(parser, type);
  if (!simple) return parser.nested(parseCompoundConstant, type);
  parser.advance();
  return simple;
}

function parseCompoundConstant(parser: Parser, type: Type): Constant {
  const { start, context } = parser;
  if (parser.at(Token.local)) parser.fail("invalid use of function-local name");
  if (parser.at("asm")) parser.fail("invalid type for inline asm constraint string");
  if (parser.accept("{")) return parseStruct(parser, type, false, start);
  if (parser.accept("[")) return parseSequence(parser, type, "array", start);
  if (parser.accept("<"))
    return parser.accept("{")
      ? parseStruct(parser, type, true, start)
      : parseSequence(parser, type, "vector", start);
  if (parser.accept("splat")) return parseSplat(parser, type, start);
  if (parser.accept("c")) {
    const bytes = parser.string();
    checkType(parser, context.array(context.i8, bytes.length), type, start);
    return constantBytes(type, bytes);
  }
  const expression = parseExpression(parser, type);
  checkType(parser, expression.type, type, start);
  return expression;
}

export function parseTypedConstant(parser: Parser): Constant {
  return parseConstant(parser, parseType(parser));
}

export function parseValue(parser: Parser, type: Type): Value {
  const { locals } = parser;
  if (!locals || !parser.at(Token.local)) return parseConstant(parser, type);
  const value = locals.use(parser.key, type, parser.start);
  parser.advance();
  return value;
}

export function parseTypedValue(parser: Parser): Value {
  return parseValue(parser, parseType(parser));
}
