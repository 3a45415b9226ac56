import { inPrintingOrder, type Attachment } from "../attachments.ts";
import type { AttributeSet } from "../attributes.ts";
import { headerConstants, IrFunction } from "../function.ts";
import type { Linkage } from "../globals.ts";
import type { Type } from "../types.ts";
import { FunctionScope } from "./function-scope.ts";
import { Token, type Key } from "./lexer.ts";
import { parseAttributes } from "./parse-attributes.ts";
import { parseBody } from "./parse-body.ts";
import { parseCallingConvention } from "./parse-convention.ts";
import {
  acceptPlacement,
  defineGlobal,
  parseGlobalKey,
  parseLinkageWords,
  parseUnnamedAddress,
} from "./parse-global.ts";
import { parseAttachment } from "./parse-metadata.ts";
import {
  isValidParameter,
  isValidResult,
  parseAddressSpace,
  parseType,
  parseTypeOrVoid,
} from "./parse-type.ts";
import { parseTypedConstant } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

interface Parameter {
  readonly type: Type;
  readonly attributes: AttributeSet;
  readonly key: Key | undefined;
  readonly offset: number;
}

/** `(…)` in a function's header or type. */
export function parseParameters(parser: Parser): { parameters: Parameter[]; variadic: boolean } {
  const parameters: Parameter[] = [];
  let variadic = false;
  parser.expect("(", "expected '(' in function argument list");
  if (!parser.at(")")) {
    do {
      variadic = parser.accept("...");
      if (variadic) break;
      const offset = parser.start;
      const type = parseType(parser);
      const attributes = parseAttributes(parser, "parameter");
      if (!isValidParameter(type)) parser.fail("invalid type for function argument", offset);
      parameters.push({
        type,
        attributes,
        key: parser.at(Token.local) ? parser.takeKey() : undefined,
        offset,
      });
    } while (parser.accept(","));
  }
  parser.expect(")", "expected ')' at end of argument list");
  return { parameters, variadic };
}

function checkLinkage(parser: Parser, linkage: Linkage, isDefinition: boolean, offset: number): void {
  if (linkage === "appending" || linkage === "common") parser.fail("invalid function linkage type", offset);
  if (linkage !== "external" && (linkage === "extern_weak") === isDefinition) {
    parser.fail(`invalid linkage for function ${isDefinition ? "definition" : "declaration"}`, offset);
  }
}

function parseAttachments(parser: Parser): readonly Attachment[] {
  const attachments: Attachment[] = [];
  while (parser.at(Token.metadataName)) attachments.push(parseAttachment(parser));
  return inPrintingOrder(parser.context, attachments);
}

/** From the function's attributes to the end of its header. */
function parseHeaderTail(parser: Parser, owner: IrFunction): void {
  const { start } = parser;
  const groups: Key[] = [];
  owner.attributes = parseAttributes(parser, "function", groups);
  if (owner.attributes.has("builtin")) parser.fail("'builtin' attribute not valid on function", start);
  if (groups.length > 0 || !owner.attributes.isEmpty) parser.groupUses.push({ holder: owner, groups });
  while (acceptPlacement(parser, owner));
  if (parser.accept("gc")) owner.garbageCollector = parser.string();
  for (const role of headerConstants)
    if (parser.accept(role)) owner.setHeaderConstant(role, parseTypedConstant(parser));
}

function parseHeader(parser: Parser, isDefinition: boolean): { key: Key; locals: FunctionScope } {
  const { start, context, module } = parser;
  const linkageWords = parseLinkageWords(parser);
  const callingConvention = parseCallingConvention(parser);
  const returnAttributes = parseAttributes(parser, "result");
  const resultAt = parser.start;
  const result = parseTypeOrVoid(parser);
  checkLinkage(parser, linkageWords.linkage, isDefinition, start);
  if (!isValidResult(result)) parser.fail("invalid function return type", resultAt);
  const nameAt = parser.start;
  if (!parser.at(Token.global)) parser.fail("expected function name");
  const key = parseGlobalKey(parser);
  const { parameters, variadic } = parseParameters(parser);
  const unnamedAddress = parseUnnamedAddress(parser);
  const addressSpace = parseAddressSpace(parser, module.dataLayout.programAddressSpace);

  const owner = new IrFunction(
    "",
    context.function(
      result,
      parameters.map(({ type }) => type),
      variadic,
    ),
    addressSpace,
  );
  Object.assign(owner, linkageWords);
  owner.callingConvention = callingConvention;
  owner.returnAttributes = returnAttributes;
  owner.parameterAttributes = parameters.map(({ attributes }) => attributes);
  owner.unnamedAddress = unnamedAddress;
  if (owner.parameterAttributes.at(0)?.has("sret") && result.kind !== "void")
    parser.fail("functions with 'sret' argument must return void", resultAt);
  defineGlobal(parser, key, owner, nameAt, start);
  parseHeaderTail(parser, owner);
  const locals = new FunctionScope(parser, owner);
  parameters.forEach((parameter, index) =>
    locals.defineArgument(owner.args[index], parameter.key, parameter.offset),
  );
  return { key, locals };
}

export function parseDeclaration(parser: Parser): void {
  parser.advance();
  const attachments = parseAttachments(parser);
  parseHeader(parser, false).locals.owner.attachments = attachments;
}

export function parseDefinition(parser: Parser): void {
  parser.advance();
  const { key, locals } = parseHeader(parser, true);
  locals.owner.attachments = parseAttachments(parser);
  parser.expect("{", "expected '{' in function body");
  parser.globals.resolveBlockAddresses(key, locals.owner, locals);
  parseBody(parser, locals);
}
