// SPIR-V has no integers such as i3. Each one is held zero-extended in a wider one.
import { lowMask } from "../../analysis/values/integers.ts";
import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Phi } from "../../ir/instructions/control.ts";
import { Cast } from "../../ir/instructions/operations.ts";
import type { Module } from "../../ir/module.ts";
import { isBinaryOpcode, type BinaryOpcode } from "../../ir/opcodes.ts";
import { nextPowerOfTwo } from "../../ir/sizes.ts";
import { scalarBits, type IntegerType, type Type } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";

const signedOpcodes = new Set<BinaryOpcode>(["sdiv", "srem", "ashr"]);
const neverOverflowing = new Set<BinaryOpcode>(["and", "or", "xor", "lshr", "udiv", "urem"]);
const consumers = new Set(["icmp", "switch", "trunc", "zext", "sext", "uitofp", "sitofp"]);

function ordinaryWidth(bits: number): number {
  return Math.max(8, nextPowerOfTwo(bits));
}

function isOdd(type: Type): type is IntegerType {
  return type.kind === "integer" && type.bits > 1 && type.bits !== ordinaryWidth(type.bits);
}

function isProducer({ kind }: Instruction): boolean {
  return isBinaryOpcode(kind) || ["trunc", "zext", "sext", "phi", "select", "freeze"].includes(kind);
}

/** The instructions that compute or consume values of the seed's type, and are linked to it by such values. */
function webAround(seed: Instruction): Set<Instruction> {
  const web = new Set([seed]);
  const isInside = (instruction: Instruction): boolean =>
    instruction.type === seed.type && isProducer(instruction);
  for (const member of web) {
    for (const operand of member.operands.filter(isInstruction)) if (isInside(operand)) web.add(operand);
    if (member.type !== seed.type) continue;
    for (const user of member.users.filter(isInstruction))
      if (isInside(user) || consumers.has(user.kind)) web.add(user);
  }
  return web;
}

/**
 * Rewrites a web one instruction at a time, in any order, by extending the operands and truncating the result.
 * At the end each extension of such a truncation cancels, and only those at the web's border remain.
 */
class Widener {
  /** The web's values as other types, which may be odd too. */
  readonly conversions: Value[] = [];
  private readonly narrow: IntegerType;
  private readonly wide: IntegerType;
  private readonly truncations = new Set<Cast>();
  private readonly extensions: Cast[] = [];

  constructor(narrow: IntegerType, wide: IntegerType) {
    this.narrow = narrow;
    this.wide = wide;
  }

  rewrite(instruction: Instruction): void {
    const build = new Builder(instruction);
    if (instruction.type !== this.narrow) return this.rewriteConsumer(build, instruction);
    const widened = this.produce(build, instruction);
    const point =
      instruction.kind === "phi" ? (instruction.parent.firstInsertionPoint ?? instruction) : instruction;
    const truncation = new Builder(point).insert(new Cast("trunc", widened, this.narrow));
    this.truncations.add(truncation);
    instruction.replaceAndErase(truncation);
  }

  cancelCasts(): void {
    for (const extension of this.extensions) {
      const { value } = extension;
      if (value instanceof Cast && this.truncations.has(value)) extension.replaceAndErase(value.value);
    }
    for (const truncation of this.truncations) if (!truncation.hasUses) truncation.erase();
  }

  private extend(build: Builder, value: Value, isSigned = false): Value {
    const extended = build.cast("zext", value, this.wide);
    if (extended instanceof Cast) this.extensions.push(extended);
    const gap = this.wide.bits - this.narrow.bits;
    return isSigned ? build.binary("ashr", build.binary("shl", extended, gap), gap) : extended;
  }

  private mask(build: Builder, value: Value): Value {
    return build.binary("and", value, lowMask(this.narrow.bits));
  }

  private produce(build: Builder, instruction: Instruction): Value {
    const { kind, operands } = instruction;
    if (isBinaryOpcode(kind)) {
      const left = this.extend(build, operands[0], signedOpcodes.has(kind));
      const result = build.binary(
        kind,
        left,
        this.extend(build, operands[1], kind === "sdiv" || kind === "srem"),
      );
      return neverOverflowing.has(kind) ? result : this.mask(build, result);
    }
    if (instruction.kind === "phi") return this.producePhi(instruction);
    if (kind === "select")
      return build.select(operands[0], this.extend(build, operands[1]), this.extend(build, operands[2]));
    if (kind === "freeze") return this.mask(build, build.freeze(this.extend(build, operands[0])));
    const resized = build.resize(operands[0], this.wide, "", kind === "sext" ? "sext" : "zext");
    return kind === "zext" ? resized : this.mask(build, resized);
  }

  private producePhi(old: Phi): Phi {
    const phi = new Phi(this.wide).insertBefore(old);
    const incoming = new Map(old.incoming.map(({ block, value }) => [block, value]));
    for (const [block, value] of incoming)
      incoming.set(block, this.extend(new Builder(block.terminator), value));
    for (const block of old.incomingBlocks) phi.addIncoming(incoming.get(block)!, block);
    return phi;
  }

  private rewriteConsumer(build: Builder, consumer: Instruction): void {
    const { kind } = consumer;
    const isSigned =
      consumer.kind === "icmp" ? consumer.predicate[0] === "s" : kind === "sext" || kind === "sitofp";
    if (kind === "zext" || kind === "sext" || kind === "trunc") {
      const source = this.extend(build, consumer.operand(0), isSigned);
      const converted = build.resize(source, consumer.type, "", isSigned ? "sext" : "zext");
      this.conversions.push(converted);
      return consumer.replaceAndErase(converted);
    }
    for (const use of consumer.operandUses)
      if (use.value.type === this.narrow) use.set(this.extend(build, use.value, isSigned));
    if (consumer.kind === "switch")
      consumer.caseValues = consumer.caseValues.map(({ value }) => constantInt(this.wide, value));
  }
}

/** As in clspv, a web gets the width that its last truncation started from. */
export default function widenOddIntegers(module: Module): void {
  const seeds: Value[] = module.instructions;
  for (let seed = seeds.pop(); seed; seed = seeds.pop()) {
    if (seed.kind !== "trunc" || !seed.block || !isOdd(seed.type)) continue;
    const widener = new Widener(
      seed.type,
      module.context.integer(ordinaryWidth(scalarBits(seed.value.type))),
    );
    for (const member of webAround(seed)) widener.rewrite(member);
    widener.cancelCasts();
    for (const result of widener.conversions) seeds.push(result);
  }
}
