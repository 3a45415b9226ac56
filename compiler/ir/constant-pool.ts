import type { CompoundConstant, ConstantData } from "./constants.ts";
import type { Type } from "./types.ts";

/** One operand's share of a hash. Shares add up, so a change of one operand costs one step. */
export function operandHash(operand: { readonly id: number }, index: number): number {
  const mixed = Math.imul(operand.id, 0x9e3779b1) ^ Math.imul(index + 1, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >> 2;
}

/** Keeps constants unique, so that `===` compares them. */
export class ConstantPool {
  private readonly data = new Map<Type, Map<number | bigint | string, ConstantData>>();
  private readonly compounds = new Map<number, CompoundConstant[]>();

  dataOfType(type: Type): Map<number | bigint | string, ConstantData> {
    let constants = this.data.get(type);
    if (!constants) this.data.set(type, (constants = new Map()));
    return constants;
  }

  find(hash: number, isWanted: (candidate: CompoundConstant) => boolean): CompoundConstant | undefined {
    return this.compounds.get(hash)?.find(isWanted);
  }

  add(constant: CompoundConstant): void {
    const bucket = this.compounds.get(constant.hash);
    if (bucket) bucket.push(constant);
    else this.compounds.set(constant.hash, [constant]);
  }

  delete(constant: CompoundConstant): void {
    const rest = this.compounds.get(constant.hash)?.filter((other) => other !== constant);
    if (rest?.length) this.compounds.set(constant.hash, rest);
    else this.compounds.delete(constant.hash);
  }
}
