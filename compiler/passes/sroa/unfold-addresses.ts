// An address computed from a choice becomes a choice between addresses, each of which has a constant offset.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import { Phi } from "../../ir/instructions/control.ts";
import { GetElementPtr } from "../../ir/instructions/memory.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { Builder } from "../../ir/builder.ts";
import { selectLike } from "./choices.ts";

const isInteger = (value: Value): boolean => value.kind === "int";

/** The address with one value in place of the choice. */
function variant(
  builder: Builder,
  address: GetElementPtr,
  choice: Value,
  chosen: Value,
  name?: string,
): Value {
  const [pointer, ...indices] = address.operands.map((operand) => (operand === choice ? chosen : operand));
  return builder.emit(
    new GetElementPtr(address.sourceType, pointer, indices, address.flags),
    `${name ?? chosen.name}.sroa.gep`,
  );
}

function overPhi(address: GetElementPtr, phi: Phi): Value | undefined {
  const isInEntry = (value: Value): boolean =>
    !isInstruction(value) || (value.kind === "alloca" && value.isStatic);
  if (
    phi === address.pointer
      ? !phi.operands.every(isInEntry)
      : !isInEntry(address.pointer) || !phi.operands.every(isInteger)
  )
    return undefined;
  const merged = new Builder(phi).insert(new Phi(address.type), `${phi.name}.sroa.phi`);
  const builder = new Builder(address.function.entry.terminator);
  const variants = new Map<BasicBlock, Value>();
  for (const { value, block } of phi.incoming) {
    if (!variants.has(block)) variants.set(block, variant(builder, address, phi, value, phi.name));
    merged.addIncoming(variants.get(block)!, block);
  }
  return merged;
}

function overChoice(address: GetElementPtr, choice: Value): Value | undefined {
  if (choice.kind === "phi") return overPhi(address, choice);
  const builder = new Builder(address);
  const name = `${choice.name}.sroa.sel`;
  const arm = (chosen: Value): Value => variant(builder, address, choice, chosen);
  if (choice.kind === "zext" && choice.value.type === choice.context.i1)
    return builder.select(
      choice.value,
      arm(constantInt(choice.type, 1)),
      arm(constantInt(choice.type, 0)),
      name,
    );
  if (choice.kind !== "select" || !(choice === address.pointer || choice.operands.slice(1).every(isInteger)))
    return undefined;
  return selectLike(choice, builder, arm(choice.whenTrue), arm(choice.whenFalse), name);
}

/** Returns what replaced the address, if anything did. */
export function unfoldAddress(address: GetElementPtr): Value | undefined {
  const { pointer, indices } = address;
  const variables = indices.filter((index) => !isInteger(index));
  const choices = pointer.kind === "phi" || pointer.kind === "select" ? [pointer, ...variables] : variables;
  const replacement = choices.length === 1 ? overChoice(address, choices[0]) : undefined;
  if (replacement) address.replaceAndErase(replacement);
  return replacement;
}
