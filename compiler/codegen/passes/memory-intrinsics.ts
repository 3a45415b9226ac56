// `memcpy`, `memmove` and `memset` as loops over bytes, for targets that have no library to call.
import { Builder } from "../../ir/builder.ts";
import { constantInt, isNullValue } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { GetElementPtr } from "../../ir/instructions/memory.ts";
import { addressSpaceOf } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { isFill, isTransfer } from "../intrinsic-kinds.ts";
import { branchOn, InsertedLoop } from "./control-flow.ts";

/** Whether a move must run backwards, so as not to overwrite what it has yet to read. Space 0 overlaps the others. */
function runsBackwards(builder: Builder, destination: Value, source: Value): Value | undefined {
  if (destination.type === source.type) return builder.compare("ult", source, destination, "backwards");
  if (addressSpaceOf(destination.type) !== 0 && addressSpaceOf(source.type) !== 0) return undefined;
  const [to, from] = [destination, source].map((pointer) =>
    builder.cast("addrspacecast", pointer, pointer.context.pointer(0)),
  );
  return builder.compare("ult", from, to, "backwards");
}

function expandTransfer(call: CallInstruction): void {
  const [destination, source, size, volatile] = call.args;
  const { i8 } = call.context;

  const setup = new Builder(call);
  const isEmpty = setup.compare("eq", size, 0);
  const backwards = call.intrinsic === "llvm.memmove" ? runsBackwards(setup, destination, source) : undefined;

  const loop = new InsertedLoop(call, "loadstoreloop", "split");
  const { builder } = loop;
  const done = loop.carry(constantInt(size.type, 0), "index");
  const index = backwards
    ? builder.select(backwards, builder.binary("add", size, builder.not(done)), done)
    : done;
  const byteOf = (pointer: Value): Value =>
    builder.insert(
      new GetElementPtr(i8, pointer, [builder.resize(index, call.module.dataLayout.indexType(pointer.type))]),
    );
  const load = isFill(call) ? undefined : builder.load(i8, byteOf(source), 1);
  const store = builder.store(load ?? source, byteOf(destination), 1);
  for (const access of load ? [load, store] : [store]) access.volatile = !isNullValue(volatile);
  const next = builder.binary("add", done, 1);
  loop.repeatWhile(builder.compare("ult", next, size), [[done, next]]);
  if (!isNullValue(isEmpty)) branchOn(loop.before, isEmpty, loop.after, loop.body);
  call.erase();
}

/** One of a constant size of up to `limit` bytes stays, to become straight-line code. */
export function expandLargeTransfers(fn: IrFunction, limit: (call: CallInstruction) => number): void {
  for (const call of fn.instructions.filter(isTransfer)) {
    const size = call.operand(2);
    if (size.kind !== "int" || size.value > limit(call)) expandTransfer(call);
  }
}
