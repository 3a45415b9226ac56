// The instructions that allocate, address or access memory. Each function starts after the opcode and flags.
import type { Instruction } from "../instruction.ts";
import {
  Alloca,
  AtomicUpdate,
  CompareExchange,
  Fence,
  GetElementPtr,
  Load,
  Store,
  VariadicArgument,
} from "../instructions/memory.ts";
import { atomicOperations, atomicOrderings, type AtomicOperation, type AtomicOrdering } from "../opcodes.ts";
import { isFirstClass, isScalable, isScalar, isSized, scalarType, type Type } from "../types.ts";
import type { Value } from "../value.ts";
import { checkAddress, checkPointee } from "./operand-rules.ts";
import { parseAlignment } from "./parse-attribute-value.ts";
import { acceptOperandComma, parseNextValue } from "./parse-operand.ts";
import { isValidStorage, parseAddressSpace, parseType } from "./parse-type.ts";
import { parseTypedValue } from "./parse-value.ts";
import type { Parser } from "./parser.ts";

function parseSyncScope(parser: Parser): string {
  if (!parser.accept("syncscope")) return "";
  parser.expect("(", "Expected '(' in syncscope");
  const scope = parser.string("Expected synchronization scope name");
  parser.expect(")", "Expected ')' in syncscope");
  return scope;
}

function parseOrdering(parser: Parser): AtomicOrdering {
  return parser.acceptOneOf(atomicOrderings) ?? parser.fail("Expected ordering on atomic instruction");
}

/** `, align N`, or 0. */
function parseOptionalAlign(parser: Parser): number {
  let align = 0;
  while (acceptOperandComma(parser)) {
    parser.expect("align", "expected metadata or 'align'");
    align = parseAlignment(parser);
  }
  return align;
}

function parseAllocaCount(parser: Parser): Value {
  const { start } = parser;
  const count = parseTypedValue(parser);
  return count.type.kind === "integer" ? count : parser.fail("element count must have integer type", start);
}

export function parseAlloca(parser: Parser): Instruction {
  const inAlloca = parser.accept("inalloca");
  const swiftError = parser.accept("swifterror");
  const { start, context } = parser;
  const type = parseType(parser);
  if (!isValidStorage(type)) parser.fail("invalid type for alloca", start);
  let count: Value | undefined;
  let align = 0;
  let hasMore = acceptOperandComma(parser);
  if (hasMore && !parser.at("align") && !parser.at("addrspace")) {
    count = parseAllocaCount(parser);
    hasMore = acceptOperandComma(parser);
  }
  if (hasMore && parser.accept("align")) {
    align = parseAlignment(parser);
    hasMore = acceptOperandComma(parser);
  }
  if (hasMore && !parser.at("addrspace")) parser.fail("expected metadata or 'addrspace'");
  const addressSpace = hasMore ? parseAddressSpace(parser, 0) : 0;
  if (align === 0 && !isSized(type)) parser.fail("Cannot allocate unsized type", start);
  if (align === 0 && !context.typedPointers) align = parser.module.dataLayout.preferredAlignment(type);
  const alloca = new Alloca(type, align, addressSpace, count);
  alloca.inAlloca = inAlloca;
  alloca.swiftError = swiftError;
  return alloca;
}

/** The end of a load or a store of a type. */
function parseAccessTail(
  parser: Parser,
  access: Load | Store,
  type: Type,
  isAtomic: boolean,
  offset: number,
  typeAt = offset,
): void {
  const { kind } = access;
  if (isAtomic) {
    access.syncScope = parseSyncScope(parser);
    access.ordering = parseOrdering(parser);
  }
  access.align = parseOptionalAlign(parser);
  checkPointee(parser, access.pointer, type, offset);
  if (isAtomic && access.align === 0)
    parser.fail(`atomic ${kind} must have explicit non-zero alignment`, offset);
  if (access.ordering === "acq_rel" || access.ordering === (kind === "load" ? "release" : "acquire")) {
    parser.fail(`atomic ${kind} cannot use ${kind === "load" ? "Release" : "Acquire"} ordering`, offset);
  }
  if (access.align !== 0) return;
  if (!isSized(type))
    parser.fail(`${kind === "load" ? "loading" : "storing"} unsized types is not allowed`, typeAt);
  if (!parser.context.typedPointers) access.align = parser.module.dataLayout.abiAlignment(type);
}

export function parseLoad(parser: Parser): Instruction {
  const isAtomic = parser.accept("atomic");
  const volatile = parser.accept("volatile");
  const typeAt = parser.start;
  const type = parseType(parser);
  parser.expect(",", "expected comma after load's type");
  const { start } = parser;
  const pointer = parseTypedValue(parser);
  if (pointer.type.kind !== "pointer" || !isFirstClass(type))
    parser.fail("load operand must be a pointer to a first class type", start);
  const load = new Load(type, pointer, 0);
  load.volatile = volatile;
  parseAccessTail(parser, load, type, isAtomic, start, typeAt);
  return load;
}

export function parseStore(parser: Parser): Instruction {
  const isAtomic = parser.accept("atomic");
  const volatile = parser.accept("volatile");
  const { start } = parser;
  const value = parseTypedValue(parser);
  const pointer = parseNextValue(parser, "expected ',' after store operand");
  if (pointer.type.kind !== "pointer") parser.fail("store operand must be a pointer", start);
  const store = new Store(value, pointer, 0);
  store.volatile = volatile;
  parseAccessTail(parser, store, value.type, isAtomic, start);
  return store;
}

function parseAtomicAddress(parser: Parser, opcode: string): Value {
  const { start } = parser;
  const pointer = parseTypedValue(parser);
  if (pointer.type.kind !== "pointer") parser.fail(`${opcode} operand must be a pointer`, start);
  parser.expect(",", `expected ',' after ${opcode} address`);
  return pointer;
}

/** Without one written, an atomic operation is aligned to its size. */
function parseAtomicAlign(parser: Parser, type: Type): number {
  const align = parseOptionalAlign(parser);
  return align !== 0 || parser.context.typedPointers || !isSized(type)
    ? align
    : parser.module.dataLayout.storeSize(type);
}

export function parseCompareExchange(parser: Parser): Instruction {
  const weak = parser.accept("weak");
  const volatile = parser.accept("volatile");
  const pointer = parseAtomicAddress(parser, "cmpxchg");
  const expected = parseTypedValue(parser);
  parser.expect(",", "expected ',' after cmpxchg cmp operand");
  const { start } = parser;
  const value = parseTypedValue(parser);
  const syncScope = parseSyncScope(parser);
  const [success, failure] = [parseOrdering(parser), parseOrdering(parser)];
  const align = parseAtomicAlign(parser, value.type);
  if (success === "unordered") parser.fail("invalid cmpxchg success ordering");
  if (["unordered", "release", "acq_rel"].includes(failure)) parser.fail("invalid cmpxchg failure ordering");
  if (expected.type !== value.type) parser.fail("compare value and new value type do not match", start);
  return Object.assign(new CompareExchange(pointer, expected, value, align, success, failure), {
    weak,
    volatile,
    syncScope,
  });
}

function problemWithUpdate(parser: Parser, operation: AtomicOperation, type: Type): string | false {
  if (isScalable(type)) return "operand may not be scalable";
  if (operation === "xchg") {
    if (!isScalar(type)) return "xchg operand must be an integer, floating point, or pointer type";
  } else if (operation.startsWith("f")) {
    if (scalarType(type).kind !== "float") return `${operation} operand must be a floating point type`;
  } else if (type.kind !== "integer") return `${operation} operand must be an integer`;
  const size = parser.module.dataLayout.storeSize(type);
  return (size & (size - 1)) !== 0 && "operand must be power-of-two byte-sized integer";
}

export function parseAtomicUpdate(parser: Parser): Instruction {
  const volatile = parser.accept("volatile");
  const operation =
    parser.acceptOneOf(atomicOperations) ?? parser.fail("expected binary operation in atomicrmw");
  const pointer = parseAtomicAddress(parser, "atomicrmw");
  const { start } = parser;
  const value = parseTypedValue(parser);
  const syncScope = parseSyncScope(parser);
  const ordering = parseOrdering(parser);
  const align = parseAtomicAlign(parser, value.type);
  if (ordering === "unordered") parser.fail("atomicrmw cannot be unordered");
  const problem = problemWithUpdate(parser, operation, value.type);
  if (problem) parser.fail(`atomicrmw ${problem}`, start);
  return Object.assign(new AtomicUpdate(operation, pointer, value, align, ordering), { volatile, syncScope });
}

export function parseFence(parser: Parser): Instruction {
  const syncScope = parseSyncScope(parser);
  const ordering = parseOrdering(parser);
  if (ordering === "unordered" || ordering === "monotonic") parser.fail(`fence cannot be ${ordering}`);
  return Object.assign(new Fence(parser.context.void, ordering), { syncScope });
}

export function parseGetElementPtr(parser: Parser): Instruction {
  const sourceType = parseType(parser);
  parser.expect(",", "expected comma after getelementptr's type");
  const offsets = [parser.start];
  const pointer = parseTypedValue(parser);
  const indices: Value[] = [];
  while (acceptOperandComma(parser)) {
    offsets.push(parser.start);
    indices.push(parseTypedValue(parser));
  }
  checkAddress(parser, sourceType, pointer, indices, offsets);
  return new GetElementPtr(sourceType, pointer, indices);
}

export function parseVariadicArgument(parser: Parser): Instruction {
  const list = parseTypedValue(parser);
  parser.expect(",", "expected ',' after vaarg operand");
  const { start } = parser;
  const type = parseType(parser);
  return isFirstClass(type)
    ? new VariadicArgument(list, type)
    : parser.fail("va_arg requires operand with first class type", start);
}
