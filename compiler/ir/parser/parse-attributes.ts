import { attributePlaces } from "../attribute-keywords.ts";
import { Access, AttributeSet, Capture, memoryEffects, type AttributeValue } from "../attributes.ts";
import type { Type } from "../types.ts";
import { Token, type Key } from "./lexer.ts";
import { parseAttributeValue, parseGroupValue } from "./parse-attribute-value.ts";
import type { Parser } from "./parser.ts";

type Place = "function" | "group" | "parameter" | "result";

const placeNames = {
  function: "functions",
  group: "functions",
  parameter: "parameters",
  result: "return values",
};
/** What the function attributes that `memory` replaced allow. */
const olderMemoryEffects = new Map([
  ["readnone", memoryEffects(Access.none)],
  ["readonly", memoryEffects(Access.read)],
  ["writeonly", memoryEffects(Access.write)],
  ["argmemonly", memoryEffects(Access.readwrite, ["argmem"])],
  ["inaccessiblememonly", memoryEffects(Access.readwrite, ["inaccessiblemem"])],
  ["inaccessiblemem_or_argmemonly", memoryEffects(Access.readwrite, ["argmem", "inaccessiblemem"])],
]);

type Entries = Map<string, AttributeValue>;

function isAllowed(key: string, place: Place): boolean {
  const places = attributePlaces.get(key) ?? "";
  if (place === "parameter" || place === "result") return places.includes(place === "result" ? "r" : "p");
  return places.includes("f") || key === "align" || olderMemoryEffects.has(key);
}

/** Replaces the attributes that `memory` and `captures` stand for now, and drops one that says nothing. */
function modernise(entries: Entries, place: Place): void {
  if (entries.delete("nocapture") && !entries.has("captures")) entries.set("captures", Capture.none);
  if (place === "parameter" || place === "result") return;
  let effects: number | undefined;
  for (const [key, allowed] of olderMemoryEffects)
    if (entries.delete(key)) effects = (effects ?? allowed) & allowed;
  if (effects !== undefined) entries.set("memory", effects);
  const vscale = entries.get("vscale_range");
  if (Array.isArray(vscale) && vscale.every((bound) => bound === 0)) entries.delete("vscale_range");
}

function parseKeywordAttribute(
  parser: Parser,
  place: Place,
  entries: Entries,
  pointee: Type | undefined,
): void {
  const { token: key, start } = parser;
  parser.advance();
  if (key === "nocapture") entries.delete("captures");
  entries.set(key, (place === "group" ? parseGroupValue : parseAttributeValue)(parser, key, pointee));
  if (!isAllowed(key, place)) parser.fail(`this attribute does not apply to ${placeNames[place]}`, start);
}

/** Attributes up to the first token that is not one. A function's references to groups go to `groups`. */
export function parseAttributes(parser: Parser, place: Place, groups?: Key[]): AttributeSet {
  const { start } = parser;
  const pointee = parser.pointeeBefore(start);
  let entries: Entries | undefined;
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
  const known = parser.attributeSets.get(text);
  if (known) return known;
  if (!parser.context.typedPointers) modernise(entries, place);
  const set = new AttributeSet(entries);
  parser.attributeSets.set(text, set);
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
