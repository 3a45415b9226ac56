import { withoutByteOrderMark } from "../../../support/bytes.ts";
import type { Source } from "../../../support/source.ts";
import { AttributeSet } from "../attributes.ts";
import { DataLayout, DataLayoutError } from "../data-layout.ts";
import { IrFunction } from "../function.ts";
import { Module } from "../module.ts";
import { upgradeAccessTag, upgradeModule } from "../upgrade/upgrade-module.ts";
import { declareCalledIntrinsics } from "./implicit-intrinsics.ts";
import { Lexer, Token } from "./lexer.ts";
import { parseAttributeGroup } from "./parse-attributes.ts";
import { parseDeclaration, parseDefinition } from "./parse-function.ts";
import { parseComdat, parseGlobal } from "./parse-global.ts";
import { parseNamedMetadata, parseNodeDefinition } from "./parse-metadata.ts";
import { checkTypeDepths, parseTypeDefinition } from "./parse-type.ts";
import { parseBlockUseListOrder, parseUseListOrder } from "./parse-use-order.ts";
import { Parser, tooDeep } from "./parser.ts";

interface ModuleTarget {
  readonly triple: string;
  readonly dataLayout: string;
}

export interface ParseOptions {
  /** What to do with a module in the typed-pointer dialect. By default it is upgraded to `ptr`. */
  readonly typedPointers?: "keep" | "upgrade";
  /** Whether composite debug-info types with one identifier become one node. By default they do. */
  readonly mergesDebugTypes?: boolean;
  /** Chooses the target, given what the module's first lines say. Default alignments depend on it. */
  readonly target?: (triple: string, dataLayout: string) => ModuleTarget;
}

function firstOffset({ text }: Source): number {
  return text.length - withoutByteOrderMark(text).length;
}

/** A module that has even one `ptr` is in today's dialect. */
function hasTypedPointers(source: Source): boolean {
  const lexer = new Lexer(source);
  let found = false;
  for (lexer.seek(firstOffset(source)); lexer.token !== Token.end; lexer.advance()) {
    if (lexer.token === "ptr") return false;
    found ||= lexer.token === "*";
  }
  return found;
}

function parseTarget(parser: Parser, options: ParseOptions): void {
  const { module } = parser;
  const written = { triple: "", datalayout: "" };
  let layoutAt = 0;
  const parseSetting = (name: string): string => {
    parser.expect("=", `expected '=' after ${name}`);
    if (name === "target datalayout") layoutAt = parser.start;
    return parser.string();
  };
  for (;;) {
    if (parser.accept("source_filename")) module.sourceFilename = parseSetting("source_filename");
    else if (parser.accept("target")) {
      const property = parser.acceptOneOf(["triple", "datalayout"]) ?? parser.fail("unknown target property");
      written[property] = parseSetting(`target ${property}`);
    } else break;
  }
  const target = options.target?.(written.triple, written.datalayout);
  module.triple = target?.triple ?? written.triple;
  try {
    module.dataLayout = DataLayout.parse(target?.dataLayout ?? written.datalayout);
  } catch (error) {
    if (error instanceof DataLayoutError) parser.fail(error.message, layoutAt);
    throw error;
  }
}

function parseModuleAssembly(parser: Parser): void {
  parser.advance();
  parser.expect("asm", "expected 'module asm'");
  const text = parser.string();
  parser.module.assembly += text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** A link-time summary is no part of the module. */
function skipSummaryEntry(parser: Parser): void {
  parser.splitsLabels = true;
  parser.advance();
  parser.expect("=", "expected '=' here");
  const kinds = ["gv", "module", "typeid", "typeidCompatibleVTable", "flags", "blockcount"];
  const kind =
    parser.acceptOneOf(kinds) ??
    parser.fail("Expected 'gv', 'module', 'typeid', 'flags' or 'blockcount' at the start of summary entry");
  parser.expect(":", "expected ':' at start of summary entry");
  if (kind === "flags" || kind === "blockcount") parser.unsigned(64);
  else if (parser.at("(")) parser.skipParentheses("found end of file while parsing summary entry");
  else parser.fail("expected '(' at start of summary entry");
  parser.splitsLabels = false;
}

function parseEntity(parser: Parser): void {
  switch (parser.token) {
    case "!":
      return parseNodeDefinition(parser);
    case "define":
      return parseDefinition(parser);
    case "declare":
      return parseDeclaration(parser);
    case Token.global:
      return parseGlobal(parser);
    case Token.local:
      return parseTypeDefinition(parser);
    case Token.comdat:
      return parseComdat(parser);
    case Token.metadataName:
      return parseNamedMetadata(parser);
    case Token.summary:
      return skipSummaryEntry(parser);
    case "attributes":
      return parseAttributeGroup(parser);
    case "module":
      return parseModuleAssembly(parser);
    case "uselistorder":
      return parseUseListOrder(parser);
    case "uselistorder_bb":
      return parseBlockUseListOrder(parser);
    default:
      parser.fail("expected top-level entity");
  }
}

function applyAttributeGroups(parser: Parser): void {
  for (const { holder, groups } of parser.groupUses) {
    const sets = groups.map((key) => parser.attributeGroups.get(key) ?? AttributeSet.empty);
    holder.attributes = AttributeSet.union([holder.attributes, ...sets]);
    if (holder instanceof IrFunction && holder.attributes.has("align")) {
      holder.align = holder.attributes.get("align") ?? 0;
      holder.attributes = holder.attributes.without("align");
    }
  }
}

function resolveReferences(parser: Parser): void {
  applyAttributeGroups(parser);
  if (parser.namedTypes.size > 0) checkTypeDepths(parser);
  for (const { key, offset } of parser.undefinedTypes.values()) {
    parser.fail(
      typeof key === "number" ? `use of undefined type '%${key}'` : `use of undefined type named '${key}'`,
      offset,
    );
  }
  for (const [name, offset] of parser.undefinedComdats)
    parser.fail(`use of undefined comdat '$${name}'`, offset);
  parser.nodes.mergeEqualNodes();
  declareCalledIntrinsics(parser);
  parser.globals.checkAllDefined();
  parser.nodes.checkAllDefined();
  parser.taggedAccesses.forEach(upgradeAccessTag);
}

/** Reads a module and upgrades what is out of date in it. A syntax error is thrown as a `DiagnosticError`. */
export function parseModule(source: Source, options: ParseOptions = {}): Module {
  const module = new Module(source.name);
  module.source = source;
  module.mayHaveDebugInfo = /dbg|!DI|llvm\.gcov|heapallocsite/.test(source.text);
  module.context.typedPointers = options.typedPointers === "keep" && hasTypedPointers(source);
  module.context.mergesDebugTypes = options.mergesDebugTypes ?? true;
  const parser = new Parser(source, module);
  parser.seek(firstOffset(source));
  parseTarget(parser, options);
  try {
    while (!parser.at(Token.end)) parseEntity(parser);
  } catch (error) {
    // Laying out a long chain of named types overflows the stack before their depth is checked.
    if (error instanceof RangeError && error.message.includes("call stack")) parser.refuse(tooDeep);
    throw error;
  }
  resolveReferences(parser);
  upgradeModule(module);
  return module;
}
