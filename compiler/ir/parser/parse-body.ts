import { inPrintingOrder, type Attachment } from "../attachments.ts";
import type { DebugRecord } from "../debug-record.ts";
import type { Instruction } from "../instruction.ts";
import { Unreachable } from "../instructions/control.ts";
import { Resume } from "../instructions/exceptions.ts";
import { isCastOpcode, opcodes, type Opcode } from "../opcodes.ts";
import { allowsFastMath } from "../types.ts";
import type { FunctionScope } from "./function-scope.ts";
import { Token } from "./lexer.ts";
import { parseFlags } from "./operand-rules.ts";
import { parseCall } from "./parse-call.ts";
import * as control from "./parse-control.ts";
import * as memory from "./parse-memory.ts";
import { parseAttachment, parseDebugRecord } from "./parse-metadata.ts";
import * as operation from "./parse-operation.ts";
import { parseUseListOrder } from "./parse-use-order.ts";
import { parseTypedValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

const opcodeNames = new Set(Object.keys(opcodes));
const tailKinds = ["tail", "musttail", "notail"] as const;

function parseOperands(parser: Parser, opcode: Opcode): Instruction {
  switch (opcode) {
    case "load":
      return memory.parseLoad(parser);
    case "store":
      return memory.parseStore(parser);
    case "br":
      return control.parseBranch(parser);
    case "getelementptr":
      return memory.parseGetElementPtr(parser);
    case "call":
    case "invoke":
    case "callbr":
      return parseCall(parser, opcode);
    case "icmp":
      return operation.parseIntegerCompare(parser);
    case "alloca":
      return memory.parseAlloca(parser);
    case "phi":
      return control.parsePhi(parser);
    case "ret":
      return control.parseReturn(parser);
    case "select":
      return operation.parseSelect(parser);
    case "fcmp":
      return operation.parseFloatCompare(parser);
    case "fneg":
    case "freeze":
      return operation.parseUnary(parser, opcode);
    case "extractelement":
      return operation.parseExtractElement(parser);
    case "insertelement":
      return operation.parseInsertElement(parser);
    case "shufflevector":
      return operation.parseShuffle(parser);
    case "extractvalue":
    case "insertvalue":
      return operation.parseMemberAccess(parser, opcode);
    case "switch":
      return control.parseSwitch(parser);
    case "indirectbr":
      return control.parseIndirectBranch(parser);
    case "unreachable":
      return new Unreachable(parser.context);
    case "fence":
      return memory.parseFence(parser);
    case "cmpxchg":
      return memory.parseCompareExchange(parser);
    case "atomicrmw":
      return memory.parseAtomicUpdate(parser);
    case "va_arg":
      return memory.parseVariadicArgument(parser);
    case "resume":
      return new Resume(parseTypedValue(parser));
    case "landingpad":
      return control.parseLandingPad(parser);
    case "catchpad":
    case "cleanuppad":
      return control.parseFuncletPad(parser, opcode);
    case "catchswitch":
      return control.parseCatchSwitch(parser);
    case "catchret":
    case "cleanupret":
      return control.parseFuncletReturn(parser, opcode);
    default:
      return isCastOpcode(opcode)
        ? operation.parseCast(parser, opcode)
        : operation.parseBinary(parser, opcode);
  }
}

function parseInstruction(parser: Parser): Instruction {
  const tail = parser.acceptOneOf(tailKinds);
  const { start } = parser;
  if (tail && !parser.at("call")) parser.fail("expected 'tail call', 'musttail call', or 'notail call'");
  if (parser.at(Token.end)) parser.fail("found end of file when expecting more instructions");
  if (!opcodeNames.has(parser.token)) parser.fail("expected instruction opcode");
  const opcode = parser.token as Opcode;
  parser.advance();
  const flags = parseFlags(parser, opcode);
  const instruction = tail ? parseCall(parser, "call", tail) : parseOperands(parser, opcode);
  if (
    flags !== 0 &&
    (opcode === "call" || opcode === "phi" || opcode === "select") &&
    !allowsFastMath(instruction.type)
  ) {
    parser.fail(
      `fast-math-flags specified for ${opcode} without floating-point scalar or vector return type`,
      start,
    );
  }
  instruction.flags = flags;
  if (parser.at(",")) parseAttachmentsOf(parser, instruction);
  return instruction;
}

/** The last of each kind counts. */
function parseAttachmentsOf(parser: Parser, instruction: Instruction): void {
  const byKind = new Map<string, Attachment>();
  while (parser.accept(",")) {
    const attachment = parseAttachment(parser);
    if (attachment.kind === "dbg") instruction.debugLocation = attachment.node;
    else byKind.set(attachment.kind, attachment);
  }
  if (byKind.has("tbaa")) parser.taggedAccesses.push(instruction);
  instruction.attachments = inPrintingOrder(parser.context, [...byKind.values()]);
}

function parseDebugRecords(parser: Parser): DebugRecord[] {
  parser.noteDebugStyle("records", parser.start);
  const records: DebugRecord[] = [];
  while (parser.accept("#")) records.push(parseDebugRecord(parser));
  return records;
}

function parseBasicBlock(parser: Parser, locals: FunctionScope): void {
  const labelAt = parser.start;
  const block = locals.defineBlock(parser.at(Token.label) ? parser.takeKey() : undefined, labelAt);
  for (;;) {
    const records = parser.at("#") ? parseDebugRecords(parser) : undefined;
    const { start } = parser;
    const key = parser.at(Token.local) ? parser.takeKey() : undefined;
    if (key !== undefined)
      parser.expect(
        "=",
        typeof key === "number" ? "expected '=' after instruction id" : "expected '=' after instruction name",
      );
    const instruction = block.append(parseInstruction(parser));
    instruction.sourceOffset = start;
    locals.defineInstruction(instruction, key, start);
    if (records) block.setRecordsAt(instruction, records);
    if (instruction.isTerminator) return;
  }
}

/** After the `{`. */
export function parseBody(parser: Parser, locals: FunctionScope): void {
  if (parser.at("}") || parser.at("uselistorder"))
    parser.fail("function body requires at least one basic block");
  parser.locals = locals;
  while (!parser.at("}") && !parser.at("uselistorder")) parseBasicBlock(parser, locals);
  while (!parser.accept("}")) parseUseListOrder(parser);
  parser.locals = undefined;
  locals.checkAllDefined();
}
