import { attributePlaces, floatClasses, typeAttributes } from "../attribute-keywords.ts";
import {
  Access,
  allocationKinds,
  AttributeSet,
  Capture,
  memoryEffects,
  memoryLocations,
  type AttributeValue,
  type IntegerRange,
} from "../attributes.ts";
import { callingConventions } from "../calling-conventions.ts";
import type { Type } from "../types.ts";
import { Token, type Key } from "./lexer.ts";
import { parseType } from "./parse-type.ts";
import type { Parser } from "./parser.ts";

type Place = "function" | "group" | "parameter" | "result";

const placeNames = {
  function: "functions",
  group: "functions",
  parameter: "parameters",
  result: "return values",
};
const maxAlignment = 2 ** 32;

/** What the function attributes that `memory` replaced allow. */
const olderMemoryEffects = new Map([
  ["readnone", memoryEffects(Access.none)],
  ["readonly", memoryEffects(Access.read)],
  ["writeonly", memoryEffects(Access.write)],
  ["argmemonly", memoryEffects(Access.readwrite, ["argmem"])],
  ["inaccessiblememonly", memoryEffects(Access.readwrite, ["inaccessiblemem"])],
  ["inaccessiblemem_or_argmemonly", memoryEffects(Access.readwrite, ["argmem", "inaccessiblemem"])],
]);

const conventionNames = new Set(Object.values(callingConventions));

export function parseCallingConvention(parser: Parser): string {
  const { token } = parser;
  if (conventionNames.has(token)) {
    parser.advance();
    return token;
  }
  if (!token.startsWith("cc") && token !== "riscv_vls_cc") return "ccc";
  if (parser.accept("riscv_vls_cc")) {
    const name = `${token}(${parser.at("(") ? parenthesized(parser, () => parser.unsigned()) : 128})`;
    return conventionNames.has(name) ? name : parser.fail("unknown RISC-V ABI VLEN");
  }
  if (!/^cc\d*$/.test(token)) return "ccc";
  parser.advance();
  const number = token === "cc" ? parser.unsigned() : Number(token.slice(2));
  return callingConventions[number] ?? `cc${number}`;
}

function parenthesized<Result>(parser: Parser, parseInside: () => Result): Result {
  parser.expect("(");
  const result = parseInside();
  parser.expect(")");
  return result;
}

export function parseAlignment(parser: Parser, what = "alignment"): number {
  const { start } = parser;
  const align = parser.unsigned(64);
  if (!Number.isInteger(Math.log2(align))) parser.fail(`${what} is not a power of two`, start);
  if (align > maxAlignment) parser.fail("huge alignments are not supported yet", start);
  return align;
}

/** Parses `(…)` in which a colon is a token of its own. */
function withColons(parser: Parser, parseItem: () => void, unterminated: string): void {
  parser.splitsLabels = true;
  parser.expect("(");
  do parseItem();
  while (parser.accept(","));
  parser.splitsLabels = false;
  parser.expect(")", unterminated);
}

function parseNamed<Name extends string>(
  parser: Parser,
  table: Readonly<Record<Name, number>>,
  message: string,
): number {
  return table[parser.acceptOneOf(Object.keys(table) as Name[]) ?? parser.fail(message)];
}

function parseMemory(parser: Parser): number {
  let effects = 0;
  let sawLocation = false;
  const accesses = "access kind (none, read, write, readwrite)";
  const parseItem = (): void => {
    const location = parser.at("other") ? undefined : parser.acceptOneOf(memoryLocations);
    if (location) {
      parser.expect(":", "expected ':' after location");
      effects &= ~memoryEffects(Access.readwrite, [location]);
      effects |= memoryEffects(parseNamed(parser, Access, `expected ${accesses}`), [location]);
      sawLocation = true;
      return;
    }
    effects = memoryEffects(
      parseNamed(
        parser,
        Access,
        `expected memory location (argmem, inaccessiblemem, errnomem) or ${accesses}`,
      ),
    );
    if (sawLocation) parser.fail("default access kind must be specified first");
  };
  withColons(parser, parseItem, "unterminated memory attribute");
  return effects;
}

function parseCaptures(parser: Parser): number {
  const sides: number[][] = [[]];
  const parseItem = (): void => {
    if (parser.accept("ret")) {
      parser.expect(":");
      if (sides.push([]) > 2) parser.fail("duplicate 'ret' location");
    }
    const side = sides[sides.length - 1];
    side.push(
      parseNamed(
        parser,
        Capture,
        "expected one of 'none', 'address', 'address_is_null', 'provenance' or 'read_provenance'",
      ),
    );
    if (side.length > 1 && side.includes(Capture.none)) parser.fail("cannot use 'none' with other component");
  };
  withColons(parser, parseItem, "expected ',' or ')'");
  const [other, returned = other] = sides.map((side) => side.reduce((all, bits) => all | bits, 0));
  return other | (returned << 4);
}

function parseFloatClasses(parser: Parser): number {
  if (parser.at(Token.integer) && parser.integer >= 0) {
    const bits = parser.unsigned(64);
    return bits > 0 && bits <= 1023 ? bits : parser.fail("invalid mask value for 'nofpclass'");
  }
  let mask = 0;
  do {
    mask |= floatClasses.get(parser.token) ?? parser.fail("expected nofpclass test mask");
    parser.advance();
  } while (!parser.at(")"));
  return mask;
}

function parseAllocationKinds(parser: Parser): number {
  const { start } = parser;
  if (!parser.at(Token.string)) parser.fail("expected allockind value");
  return parser
    .string()
    .split(",")
    .reduce((mask, name) => {
      const bit = allocationKinds.findIndex((kind) => kind === name);
      return bit < 0 ? parser.fail(`unknown allockind ${name}`, start) : mask | (1 << bit);
    }, 0);
}

function parseBounds(parser: Parser, bits: number): IntegerRange {
  const parseBound = (): bigint => {
    const { start } = parser;
    const bound = parser.signed();
    const wrapped = BigInt.asIntN(bits, bound);
    if (bound !== wrapped && bound !== BigInt.asUintN(bits, bound))
      parser.fail("integer is too large for the bit width of specified type", start);
    return wrapped;
  };
  const lower = parseBound();
  parser.expect(",");
  return { lower, upper: parseBound() };
}

function parseRange(parser: Parser): AttributeValue {
  const { start } = parser;
  const type = parseType(parser);
  if (type.kind !== "integer") parser.fail("the range must have integer type!", start);
  const { lower, upper } = parseBounds(parser, type.bits);
  if (lower === upper && lower !== 0n) parser.fail("the range represent the empty set but limits aren't 0!");
  return { bits: type.bits, lower, upper };
}

function parseInitializedRanges(parser: Parser): IntegerRange[] {
  const ranges: IntegerRange[] = [];
  do {
    parser.expect("(");
    const range = parseBounds(parser, 64);
    if (range.lower === range.upper) parser.fail("the range should not represent the full or empty set!");
    parser.expect(")");
    ranges.push(range);
  } while (parser.accept(","));
  const isOrdered = ranges.every(
    ({ lower, upper }, index) => lower < upper && (index === 0 || ranges[index - 1].upper < lower),
  );
  return isOrdered ? ranges : parser.fail("Invalid (unordered or overlapping) range list");
}

function parseOneOrTwo(parser: Parser): number[] {
  const first = parser.unsigned();
  return parser.accept(",") ? [first, parser.unsigned()] : [first];
}

function parseDereferenceable(parser: Parser): bigint {
  if (parser.at(Token.integer) && parser.integer <= 0) parser.fail("dereferenceable bytes must be non-zero");
  return parser.signed();
}

/** How to read what stands in an attribute's parentheses. */
const argumentParsers = new Map<string, (parser: Parser) => AttributeValue>(
  Object.entries({
    align: (parser: Parser) => parseAlignment(parser),
    alignstack: (parser: Parser) => parseAlignment(parser, "stack alignment"),
    allockind: parseAllocationKinds,
    allocsize(parser: Parser) {
      const indices = parseOneOrTwo(parser);
      return indices[0] === indices[1]
        ? parser.fail("'allocsize' indices can't refer to the same parameter")
        : indices;
    },
    dereferenceable: parseDereferenceable,
    dereferenceable_or_null: parseDereferenceable,
    initializes: parseInitializedRanges,
    nofpclass: parseFloatClasses,
    range: parseRange,
    uwtable: (parser: Parser) =>
      parser.acceptOneOf(["sync", "async"]) ?? parser.fail("expected unwind table kind"),
    vscale_range(parser: Parser) {
      const [min, max = min] = parseOneOrTwo(parser);
      return [min, max];
    },
  }),
);

function parseAttributeValue(parser: Parser, key: string, pointee: Type | undefined): AttributeValue {
  if (key === "memory") return parseMemory(parser);
  if (key === "captures") return parseCaptures(parser);
  if (typeAttributes.has(key)) {
    // After a typed pointer, the type went without saying.
    if (pointee && !parser.at("(")) return parser.context.typedPointers || pointee;
    return parenthesized(parser, () => parseType(parser));
  }
  const parseArgument = argumentParsers.get(key);
  if (!parseArgument) return true;
  if (!parser.at("(")) {
    if (key === "uwtable") return "async";
    if (key.startsWith("align") && (parser.accept("=") || key === "align")) return parseArgument(parser);
  }
  return parenthesized(parser, () => parseArgument(parser));
}

function parseKeywordAttribute(
  parser: Parser,
  place: Place,
  entries: Map<string, AttributeValue>,
  pointee: Type | undefined,
): void {
  const { token: key, start } = parser;
  const onFunction = place === "function" || place === "group";
  const keepsOlder = parser.context.typedPointers;
  const olderEffects = onFunction ? olderMemoryEffects.get(key) : undefined;
  parser.advance();
  if (olderEffects !== undefined && !keepsOlder)
    entries.set("memory", Number(entries.get("memory") ?? -1) & olderEffects);
  else if (key === "nocapture" && !keepsOlder) entries.set("captures", Capture.none);
  else entries.set(key, parseAttributeValue(parser, key, pointee));
  const applies =
    attributePlaces.get(key)?.includes(onFunction ? "f" : place[0]) ||
    olderEffects !== undefined ||
    (onFunction && key === "align");
  if (!applies) parser.fail(`this attribute does not apply to ${placeNames[place]}`, start);
}

/** Attributes up to the first token that is not one. A function's references to groups go to `groups`. */
export function parseAttributes(parser: Parser, place: Place, groups?: Key[]): AttributeSet {
  const { start } = parser;
  const pointee = parser.pointeeBefore(start);
  let entries: Map<string, AttributeValue> | undefined;
  for (;;) {
    if (parser.at(Token.string))
      (entries ??= new Map()).set(`"${parser.string()}`, parser.accept("=") ? parser.string() : "");
    else if (groups && parser.at(Token.attributeGroup)) groups.push(parser.takeKey());
    else if (attributePlaces.has(parser.token))
      parseKeywordAttribute(parser, place, (entries ??= new Map()), pointee);
    else break;
  }
  if (!entries) return AttributeSet.empty;
  const text = place[0] + (pointee?.id ?? "") + parser.source.text.slice(start, parser.start);
  let set = parser.attributeSets.get(text);
  if (!set) parser.attributeSets.set(text, (set = new AttributeSet(entries)));
  return set;
}

/** `attributes #N = { … }` */
export function parseAttributeGroup(parser: Parser): void {
  const { start } = parser;
  parser.advance();
  if (!parser.at(Token.attributeGroup)) parser.fail("expected attribute group id");
  const key = parser.takeKey();
  parser.expect("=", "expected '=' here");
  parser.expect("{", "expected '{' here");
  const set = parseAttributes(parser, "group");
  if (parser.at(Token.attributeGroup))
    parser.fail("cannot have an attribute group reference in an attribute group");
  parser.expect("}", "unterminated attribute group");
  if (set.isEmpty) parser.fail("attribute group has no attributes", start);
  parser.attributeGroups.set(key, set);
}
