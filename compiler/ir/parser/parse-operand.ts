// The kinds of operand that several instructions have.
import type { BasicBlock } from "../basic-block.ts";
import { MetadataValue } from "../metadata.ts";
import type { Type } from "../types.ts";
import type { Value } from "../value.ts";
import { Token } from "./lexer.ts";
import { parseMetadata } from "./parse-metadata.ts";
import { parseType } from "./parse-type.ts";
import { parseTypedValue, parseValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

/** A comma and then a typed value. */
export function parseNextValue(parser: Parser, message: string): Value {
  parser.expect(",", message);
  return parseTypedValue(parser);
}

/** Takes a comma, unless it is the one before the instruction's attachments. */
export function acceptOperandComma(parser: Parser): boolean {
  const { start } = parser;
  if (parser.precedesMetadata || !parser.accept(",")) return false;
  if (!parser.at(Token.metadataName)) return true;
  parser.seek(start);
  return false;
}

export function parseBlock(parser: Parser, type?: Type): BasicBlock {
  const { start } = parser;
  const value = parseValue(parser, type ?? parseType(parser));
  return value.kind === "block" ? value : parser.fail("expected a basic block", start);
}

/** An argument of a call or a pad, which may be metadata. */
export function parseArgumentValue(parser: Parser, type: Type): Value {
  return type.kind === "metadata"
    ? new MetadataValue(parser.context, parseMetadata(parser, true))
    : parseValue(parser, type);
}

export function parseBlockList(parser: Parser, opening: string): BasicBlock[] {
  parser.expect("[", opening);
  return parser.list("]", "expected ']' at end of block list", () => parseBlock(parser));
}
