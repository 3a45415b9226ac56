// Calls of `llvm.dbg.*` become debug records.
import type { BasicBlock } from "../basic-block.ts";
import { isNullValue } from "../constants.ts";
import { debugExpression, expressionOperations } from "../debug-expression.ts";
import { DebugRecord, type DebugRecordKind } from "../debug-record.ts";
import type { CallInstruction } from "../instructions/calls.ts";
import { metadataNode, MetadataNode } from "../metadata.ts";
import type { Module } from "../module.ts";
import type { Value } from "../value.ts";

export function isDebugIntrinsic(name: string): boolean {
  return /^llvm\.dbg\.(value|declare|assign|label|addr)$/.test(name);
}

/** What is missing becomes an empty tuple, which the verifier then finds. */
function makeRecord(call: CallInstruction, kind: DebugRecordKind, args: readonly Value[]): DebugRecord {
  const nothing = (): MetadataNode => metadataNode(call.context, []);
  const operands = Array.from({ length: DebugRecord.operandCount(kind) }, (_, index) => {
    const argument = args.at(index);
    return argument?.kind === "metadata" ? argument.metadata : nothing();
  });
  return new DebugRecord(kind, operands, call.debugLocation ?? nothing());
}

/** `dbg.addr` gave the address at which the value is. */
function recordOfAddress(call: CallInstruction): DebugRecord {
  const record = makeRecord(call, "value", call.args);
  const { expression } = record;
  if (!(expression instanceof MetadataNode) || expression.kind !== "DIExpression") return record;
  const steps = expressionOperations(expression);
  const end = steps.findIndex(({ name }) => name === "DW_OP_stack_value" || name === "DW_OP_LLVM_fragment");
  if (steps.every(({ name }) => name))
    record.expression = debugExpression(
      call.context,
      steps.toSpliced(end < 0 ? steps.length : end, 0, { name: "DW_OP_deref", args: [] }),
    );
  return record;
}

function recordOf(call: CallInstruction): DebugRecord | undefined {
  const [kind, { args }] = [call.callee.name.slice("llvm.dbg.".length), call];
  if (kind === "addr") return recordOfAddress(call);
  if (kind !== "value" || args.length !== 4) return makeRecord(call, kind as DebugRecordKind, args);
  // The oldest form has an offset, and records cannot express one.
  return isNullValue(args[1]) ? makeRecord(call, kind, args.toSpliced(1, 1)) : undefined;
}

function convertBlock(block: BasicBlock, intrinsics: ReadonlySet<Value>): void {
  let records: DebugRecord[] = [];
  for (const instruction of block) {
    if (
      instruction.kind === "call" &&
      intrinsics.has(instruction.callee) &&
      instruction.type.kind === "void"
    ) {
      const record = recordOf(instruction);
      if (record) records.push(record);
      instruction.erase();
    } else if (records.length > 0) {
      block.setRecordsAt(instruction, records);
      records = [];
    }
  }
}

export function convertDebugIntrinsics(module: Module): void {
  const intrinsics = new Set(
    [...module.functions].filter(({ name, isDeclaration }) => isDeclaration && isDebugIntrinsic(name)),
  );
  if (intrinsics.size === 0) return;
  for (const owner of module.functions) for (const block of owner.blocks) convertBlock(block, intrinsics);
  for (const intrinsic of intrinsics) if (!intrinsic.hasUses) intrinsic.erase();
}
