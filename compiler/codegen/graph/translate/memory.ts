// Translates loads, stores, and the copies and fills whose size is known.
import { declaredAlignment } from "../../../analysis/dereferenceable.ts";
import { lowMask } from "../../../analysis/values/integers.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import type { Load, Store } from "../../../ir/instructions/memory.ts";
import { addressSpaceOf, type Type } from "../../../ir/types.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isFill } from "../../intrinsic-kinds.ts";
import { splitValue } from "../../value-pieces.ts";
import { isSimpleAccess, type Access, type Node } from "../node.ts";
import { intType, noValue, type ValueType } from "../value-type.ts";
import type { BlockBuilder } from "./block-builder.ts";

/** The address and description of each piece that an instruction moves. */
function piecesAt(instruction: Load | Store, type: Type, builder: BlockBuilder): [Node, Access][] {
  const { graph, layout, optimises } = builder;
  const { pointer, volatile, ordering, syncScope } = instruction;
  const align = Math.max(instruction.align, optimises && pointer.kind === "alloca" ? pointer.align : 1);
  const invariant = instruction.getMetadata("invariant.load") !== undefined && instruction.isSimple;
  const whole: Access = {
    space: addressSpaceOf(pointer.type),
    type: noValue,
    align,
    offset: 0,
    volatile,
    ordering,
    scope: syncScope,
    invariant,
  };
  return splitValue(type, layout).map((piece) =>
    graph.part(builder.nodeOf(pointer), whole, builder.typeOf(piece.type), piece.offset),
  );
}

export function translateLoad(load: Load, builder: BlockBuilder): Node[] {
  const { graph, lastStore } = builder;
  const effect = load.isSimple ? builder.read() : builder.write();
  return piecesAt(load, load.type, builder).map(([pointer, access]) => {
    const isJustStored =
      lastStore?.operands[0] === pointer &&
      lastStore.access.type === access.type &&
      lastStore.access.space === access.space;
    return isJustStored && load.isSimple
      ? lastStore.operands[1]
      : graph.load(access.type, pointer, access, effect);
  });
}

export function translateStore(store: Store, builder: BlockBuilder): Node[] {
  const values = builder.piecesOf(store.value);
  const effect = builder.write();
  const stores = piecesAt(store, store.value.type, builder).map(([pointer, access], index) =>
    builder.graph.store(values[index], pointer, access, effect),
  );
  if (builder.optimises && stores.length === 1 && isSimpleAccess(stores[0].access))
    [builder.lastStore] = stores;
  return [];
}

/** The widest aligned words that cover a size, each with its offset. */
function wordsOf(size: number, align: number, widest: number): [ValueType, number][] {
  const words: [ValueType, number][] = [];
  for (let offset = 0, bytes = Math.min(align, widest / 8); offset < size; offset += bytes) {
    while (bytes > size - offset) bytes /= 2;
    words.push([intType(8 * bytes), offset]);
  }
  return words;
}

/** `memcpy`, `memmove` or `memset` of a constant size, word by word. */
export function translateBlockMove(call: CallInstruction, builder: BlockBuilder): Node[] {
  const { graph, layout, state } = builder;
  const [destination, source, size, volatile] = call.args.map((argument) => builder.nodeOf(argument));
  if (size.constant === undefined)
    throw new UnsupportedError("a block of memory whose size is not constant", call);
  const accessTo = (index: number): Access => {
    const pointer = call.operand(index);
    const align = Math.max(
      call.attributesOfArgument(index).get("align") ?? 1,
      declaredAlignment(pointer, layout),
    );
    return {
      space: addressSpaceOf(pointer.type),
      type: noValue,
      align,
      offset: 0,
      volatile: volatile.is(1n),
    };
  };
  const fills = isFill(call);
  const [to, from] = [accessTo(0), accessTo(fills ? 0 : 1)];
  const words = wordsOf(
    Number(size.constant),
    Math.min(to.align, from.align),
    state.target.integerWidths.at(-1)!,
  );

  builder.write();
  const values = words.map(([type, offset]) =>
    fills
      ? graph.binary("mul", graph.cast("zext", source, type), lowMask(type.bits) / 0xffn)
      : graph.load(
          type,
          ...graph.part(source, from, type, offset),
          builder.alongside(from.volatile ? "write" : "read"),
        ),
  );
  // Only where the two may overlap must every load come before every store.
  if (call.intrinsic === "llvm.memmove") builder.write();
  words.forEach(([type, offset], index) =>
    graph.store(values[index], ...graph.part(destination, to, type, offset), builder.alongside("write")),
  );
  return [];
}
