// Phis, terminators and exception pads. Each function starts after the opcode and flags.
import type { BasicBlock } from "../basic-block.ts";
import type { Constant } from "../constants.ts";
import type { Instruction } from "../instruction.ts";
import { Branch, IndirectBranch, Phi, Return, Switch } from "../instructions/control.ts";
import { CatchSwitch, FuncletPad, FuncletReturn, LandingPad } from "../instructions/exceptions.ts";
import { describeType } from "../printer/print-type.ts";
import { isFirstClass } from "../types.ts";
import { isConstant, type Value } from "../value.ts";
import { Token } from "./lexer.ts";
import { acceptOperandComma, parseArgumentValue, parseBlock, parseBlockList } from "./parse-operand.ts";
import { parseType, parseTypeOrVoid } from "./parse-type.ts";
import { parseTypedValue, parseValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

export function parsePhi(parser: Parser): Instruction {
  const { start } = parser;
  const phi = new Phi(parseType(parser));
  if (!isFirstClass(phi.type)) parser.fail("phi node must have first class type", start);
  if (!parser.at("[")) return phi;
  do {
    parser.expect("[", "expected '[' in phi value list");
    const value = parseValue(parser, phi.type);
    parser.expect(",", "expected ',' after insertelement value");
    phi.addIncoming(value, parseBlock(parser, parser.context.label));
    parser.expect("]", "expected ']' in phi value list");
  } while (acceptOperandComma(parser));
  return phi;
}

export function parseReturn(parser: Parser): Instruction {
  const { start, context } = parser;
  const type = parseTypeOrVoid(parser);
  const value = type.kind === "void" ? undefined : parseValue(parser, type);
  const wanted = parser.locals?.owner.returnType ?? type;
  if (type !== wanted)
    parser.fail(`value doesn't match function result type '${describeType(wanted)}'`, start);
  return new Return(context, value);
}

export function parseBranch(parser: Parser): Instruction {
  const { start } = parser;
  const first = parseTypedValue(parser);
  if (first.kind === "block") return new Branch(first);
  if (first.type !== parser.context.i1) parser.fail("branch condition must have 'i1' type", start);
  parser.expect(",", "expected ',' after branch condition");
  const whenTrue = parseBlock(parser);
  parser.expect(",", "expected ',' after true destination");
  return new Branch(first, whenTrue, parseBlock(parser));
}

export function parseSwitch(parser: Parser): Instruction {
  const { start } = parser;
  const condition = parseTypedValue(parser);
  parser.expect(",", "expected ',' after switch condition");
  const instruction = new Switch(condition, parseBlock(parser));
  parser.expect("[", "expected '[' with switch table");
  if (condition.type.kind !== "integer") parser.fail("switch condition must have integer type", start);
  const seen = new Set<Value>();
  while (!parser.accept("]")) {
    const valueAt = parser.start;
    const value = parseTypedValue(parser);
    parser.expect(",", "expected ',' after case value");
    const block = parseBlock(parser);
    if (seen.has(value)) parser.fail("duplicate case value in switch", valueAt);
    if (value.kind !== "int") parser.fail("case value is not a constant integer", valueAt);
    seen.add(value);
    instruction.addCase(value, block);
  }
  return instruction;
}

export function parseIndirectBranch(parser: Parser): Instruction {
  const { start } = parser;
  const address = parseTypedValue(parser);
  parser.expect(",", "expected ',' after indirectbr address");
  if (address.type.kind !== "pointer") parser.fail("indirectbr address must have pointer type", start);
  return new IndirectBranch(address, parseBlockList(parser, "expected '[' with indirectbr"));
}

export function parseLandingPad(parser: Parser): Instruction {
  const type = parseType(parser);
  const cleanup = parser.accept("cleanup");
  const clauses: Constant[] = [];
  for (let word; (word = parser.acceptOneOf(["catch", "filter"]));) {
    const { start } = parser;
    const clause = parseTypedValue(parser);
    if ((clause.type.kind === "array") !== (word === "filter"))
      parser.fail(`'${word}' clause has an invalid type`, start);
    clauses.push(isConstant(clause) ? clause : parser.fail("clause argument must be a constant", start));
  }
  return new LandingPad(type, cleanup, clauses);
}

function parsePadAfter(parser: Parser, word: "within" | "from", opcode: string): Value {
  parser.expect(word, `expected '${word}' after ${opcode}`);
  const isScope = parser.at(Token.local) || (parser.at("none") && opcode !== "catchpad");
  if (word === "within" && !isScope) parser.fail(`expected scope value for ${opcode}`);
  return parseValue(parser, parser.context.simple("token"));
}

function parseUnwindTarget(parser: Parser, opcode: string): BasicBlock | undefined {
  parser.expect(
    "unwind",
    opcode === "cleanupret" ? "expected 'unwind' in cleanupret" : "expected 'unwind' after catchswitch scope",
  );
  if (!parser.accept("to")) return parseBlock(parser);
  parser.expect("caller", `expected 'caller' in ${opcode}`);
  return undefined;
}

export function parseFuncletPad(parser: Parser, opcode: "catchpad" | "cleanuppad"): Instruction {
  const parentPad = parsePadAfter(parser, "within", opcode);
  parser.expect("[", "expected '[' in catchpad/cleanuppad");
  return new FuncletPad(
    opcode,
    parentPad,
    parser.list("]", "expected ',' in argument list", () => parseArgumentValue(parser, parseType(parser))),
  );
}

export function parseCatchSwitch(parser: Parser): Instruction {
  const parentPad = parsePadAfter(parser, "within", "catchswitch");
  const handlers = parseBlockList(parser, "expected '[' with catchswitch labels");
  return new CatchSwitch(parentPad, parseUnwindTarget(parser, "catchswitch"), handlers);
}

export function parseFuncletReturn(parser: Parser, opcode: "catchret" | "cleanupret"): Instruction {
  const pad = parsePadAfter(parser, "from", opcode);
  if (opcode === "cleanupret") return new FuncletReturn(opcode, pad, parseUnwindTarget(parser, opcode));
  parser.expect("to", "expected 'to' in catchret");
  return new FuncletReturn(opcode, pad, parseBlock(parser));
}
