// SPIR-V builds a composite in one step, which the call of `clspv.composite_construct` stands for.
import { Access, memoryEffects } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { declareFunction } from "../../ir/declarations.ts";
import type { IrFunction } from "../../ir/function.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { ExtractValue, type InsertElement, type InsertValue } from "../../ir/instructions/operations.ts";
import type { Module } from "../../ir/module.ts";
import { elementCount, isScalable, type Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { PassContext } from "../pass.ts";
import { mangledName } from "./builtins.ts";
import type { insertOptions } from "./passes.ts";

type Insertion = InsertValue | InsertElement;

function isInsertion(value: Value): value is Insertion {
  return value.kind === "insertvalue" || value.kind === "insertelement";
}

/** The member that an insertion sets, if that is a known one at the top level. */
function slotOf(value: Value): number | undefined {
  if (value.kind === "insertvalue") return value.indices.length === 1 ? value.indices[0] : undefined;
  return value.kind === "insertelement" && value.index.kind === "int" ? Number(value.index.value) : undefined;
}

/** The members, if the insertions that end here set all of them, in order. */
function membersInOrder(last: Insertion): Value[] | undefined {
  const members: Value[] = [];
  let link: Value = last;
  for (let slot = elementCount(last.type) - 1; slot >= 0; slot--) {
    if (!isInsertion(link) || slotOf(link) !== slot) return undefined;
    members.push(link.element);
    link = link.operand(0);
  }
  return members.reverse();
}

/** The members that the insertions which end here set, and the others as extracted from what they began with. */
function membersOfStruct(last: InsertValue): Value[] {
  const members = new Map<number | undefined, Value>();
  let base: Value = last;
  for (
    ;
    base.kind === "insertvalue" && slotOf(base) !== undefined && !members.has(slotOf(base));
    base = base.aggregate
  )
    members.set(slotOf(base), base.element);
  const build = new Builder(last);
  return Array.from(
    { length: elementCount(last.type) },
    (_, slot) => members.get(slot) ?? build.emit(new ExtractValue(base, [slot])),
  );
}

class Constructors {
  private readonly module: Module;
  private readonly byType = new Map<Type, IrFunction>();
  private nextNumber = 0;

  constructor(module: Module) {
    this.module = module;
  }

  /** Puts a call in the place of the chain that ends here, and returns what is left of the chain. */
  replace(last: Insertion, members: readonly Value[]): Value {
    const callee = this.byType.get(last.type) ?? this.declare(last.type, members);
    last.replaceAllUsesWith(
      new Builder(last).insert(new CallInstruction("call", callee.valueType, callee, members)),
    );
    let link: Value = last;
    while (isInsertion(link) && !link.hasUses && link.block) {
      const previous: Value = link.operand(0);
      link.erase();
      link = previous;
    }
    return link;
  }

  private declare(result: Type, members: readonly Value[]): IrFunction {
    const { module } = this;
    const type = module.context.function(
      result,
      members.map((member) => member.type),
    );
    let callee;
    do
      callee = declareFunction(
        module,
        `${mangledName("clspv.composite_construct")}.${this.nextNumber++}`,
        type,
      );
    while (callee.valueType !== type);
    const { attributes } = callee;
    callee.attributes = module.context.typedPointers
      ? attributes.with("readonly")
      : attributes.with("memory", memoryEffects(Access.read));
    this.byType.set(result, callee);
    return callee;
  }
}

function insertionsIn(module: Module): Insertion[] {
  return module.instructions.filter(isInsertion);
}

function rewriteCompleteChains(module: Module, constructors: Constructors): void {
  for (const insertion of insertionsIn(module)) {
    const { type } = insertion;
    // clspv packs vectors of bytes into integers.
    if (
      !insertion.block ||
      isScalable(type) ||
      (type.kind === "vector" && type.element === module.context.i8)
    )
      continue;
    const members = membersInOrder(insertion);
    if (members) constructors.replace(insertion, members);
  }
}

/** An insertion into a struct that no other one builds on. */
function isChainEnd(value: Value): value is InsertValue {
  if (
    value.kind !== "insertvalue" ||
    value.type.kind !== "struct" ||
    slotOf(value) === undefined ||
    !value.block
  )
    return false;
  return !value.uses.some(({ user, index }) => index === 0 && slotOf(user) !== undefined);
}

/** Replacing the end of a chain may leave its earlier part, which other users keep alive, as a chain of its own. */
function rewritePartialChains(module: Module, constructors: Constructors): void {
  const ends = insertionsIn(module).filter(isChainEnd);
  for (const end of ends) {
    const remainder = constructors.replace(end, membersOfStruct(end));
    if (isChainEnd(remainder)) ends.push(remainder);
  }
}

export default function rewriteInserts(module: Module, { options }: PassContext<typeof insertOptions>): void {
  const constructors = new Constructors(module);
  rewriteCompleteChains(module, constructors);
  if (options["hack-inserts"]) rewritePartialChains(module, constructors);
}
