import { accessedType, intrinsicOf, isCall } from "../../analysis/effects.ts";
import { definednessPromises } from "../../analysis/values/poison.ts";
import { Access, memoryAccess, memoryEffects, type Attributed } from "../../ir/attributes.ts";
import { removeDeadConstantUsers } from "../../ir/compound-constants.ts";
import { isUndefOrPoison, poison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { GlobalVariable } from "../../ir/globals.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Module } from "../../ir/module.ts";
import { isAggregate } from "../../ir/types.ts";
import { isInstruction, type User } from "../../ir/value.ts";
import { hasExactDefinition, withFact } from "./attributes.ts";
import { factOfConstant, replacementFor, unknown, type Fact } from "./facts.ts";
import { describeAsConstant } from "./global-debug-info.ts";
import { mustKeepResult, replaceWithConstant, rewriteFunction } from "./rewrite.ts";
import { Solver } from "./solver.ts";

const onlyNotesValues = (user: User): boolean =>
  /^llvm\.(assume|objectsize|lifetime|invariant\.(start|end)|var\.annotation)/.test(intrinsicOf(user) ?? "");

function isOnlyCalled(fn: IrFunction): boolean {
  removeDeadConstantUsers(fn);
  return fn.uses.every(({ user, index }) => {
    if (user.kind === "expression")
      return (
        user.opcode === "blockaddress" ||
        (user.opcode === "addrspacecast" && user.users.every(onlyNotesValues))
      );
    return (
      onlyNotesValues(user) || (isCall(user) && index === user.operandCount - 1 && user.calledFunction === fn)
    );
  });
}

function isOnlyLoadedAndStored(global: GlobalVariable): boolean {
  const { isConstant, hasLocalLinkage, definitiveInitializer, valueType } = global;
  if (isConstant || !hasLocalLinkage || !definitiveInitializer || isAggregate(valueType)) return false;
  removeDeadConstantUsers(global);
  return global.users.every(
    (user) =>
      (user.kind === "load" || (user.kind === "store" && user.value !== global)) &&
      !user.volatile &&
      accessedType(user) === valueType,
  );
}

function callsOf(fn: IrFunction): CallInstruction[] {
  return fn.users.filter((user): user is CallInstruction => isCall(user) && user.callee === fn);
}

/** Memory that was reached through an argument is now reached through a constant. */
function widenMemoryEffects(holder: Attributed): void {
  const effects = holder.attributes.get("memory");
  if (effects === undefined) return;
  const widened = effects | memoryEffects(memoryAccess(effects, "argmem"), ["other"]);
  holder.attributes =
    widened === memoryEffects(Access.readwrite)
      ? holder.attributes.without("memory")
      : holder.attributes.with("memory", widened);
}

function rewriteArguments(fn: IrFunction, solver: Solver): void {
  const replaced = fn.args.filter((argument) => argument.hasUses && replaceWithConstant(argument, solver));
  if (replaced.some(({ type }) => type.kind === "pointer"))
    for (const holder of [fn, ...callsOf(fn)]) widenMemoryEffects(holder);
  for (const argument of solver.closed.has(fn) ? fn.args : []) {
    const attributes = withFact(argument.attributes, solver.factOf(argument));
    if (attributes !== argument.attributes) argument.attributes = attributes;
  }
}

/** Every call's result has been replaced, so the function need not compute one. */
function discardResult(fn: IrFunction): void {
  const calls = callsOf(fn);
  const ends = [...fn.blocks].map((block) => block.terminator);
  if (
    calls.some(mustKeepResult) ||
    ends.some(({ previous }) => previous?.kind === "call" && previous.tail === "musttail")
  )
    return;
  const returns = ends.filter((end) => end.kind === "ret" && !isUndefOrPoison(end.operand(0)));
  for (const end of returns) end.setOperand(0, poison(fn.returnType));
  for (const holder of returns.length > 0 ? [fn, ...calls] : []) {
    holder.returnAttributes = holder.returnAttributes.without(...definednessPromises);
    holder.parameterAttributes = holder.parameterAttributes.map((attributes) =>
      attributes.without("returned"),
    );
  }
}

function rewriteResult(fn: IrFunction, fact: Fact, solver: Solver): void {
  fn.returnAttributes = withFact(fn.returnAttributes, fact);
  if (solver.closed.has(fn) && replacementFor(fact, fn.returnType)) discardResult(fn);
}

/** Its loads have been replaced, so only stores of its one value are left. */
function eraseIfConstant(global: GlobalVariable, fact: Fact): void {
  if (!replacementFor(fact, global.valueType)) return;
  for (const user of global.users) if (isInstruction(user)) user.erase();
  describeAsConstant(global);
  global.erase();
}

export default function propagateConstantsInModule(module: Module): void {
  const solver = new Solver();
  const { definitions } = module;
  for (const fn of definitions) {
    solver.copies.insertInto(fn);
    if (hasExactDefinition(fn) && fn.returnType.kind !== "void") solver.contents.set(fn, unknown);
    if (fn.hasLocalLinkage && isOnlyCalled(fn)) solver.closed.add(fn);
    else solver.enter(fn);
  }
  for (const global of module.variables)
    if (isOnlyLoadedAndStored(global)) solver.contents.set(global, factOfConstant(global.initializer));
  solver.solve();

  for (const fn of definitions) {
    if (solver.liveBlocks.has(fn.entry)) rewriteArguments(fn, solver);
    rewriteFunction(fn, solver);
  }
  solver.copies.remove();
  for (const [holder, fact] of solver.contents) {
    if (holder.kind === "function") rewriteResult(holder, fact, solver);
    else if (holder.kind === "variable") eraseIfConstant(holder, fact);
  }
}
