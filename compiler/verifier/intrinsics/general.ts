// Assumptions, memory and pointers.
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { isPowerOfTwo } from "../../analysis/values/integers.ts";
import { attributePlaces } from "../../ir/attribute-keywords.ts";
import { attributesOfParameter } from "../../ir/attributes.ts";
import type { CallInstruction, OperandBundle } from "../../ir/instructions/calls.ts";
import { MetadataNode } from "../../ir/metadata.ts";
import { addressSpaceOf, elementCount, isSized, scalarBits, scalarType } from "../../ir/types.ts";
import { isGlobal } from "../../ir/value.ts";
import { checkScopeList } from "../metadata/alias-scopes.ts";
import { check } from "../violation.ts";
import { immediate, limits, signedImmediate, stringArgument, type IntrinsicRules } from "./rule.ts";

const integerAttributes =
  /^(alignstack|allockind|allocsize|captures|dereferenceable_or_null|memory|nofpclass|uwtable|vscale_range)$/;

function checkAssumption({ tag, inputs }: OperandBundle, call: CallInstruction): void {
  const types = inputs.map(({ type }) => type.kind);
  const count = inputs.length;
  if (tag === "ignore") return;
  if (tag === "separate_storage") {
    check(count === 2, "separate_storage assumptions should have 2 arguments", call);
    return check(
      types.every((kind) => kind === "pointer"),
      "arguments to separate_storage assumptions should be pointers",
      call,
    );
  }
  const places = attributePlaces.get(tag);
  check(places, "tags must be valid attribute names", call);
  if (tag === "align" || tag === "dereferenceable") {
    if (tag === "align")
      check(count === 2 || count === 3, "alignment assumptions should have 2 or 3 arguments", call);
    else check(count === 2, "dereferenceable assumptions should have 2 arguments", call);
    check(types[0] === "pointer", "first argument should be a pointer", call);
    check(types[1] === "integer", "second argument should be an integer", call);
    return check(
      count === 2 || types[2] === "integer",
      "third argument should be an integer if present",
      call,
    );
  }
  check(count <= 2, "too many arguments", call);
  if (integerAttributes.test(tag)) {
    check(count === 2, "this attribute should have 2 arguments", call);
    check(inputs[1].kind === "int", "the second argument should be a constant integral value", call);
  } else if (places.includes("p")) check(count === 1, "this attribute should have one argument", call);
  else check(count === 0, "this attribute has no argument", call);
}

export const generalRules: IntrinsicRules = {
  assume(call) {
    if (call.bundles.length > 0)
      check(immediate(call, 0) === 1, "assume with operand bundles must have i1 true condition", call);
    for (const bundle of call.bundles) checkAssumption(bundle, call);
  },
  "lifetime.(start|end)"(call) {
    const { kind } = call.operand(0);
    check(
      kind === "alloca" || kind === "poison",
      "llvm.lifetime.start/end can only be used on alloca or poison",
      call,
    );
  },
  "invariant.start"(call) {
    check(
      signedImmediate(call, 0) >= -1,
      "invariant_start parameter must be -1, 0 or a positive number",
      call,
    );
  },
  "mem(cpy|move|set).element.unordered.atomic"(call) {
    const size = immediate(call, 3);
    check(
      isPowerOfTwo(BigInt(size)),
      "element size of the element-wise atomic memory intrinsic must be a power of 2",
      call,
    );
    ["destination", "source"].forEach((role, index) => {
      if (call.operand(index).type.kind !== "pointer") return;
      check(
        (attributesOfParameter(call, index).get("align") ?? 0) >= size,
        `incorrect alignment of the ${role} argument`,
        call,
      );
    });
  },
  "experimental.memset.pattern"(call) {
    check(isSized(call.operand(1).type), "unsized types cannot be used as memset patterns", call);
  },
  prefetch: limits(
    [1, 1, "rw argument to llvm.prefetch must be 0-1"],
    [2, 3, "locality argument to llvm.prefetch must be 0-3"],
    [3, 1, "cache type argument to llvm.prefetch must be 0-1"],
  ),
  ptrmask(call, { module }) {
    const [{ type: pointer }, { type: mask }] = call.args;
    const name = "llvm.ptrmask intrinsic";
    check(
      scalarType(pointer).kind === "pointer",
      `${name} first argument must be pointer or vector of pointers`,
      call,
    );
    check(
      (pointer.kind === "vector") === (mask.kind === "vector"),
      `${name} arguments must be both scalars or both vectors`,
      call,
    );
    check(
      elementCount(pointer) === elementCount(mask),
      `${name} arguments must have the same number of elements`,
      call,
    );
    check(
      module.dataLayout.indexBits(addressSpaceOf(pointer)) === scalarBits(mask),
      `${name} second argument bitwidth must match pointer index type size of first argument`,
      call,
    );
  },
  "thread.pointer"(call, { module }) {
    check(
      addressSpaceOf(call.type) === module.dataLayout.globalsAddressSpace,
      "llvm.thread.pointer intrinsic return type must be for the globals address space",
      call,
    );
  },
  "threadlocal.address"(call) {
    const global = call.operand(0);
    check(isGlobal(global), "llvm.threadlocal.address first argument must be a GlobalValue");
    check(global.threadLocal, "llvm.threadlocal.address operand isThreadLocal() must be true");
  },
  "get.dynamic.area.offset"(call, { module: { dataLayout } }) {
    const isWideEnough =
      call.type.kind === "integer" &&
      call.type.bits === dataLayout.pointerBits(dataLayout.allocaAddressSpace);
    check(
      isWideEnough,
      "get_dynamic_area_offset result type must be scalar integer matching alloca address space width",
      call,
    );
  },
  "experimental.noalias.scope.decl"(call) {
    const [list] = call.args;
    check(
      list.kind === "metadata",
      "llvm.experimental.noalias.scope.decl must have a MetadataAsValue argument",
      call,
    );
    check(list.metadata instanceof MetadataNode, "!id.scope.list must point to an MDNode", call);
    check(
      list.metadata.operands.length === 1,
      "!id.scope.list must point to a list with a single scope",
      call,
    );
    checkScopeList(list.metadata);
  },
  "(preserve.(array|struct).access.index|aarch64.lda?xr|arm.ld[ra]ex)"(call) {
    check(
      attributesOfParameter(call, 0).has("elementtype"),
      "Intrinsic requires elementtype attribute on first argument.",
      call,
    );
  },
  "(aarch64.stl?xr|arm.st[rl]ex)"(call) {
    check(
      attributesOfParameter(call, 1).has("elementtype"),
      "Intrinsic requires elementtype attribute on second argument.",
      call,
    );
  },
  "reloc.none"(call) {
    check(stringArgument(call, 0) !== undefined, "llvm.reloc.none argument must be a metadata string", call);
  },
  stackprotector(call) {
    check(
      stripPointerCasts(call.operand(1)).kind === "alloca",
      "llvm.stackprotector parameter #2 must resolve to an alloca.",
      call,
    );
  },
  "init.trampoline"(call) {
    check(
      stripPointerCasts(call.operand(1)).kind === "function",
      "llvm.init_trampoline parameter #2 must resolve to a function.",
      call,
    );
  },
  va_start(call) {
    check(call.function.valueType.variadic, "va_start called in a non-varargs function");
  },
};
