import type { Attachment } from "../attachments.ts";
import { DebugRecord, debugRecordKinds } from "../debug-record.ts";
import { type MetadataNode, ValueMetadata, type Metadata, type MetadataOperand } from "../metadata.ts";
import { Token } from "./lexer.ts";
import type { NodeBody } from "./metadata-scope.ts";
import { parseDebugInfo } from "./parse-debug-info.ts";
import { parseType } from "./parse-type.ts";
import { parseConstant, parseValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

/** `{ … }` */
export function parseTuple(parser: Parser, distinct = false): NodeBody {
  parser.expect("{", "expected '{' here");
  const operands = parser.list<MetadataOperand>("}", "expected end of metadata node", () =>
    parser.accept("null") ? null : parseMetadata(parser),
  );
  return { kind: "tuple", operands, distinct };
}

/** After the `!`. */
function parseNodeTail(parser: Parser): MetadataNode {
  const { start } = parser;
  return parser.at("{")
    ? parser.nodes.inline(parser.nested(parseTuple, false))
    : parser.nodes.use(parser.unsigned(), start);
}

export function parseNode(parser: Parser): MetadataNode {
  if (parser.at(Token.metadataName)) return parser.nodes.inline(parser.nested(parseDebugInfo, false));
  parser.expect("!", "expected '!' here");
  return parseNodeTail(parser);
}

function parseMention(parser: Parser, allowsLocals: boolean, message: string): ValueMetadata {
  const { start } = parser;
  const type = parseType(parser, message);
  if (type.kind === "metadata") parser.fail("invalid metadata-value-metadata roundtrip", start);
  return new ValueMetadata(allowsLocals ? parseValue(parser, type) : parseConstant(parser, type));
}

export function parseMetadata(parser: Parser, allowsLocals = false): Metadata {
  if (parser.accept("!")) return parser.at(Token.string) ? parser.string() : parseNodeTail(parser);
  if (!parser.at(Token.metadataName)) return parseMention(parser, allowsLocals, "expected metadata operand");
  if (parser.text !== "DIArgList") return parseNode(parser);
  if (!allowsLocals) parser.fail("!DIArgList cannot appear outside of a function");
  parser.advance();
  parser.expect("(", "expected '(' here");
  const operands = parser.list(")", "expected ')' here", () =>
    parseMention(parser, true, "expected value-as-metadata operand"),
  );
  return parser.nodes.inline({ kind: "DIArgList", operands, distinct: false });
}

/** `!N = …` */
export function parseNodeDefinition(parser: Parser): void {
  parser.advance();
  const number = parser.unsigned();
  parser.expect("=", "expected '=' here");
  if (parser.at("metadata")) parser.fail("unexpected type in metadata definition");
  const distinct = parser.accept("distinct");
  if (parser.at(Token.metadataName)) return parser.nodes.define(number, parseDebugInfo(parser, distinct));
  parser.expect("!", "Expected '!' here");
  parser.nodes.define(number, parseTuple(parser, distinct));
}

/** `!name = !{ … }` */
export function parseNamedMetadata(parser: Parser): void {
  const name = parser.text;
  parser.advance();
  parser.expect("=", "expected '=' here");
  parser.expect("!", "Expected '!' here");
  parser.expect("{", "Expected '{' here");
  const nodes = parser.list("}", "expected end of metadata node", () => {
    if (parser.at(Token.metadataName) && parser.text === "DIExpression") return parseNode(parser);
    if (parser.at(Token.metadataName) && parser.text === "DIArgList")
      parser.fail("found DIArgList outside of function");
    parser.expect("!", "Expected '!' here");
    const { start } = parser;
    return parser.nodes.use(parser.unsigned(), start);
  });
  const { namedMetadata } = parser.module;
  const earlier = namedMetadata.get(name);
  if (earlier) for (const node of nodes) earlier.push(node);
  else namedMetadata.set(name, nodes);
}

/** `!kind node` */
export function parseAttachment(parser: Parser): Attachment {
  const kind = parser.text;
  parser.expect(Token.metadataName, "expected metadata after comma");
  return { kind, node: parseNode(parser) };
}

/** After the `#`. */
export function parseDebugRecord(parser: Parser): DebugRecord {
  const kind =
    debugRecordKinds.find((candidate) => parser.at(`dbg_${candidate}`)) ??
    parser.fail("expected debug record type here");
  parser.advance();
  parser.expect("(", "Expected '(' here");
  const operands: Metadata[] = [];
  for (let index = 0, count = DebugRecord.operandCount(kind); index < count; index++) {
    const isLocation = kind !== "label" && (index === 0 || index === 4);
    operands.push(isLocation ? parseMetadata(parser, true) : parseNode(parser));
    parser.expect(",", "Expected ',' here");
  }
  const record = new DebugRecord(kind, operands, parseNode(parser));
  parser.expect(")", "Expected ')' here");
  return record;
}
