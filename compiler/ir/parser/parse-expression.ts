import { unfoldedExpression } from "../compound-constants.ts";
import { isNullValue, type Constant } from "../constants.ts";
import { foldExpression } from "../fold.ts";
import { expressionCasts } from "../fold/casts.ts";
import { addressResultType } from "../instructions/memory.ts";
import { shuffleResultType } from "../instructions/operations.ts";
import { isBinaryOpcode, isCastOpcode, type CastOpcode } from "../opcodes.ts";
import { isValidLaneAccess } from "../operand-types.ts";
import { isScalable, scalarType, type Type } from "../types.ts";
import { Token } from "./lexer.ts";
import { checkAddress, checkCast, parseFlags, shuffleMask } from "./operand-rules.ts";
import { parseType } from "./parse-type.ts";
import { parseConstants, parseTypedConstant } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

function parseCast(parser: Parser, opcode: CastOpcode, offset: number): Constant {
  parser.expect("(", "expected '(' after constantexpr cast");
  const value = parseTypedConstant(parser);
  parser.expect("to", "expected 'to' in constantexpr cast");
  const type = parseType(parser);
  parser.expect(")", "expected ')' at end of constantexpr cast");
  checkCast(parser, opcode, value.type, type, offset);
  return foldExpression(opcode, type, [value]);
}

function parseArithmetic(parser: Parser, opcode: "add" | "sub" | "xor", offset: number): Constant {
  const flags = parseFlags(parser, opcode);
  parser.expect("(", "expected '(' in binary constantexpr");
  const operands = [parseTypedConstant(parser)];
  parser.expect(",", "expected comma in binary constantexpr");
  operands.push(parseTypedConstant(parser));
  parser.expect(")", "expected ')' in binary constantexpr");
  const { type } = operands[0];
  if (type !== operands[1].type) parser.fail("operands of constexpr must have same type", offset);
  if (scalarType(type).kind !== "integer")
    parser.fail("constexpr requires integer or integer vector operands", offset);
  return foldExpression(opcode, type, operands, { flags });
}

function parseInRange(parser: Parser, offset: number): [bigint, bigint] {
  parser.expect("(");
  const lower = parser.signed();
  parser.expect(",");
  const upper = parser.signed();
  parser.expect(")");
  return lower < upper ? [lower, upper] : parser.fail("expected end to be larger than start", offset);
}

function parseAddress(parser: Parser, offset: number): Constant {
  const flags = parseFlags(parser, "getelementptr");
  const inRange = parser.accept("inrange") ? parseInRange(parser, offset) : undefined;
  parser.expect("(", "expected '(' in constantexpr");
  const sourceType = parseType(parser);
  parser.expect(",", "expected comma after getelementptr's type");
  const operands = parser.list(")", "expected ')' in constantexpr", () => {
    // In the days of typed pointers `inrange` marked an index. It only helps optimisation, and is dropped.
    if (parser.pointee) parser.accept("inrange");
    return parseTypedConstant(parser);
  });
  if (operands.length === 0) parser.fail("base of getelementptr must be a pointer", offset);
  const [pointer, ...indices] = operands;
  checkAddress(
    parser,
    sourceType,
    pointer,
    indices,
    operands.map(() => offset),
  );
  if (isScalable(sourceType)) parser.fail("invalid base element for constant getelementptr", offset);
  return foldExpression("getelementptr", addressResultType(sourceType, pointer, indices), operands, {
    flags,
    sourceType,
    inRange,
  });
}

function parseVectorOperation(
  parser: Parser,
  opcode: "extractelement" | "insertelement" | "shufflevector",
  offset: number,
): Constant {
  parser.expect("(", "expected '(' in constantexpr");
  const operands = parseConstants(parser, ")", "expected ')' in constantexpr");
  const isExtract = opcode === "extractelement";
  if (operands.length !== (isExtract ? 2 : 3))
    parser.fail(`expected ${isExtract ? "two" : "three"} operands to ${opcode}`, offset);
  const [vector, second, third] = operands;
  if (opcode === "shufflevector") {
    const mask =
      shuffleMask(parser, vector, second, third) ?? parser.fail("invalid operands to shufflevector", offset);
    return foldExpression(opcode, shuffleResultType(vector.type, mask), [vector, second], { mask });
  }
  if (!(isExtract ? isValidLaneAccess(vector, second) : isValidLaneAccess(vector, third, second)))
    parser.fail(`invalid ${opcode} operands`, offset);
  return foldExpression(opcode, isExtract ? scalarType(vector.type) : vector.type, operands);
}

function parseBlockAddress(parser: Parser, type: Type): Constant {
  parser.expect("(", "expected '(' in block address expression");
  const { start } = parser;
  if (!parser.at(Token.global)) parser.fail("expected function name in blockaddress");
  const functionKey = parser.takeKey();
  parser.expect(",", "expected comma in block address expression");
  if (!parser.at(Token.local)) parser.fail("expected basic block name in blockaddress");
  const blockKey = parser.takeKey();
  parser.expect(")", "expected ')' in block address expression");
  return parser.globals.blockAddress(functionKey, blockKey, type, start);
}

const maxSignedPointerOperands = 5;

function parseSignedPointer(parser: Parser, offset: number): Constant {
  parser.expect("(", "expected '(' in constant ptrauth expression");
  const operands = [parseTypedConstant(parser)];
  parser.expect(",", "expected comma in constant ptrauth expression");
  do operands.push(parseTypedConstant(parser));
  while (operands.length < maxSignedPointerOperands && parser.accept(","));
  parser.expect(")", "expected ')' in constant ptrauth expression");
  const { i32, i64 } = parser.context;
  const [pointer, key, discriminator, ...addresses] = operands;
  const fail = (problem: string): never => parser.fail(`constant ptrauth ${problem}`, offset);
  if (pointer.type.kind !== "pointer") fail("base pointer must be a pointer");
  if (key.kind !== "int" || key.type !== i32) fail("key must be i32 constant");
  if (discriminator && (discriminator.kind !== "int" || discriminator.type !== i64))
    fail("integer discriminator must be i64 constant");
  addresses.forEach((address, index) => {
    if (address.type.kind !== "pointer")
      fail(`${index === 0 ? "address discriminator" : "deactivation symbol"} must be a pointer`);
  });
  const length = Math.max(2, operands.findLastIndex((operand) => !isNullValue(operand)) + 1);
  return unfoldedExpression("ptrauth", pointer.type, operands.slice(0, length));
}

function parseWrappedGlobal(parser: Parser, opcode: "dso_local_equivalent" | "no_cfi", type: Type): Constant {
  const { start } = parser;
  if (!parser.at(Token.global)) parser.fail(`expected global value name in ${opcode}`);
  const global = parser.globals.use(parser.takeKey(), type, start);
  if (opcode === "dso_local_equivalent" && global.owner && global.valueType.kind !== "function")
    parser.fail("expected a function, alias to function, or ifunc in dso_local_equivalent", start);
  return unfoldedExpression(opcode, type, [global]);
}

function wasExpression(word: string): boolean {
  const others = ["icmp", "fcmp", "extractvalue", "insertvalue", "select", "fneg"];
  return isCastOpcode(word) || isBinaryOpcode(word) || others.includes(word);
}

/** A constant expression. Only one that names a global needs to be told its type. */
export function parseExpression(parser: Parser, type: Type): Constant {
  const { token, start } = parser;
  parser.advance();
  switch (token) {
    case "getelementptr":
      return parseAddress(parser, start);
    case "blockaddress":
      return parseBlockAddress(parser, type);
    case "ptrauth":
      return parseSignedPointer(parser, start);
    case "add":
    case "sub":
    case "xor":
      return parseArithmetic(parser, token, start);
    case "extractelement":
    case "insertelement":
    case "shufflevector":
      return parseVectorOperation(parser, token, start);
    case "dso_local_equivalent":
    case "no_cfi":
      return parseWrappedGlobal(parser, token, type);
  }
  if (isCastOpcode(token) && (expressionCasts.has(token) || parser.context.typedPointers))
    return parseCast(parser, token, start);
  return parser.fail(
    wasExpression(token) ? `${token} constexprs are no longer supported` : "expected value token",
    start,
  );
}
