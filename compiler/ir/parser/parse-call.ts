import { AttributeSet } from "../attributes.ts";
import type { BasicBlock } from "../basic-block.ts";
import { parseConstraints, problemWithConstraints, takesArgument } from "../assembly-constraints.ts";
import { assemblyOptions, InlineAssembly } from "../inline-assembly.ts";
import { CallInstruction, type OperandBundle } from "../instructions/calls.ts";
import { opcodes } from "../opcodes.ts";
import { describeType } from "../printer/print-type.ts";
import type { FunctionType, Type } from "../types.ts";
import type { Value } from "../value.ts";
import { Token, type Key } from "./lexer.ts";
import { parseAttributes } from "./parse-attributes.ts";
import { parseCallingConvention } from "./parse-convention.ts";
import { parseArgumentValue, parseBlock, parseBlockList } from "./parse-operand.ts";
import {
  isValidParameter,
  isValidResult,
  parseAddressSpace,
  parseType,
  parseTypeOrVoid,
} from "./parse-type.ts";
import { parseValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

interface Arguments {
  readonly values: Value[];
  readonly attributes: AttributeSet[];
  readonly offsets: number[];
  /** For those that were written as typed pointers. */
  readonly pointees: (Type | undefined)[];
}

const oneTokenCallees = new Set<string>([
  Token.global,
  Token.local,
  "null",
  "undef",
  "poison",
  "zeroinitializer",
]);

/** The callee's type may depend on the arguments, so it is passed over and read after them. */
function skipCallee(parser: Parser): void {
  if (oneTokenCallees.has(parser.token)) return parser.advance();
  const isExpression = !["asm", "dso_local_equivalent", "no_cfi"].includes(parser.token);
  const isKnown = Object.hasOwn(opcodes, parser.token) || parser.at("blockaddress") || parser.at("ptrauth");
  if (isExpression && !isKnown) parser.fail("expected value token");
  while (!parser.at("(") && !parser.at(Token.end)) {
    if (parser.accept("inrange")) parser.skipParentheses();
    else parser.advance();
  }
  if (isExpression) parser.skipParentheses();
}

function parseAssembly(parser: Parser, type: FunctionType): Value {
  const { start } = parser;
  parser.advance();
  const options = assemblyOptions.filter((option) => parser.accept(option));
  const text = parser.string();
  parser.expect(",", "expected comma in inline asm expression");
  const constraints = parser.string("expected constraint string");
  const problem = problemWithConstraints(type, constraints);
  return problem ? parser.fail(problem, start) : new InlineAssembly(type, text, constraints, options);
}

function parseArguments(parser: Parser, isMustTail: boolean): Arguments {
  const parsed: Arguments = { values: [], attributes: [], offsets: [], pointees: [] };
  const isVariadicCaller = parser.locals?.owner.valueType.variadic === true;
  parser.expect("(", "expected '(' in call");
  while (!parser.at(")")) {
    if (parsed.values.length > 0) parser.expect(",", "expected ',' in argument list");
    if (parser.at("...")) {
      if (!isMustTail || !isVariadicCaller)
        parser.fail(
          `unexpected ellipsis in argument list for ${isMustTail ? "musttail call in non-varargs function" : "non-musttail call"}`,
        );
      parser.advance();
      parser.expect(")", "expected ')' at end of argument list");
      return parsed;
    }
    const { start } = parser;
    const type = parseType(parser);
    if (!isValidParameter(type)) parser.fail("invalid type for function argument", start);
    parsed.offsets.push(start);
    parsed.pointees.push(parser.pointeeBefore(parser.start));
    parsed.attributes.push(
      type.kind === "metadata" ? AttributeSet.empty : parseAttributes(parser, "parameter"),
    );
    parsed.values.push(parseArgumentValue(parser, type));
  }
  if (isMustTail && isVariadicCaller)
    parser.fail("expected '...' at end of argument list for musttail call in varargs function");
  parser.advance();
  return parsed;
}

/** What an indirect operand points to is now in an attribute. */
function addElementTypes(assembly: InlineAssembly, { attributes, pointees }: Arguments): void {
  parseConstraints(assembly.constraints)
    ?.filter(takesArgument)
    .forEach(({ indirect }, index) => {
      const pointee = pointees[index];
      if (indirect && pointee && !attributes[index].has("elementtype"))
        attributes[index] = attributes[index].with("elementtype", pointee);
    });
}

function parseBundles(parser: Parser): OperandBundle[] | undefined {
  const { start } = parser;
  if (!parser.accept("[")) return undefined;
  const bundles = parser.list("]", "expected ',' in input list", () => {
    const tag = parser.string();
    parser.expect("(", "expected '(' in operand bundle");
    return {
      tag,
      inputs: parser.list(")", "expected ',' in input list", () =>
        parseArgumentValue(parser, parseType(parser)),
      ),
    };
  });
  return bundles.length > 0 ? bundles : parser.fail("operand bundle set must not be empty", start);
}

function parseSuccessors(parser: Parser, kind: "invoke" | "callbr"): BasicBlock[] {
  parser.expect("to", `expected 'to' in ${kind}`);
  const normal = parseBlock(parser);
  if (kind === "callbr") return [normal, ...parseBlockList(parser, "expected '[' in callbr")];
  parser.expect("unwind", "expected 'unwind' in invoke");
  return [normal, parseBlock(parser)];
}

function isImpliedBy(
  { result, parameters, variadic }: FunctionType,
  written: Type,
  args: readonly Value[],
): boolean {
  return (
    result === written &&
    !variadic &&
    parameters.length === args.length &&
    args.every(({ type }, index) => type === parameters[index])
  );
}

/** Goes back to the callee, now that its type is known. */
function parseCalleeAt(parser: Parser, offset: number, type: FunctionType, pointer: Type): Value {
  const end = parser.start;
  parser.seek(offset);
  const callee = parser.at("asm") ? parseAssembly(parser, type) : parseValue(parser, pointer);
  parser.seek(end);
  return callee;
}

/** The function type that a call spells out, or that its result and arguments imply. */
function signatureOf(
  parser: Parser,
  written: Type,
  { values, offsets }: Arguments,
  offset: number,
  declared: Type | undefined,
): FunctionType {
  if (written.kind !== "function") {
    if (!isValidResult(written)) parser.fail("Invalid result type for LLVM function", offset);
    // Comparing is quicker than looking the type up.
    if (declared?.kind === "function" && isImpliedBy(declared, written, values)) return declared;
    return parser.context.function(
      written,
      values.map((value) => value.type),
    );
  }
  const { parameters, variadic } = written;
  values.forEach(({ type }, index) => {
    if (index >= parameters.length) {
      if (!variadic) parser.fail("too many arguments specified", offsets[index]);
    } else if (type !== parameters[index])
      parser.fail(`argument is not of expected type '${describeType(parameters[index])}'`, offsets[index]);
  });
  return values.length < parameters.length
    ? parser.fail("not enough parameters specified for call", offset)
    : written;
}

/** Starts after the opcode and flags. */
export function parseCall(
  parser: Parser,
  kind: CallInstruction["kind"],
  tail?: CallInstruction["tail"],
): CallInstruction {
  const { start } = parser;
  const callingConvention = parseCallingConvention(parser);
  const returnAttributes = parseAttributes(parser, "result");
  const addressSpace = parseAddressSpace(parser, parser.module.dataLayout.programAddressSpace);
  const written = parseTypeOrVoid(parser);
  const calleeAt = parser.start;
  const key = parser.at(Token.global) ? parser.key : "";
  if (typeof key === "string" && key.startsWith("llvm.dbg.")) parser.noteDebugStyle("intrinsics", start);
  const known = parser.globals.defined(key);
  skipCallee(parser);
  const args = parseArguments(parser, tail === "musttail");
  const groups: Key[] = [];
  const attributes = parseAttributes(parser, "function", groups);
  const bundles = parseBundles(parser);
  const successors = kind === "call" ? undefined : parseSuccessors(parser, kind);
  const type = signatureOf(parser, written, args, start, known?.valueType);
  const pointer = parser.context.pointerTo(type, addressSpace);
  const callee = known?.type === pointer ? known : parseCalleeAt(parser, calleeAt, type, pointer);
  if (callee.kind === "asm" && !parser.context.typedPointers) addElementTypes(callee, args);
  const call = new CallInstruction(kind, type, callee, args.values, { bundles, successors });
  call.tail = tail;
  call.callingConvention = callingConvention;
  call.attributes = attributes;
  call.returnAttributes = returnAttributes;
  if (args.attributes.some((set) => !set.isEmpty)) call.parameterAttributes = args.attributes;
  if (groups.length > 0) parser.groupUses.push({ holder: call, groups });
  return call;
}
