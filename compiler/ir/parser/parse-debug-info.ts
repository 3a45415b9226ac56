// The debug-info nodes, read by the field table.
import { constantInt } from "../constants.ts";
import { nodeLayouts, type Field, type NodeKind, type NodeLayout } from "../debug-info-fields.ts";
import { encodings, kernelConvention, operations, SubprogramFlag, type Vocabulary } from "../dwarf.ts";
import { integerOperand, ValueMetadata, type MetadataOperand } from "../metadata.ts";
import { Token } from "./lexer.ts";
import type { NodeBody } from "./metadata-scope.ts";
import { parseMetadata, parseTuple } from "./parse-metadata.ts";
import type { Parser } from "./parser.ts";

/** Each kind by its name, so that all nodes share one string for it. */
const nodeKinds = new Map(["DIExpression", ...nodeLayouts.keys()].map((kind) => [kind, kind as NodeKind]));

function parseInteger(parser: Parser, name: string, { min, max }: Field): number | bigint {
  const { integer } = parser;
  if (!parser.at(Token.integer) || (min === 0n && integer < 0))
    parser.fail(`expected ${min === undefined ? "" : min === 0n ? "unsigned " : "signed "}integer`);
  if (min !== undefined && integer < 0 && integer < min)
    parser.fail(`value for '${name}' too small, limit is ${min}`);
  if (max !== undefined && integer > max) parser.fail(`value for '${name}' too large, limit is ${max}`);
  parser.advance();
  return typeof integer === "number" ? integer : integerOperand(integer);
}

function parseKeyword(parser: Parser, vocabulary: Vocabulary): number {
  const token = parser.at(kernelConvention.older) ? kernelConvention.current : parser.token;
  const { description, prefix } = vocabulary;
  const code =
    vocabulary.code(token) ??
    parser.fail(
      prefix && token.startsWith(prefix) ? `invalid ${description} '${token}'` : `expected ${description}`,
    );
  parser.advance();
  return code;
}

function parseCode(parser: Parser, name: string, field: Field): number {
  return field.vocabulary && !parser.at(Token.integer)
    ? parseKeyword(parser, field.vocabulary)
    : Number(parseInteger(parser, name, field));
}

function parseReference(parser: Parser, name: string, field: Field): MetadataOperand {
  if (field.nonEmpty && parser.at("null")) parser.fail(`'${name}' cannot be null`);
  return parser.accept("null") ? field.initial : parseMetadata(parser);
}

function parseQuantity(parser: Parser, name: string, field: Field): MetadataOperand {
  if (parser.at(Token.integer)) {
    const integer = parseInteger(parser, name, field);
    return field.typed ? new ValueMetadata(constantInt(parser.context.i64, integer)) : integer;
  }
  const operand = parseReference(parser, name, field);
  if (field.typed || !(operand instanceof ValueMetadata) || operand.value.kind !== "int") return operand;
  return integerOperand(field.min === 0n ? operand.value.value : operand.value.signedValue);
}

function parseField(parser: Parser, name: string, field: Field): MetadataOperand {
  switch (field.syntax) {
    case "integer":
      return parseInteger(parser, name, field);
    case "metadata":
      return parseReference(parser, name, field);
    case "integerOrMetadata":
      return parseQuantity(parser, name, field);
    case "string":
      if (field.nonEmpty && parser.at(Token.string) && parser.text === "")
        parser.fail(`'${name}' cannot be empty`);
      return parser.string();
    case "boolean":
      return Number(
        (parser.acceptOneOf(["true", "false"]) ?? parser.fail("expected 'true' or 'false'")) === "true",
      );
    case "keyword":
      return parseCode(parser, name, field);
    case "flags": {
      let bits = 0;
      do bits |= parseCode(parser, name, field);
      while (parser.accept("|"));
      return bits >>> 0;
    }
    case "list": {
      const body = parseTuple(parser);
      return body.operands.length > 0 ? parser.nodes.inline(body) : null;
    }
  }
}

function parseFields(
  parser: Parser,
  { names, fields, indexOf, initialOperands, requiredFields }: NodeLayout,
): MetadataOperand[] {
  const operands = initialOperands.slice();
  let seen = 0;
  if (!parser.at(")")) {
    do {
      if (!parser.at(Token.label)) parser.fail("expected field label here");
      const name = String(parser.key);
      const index = indexOf.get(name) ?? parser.fail(`invalid field '${name}'`);
      if (seen & (1 << index)) parser.fail(`field '${name}' cannot be specified more than once`);
      seen |= 1 << index;
      parser.advance();
      operands[index] = parseField(parser, name, fields[index]);
    } while (parser.accept(","));
  }
  for (const index of requiredFields)
    if (!(seen & (1 << index)) && parser.at(")")) parser.fail(`missing required field '${names[index]}'`);
  parser.expect(")", "expected ')' here");
  return operands;
}

function parseExpressionElement(parser: Parser): MetadataOperand {
  for (const vocabulary of [operations, encodings])
    if (parser.token.startsWith(vocabulary.prefix)) return parseKeyword(parser, vocabulary);
  if (!parser.at(Token.integer) || parser.integer < 0) parser.fail("expected unsigned integer");
  if (parser.integer >= 2n ** 64n) parser.fail("element too large, limit is 18446744073709551615");
  return integerOperand(parser.signed());
}

/** Folds a subprogram's older fields into `spFlags`, and returns those. */
function foldSubprogramFlags(operands: MetadataOperand[], { indexOf, fields }: NodeLayout): number {
  const take = (name: string): number => {
    const index = indexOf.get(name) ?? 0;
    const value = Number(operands[index]);
    operands[index] = fields[index].initial;
    return value;
  };
  const { LocalToUnit, Definition, Optimized } = SubprogramFlag;
  const older =
    take("virtuality") |
    (take("isLocal") * LocalToUnit) |
    (take("isDefinition") * Definition) |
    (take("isOptimized") * Optimized);
  return Number((operands[indexOf.get("spFlags") ?? 0] ??= older));
}

/** What is wrong with a node's fields when they are taken together. */
function problemWith({ kind, operands, distinct }: NodeBody, layout: NodeLayout): string | false {
  const valueOf = (name: string): MetadataOperand => operands[layout.indexOf.get(name) ?? 0];
  switch (kind) {
    case "DISubprogram":
      return (
        (foldSubprogramFlags(operands, layout) & SubprogramFlag.Definition) !== 0 &&
        !distinct &&
        "missing 'distinct', required for !DISubprogram that is a Definition"
      );
    case "DICompileUnit":
      if (valueOf("language") === null)
        return (
          valueOf("sourceLanguageName") === null &&
          "missing one of 'language' or 'sourceLanguageName', required for !DICompileUnit"
        );
      if (valueOf("sourceLanguageVersion"))
        return "'sourceLanguageVersion' requires an associated 'sourceLanguageName' on !DICompileUnit";
      return (
        valueOf("sourceLanguageName") !== null &&
        "can only specify one of 'language' and 'sourceLanguageName' on !DICompileUnit"
      );
    case "DIFile":
      return (
        (valueOf("checksumkind") === 0) !== (valueOf("checksum") === null) &&
        "'checksumkind' and 'checksum' must be provided together"
      );
    case "DIEnumerator":
      return (
        valueOf("isUnsigned") === 1 &&
        Number(valueOf("value")) < 0 &&
        "unsigned enumerator with negative value"
      );
    default:
      return false;
  }
}

/** `!DIKind(…)` */
export function parseDebugInfo(parser: Parser, distinct: boolean): NodeBody {
  const { start } = parser;
  const kind = nodeKinds.get(parser.text) ?? parser.fail("expected metadata type");
  const layout = nodeLayouts.get(kind);
  if (!distinct && kind === "DICompileUnit") parser.fail("missing 'distinct', required for !DICompileUnit");
  if (!distinct && kind === "DIAssignID") parser.fail("missing 'distinct', required for !DIAssignID()");
  parser.advance();
  parser.expect("(", "expected '(' here");
  if (!layout)
    return {
      kind,
      operands: parser.list(")", "expected ')' here", () => parseExpressionElement(parser)),
      distinct,
    };
  const body = { kind, operands: parseFields(parser, layout), distinct };
  const problem = problemWith(body, layout);
  return problem ? parser.fail(problem, start) : body;
}
