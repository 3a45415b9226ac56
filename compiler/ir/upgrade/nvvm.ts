import { constantInt } from "../constants.ts";
import { AtomicUpdate } from "../instructions/memory.ts";
import { metadataNode } from "../metadata.ts";
import { Flag, type AtomicOperation } from "../opcodes.ts";
import { scalarBits, scalarType, type Type } from "../types.ts";
import type { Value } from "../value.ts";
import { extended } from "./general.ts";
import { numberOf, type Expansion, type OldCall, type Replacement, type UpgradeRule } from "./rule.ts";

const [globalSpace, sharedSpace, clusterSpace] = [1, 3, 7];

/** A call of an intrinsic that is overloaded on the type of its first argument. */
function callFor({ build }: OldCall, name: string, args: readonly Value[], resultName = ""): Value {
  return build.intrinsic(`llvm.${name}`, [args[0].type], args, resultName);
}

function barrier(name: RegExp, shape: RegExp, variant: string): Expansion {
  return {
    name,
    shape,
    expand: ({ args, build, call }) =>
      build.intrinsic(
        `llvm.nvvm.barrier.cta.sync.${variant}`,
        [],
        args.length > 0 ? args : [constantInt(call.context.i32, 0)],
      ),
  };
}

function rotation(name: RegExp, direction: "fshl" | "fshr"): Expansion {
  return {
    name,
    shape: /^iii?$/,
    expand(old) {
      const [value, distance = constantInt(value.type, 32)] = old.args;
      return callFor(old, direction, [value, value, old.build.resize(distance, value.type)]);
    },
  };
}

/** One or two `bfloat`s, which were once passed as an integer. */
function asBrainFloat(type: Type): Type {
  const { context } = type;
  if (type.kind !== "integer") return type;
  return type.bits === 16 ? context.float("bfloat") : context.vector(context.float("bfloat"), 2);
}

const brainFloatArithmetic: Replacement = {
  name: /^(nvvm\.(?:fma\.rn|fmax|fmin|neg)\.(?:[a-z]+\.)*bf16(?:x2)?)$/,
  becomes: "$1",
  when: ({ result }) => scalarType(result).kind === "integer",
  result: asBrainFloat,
  parameters: (old) => old.map(asBrainFloat),
  rewrite({ args, build, call }, callAnew) {
    const result = callAnew(
      args.map((argument) => build.cast("bitcast", argument, asBrainFloat(argument.type))),
    );
    result.setName("");
    return build.cast("bitcast", result, call.type);
  },
};

const inCluster = (type: Type): Type => type.context.pointer(clusterSpace);
const isShared = (type: Type | undefined): boolean =>
  type?.kind === "pointer" && type.addressSpace === sharedSpace;

/** The destination has moved to the cluster's address space. A tensor copy has also gained a CTA group. */
function clusterCopy(name: RegExp, lacksGroup: (parameters: readonly Type[]) => boolean): Replacement {
  return {
    name,
    becomes: "$1",
    when: ({ parameters }) => isShared(parameters[0]) || lacksGroup(parameters),
    parameters: (old, { context }) => [
      context.pointer(clusterSpace),
      ...old.slice(1),
      ...(lacksGroup(old) ? [context.i32] : []),
    ],
    rewrite({ args: [destination, ...rest], build, call }, callAnew) {
      const group = lacksGroup(call.functionType.parameters) ? [constantInt(call.context.i32, 0)] : [];
      return callAnew([
        build.cast("addrspacecast", destination, inCluster(destination.type)),
        ...rest,
        ...group,
      ]);
    },
  };
}

const atomicOperations: Readonly<Record<string, AtomicOperation>> = {
  add: "fadd",
  inc: "uinc_wrap",
  dec: "udec_wrap",
};

export const nvvmRules: readonly UpgradeRule[] = [
  { name: /^nvvm\.brev(32|64)$/, becomes: "bitreverse" },
  { name: /^nvvm\.popc\.i$/, becomes: "ctpop" },
  { name: /^nvvm\.(max|min)\.(s|i|ll)$/, becomes: "s$1" },
  { name: /^nvvm\.(max|min)\.u(s|i|ll)$/, becomes: "u$1" },
  extended(/^nvvm\.clz\.i$/, "ctlz", 2, ({ context }) => context.i1),
  brainFloatArithmetic,
  {
    name: /^(nvvm\.mapa\.shared\.cluster)$/,
    becomes: "$1",
    when: ({ result }) => isShared(result),
    result: inCluster,
    rewrite: ({ args, build, call }, callAnew) => build.cast("addrspacecast", callAnew(args), call.type),
  },
  clusterCopy(/^(nvvm\.cp\.async\.bulk\.(?:global\.to\.shared|shared\.cta\.to)\.cluster)$/, () => false),
  clusterCopy(
    /^(nvvm\.cp\.async\.bulk\.tensor\.g2s\.(?:im2col|tile)\.\dd)$/,
    (parameters) => scalarBits(parameters[parameters.length - 1]) === 1,
  ),
  barrier(/^nvvm\.(barrier0|barrier\.n|bar\.sync)$/, /^vi?$/, "aligned.all"),
  barrier(/^nvvm\.barrier$/, /^vii$/, "aligned.count"),
  barrier(/^nvvm\.barrier\.sync$/, /^vi$/, "all"),
  barrier(/^nvvm\.barrier\.sync\.cnt$/, /^vii$/, "count"),
  {
    name: /^nvvm\.barrier0\.(popc|and|or)$/,
    shape: /^ii$/,
    expand({ args, build, call, match }) {
      const inputs = [constantInt(call.context.i32, 0), build.compare("ne", args[0], 0)];
      return build.resize(
        build.intrinsic(`llvm.nvvm.barrier.cta.red.${match[1]}.aligned.all`, [], inputs),
        call.type,
      );
    },
  },
  rotation(/^nvvm\.(rotate\.b(32|64)|swap\.lo\.hi\.b64)$/, "fshl"),
  rotation(/^nvvm\.rotate\.right\.b64$/, "fshr"),
  {
    name: /^nvvm\.abs\.(i|ll)$/,
    shape: /^ii$/,
    expand({ args: [value], build }) {
      const negated = build.binary("sub", constantInt(value.type, 0), value, "neg");
      return build.select(build.compare("sge", value, 0, "abs.cond"), value, negated, "abs");
    },
  },
  {
    name: /^nvvm\.abs\.bf16(x2)?$/,
    shape: /^(.)\1$/,
    expand(old) {
      const { args, build, call } = old;
      return build.cast(
        "bitcast",
        callFor(old, "nvvm.fabs", [build.cast("bitcast", args[0], asBrainFloat(call.type))]),
        call.type,
      );
    },
  },
  {
    name: /^(nvvm\.(?:fabs|ex2\.approx)(?:\.ftz)?)\.(f|d|f16x2)$/,
    shape: /^(.)\1$/,
    expand: (old) => callFor(old, old.match[1], old.args),
  },
  {
    name: /^nvvm\.tanh\.approx\.f32$/,
    shape: /^ff$/,
    expand: (old) => Object.assign(callFor(old, "tanh", old.args), { flags: Flag.afn }),
  },
  {
    name: /^nvvm\.(clz|popc)\.ll$/,
    shape: /^ii$/,
    expand(old) {
      const { args, build, call, match } = old;
      const [name, inputs] =
        match[1] === "clz" ? ["ctlz", [args[0], constantInt(call.context.i1, 0)]] : ["ctpop", args];
      return build.resize(callFor(old, name, inputs, name), call.type, `${name}.trunc`);
    },
  },
  {
    name: /^nvvm\.h2f$/,
    shape: /^fi$/,
    expand: ({ args, build, call }) => build.intrinsic("llvm.convert.from.fp16", [call.type], args, "h2f"),
  },
  {
    name: /^nvvm\.bitcast\.(f2i|i2f|ll2d|d2ll)$/,
    shape: /^(if|fi)$/,
    expand: ({ args, build, call }) => build.cast("bitcast", args[0], call.type),
  },
  {
    name: /^nvvm\.ptr\.(gen\.to\.(local|shared|global|constant|param)|(local|shared|global|constant|param)\.to\.gen)/,
    shape: /^pp$/,
    expand: ({ args, build, call }) => build.cast("addrspacecast", args[0], call.type),
  },
  {
    name: /^nvvm\.atomic\.load\.(add|inc|dec)\.f?(32|64)\.p/,
    shape: /^(.)p\1$/,
    expand: ({ args: [pointer, value], build, call, match }) =>
      build.insert(
        new AtomicUpdate(
          atomicOperations[match[1]],
          pointer,
          value,
          call.module.dataLayout.storeSize(value.type),
          "seq_cst",
        ),
      ),
  },
  {
    name: /^nvvm\.ldg\.global\.[ifp]\./,
    shape: /^.pi$/,
    expand({ args: [pointer, align], build, call }) {
      const address = build.cast("addrspacecast", pointer, call.context.pointer(globalSpace));
      const load = build.load(call.type, address, numberOf(align) || 1);
      load.setMetadata("invariant.load", metadataNode(call.context, []));
      return load;
    },
  },
];
