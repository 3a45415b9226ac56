// A rough price for each instruction, in simple operations. With no target the prices are LLVM's neutral ones.
import { offsetOf, stripPointerCasts } from "../analysis/pointers.ts";
import { isNullValue } from "../ir/constants.ts";
import { DataLayout } from "../ir/data-layout.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { GetElementPtr } from "../ir/instructions/memory.ts";
import { Cast, type ExtractElement, type InsertElement } from "../ir/instructions/operations.ts";
import { Flag } from "../ir/opcodes.ts";
import { scalarBits, scalarType, type Type } from "../ir/types.ts";
import { isGlobal } from "../ir/value.ts";
import { defaultDataLayout } from "./default-data-layout.ts";
import type { TargetInfo } from "./target-info.ts";

const Cost = { free: 0, basic: 1, expensive: 4, libraryCall: 10 } as const;

const freeKinds = new Set(["phi", "freeze", "extractvalue"]);
const divisions = new Set(["udiv", "sdiv", "urem", "srem", "fdiv", "frem"]);
const freeIntrinsics =
  /^llvm\.(assume|expect|sideeffect|pseudoprobe|is\.constant|objectsize|annotation|(ptr|var)\.annotation|(lifetime|invariant)\.\w+|(launder|strip)\.invariant\.group|allow\..*|arithmetic\.fence|threadlocal\.address|experimental\.(widenable\.condition|noalias\.scope\.decl))$/;
const libraryIntrinsics = /^llvm\.(sin|cos|tan|exp(2|10)?|log(2|10)?|powi?)$/;

export class CostModel {
  private readonly target: TargetInfo;
  private readonly layout: DataLayout;
  private readonly features: string;

  constructor(target: TargetInfo, fn: IrFunction) {
    this.target = target;
    this.layout = fn.parent.dataLayout;
    this.features = `${fn.attributes.getString("target-features")},${fn.attributes.getString("target-cpu")}`;
  }

  /** What a branch costs when it goes the unexpected way. */
  get mispredictionPenalty(): number {
    return this.target.isX86 ? 14 : 0;
  }

  /** Whether counting the zeros at one end of an integer takes an instruction or two. */
  get countsZerosCheaply(): boolean {
    const { isKnown, triple } = this.target;
    if (triple.architecture.startsWith("riscv")) return /\+(zbb|xtheadbb)/.test(this.features);
    return (
      !isKnown ||
      !/^(arm|thumb|sparc|avr|msp430|bpf)/.test(triple.architecture) ||
      /\+(v6t2|v7|v8)/.test(this.features)
    );
  }

  /** Whether the target has registers for the type. */
  isLegal(type: Type): boolean {
    if (!this.target.isKnown) return false;
    if (type.kind === "integer")
      return DataLayout.parse(defaultDataLayout(this.target.triple) ?? "").isLegalInteger(type.bits);
    if (type.kind !== "float") return type.kind === "pointer";
    const extension = type.name === "float" ? /\+[fd]\b/ : /\+d\b/;
    const isPresent = !this.target.triple.architecture.startsWith("riscv") || extension.test(this.features);
    return isPresent && (type.name === "float" || type.name === "double");
  }

  of(instruction: Instruction): number {
    if (instruction instanceof Cast) return this.isFreeCast(instruction) ? Cost.free : Cost.basic;
    if (instruction.kind === "getelementptr")
      return this.isAddressingMode(instruction) ? Cost.free : Cost.basic;
    if (instruction.kind === "call") return this.ofCall(instruction);
    if (instruction.kind === "extractelement" || instruction.kind === "insertelement")
      return this.ofLaneMove(instruction);
    if (freeKinds.has(instruction.kind)) return Cost.free;
    if (divisions.has(instruction.kind)) return Cost.expensive;
    return instruction.kind === "select" ? this.ofSelect(instruction.type) : Cost.basic;
  }

  /** Whether an instruction is better left beside its only user, with which the target does it in one step. */
  fusesWithUser(instruction: Instruction): boolean {
    const user = instruction.hasOneUse ? instruction.firstUse?.user : undefined;
    const isPowerPc = /^(powerpc|ppc)/.test(this.target.triple.architecture);
    // PowerPC copies a float faster through an integer register.
    if (instruction.kind === "load")
      return (
        isPowerPc &&
        user?.kind === "store" &&
        instruction.isUnordered &&
        instruction.type === instruction.context.float("float")
      );
    if (instruction.kind !== "fmul" || (user?.kind !== "fadd" && user?.kind !== "fsub")) return false;
    return (
      (isPowerPc || this.target.isAArch64) &&
      instruction.hasFlag(Flag.contract) &&
      user.hasFlag(Flag.contract)
    );
  }

  /** One for each register that the value takes. */
  ofSelect(type: Type): number {
    const widest = Math.max(...this.layout.rules.legalIntegerWidths);
    return this.target.isKnown && type.kind === "integer" && widest > 0
      ? Math.ceil(type.bits / widest)
      : Cost.basic;
  }

  private ofLaneMove({ index, type }: ExtractElement | InsertElement): number {
    const { isX86, isAArch64 } = this.target;
    // A floating-point scalar lives in the first lane of a vector register, and an integer in another register file.
    if (scalarType(type).kind === "float")
      return (isX86 || isAArch64) && isNullValue(index) ? Cost.free : Cost.basic;
    return /\+mve/.test(this.features) ? Cost.expensive : Cost.basic;
  }

  private ofCall({ intrinsic, argumentCount }: CallInstruction): number {
    if (!intrinsic) return Cost.basic + argumentCount;
    if (freeIntrinsics.test(intrinsic)) return Cost.free;
    if (intrinsic === "llvm.ctlz" || intrinsic === "llvm.cttz")
      return this.countsZerosCheaply ? Cost.basic : Cost.expensive;
    return this.target.isKnown && libraryIntrinsics.test(intrinsic) ? Cost.libraryCall : Cost.basic;
  }

  private isFreeCast({ kind, value, type }: Cast): boolean {
    const { layout, target } = this;
    const [from, to] = [layout.sizeInBits(value.type), layout.sizeInBits(type)];
    if (kind === "bitcast") return type === value.type || type.kind === "pointer";
    if (kind === "inttoptr") return layout.isLegalInteger(from) && from <= to;
    if (kind === "ptrtoint") return layout.isLegalInteger(to) && to >= from;
    if (kind === "trunc") return layout.isLegalInteger(to) || (target.isKnown && type.kind === "integer");
    // A load can extend what it reads.
    const extendsLoad = (kind === "zext" || kind === "sext") && value.kind === "load" && value.hasOneUse;
    if (extendsLoad && target.isKnown && this.isLegal(type)) return true;
    return (
      kind === "zext" &&
      (target.isX86 || target.isAArch64) &&
      target.is64Bit &&
      from === 32 &&
      scalarBits(type) === 64
    );
  }

  /** Whether a load or store could compute the address itself. */
  private isAddressingMode(address: GetElementPtr): boolean {
    const offset = offsetOf(address, this.layout);
    if (!offset || offset.scales.size > 1) return false;
    const [scale = 0n] = offset.scales.values();
    if (this.target.isX86) return [0n, 1n, 2n, 4n, 8n].includes(scale);
    if (isGlobal(stripPointerCasts(address.pointer))) return false;
    return offset.constant === 0n ? scale <= 1n : this.target.isKnown && scale === 0n;
  }
}
