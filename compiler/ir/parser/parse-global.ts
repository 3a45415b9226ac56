// Variables, aliases, ifuncs and comdats, and the words that they share with functions.
import { inPrintingOrder, type Attachment } from "../attachments.ts";
import type { Constant } from "../constants.ts";
import {
  comdatSelections,
  GlobalAlias,
  GlobalVariable,
  linkages,
  selfTypedAliasees,
  type Comdat,
  type GlobalValue,
} from "../globals.ts";
import { Token, type Key } from "./lexer.ts";
import { parseAlignment } from "./parse-attribute-value.ts";
import { parseAttributes } from "./parse-attributes.ts";
import { parseExpression } from "./parse-expression.ts";
import { parseAttachment } from "./parse-metadata.ts";
import { isValidStorage, parseAddressSpace, parseType } from "./parse-type.ts";
import { parseConstant, parseTypedConstant } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

type LinkageWords = Pick<GlobalValue, "linkage" | "dsoLocal" | "visibility" | "dllStorage">;
type Prefix = LinkageWords & Pick<GlobalValue, "threadLocal" | "unnamedAddress">;

const sanitizerWords = [
  "no_sanitize_address",
  "no_sanitize_hwaddress",
  "sanitize_memtag",
  "sanitize_address_dyninit",
];
const codeModels = ["tiny", "small", "kernel", "medium", "large"];

export function parseLinkageWords(parser: Parser): LinkageWords {
  const linkage = parser.acceptOneOf(linkages) ?? "external";
  const dsoLocal = parser.acceptOneOf(["dso_local", "dso_preemptable"]) === "dso_local";
  const visibility = parser.acceptOneOf(["default", "hidden", "protected"]) ?? "default";
  const dllStorage = parser.acceptOneOf(["dllimport", "dllexport"]);
  if (dsoLocal && dllStorage === "dllimport") parser.fail("dso_location and DLL-StorageClass mismatch");
  return { linkage, dsoLocal, visibility, dllStorage };
}

export function parseUnnamedAddress(parser: Parser): GlobalValue["unnamedAddress"] {
  return parser.acceptOneOf(["unnamed_addr", "local_unnamed_addr"]);
}

/** Checks a global's linkage words, and enters it in the module. */
export function defineGlobal(
  parser: Parser,
  key: Key,
  global: GlobalValue,
  offset: number,
  linkageAt = offset,
): void {
  if (global.hasLocalLinkage && global.visibility !== "default")
    parser.fail("symbol with local linkage must have default visibility", linkageAt);
  if (global.hasLocalLinkage && global.dllStorage)
    parser.fail("symbol with local linkage cannot have a DLL storage class", linkageAt);
  global.dsoLocal ||= global.isImplicitlyDsoLocal;
  parser.globals.define(key, global, offset);
}

function parseThreadLocal(parser: Parser): GlobalValue["threadLocal"] {
  if (!parser.accept("thread_local")) return undefined;
  if (!parser.accept("(")) return "generaldynamic";
  const model =
    parser.acceptOneOf(["localdynamic", "initialexec", "localexec"]) ??
    parser.fail("expected localdynamic, initialexec or localexec");
  parser.expect(")", "expected ')' after thread local model");
  return model;
}

function comdatNamed(parser: Parser, name: string, offset: number): Comdat {
  const { comdats } = parser.module;
  let comdat = comdats.get(name);
  if (!comdat) {
    comdats.set(name, (comdat = { name, selection: "any" }));
    parser.undefinedComdats.set(name, offset);
  }
  return comdat;
}

function parseComdatUse(parser: Parser, ownName: string): Comdat {
  const { start } = parser;
  parser.advance();
  if (!parser.accept("("))
    return ownName ? comdatNamed(parser, ownName, start) : parser.fail("comdat cannot be unnamed");
  if (!parser.at(Token.comdat)) parser.fail("expected comdat variable");
  const comdat = comdatNamed(parser, String(parser.key), parser.start);
  parser.advance();
  parser.expect(")", "expected ')' after comdat var");
  return comdat;
}

/** `$name = comdat kind` */
export function parseComdat(parser: Parser): void {
  const { start } = parser;
  const comdat = comdatNamed(parser, String(parser.takeKey()), start);
  parser.expect("=", "expected '=' here");
  parser.expect("comdat", "expected comdat type");
  comdat.selection = parser.acceptOneOf(comdatSelections) ?? parser.fail("unknown selection kind");
  if (!parser.undefinedComdats.delete(comdat.name))
    parser.fail(`redefinition of comdat '$${comdat.name}'`, start);
}

/** Reads a section, a partition, a comdat or an alignment, if one is next. */
export function acceptPlacement(parser: Parser, global: GlobalValue): boolean {
  if (parser.accept("section"))
    global.section = parser.string(global.kind === "variable" ? "expected global section string" : undefined);
  else if (parser.accept("partition"))
    global.partition = parser.string(global.kind === "variable" ? "expected partition string" : undefined);
  else if (parser.accept("align")) global.align = parseAlignment(parser);
  else if (parser.at("comdat")) global.comdat = parseComdatUse(parser, global.name);
  else return false;
  return true;
}

function parseVariableProperty(parser: Parser, variable: GlobalVariable): void {
  if (acceptPlacement(parser, variable)) return;
  if (parser.accept("code_model")) {
    if (!parser.at(Token.string) || !codeModels.includes(parser.text))
      parser.fail("expected global code model string");
    variable.codeModel = parser.string();
  } else {
    const added = parser.acceptOneOf(sanitizerWords) ?? parser.fail("unknown global variable property!");
    variable.sanitizers = sanitizerWords.filter(
      (word) => word === added || variable.sanitizers.includes(word),
    );
  }
}

function parseVariable(
  parser: Parser,
  key: Key,
  prefix: Prefix,
  isDeclaration: boolean,
  offset: number,
): void {
  const addressSpace = parseAddressSpace(parser, 0);
  const externallyInitialized = parser.accept("externally_initialized");
  const isConstant =
    (parser.acceptOneOf(["global", "constant"]) ?? parser.fail("expected 'global' or 'constant'")) ===
    "constant";
  const typeAt = parser.start;
  const type = parseType(parser);
  const initializer = isDeclaration ? undefined : parseConstant(parser, type);
  if (!isValidStorage(type)) parser.fail("invalid type for global variable", typeAt);
  const variable = Object.assign(new GlobalVariable("", type, initializer, addressSpace), prefix, {
    isConstant,
    externallyInitialized,
  });
  defineGlobal(parser, key, variable, offset);
  const attachments: Attachment[] = [];
  while (parser.accept(",")) {
    if (parser.at(Token.metadataName)) attachments.push(parseAttachment(parser));
    else parseVariableProperty(parser, variable);
  }
  variable.attachments = inPrintingOrder(parser.context, attachments);
  const groups: Key[] = [];
  variable.attributes = parseAttributes(parser, "function", groups);
  if (groups.length > 0) parser.groupUses.push({ holder: variable, groups });
}

function parseAliasTarget(parser: Parser): Constant {
  return selfTypedAliasees.includes(parser.token)
    ? parseExpression(parser, parser.context.ptr)
    : parseTypedConstant(parser);
}

function parseAlias(
  parser: Parser,
  kind: GlobalAlias["kind"],
  key: Key,
  prefix: Prefix,
  offset: number,
): void {
  if (kind === "alias" && ["common", "appending", "extern_weak"].includes(prefix.linkage))
    parser.fail("invalid linkage type for alias", offset);
  const type = parseType(parser);
  parser.expect(",", "expected comma after alias or ifunc's type");
  const targetAt = parser.start;
  const target = parseAliasTarget(parser);
  if (target.type.kind !== "pointer") parser.fail("An alias or ifunc must have pointer type", targetAt);
  const alias = Object.assign(new GlobalAlias(kind, "", type, target, target.type.addressSpace), prefix);
  defineGlobal(parser, key, alias, offset);
  const attachments: Attachment[] = [];
  while (parser.accept(",")) {
    if (parser.accept("partition")) alias.partition = parser.string("expected partition string");
    else if (kind === "ifunc" && parser.at(Token.metadataName)) attachments.push(parseAttachment(parser));
    else parser.fail("unknown alias or ifunc property!");
  }
  alias.attachments = inPrintingOrder(parser.context, attachments);
}

/** `@""` is numbered like any global without a name. */
export function parseGlobalKey(parser: Parser): Key {
  const key = parser.takeKey();
  return key === "" ? parser.globals.nextNumber : key;
}

/** `@name = …` */
export function parseGlobal(parser: Parser): void {
  const { start } = parser;
  const key = parseGlobalKey(parser);
  parser.expect("=", typeof key === "number" ? "expected '=' after name" : "expected '=' in global variable");
  const isDeclaration = parser.at("external") || parser.at("extern_weak");
  const prefix = {
    ...parseLinkageWords(parser),
    threadLocal: parseThreadLocal(parser),
    unnamedAddress: parseUnnamedAddress(parser),
  };
  const kind = parser.acceptOneOf(["alias", "ifunc"]);
  if (kind) parseAlias(parser, kind, key, prefix, start);
  else parseVariable(parser, key, prefix, isDeclaration, start);
}
