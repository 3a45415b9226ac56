// Turns loads and stores of whole structs and arrays into one for each scalar in them.
import { accessedType, intrinsicOf } from "../../analysis/effects.ts";
import { constantOffsetOf } from "../../analysis/pointers.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { GetElementPtr, type Alloca, type Load, type Store } from "../../ir/instructions/memory.ts";
import { ExtractValue, InsertValue } from "../../ir/instructions/operations.ts";
import { inboundsFlags } from "../../ir/opcodes.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import { elementCount, elementType, isAggregate, isScalable, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { copyAliasTags } from "../editing/access-metadata.ts";
import { Builder } from "../../ir/builder.ts";
import { unfoldAddress } from "./unfold-addresses.ts";

interface Leaf {
  readonly type: Type;
  readonly path: readonly number[];
}

function* leavesOf(type: Type, path: readonly number[] = []): Generator<Leaf> {
  if (!isAggregate(type)) yield { type, path };
  else
    for (let index = 0; index < elementCount(type); index++)
      yield* leavesOf(elementType(type, index)!, [...path, index]);
}

function placeOf(
  access: Load | Store,
  { path }: Leaf,
  name: string,
): { pointer: Value; offset: number; align: number } {
  const indices = [0, ...path].map((index) => constantInt(access.context.i32, index));
  const pointer = new GetElementPtr(accessedType(access), access.pointer, indices, inboundsFlags);
  new Builder(access).insert(pointer, `${name}.gep`);
  const offset = Number(constantOffsetOf(pointer, access.module.dataLayout));
  return { pointer, offset, align: alignmentAt(access.align, offset) };
}

function splitLoad(load: Load): void {
  const builder = new Builder(load);
  let whole: Value = poison(load.type);
  const parts = [...leavesOf(load.type)].map((leaf) => {
    const name = `${load.name}.fca.${leaf.path.join(".")}`;
    const { pointer, offset, align } = placeOf(load, leaf, name);
    const part = builder.load(leaf.type, pointer, align, `${name}.load`);
    copyAliasTags(load, part, offset);
    whole = builder.insert(new InsertValue(whole, part, leaf.path), `${name}.insert`);
    return part;
  });
  for (const keeper of load.users.filter((user) => intrinsicOf(user) === "llvm.fake.use") as Instruction[]) {
    for (const part of parts) new Builder(keeper).intrinsic("llvm.fake.use", [], [part]);
    keeper.erase();
  }
  load.replaceAndErase(whole);
}

function splitStore(store: Store): void {
  const builder = new Builder(store);
  for (const leaf of leavesOf(store.value.type)) {
    const name = `${store.value.name}.fca.${leaf.path.join(".")}`;
    const part = builder.emit(new ExtractValue(store.value, leaf.path), `${name}.extract`);
    const { pointer, offset, align } = placeOf(store, leaf, name);
    copyAliasTags(store, builder.store(part, pointer, align), offset);
  }
  store.erase();
}

const passesPointerOn = new Set(["getelementptr", "bitcast", "addrspacecast", "phi", "select"]);

export function splitAggregateAccesses(alloca: Alloca): void {
  const seen = new Set<Value>([alloca]);
  const pending: Instruction[] = [];
  const follow = (pointer: Value): void => {
    for (const { user, index } of pointer.uses) {
      if (seen.has(user) || (user.kind === "store" && index === 0)) continue;
      seen.add(user);
      pending.push(user as Instruction);
    }
  };
  follow(alloca);
  for (let user = pending.pop(); user; user = pending.pop()) {
    if (passesPointerOn.has(user.kind))
      follow((user.kind === "getelementptr" && unfoldAddress(user)) || user);
    if ((user.kind !== "load" && user.kind !== "store") || !user.isSimple) continue;
    const type = accessedType(user);
    if (!isAggregate(type) || isScalable(type)) continue;
    if (user.kind === "load") splitLoad(user);
    else splitStore(user);
  }
}
