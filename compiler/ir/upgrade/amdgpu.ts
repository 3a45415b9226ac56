import { constantInt, isNullValue } from "../constants.ts";
import { AtomicUpdate } from "../instructions/memory.ts";
import { metadataNode } from "../metadata.ts";
import type { AtomicOperation, AtomicOrdering } from "../opcodes.ts";
import { addressSpaceOf } from "../types.ts";
import type { Value } from "../value.ts";
import { numberOf, type OldCall, type UpgradeRule } from "./rule.ts";

const [flatSpace, localSpace, privateSpace] = [0, 3, 5];

const operations: Readonly<Record<string, AtomicOperation>> = {
  inc: "uinc_wrap",
  dec: "udec_wrap",
  "cond.sub": "usub_cond",
  csub: "usub_sat",
  fadd: "fadd",
  fmin: "fmin",
  fmax: "fmax",
};

/** By the numbers that the old intrinsics took. */
const orderings: Readonly<Record<number, AtomicOrdering | undefined>> = {
  2: "monotonic",
  4: "acquire",
  5: "release",
  6: "acq_rel",
};

/** Says what the old intrinsics assumed, so that the same instruction is chosen. */
function markAssumptions(update: AtomicUpdate): void {
  const { context } = update;
  const space = addressSpaceOf(update.pointer.type);
  if (space === localSpace) return;
  update.setMetadata("amdgpu.no.fine.grained.memory", metadataNode(context, []));
  if (update.operation === "fadd" && update.type === context.float("float"))
    update.setMetadata("amdgpu.ignore.denormal.mode", metadataNode(context, []));
  if (space === flatSpace)
    update.setMetadata(
      "noalias.addrspace",
      metadataNode(
        context,
        [privateSpace, privateSpace + 1].map((bound) => constantInt(context.i32, bound)),
      ),
    );
}

function expandAtomic({
  args: [pointer, written, ordering, , volatile],
  build,
  call,
  match,
}: OldCall): Value {
  const { context, type } = call;
  const isBrainFloat = type.kind === "vector" && type.element === context.i16;
  const value = build.cast(
    "bitcast",
    written,
    isBrainFloat ? context.vector(context.float("bfloat"), type.length) : type,
  );
  const update = build.insert(
    new AtomicUpdate(
      operations[match[1]],
      pointer,
      value,
      call.module.dataLayout.storeSize(type),
      orderings[numberOf(ordering)] ?? "seq_cst",
    ),
  );
  update.syncScope = "agent";
  update.volatile = volatile !== undefined && !isNullValue(volatile);
  markAssumptions(update);
  return build.cast("bitcast", update, type);
}

export const amdgpuRules: readonly UpgradeRule[] = [
  { name: /^amdgcn\.alignbit$/, becomes: "fshr" },
  { name: /^amdgcn\.ldexp\./, becomes: "ldexp" },
  { name: /^amdgcn\.atomic\.(inc|dec|cond\.sub|csub)/, shape: /^(.)p\1/, expand: expandAtomic },
  {
    name: /^amdgcn\.(?:ds|global\.atomic|flat\.atomic)\.(fadd|fmin|fmax)(?!\.num)/,
    shape: /^(.)p\1/,
    expand: expandAtomic,
  },
];
