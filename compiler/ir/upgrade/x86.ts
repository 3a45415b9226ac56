// The SSE and AVX intrinsics that became ordinary operations or changed type. AVX-512's masked ones are not here.
import { constantInt } from "../constants.ts";
import { declareIntrinsic } from "../declarations.ts";
import { ExtractElement, ExtractValue, InsertElement, ShuffleVector } from "../instructions/operations.ts";
import { intrinsicType } from "../intrinsics-signature.ts";
import { lookupIntrinsic } from "../intrinsics.ts";
import type { BinaryOpcode } from "../opcodes.ts";
import {
  elementCount,
  primitiveBits,
  scalarType,
  subtypes,
  withScalarType,
  type FunctionType,
} from "../types.ts";
import type { Value } from "../value.ts";
import { numberOf, takes, type Expansion, type OldCall, type Replacement, type UpgradeRule } from "./rule.ts";

function lanes(count: number, first = 0): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

function generic(name: RegExp, intrinsic: (match: RegExpExecArray) => string): Expansion {
  return {
    name,
    shape: /^v{2,3}$/,
    expand: ({ args, build, call, match }) => build.intrinsic(`llvm.${intrinsic(match)}`, [call.type], args),
  };
}

/** Computes the lowest lane, and keeps the first argument's others. */
function inLowestLane(
  { args, build, call }: OldCall,
  indexBits: number,
  compute: (inputs: Value[]) => Value,
): Value {
  const zero = constantInt(call.context.integer(indexBits), 0);
  const result = compute(args.map((vector) => build.emit(new ExtractElement(vector, zero))));
  return build.emit(new InsertElement(args[0], result, zero));
}

/** Multiplies the low halves of 64-bit lanes. */
function multiplyHalves({ args, build, call, match }: OldCall): Value {
  const wide = args.map((argument) => build.cast("bitcast", argument, call.type));
  const [left, right] = wide.map((value) =>
    match[2]
      ? build.binary("and", value, 0xffffffff)
      : build.binary("ashr", build.binary("shl", value, 32), 32),
  );
  return build.binary("mul", left, right);
}

function lowLanes({ args: [vector], build, call }: OldCall): Value {
  const count = elementCount(call.type);
  return count === elementCount(vector.type)
    ? vector
    : build.emit(new ShuffleVector(vector, vector, lanes(count)));
}

function currentType({ context }: FunctionType, match: RegExpExecArray): FunctionType | undefined {
  const intrinsic = lookupIntrinsic(`llvm.${match.input}`);
  return intrinsic && intrinsicType(context, intrinsic, []);
}

/** These take the same bits as ever, in vectors of other lanes. */
const relaned: Expansion = {
  name: /^x86\.(avx(2|10|512)\.vpdp[bw]|avx512bf16\.|sse41\.ptest)/,
  shape: /^[vi]v+$/,
  when(old, match) {
    const current = currentType(old, match);
    const widths = (type: FunctionType): string => subtypes(type).map(primitiveBits).join();
    return current !== undefined && current !== old && widths(current) === widths(old);
  },
  prepare: ({ parent }, match) => void declareIntrinsic(parent, `llvm.${match.input}`),
  expand({ args, build, call, match }) {
    const { parameters } = declareIntrinsic(call.module, `llvm.${match.input}`).valueType;
    const result = build.intrinsic(
      `llvm.${match.input}`,
      [],
      args.map((argument, index) => build.cast("bitcast", argument, parameters[index])),
    );
    result.takeName(call);
    return build.cast("bitcast", result, call.type);
  },
};

/** It once stored its second result through a pointer. */
const timeStamp: Replacement = {
  name: /^(x86\.rdtscp)$/,
  becomes: "$1",
  when: takes(1),
  result: ({ context }) => context.struct([context.i64, context.i32]),
  parameters: () => [],
  rewrite({ args, build }, callAnew) {
    const both = callAnew([]);
    build.store(build.insert(new ExtractValue(both, [1])), args[0], 1);
    return build.insert(new ExtractValue(both, [0]));
  },
};

export const x86Rules: readonly UpgradeRule[] = [
  relaned,
  timeStamp,
  { name: /^x86\.seh\.recoverfp$/, becomes: "eh.recoverfp" },
  {
    name: /^(x86\.(?:sse41\.(?:insertps|dpp[ds]|mpsadbw)|avx\.dp\.ps\.256|avx2\.mpsadbw))$/,
    becomes: "$1",
    when: ({ parameters, context }) => parameters[2] === context.i32,
    parameters: (old, { context }) => old.with(2, context.i8),
    rewrite: ({ args, build, call }, callAnew) =>
      callAnew(args.with(2, build.resize(args[2], call.context.i8, "trunc"))),
  },
  generic(/^x86\.(sse2?|avx)\.sqrt\.p/, () => "sqrt"),
  generic(/^x86\.(?:sse2|sse41|avx2)\.p(max|min)([su])/, ([, operation, sign]) => sign + operation),
  generic(
    /^x86\.(?:sse2|avx2)\.p(add|sub)(u?)s\./,
    ([, operation, sign]) => `${sign || "s"}${operation}.sat`,
  ),
  {
    name: /^x86\.(ssse3\.pabs\.[bwd]\.128|avx2\.pabs\.)/,
    shape: /^vv$/,
    expand: ({ args, build, call }) =>
      build.intrinsic("llvm.abs", [call.type], [args[0], constantInt(call.context.i1, 0)]),
  },
  {
    name: /^x86\.sse2?\.sqrt\.s[sd]$/,
    shape: /^vv$/,
    expand: (old) =>
      inLowestLane(old, 64, (inputs) => old.build.intrinsic("llvm.sqrt", [inputs[0].type], inputs)),
  },
  {
    name: /^x86\.sse2?\.(add|sub|mul|div)\.s[sd]$/,
    shape: /^vvv$/,
    expand: (old) =>
      inLowestLane(old, 32, ([left, right]) =>
        old.build.binary(`f${old.match[1]}` as BinaryOpcode, left, right),
      ),
  },
  { name: /^x86\.(sse2|sse41|avx2|avx512)\.pmul(u)?\.?dq/, shape: /^vvv$/, expand: multiplyHalves },
  {
    name: /^x86\.(?:sse2|avx2)\.pcmp(eq|gt)\./,
    shape: /^vvv$/,
    expand: ({ args, build, call, match }) =>
      build.cast("sext", build.compare(match[1] === "eq" ? "eq" : "sgt", args[0], args[1]), call.type),
  },
  {
    name: /^x86\.(?:sse41|avx2)\.pmov([sz])x/,
    shape: /^vv$/,
    expand: ({ args, build, call, match }) =>
      build.cast(
        match[1] === "s" ? "sext" : "zext",
        build.shuffle(args[0], lanes(elementCount(call.type))),
        call.type,
      ),
  },
  {
    name: /^x86\.(sse2\.cvt(dq2p[sd]|ps2pd)|avx\.cvt(dq2\.p[sd]|\.ps2\.pd)\.256)$/,
    shape: /^vv$/,
    expand(old) {
      const source = lowLanes(old);
      const isFloat = scalarType(source.type).kind === "float";
      return old.build.cast(
        isFloat ? "fpext" : "sitofp",
        source,
        old.call.type,
        isFloat ? "cvtps2pd" : "cvt",
      );
    },
  },
  {
    name: /^x86\.vcvtph2ps\./,
    shape: /^vv$/,
    expand(old) {
      const { build, call } = old;
      const halves = build.cast(
        "bitcast",
        lowLanes(old),
        withScalarType(call.type, call.context.float("half")),
      );
      return build.cast("fpext", halves, call.type, "cvtph2ps");
    },
  },
  {
    name: /^x86\.(avx\.vextractf128\.|avx2\.vextracti128)/,
    shape: /^vvi$/,
    expand({ args: [vector, half], build, call }) {
      const count = elementCount(call.type);
      return build.emit(new ShuffleVector(vector, vector, lanes(count, (numberOf(half) & 1) * count)));
    },
  },
  {
    name: /^x86\.(sse41\.(pblendw|blendp[sd])|avx\.blend\.p|avx2\.pblend[wd])/,
    shape: /^vvvi$/,
    expand({ args: [left, right, mask], build, call }) {
      const count = elementCount(call.type);
      return build.emit(
        new ShuffleVector(
          left,
          right,
          lanes(count).map((lane) => lane + ((numberOf(mask) >> (lane % 8)) & 1) * count),
        ),
      );
    },
  },
];
