// The constants that have operands. They stay unique while those operands are replaced.
import type { BasicBlock } from "./basic-block.ts";
import { operandHash } from "./constant-pool.ts";
import { constantAggregate, type CompoundConstant, type Constant } from "./constants.ts";
import type { IrFunction } from "./function.ts";
import type { CastOpcode } from "./opcodes.ts";
import type { Type } from "./types.ts";
import { isCompoundConstant, isGlobal, UserBase, type Use, type Value } from "./value.ts";

function hashOf(type: Type, operands: readonly Constant[], details = noDetails): number {
  let hash = type.id ^ operandHash(details.sourceType ?? details.block ?? type, -1);
  for (let index = 0; index < operands.length; index++) hash ^= operandHash(operands[index], index);
  return hash;
}

function hasOperands({ operandUses }: CompoundConstant, operands: readonly Constant[]): boolean {
  return (
    operandUses.length === operands.length && operandUses.every((use) => use.value === operands[use.index])
  );
}

abstract class CompoundBase extends UserBase<Constant> {
  readonly id: number;
  hash: number;

  constructor(type: Type, operands: readonly Constant[], hash: number) {
    super("compound", type, operands);
    this.id = type.context.nextId();
    this.hash = hash;
  }

  /** Whether the two are the same but for their operands. */
  abstract isLike(other: CompoundConstant): boolean;

  /** The same constant over other operands. */
  abstract withOperands(operands: readonly Constant[]): Constant;

  override replaceOperand(use: Use, value: Value): void {
    (use.user as CompoundConstant).changeOperand(use, value as Constant);
  }

  changeOperand(this: CompoundConstant, use: Use, replacement: Constant): void {
    const old = use.value as Constant;
    const changed = (operand: Constant): Constant => (operand === old ? replacement : operand);
    let twin: Constant | undefined;
    if (isGlobal(replacement) || isCompoundConstant(replacement)) {
      // No simpler form can result, so a table of many globals is changed in place, a step for each.
      const hash = this.hash ^ operandHash(old, use.index) ^ operandHash(replacement, use.index);
      const pool = this.context.constants;
      twin = pool.find(
        hash,
        (other) => this.isLike(other) && hasOperands(other, this.operands.with(use.index, replacement)),
      );
      if (!twin) {
        pool.delete(this);
        use.set(replacement);
        this.hash = hash;
        pool.add(this);
        return;
      }
    }
    this.replaceAllUsesWith(twin ?? this.withOperands(this.operands.map(changed)));
    this.destroy();
  }

  /** Forgets a constant that nothing uses, so that it stops counting as a user of its operands. */
  destroy(this: CompoundConstant): void {
    this.context.constants.delete(this);
    this.dropMentions();
    this.dropOperands();
  }
}

/** A struct, an array or a fixed vector. Its operands are its elements. */
export class ConstantAggregate extends CompoundBase {
  readonly kind = "aggregate";

  isLike(other: CompoundConstant): boolean {
    return other.kind === "aggregate" && other.type === this.type;
  }

  withOperands(operands: readonly Constant[]): Constant {
    return constantAggregate(this.type, operands);
  }
}

/** `splat` is a scalable vector of its one operand. A `blockaddress` has its function as its operand. */
export type ExpressionOpcode =
  | CastOpcode
  | "add"
  | "sub"
  | "xor"
  | "getelementptr"
  | "extractelement"
  | "insertelement"
  | "shufflevector"
  | "splat"
  | "blockaddress"
  | "dso_local_equivalent"
  | "no_cfi"
  | "ptrauth";

export interface ExpressionDetails {
  readonly flags?: number;
  /** What a `getelementptr` indexes. */
  readonly sourceType?: Type;
  readonly inRange?: readonly [bigint, bigint];
  /** A `shufflevector`'s lanes, with -1 for poison. */
  readonly mask?: readonly number[];
  /** What a `blockaddress` is the address of. */
  readonly block?: BasicBlock;
}

const noDetails: ExpressionDetails = {};

export class ConstantExpression extends CompoundBase {
  readonly kind = "expression";
  readonly opcode: ExpressionOpcode;
  readonly details: ExpressionDetails;

  constructor(
    opcode: ExpressionOpcode,
    type: Type,
    operands: readonly Constant[],
    details: ExpressionDetails,
  ) {
    super(type, operands, hashOf(type, operands, details));
    this.opcode = opcode;
    this.details = details;
  }

  get flags(): number {
    return this.details.flags ?? 0;
  }

  isLike(other: CompoundConstant): boolean {
    return isExpression(other, this.opcode, this.type, this.details);
  }

  withOperands(operands: readonly Constant[]): Constant {
    return unfoldedExpression(this.opcode, this.type, operands, this.details);
  }
}

function isExpression(
  constant: CompoundConstant,
  opcode: ExpressionOpcode,
  type: Type,
  { flags = 0, sourceType, inRange, mask, block }: ExpressionDetails,
): boolean {
  if (constant.kind !== "expression" || constant.opcode !== opcode || constant.type !== type) return false;
  const { details } = constant;
  return (
    constant.flags === flags &&
    details.sourceType === sourceType &&
    details.block === block &&
    details.inRange?.join() === inRange?.join() &&
    details.mask?.join() === mask?.join()
  );
}

function added<Compound extends CompoundConstant>(constant: Compound): Compound {
  constant.context.constants.add(constant);
  return constant;
}

/** An aggregate exactly as given. `constantAggregate` is the usual way to get one. */
export function unfoldedAggregate(type: Type, elements: readonly Constant[]): Constant {
  const hash = hashOf(type, elements);
  const existing = type.context.constants.find(
    hash,
    (other) => other.kind === "aggregate" && other.type === type && hasOperands(other, elements),
  );
  return existing ?? added(new ConstantAggregate(type, elements, hash));
}

/** A constant expression exactly as given. The constant folder is the usual way to get one. */
export function unfoldedExpression(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details = noDetails,
): ConstantExpression {
  const existing = type.context.constants.find(
    hashOf(type, operands, details),
    (other) => isExpression(other, opcode, type, details) && hasOperands(other, operands),
  );
  return existing?.kind === "expression"
    ? existing
    : added(new ConstantExpression(opcode, type, operands, details));
}

export function blockAddress(block: BasicBlock, owner: IrFunction = block.parent): ConstantExpression {
  const type = block.context.pointerTo(block.context.i8, owner.addressSpace);
  return (block.address = unfoldedExpression("blockaddress", type, [owner], { block }));
}

/** Destroys the constants built on this value that nothing else uses or mentions. A mention cannot keep those of an erased global. */
export function removeDeadConstantUsers(value: Value, isErased = isGlobal(value) && !value.owner): void {
  for (const user of value.users) {
    if (!isCompoundConstant(user)) continue;
    removeDeadConstantUsers(user, isErased);
    if (!user.hasUses && (isErased || !user.mentions)) user.destroy();
  }
}
