// The directives that put a value's uses in a given order.
import type { Value } from "../value.ts";
import { Token } from "./lexer.ts";
import { parseTypedValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

function parseIndices(parser: Parser): number[] {
  parser.expect(",", "expected comma in uselistorder directive");
  const { start } = parser;
  parser.expect("{", "expected '{' here");
  if (parser.at("}")) parser.fail("expected non-empty list of uselistorder indexes");
  const indices = parser.list("}", "expected '}' here", () => parser.unsigned());
  if (indices.length < 2) parser.fail("expected >= 2 uselistorder indexes", start);
  if (new Set(indices).size < indices.length || indices.some((index) => index >= indices.length)) {
    parser.fail("expected distinct uselistorder indexes in range [0, size)", start);
  }
  if (indices.every((index, position) => index === position))
    parser.fail("expected uselistorder indexes to change the order", start);
  return indices;
}

function reorder(parser: Parser, value: Value, offset: number): void {
  const indices = parseIndices(parser);
  if (value.category === "data") return;
  // LLVM counts the address of a block as a use of it.
  const uses = value.kind === "block" && value.hasAddressTaken ? [...value.uses, undefined] : value.uses;
  if (uses.length < 2)
    parser.fail(uses.length === 0 ? "value has no uses" : "value only has one use", offset);
  if (uses.length !== indices.length) parser.fail(`wrong number of indexes, expected ${uses.length}`, offset);
  const lastFirst = uses
    .map((use, position) => ({ use, index: indices[position] }))
    .sort((a, b) => b.index - a.index);
  for (const { use } of lastFirst) use?.set(value);
}

export function parseUseListOrder(parser: Parser): void {
  const { start } = parser;
  parser.expect("uselistorder", "expected uselistorder directive");
  reorder(parser, parseTypedValue(parser), start);
}

export function parseBlockUseListOrder(parser: Parser): void {
  const { start } = parser;
  parser.advance();
  const fail = (problem: string): never => parser.fail(`${problem} in uselistorder_bb`);
  if (!parser.at(Token.global)) fail("expected function name");
  const owner = parser.globals.defined(parser.key) ?? fail("invalid function forward reference");
  if (owner.kind !== "function") return fail("expected function name");
  if (owner.isDeclaration) fail("invalid declaration");
  parser.advance();
  parser.expect(",", "expected comma in uselistorder_bb directive");
  if (!parser.at(Token.local)) fail("expected basic block name");
  const block =
    typeof parser.key === "number"
      ? fail("invalid numeric label")
      : (owner.locals.get(parser.key) ?? fail("invalid basic block"));
  if (block.kind !== "block") fail("expected basic block");
  parser.advance();
  reorder(parser, block, start);
}
