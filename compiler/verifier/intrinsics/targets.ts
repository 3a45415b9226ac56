import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { addressSpaceOf, elementCount, scalarType } from "../../ir/types.ts";
import { check } from "../violation.ts";
import { isCallTo } from "./identify.ts";
import { immediate, limits, type IntrinsicRule, type IntrinsicRules } from "./rule.ts";

interface MatrixOperand {
  readonly index: number;
  readonly formatIndex: number;
  readonly formatName: string;
}

/** The registers that a matrix needs in each of five formats, when an 8-bit one needs 8. */
const registersByFormat = [8, 8, 6, 6, 4];

function smallFloatMatrices(scale: number, ...operands: MatrixOperand[]): IntrinsicRule {
  const sizes = [4, 6, 8].map((size) => size * scale);
  return (call) => {
    for (const { formatIndex, formatName } of operands)
      check(
        immediate(call, formatIndex) < registersByFormat.length,
        `invalid value for ${formatName} format`,
        call,
        call.operand(formatIndex),
      );
    for (const { index } of operands) {
      const { type } = call.operand(index);
      const isValid = scalarType(type) === call.context.i32 && sizes.includes(elementCount(type));
      check(
        isValid,
        `operand ${index} must be ${sizes[0]}, ${sizes[1]} or ${sizes[2]} element i32 vector`,
        call,
        call.operand(index),
      );
    }
    for (const { index, formatIndex } of operands) {
      const matrix = call.operand(index);
      check(
        elementCount(matrix.type) >= registersByFormat[immediate(call, formatIndex)] * scale,
        "invalid vector type for format",
        call,
        matrix,
        call.operand(formatIndex),
      );
    }
  };
}

function checkChain(call: CallInstruction): void {
  const { next } = call;
  check(
    /^amdgpu_(cs(_chain(_preserve)?)?|[eghlv]s)$/.test(call.function.callingConvention),
    "Intrinsic cannot be called from functions with this calling convention",
    call,
  );
  check(call.attributesOfArgument(2).has("inreg"), "SGPR arguments must have the `inreg` attribute", call);
  check(
    !call.attributesOfArgument(3).has("inreg"),
    "VGPR arguments must not have the `inreg` attribute",
    call,
  );
  check(
    next && (next.kind === "unreachable" || isCallTo(next, "llvm.amdgcn.unreachable")),
    "llvm.amdgcn.cs.chain must be followed by unreachable",
    call,
  );
}

function checkWholeWaveCall(call: CallInstruction): void {
  const [callee, ...args] = call.args;
  check(callee.kind === "function", "Indirect whole wave calls are not allowed", call);
  check(
    callee.callingConvention === "amdgpu_gfx_whole_wave",
    "Callee must have the amdgpu_gfx_whole_wave calling convention",
    call,
  );
  check(!callee.valueType.variadic, "Variadic whole wave calls are not allowed", call);
  check(
    callee.args.length === call.argumentCount,
    "Call argument count must match callee argument count",
    call,
  );
  check(callee.args[0].type === call.context.i1, "Callee must have i1 as its first argument", call);
  for (const { index, type, attributes } of callee.args.slice(1)) {
    check(args[index - 1].type === type, "Argument types must match", call);
    check(
      call.attributesOfArgument(index).has("inreg") === attributes.has("inreg"),
      "Argument inreg attributes must match",
      call,
    );
  }
}

export const targetRules: IntrinsicRules = {
  "aarch64.prefetch": limits(
    [1, 1, "write argument to llvm.aarch64.prefetch must be 0 or 1"],
    [2, 3, "target argument to llvm.aarch64.prefetch must be 0-3"],
    [3, 1, "stream argument to llvm.aarch64.prefetch must be 0 or 1"],
    [4, 1, "isdata argument to llvm.aarch64.prefetch must be 0 or 1"],
  ),
  "aarch64.range.prefetch": limits(
    [1, 1, "write argument to llvm.aarch64.range.prefetch must be 0 or 1"],
    [2, 1, "stream argument to llvm.aarch64.range.prefetch must be 0 or 1"],
  ),
  "amdgcn.cs.chain": checkChain,
  "amdgcn.call.whole.wave": checkWholeWaveCall,
  "amdgcn.init.exec.from.input"(call) {
    const input = call.operand(0);
    check(
      input.kind === "argument" && input.attributes.has("inreg"),
      "only inreg arguments to the parent function are valid as inputs to this intrinsic",
      call,
    );
  },
  "amdgcn.set.inactive.chain.arg"(call) {
    const inactive = call.operand(1);
    check(
      call.function.callingConvention.startsWith("amdgpu_cs_chain"),
      "Intrinsic can only be used from functions with the amdgpu_cs_chain or amdgpu_cs_chain_preserve calling conventions",
      call,
    );
    check(
      !call.attributesOfArgument(1).has("inreg"),
      "Value for inactive lanes must not have the `inreg` attribute",
      call,
    );
    check(inactive.kind === "argument", "Value for inactive lanes must be a function argument", call);
    check(
      !inactive.attributes.has("inreg"),
      "Value for inactive lanes must be a VGPR function argument",
      call,
    );
  },
  "amdgcn.s.prefetch.data"(call) {
    const space = addressSpaceOf(call.operand(0).type);
    check(
      [0, 1, 4].includes(space) || space > 9,
      "llvm.amdgcn.s.prefetch.data only supports global or constant memory",
    );
  },
  "amdgcn.mfma.scale.f32.+.f8f6f4": smallFloatMatrices(
    1,
    { index: 0, formatIndex: 3, formatName: "cbsz" },
    { index: 1, formatIndex: 4, formatName: "blgp" },
  ),
  "amdgcn.wmma.+.16x16x128.f8f6f4": smallFloatMatrices(
    2,
    { index: 1, formatIndex: 0, formatName: "matrix" },
    { index: 3, formatIndex: 2, formatName: "matrix" },
  ),
  "amdgcn.cooperative.atomic.+"(call) {
    const pointer = call.operand(0);
    const [scope] = call.args.slice(-1);
    check(
      addressSpaceOf(pointer.type) <= 1,
      "cooperative atomic intrinsics require a generic or global pointer",
      call,
      pointer,
    );
    const isString =
      scope.kind === "metadata" &&
      typeof scope.metadata === "object" &&
      scope.metadata.kind === "tuple" &&
      scope.metadata.operands.length === 1 &&
      scope.metadata.stringAt(0) !== undefined;
    check(
      isString,
      "cooperative atomic intrinsics require that the last argument is a metadata string",
      call,
      scope,
    );
  },
  "nvvm.setmaxnreg.(inc|dec).sync.aligned.u32"(call) {
    check(immediate(call, 0) % 8 === 0, "reg_count argument to nvvm.setmaxnreg must be in multiples of 8");
  },
};
