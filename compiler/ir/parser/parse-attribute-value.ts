// What follows an attribute's keyword.
import { floatClasses, typeAttributes } from "../attribute-keywords.ts";
import {
  Access,
  allocationKinds,
  Capture,
  memoryEffects,
  memoryLocations,
  type AttributeValue,
  type IntegerRange,
} from "../attributes.ts";
import type { Type } from "../types.ts";
import { Token } from "./lexer.ts";
import { parseType } from "./parse-type.ts";
import type { Parser } from "./parser.ts";

const maxAlignment = 2 ** 32;
const maxBytes = 2n ** 64n - 1n;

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
    if (side.includes(Capture.none) || (side.length > 0 && parser.at("none")))
      parser.fail("cannot use 'none' with other component");
    side.push(
      parseNamed(
        parser,
        Capture,
        "expected one of 'none', 'address', 'address_is_null', 'provenance' or 'read_provenance'",
      ),
    );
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
  const bytes = parser.signed();
  return bytes < maxBytes ? bytes : maxBytes;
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

/** In a group, an alignment follows an equals sign. */
export function parseGroupValue(parser: Parser, key: string, pointee: Type | undefined): AttributeValue {
  if (key !== "align" && key !== "alignstack") return parseAttributeValue(parser, key, pointee);
  parser.expect("=", "expected '=' here");
  return parseAlignment(parser);
}

export function parseAttributeValue(parser: Parser, key: string, pointee: Type | undefined): AttributeValue {
  if (key === "memory") return parseMemory(parser);
  if (key === "captures") return parseCaptures(parser);
  if (typeAttributes.has(key)) {
    // After a typed pointer, the type went without saying.
    if (pointee && !parser.at("(")) return parser.context.typedPointers || pointee;
    return parser.parenthesized(() => parseType(parser));
  }
  const parseArgument = argumentParsers.get(key);
  if (!parseArgument) return true;
  if (!parser.at("(")) {
    if (key === "uwtable") return "async";
    if (key === "align") return parseArgument(parser);
  }
  return parser.parenthesized(() => parseArgument(parser));
}
