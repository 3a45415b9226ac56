import { constantInt } from "../../../ir/constants.ts";
import { memoryAccess } from "../../../ir/attributes.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { MetadataNode, metadataNode } from "../../../ir/metadata.ts";
import { words } from "../../../ir/table-file.ts";
import type { Value } from "../../../ir/value.ts";
import { identities, isFill, isTransfer, withoutCode } from "../../intrinsic-kinds.ts";
import { MachineFlag } from "../../mir/instruction.ts";
import { scalar } from "../../mir/low-level-type.ts";
import { MemoryFlag, type OperandLike } from "../../mir/operands.ts";
import { typeOf } from "../../mir/registers.ts";
import { unsupported } from "../../mir/unsupported.ts";
import { intrinsicOperand } from "../generic-builder.ts";
import { flagsOf } from "./flags.ts";
import { refuseBfloat, translateOperation } from "./instructions.ts";
import { memoryAt, pointsToConstant } from "./memory.ts";
import type { Translator } from "./translator.ts";

const named = (names: string, opcodeOf: (name: string) => string): [string, string][] =>
  words(names).map((name) => [`llvm.${name}`, `G_${opcodeOf(name).toUpperCase()}`]);

/** The intrinsics that are one generic instruction, with the same operands. */
const operations = new Map([
  ...named(
    "bswap bitreverse fshl fshr ctpop fma fabs smin smax umin umax scmp ucmp ptrmask lround llround readcyclecounter readsteadycounter trap debugtrap",
    (name) => name,
  ),
  ...named(
    "ceil floor cos sin tan acos asin atan atan2 cosh sinh tanh exp exp2 exp10 log log2 log10 copysign minnum maxnum minimum maximum minimumnum maximumnum",
    (name) => `f${name}`,
  ),
  ...named("canonicalize ldexp frexp nearbyint pow powi rint sqrt sincos modf", (name) => `f${name}`),
  ...named("round roundeven trunc lrint llrint", (name) => `intrinsic_${name}`),
  ...named("uadd.sat sadd.sat usub.sat ssub.sat ushl.sat sshl.sat", (name) => name.replace(".", "")),
  ...named("fptosi.sat fptoui.sat get.fpenv set.fpenv get.fpmode set.fpmode", (name) =>
    name.replace(".", "_"),
  ),
  ...named(
    "uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow umul.with.overflow smul.with.overflow",
    (name) => `${name.slice(0, 4)}o`,
  ),
  ...named("stacksave stackrestore", (name) => name),
]);

const strictOperations = new Set(words("fadd fsub fmul fdiv frem fma sqrt ldexp"));

const integerAt = (call: CallInstruction, index: number): bigint => {
  const operand = call.operand(index);
  return operand.kind === "int" ? operand.value : 0n;
};

function translateTransfer(translator: Translator, call: CallInstruction, name: string): void {
  const { builder } = translator;
  const [target, source, length] = call.args;
  if (source.kind === "undef" || source.kind === "poison") return;
  const [to, from, size] = [target, source, length].map((value) => translator.registerOf(value));
  const fills = isFill(call);
  const sizeType = scalar(Math.min(typeOf(to).bits, fills ? Infinity : typeOf(from).bits));
  const opcode = fills ? "G_MEMSET" : `G_${name.slice("llvm.".length).replace(".", "_").toUpperCase()}`;
  const transfer = builder.emit(
    opcode,
    [],
    [to, from, typeOf(size) === sizeType ? size : builder.resize("G_ZEXT", sizeType, size)],
  );
  if (opcode !== "G_MEMCPY_INLINE") transfer.add(call.tail === "tail" ? 1 : 0);
  const volatile = integerAt(call, 3) ? MemoryFlag.volatile : 0;
  const constant =
    !fills && length.kind === "int" && pointsToConstant(translator, source)
      ? MemoryFlag.invariant | MemoryFlag.dereferenceable
      : 0;
  const accesses = fills ? [MemoryFlag.store] : [MemoryFlag.store, MemoryFlag.load | constant];
  transfer.memory = accesses.map((flags, index) =>
    memoryAt(
      call,
      call.operand(index),
      flags | volatile,
      scalar(8),
      call.attributesOfArgument(index).get("align") ?? 1,
    ),
  );
}

function translateStrict(translator: Translator, call: CallInstruction, name: string): void {
  const operation = name.slice(name.lastIndexOf(".") + 1);
  if (!strictOperations.has(operation)) throw unsupported(`the intrinsic ${name}`, translator.builder);
  const behaviour = call.operand(call.argumentCount - 1);
  const ignoresExceptions = behaviour.kind === "metadata" && behaviour.metadata === "fpexcept.ignore";
  const operands = call.args.filter((operand) => operand.kind !== "metadata");
  translateOperation(
    translator,
    call,
    `G_STRICT_F${operation.replace(/^f/, "").toUpperCase()}`,
    operands,
    ignoresExceptions ? MachineFlag.nofpexcept : 0,
  );
}

function translateMultiplyAdd(translator: Translator, call: CallInstruction): void {
  const { builder } = translator;
  if (translator.target.fusesMultiplyAdd(translator, translator.typeFor(call.type).element.bits))
    return translateOperation(translator, call, "G_FMA", call.args);
  const [result, left, right, addend] = [call, ...call.args].map((value) => translator.registerOf(value));
  builder.op(
    "G_FADD",
    result,
    [builder.op("G_FMUL", typeOf(result), [left, right], flagsOf(call)), addend],
    flagsOf(call),
  );
}

function translateLifetime(translator: Translator, call: CallInstruction, name: string): void {
  const object = translator.stackObjects.get(call.operand(call.argumentCount - 1));
  if (object && translator.optimises)
    translator.builder.emit(
      name.endsWith("start") ? "LIFETIME_START" : "LIFETIME_END",
      [],
      [{ kind: "stack", object }],
    );
}

function operandFor(
  translator: Translator,
  call: CallInstruction,
  argument: Value,
  index: number,
): OperandLike {
  if (argument.kind === "metadata") {
    const { metadata } = argument;
    if (metadata instanceof MetadataNode) return { kind: "metadata", node: metadata };
    return {
      kind: "metadata",
      node: metadataNode(call.context, [typeof metadata === "string" ? metadata : metadata.value]),
      wrapsValue: true,
    };
  }
  if (!call.attributesOfArgument(index).has("immarg")) return translator.registerOf(argument);
  if (argument.kind === "float") return { kind: "float", value: argument };
  return argument.kind === "int" ? argument.signedValue : 0;
}

/** The declaration decides the opcode, so that one intrinsic always has the same one. */
function translateOpaque(translator: Translator, call: CallInstruction, name: string): void {
  const { builder } = translator;
  const attributes = call.calledFunction!.attributes;
  const effects = attributes.get("memory");
  const opcode = `G_INTRINSIC${attributes.has("convergent") ? "_CONVERGENT" : ""}${effects !== undefined && memoryAccess(effects) === 0 ? "" : "_W_SIDE_EFFECTS"}`;
  const instruction = builder.emit(opcode, translator.registersOf(call), [intrinsicOperand(name)]);
  instruction.flags = flagsOf(call);
  instruction.add(...call.args.map((argument, index) => operandFor(translator, call, argument, index)));
  const memory = translator.target.intrinsicMemory(translator, call);
  if (memory) instruction.memory = [memory];
}

export function translateIntrinsic(translator: Translator, call: CallInstruction, name: string): void {
  const { builder } = translator;
  const [first] = call.args;
  const operation = operations.get(name);
  if (operation) return translateOperation(translator, call, operation, call.args);
  if (withoutCode.has(name)) return;
  if (identities.has(name))
    return void builder.copy(translator.registerOf(call), translator.registerOf(first));
  refuseBfloat(translator, [call, ...call.args]);
  if (name.startsWith("llvm.experimental.constrained.")) return translateStrict(translator, call, name);
  if (isTransfer(call)) return translateTransfer(translator, call, name);
  switch (name) {
    case "llvm.fmuladd":
      return translateMultiplyAdd(translator, call);
    case "llvm.abs":
      return translateOperation(translator, call, "G_ABS", [first]);
    case "llvm.ctlz":
    case "llvm.cttz":
      return translateOperation(
        translator,
        call,
        `G_${name.slice(-4).toUpperCase()}${integerAt(call, 1) ? "_ZERO_UNDEF" : ""}`,
        [first],
      );
    case "llvm.is.fpclass":
      return void builder.op("G_IS_FPCLASS", translator.registerOf(call), [
        translator.registerOf(first),
        integerAt(call, 1),
      ]);
    case "llvm.lifetime.start":
    case "llvm.lifetime.end":
      return translateLifetime(translator, call, name);
    case "llvm.invariant.start":
      return void builder.undefined(translator.registerOf(call));
    case "llvm.is.constant":
      return translator.bind(call, translator.registersOf(constantInt(call.type, first.category === "data")));
    case "llvm.objectsize":
      return translator.bind(call, translator.registersOf(constantInt(call.type, integerAt(call, 1) - 1n)));
    case "llvm.prefetch": {
      const prefetch = builder.emit(
        "G_PREFETCH",
        [],
        [translator.registerOf(first), ...[1, 2, 3].map((index) => integerAt(call, index))],
      );
      prefetch.memory = [
        memoryAt(call, first, integerAt(call, 1) ? MemoryFlag.store : MemoryFlag.load, undefined, 1),
      ];
      return;
    }
  }
  if (!translator.target.lowerIntrinsic(translator, call)) translateOpaque(translator, call, name);
}
