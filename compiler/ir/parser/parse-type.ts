import { postOrderFrom } from "../../analysis/graph.ts";
import { floatFormats, type FloatKind } from "../float.ts";
import { targetTypeHas } from "../target-types.ts";
import { completeStruct } from "../type-contents.ts";
import { isFirstClass, isScalar, subtypes, type Type } from "../types.ts";
import { Token, type Key } from "./lexer.ts";
import { parseParameters } from "./parse-function.ts";
import { maxNesting, tooDeep, type Parser } from "./parser.ts";

const simpleKinds = ["void", "label", "metadata", "token", "x86_amx"] as const;
const maxIntegerBits = 1 << 23;

/** The numbers of types and of integers that some target types must have, and how messages say so. */
const targetParameters = new Map<string, readonly [number, number, string]>([
  ["aarch64.svcount", [0, 0, "no parameters"]],
  ["riscv.vector.tuple", [1, 1, "one type parameter and one integer parameter"]],
  ["amdgcn.named.barrier", [0, 1, "no type parameters and one integer parameter"]],
]);

export function parseAddressSpace(parser: Parser, fallback: number): number {
  if (!parser.accept("addrspace")) return fallback;
  parser.expect("(", "expected '(' in address space");
  const { start } = parser;
  let space: number | undefined;
  if (parser.at(Token.string)) {
    const layout = parser.module.dataLayout;
    const name = parser.string();
    space = new Map([
      ["A", layout.allocaAddressSpace],
      ["G", layout.globalsAddressSpace],
      ["P", layout.programAddressSpace],
    ]).get(name);
    if (space === undefined) parser.fail(`invalid symbolic addrspace '${name}'`, start);
  } else {
    if (!parser.at(Token.integer)) parser.fail("expected integer or string constant");
    space = parser.unsigned();
    if (space >= 1 << 24) parser.fail("invalid address space, must be a 24-bit integer", start);
  }
  parser.expect(")", "expected ')' in address space");
  return space;
}

function keywordType(parser: Parser, word: string): Type | undefined {
  const { context } = parser;
  if (/^i\d+$/.test(word)) {
    const bits = Number(word.slice(1));
    return bits >= 1 && bits <= maxIntegerBits
      ? context.integer(bits)
      : parser.fail("bitwidth for integer type out of range");
  }
  if (Object.hasOwn(floatFormats, word)) return context.float(word as FloatKind);
  if (word === "x86_mmx") return context.vector(context.i64, 1);
  const kind = simpleKinds.find((candidate) => candidate === word);
  return kind && context.simple(kind);
}

function namedType(parser: Parser, key: Key, offset: number): Type {
  const known = parser.namedTypes.get(key);
  if (known) return known;
  const type = parser.context.namedStruct(typeof key === "string" ? key : "");
  parser.namedTypes.set(key, type);
  parser.undefinedTypes.set(type, { key, offset });
  return type;
}

function isValidMember({ kind }: Type): boolean {
  return (
    kind !== "void" && kind !== "label" && kind !== "metadata" && kind !== "function" && kind !== "token"
  );
}

/** After the `{`. */
function parseFields(
  parser: Parser,
  packed: boolean,
  unclosed = "expected '>' at end of packed struct",
): Type[] {
  const fields = parser.list("}", "expected '}' at end of struct", () => {
    const { start } = parser;
    const type = parseType(parser);
    return isValidMember(type) ? type : parser.fail("invalid element type for struct", start);
  });
  if (packed) parser.expect(">", unclosed);
  return fields;
}

/** After the `[` or `<`. */
function parseSequence(parser: Parser, isVector: boolean): Type {
  const scalable = isVector && parser.accept("vscale");
  if (scalable) parser.expect("x", "expected 'x' after vscale");
  const lengthAt = parser.start;
  if (!parser.at(Token.integer) || parser.integer < 0 || parser.integer >= 2 ** 64)
    parser.fail("expected number in address space");
  const length = parser.integer;
  parser.advance();
  parser.expect("x", "expected 'x' after element count");
  const elementAt = parser.start;
  const element = parseType(parser);
  parser.expect(isVector ? ">" : "]", "expected end of sequential type");
  if (!isVector) {
    if (!isValidStorage(element)) parser.fail("invalid array element type", elementAt);
    return parser.context.array(element, length);
  }
  if (length === 0) parser.fail("zero element vector is illegal", lengthAt);
  if (length > 0xffffffff) parser.fail("size too large for vector", lengthAt);
  if (!isScalar(element) && !(element.kind === "target" && targetTypeHas(element, "vectorElement")))
    parser.fail("invalid vector element type", elementAt);
  return parser.context.vector(element, Number(length), scalable);
}

function parseTargetType(parser: Parser): Type {
  parser.expect("(", "expected '(' in target extension type");
  const name = parser.string();
  const types: Type[] = [];
  const integers: number[] = [];
  while (parser.accept(",")) {
    if (parser.at(Token.integer)) integers.push(parser.unsigned());
    else if (integers.length > 0) parser.fail("expected uint32 param");
    else types.push(parseTypeOrVoid(parser));
  }
  parser.expect(")", "expected ')' in target extension type");
  const rule = targetParameters.get(name);
  if (rule && (types.length !== rule[0] || integers.length !== rule[1]))
    parser.fail(`target extension type ${name} should have ${rule[2]}`);
  return parser.context.target(name, types, integers);
}

function parseCompoundType(parser: Parser, opening: string): Type {
  const { context } = parser;
  parser.advance();
  if (opening === "[") return parseSequence(parser, false);
  if (opening === "{") return context.struct(parseFields(parser, false));
  if (opening === "target") return parseTargetType(parser);
  return parser.accept("{") ? context.struct(parseFields(parser, true), true) : parseSequence(parser, true);
}

function parseBaseType(parser: Parser, message: string): Type {
  const { token, start } = parser;
  if (token === Token.local) return namedType(parser, parser.takeKey(), start);
  if (token === "[" || token === "{" || token === "<" || token === "target")
    return parser.nested(parseCompoundType, token);
  let type = parser.keywordTypes.get(token);
  if (!type) parser.keywordTypes.set(token, (type = keywordType(parser, token) ?? parser.fail(message)));
  parser.advance();
  return type;
}

/** Whether a variable or an alloca may have it. */
export function isValidStorage(type: Type): boolean {
  return isValidMember(type) && type.kind !== "x86_amx";
}

export function isValidResult(type: Type): boolean {
  return type.kind !== "function" && type.kind !== "label" && type.kind !== "metadata";
}

export function isValidParameter(type: Type): boolean {
  return isFirstClass(type) && type.kind !== "label";
}

function parseFunctionType(parser: Parser, result: Type): Type {
  if (!isValidResult(result)) parser.fail("invalid function return type");
  const { parameters, variadic } = parser.nested(parseParameters, undefined);
  for (const { key, attributes, offset } of parameters) {
    if (typeof key === "string") parser.fail("argument name invalid in function type", offset);
    if (!attributes.isEmpty) parser.fail("argument attributes invalid in function type", offset);
  }
  return parser.context.function(
    result,
    parameters.map(({ type }) => type),
    variadic,
  );
}

function parsePointerTo(parser: Parser, pointee: Type): Type {
  if (pointee.kind === "label") parser.fail("basic block pointers are invalid");
  if (pointee.kind === "void")
    parser.fail(`pointers to void are invalid${parser.at("*") ? " -" : ";"} use i8* instead`);
  if (["metadata", "token", "x86_amx"].includes(pointee.kind)) parser.fail("pointer to this type is invalid");
  const space = parseAddressSpace(parser, 0);
  parser.expect("*", "expected '*' in address space");
  parser.pointee = { type: pointee, end: parser.start };
  return parser.context.pointerTo(pointee, space);
}

export function parseTypeOrVoid(parser: Parser, message = "expected type"): Type {
  let type: Type;
  if (parser.accept("ptr")) {
    type = parser.at("addrspace") ? parser.context.pointer(parseAddressSpace(parser, 0)) : parser.context.ptr;
    if (parser.at("*")) parser.fail("ptr* is invalid - use ptr instead");
    if (!parser.at("(")) return type;
  } else type = parseBaseType(parser, message);
  for (let suffixes = 0; ; suffixes++) {
    const { token } = parser;
    if (suffixes > maxNesting) parser.refuse(tooDeep);
    if (token === "(") type = parseFunctionType(parser, type);
    else if (token === "*" || token === "addrspace") type = parsePointerTo(parser, type);
    else return type;
  }
}

export function parseType(parser: Parser, message?: string): Type {
  const { start } = parser;
  const type = parseTypeOrVoid(parser, message);
  return type.kind === "void" ? parser.fail("void type only allowed for function results", start) : type;
}

/** `%name = type …` */
export function parseTypeDefinition(parser: Parser): void {
  const { start } = parser;
  const key = parser.takeKey();
  parser.lastTypeDefinitionAt = start;
  parser.expect("=", "expected '=' after name");
  parser.expect("type", "expected 'type' after name");
  const bodyAt = parser.start;
  const packed = parser.accept("<");
  if (!parser.at("{") && (packed || !parser.at("opaque"))) {
    const earlier = parser.namedTypes.get(key);
    if (earlier)
      parser.fail(
        earlier.kind === "struct" && parser.undefinedTypes.has(earlier)
          ? "forward references to non-struct type"
          : "redefinition of type",
        start,
      );
    parser.seek(bodyAt);
    const aliased = parseType(parser);
    if (parser.namedTypes.has(key)) parser.fail("non-struct types may not be recursive", start);
    parser.namedTypes.set(key, aliased);
    return;
  }
  const struct = namedType(parser, key, start);
  if (struct.kind !== "struct" || !parser.undefinedTypes.delete(struct))
    parser.fail("redefinition of type", start);
  if (parser.accept("opaque")) return;
  parser.advance();
  if (!completeStruct(struct, parseFields(parser, packed, "expected '>' in packed struct"), packed))
    parser.fail(`identified structure type '${struct.name}' is recursive`);
}

/** Named types nest without brackets, and in any order. */
export function checkTypeDepths(parser: Parser): void {
  const root = parser.context.void;
  const depths = new Map<Type, number>();
  const partsOf = (type: Type): readonly Type[] =>
    type === root ? [...parser.namedTypes.values()] : type.kind === "pointer" ? [] : subtypes(type);
  for (const type of postOrderFrom<Type>(root, partsOf)) {
    depths.set(
      type,
      1 + partsOf(type).reduce((deepest, part) => Math.max(deepest, depths.get(part) ?? 0), 0),
    );
    if (type !== root && (depths.get(type) ?? 0) > maxNesting)
      parser.refuse(tooDeep, parser.lastTypeDefinitionAt);
  }
}
