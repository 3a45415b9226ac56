import { attributesOfParameter, AttributeSet, type Attributed } from "../attributes.ts";
import type { BasicBlock } from "../basic-block.ts";
import type { IrFunction } from "../function.ts";
import { InstructionBase } from "../instruction.ts";
import type { FunctionType } from "../types.ts";
import type { Value } from "../value.ts";

export interface OperandBundle {
  readonly tag: string;
  readonly inputs: readonly Value[];
}

interface CallExtras {
  readonly bundles?: readonly OperandBundle[];
  /** An invoke's normal and unwind blocks, or a callbr's default and indirect ones. */
  readonly successors?: readonly BasicBlock[];
}

const none: readonly never[] = [];

/** A `call`, `invoke` or `callbr`. Its operands are the arguments, bundle inputs, successors and callee. */
export class CallInstruction extends InstructionBase<"call" | "invoke" | "callbr"> implements Attributed {
  functionType: FunctionType;
  readonly argumentCount: number;
  /** As written, such as `fastcc` or `cc99`. C's is `ccc`. */
  callingConvention = "ccc";
  tail: "tail" | "musttail" | "notail" | undefined = undefined;
  attributes = AttributeSet.empty;
  returnAttributes = AttributeSet.empty;
  parameterAttributes: readonly AttributeSet[] = none;
  private readonly bundleShapes: readonly { tag: string; size: number }[];

  constructor(
    kind: CallInstruction["kind"],
    type: FunctionType,
    callee: Value,
    args: readonly Value[],
    extras?: CallExtras,
  ) {
    const bundles = extras?.bundles ?? none;
    const inputs = bundles.length > 0 ? bundles.flatMap((bundle) => bundle.inputs) : none;
    super(kind, type.result, [...args, ...inputs, ...(extras?.successors ?? none), callee]);
    this.functionType = type;
    this.argumentCount = args.length;
    this.bundleShapes =
      bundles.length > 0 ? bundles.map(({ tag, inputs }) => ({ tag, size: inputs.length })) : none;
  }

  get callee(): Value {
    return this.operand(this.operandCount - 1);
  }

  set callee(callee: Value) {
    this.setOperand(this.operandCount - 1, callee);
  }

  /** The callee, if it is a function of the call's own type. */
  get calledFunction(): IrFunction | undefined {
    const { callee } = this;
    return callee.kind === "function" && callee.valueType === this.functionType ? callee : undefined;
  }

  /** The called intrinsic's name without its type suffixes, such as `llvm.memcpy`. */
  get intrinsic(): string | undefined {
    return this.calledFunction?.intrinsic;
  }

  /** A snapshot of the arguments. Argument `i` is operand `i`. */
  get args(): Value[] {
    return this.operandsBetween(0, this.argumentCount);
  }

  get bundles(): readonly OperandBundle[] {
    if (this.bundleShapes.length === 0) return none;
    let end = this.argumentCount;
    return this.bundleShapes.map(({ tag, size }) => ({
      tag,
      inputs: this.operandsBetween(end, (end += size)),
    }));
  }

  /** The inputs of the first bundle with this tag. */
  bundle(tag: string): readonly Value[] | undefined {
    return this.bundles.find((bundle) => bundle.tag === tag)?.inputs;
  }

  /** Whether the call or its callee has this function attribute. */
  hasAttribute(key: string): boolean {
    return this.attributes.has(key) || this.calledFunction?.attributes.has(key) === true;
  }

  /** The attributes that the call and its callee give to the result. */
  attributesOfResult(): AttributeSet {
    return this.calledFunction?.returnAttributes.merge(this.returnAttributes) ?? this.returnAttributes;
  }

  /** The attributes that the call and its callee give to an argument. */
  attributesOfArgument(index: number): AttributeSet {
    const own = attributesOfParameter(this, index);
    const callee = this.calledFunction;
    return callee ? attributesOfParameter(callee, index).merge(own) : own;
  }
}
