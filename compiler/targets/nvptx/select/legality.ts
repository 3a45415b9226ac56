// Which types and operations a function may use, given the subtarget, the options and its attributes.
import type { Compilation, LlcValues } from "../../../codegen/backend.ts";
import type { Access } from "../../../codegen/graph/node.ts";
import type { Legality, Rule } from "../../../codegen/graph/rules.ts";
import { bf16, f16, f32, i8, i16, i32, i64, type ValueType } from "../../../codegen/graph/value-type.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { Space, subtargetOf, type Subtarget } from "../subtarget.ts";

type Since = readonly [sm: number, ptx: number];

/** By type, the operations that an instruction does, each with the first subtarget that has it. */
function operations(table: Record<string, Record<string, Since>>): ReadonlyMap<string, Since> {
  const rows = Object.entries(table).flatMap(([types, byOps]) =>
    types.split(" ").map((type) => [type, byOps] as const),
  );
  return new Map(
    rows.flatMap(([type, byOps]) =>
      Object.entries(byOps).flatMap(([ops, since]) =>
        ops.split(" ").map((op) => [`${op} ${type}`, since] as const),
      ),
    ),
  );
}

const always: Since = [0, 0];

const instructions = operations({
  i1: { "and or xor select": always },
  "i16 i32 i64": {
    "add sub mul mulhs mulhu sdiv udiv srem urem and or xor shl lshr ashr smin smax umin umax abs select":
      always,
  },
  i32: { "ctpop ctlz bitreverse": always, "fshl fshr": [32, 0] },
  i64: { "ctpop ctlz bitreverse": always, "fshl fshr": [32, 0], "addPair subPair": [0, 43] },
  "v2i16 v4i8": { "and or xor": always },
  v2i16: { "add smin smax umin umax": [90, 80], bswap: always },
  "f32 f64": {
    "fadd fsub fmul fdiv fma fneg fabs sqrt minnum maxnum copysign fcmp floor ceil ftrunc rint": always,
  },
  f32: { "minimum maximum": [80, 70], "sin cos exp2 log2": always, tanh: [75, 70] },
  f16: { "floor ceil ftrunc rint": always },
  "f16 v2f16": {
    "fadd fsub fmul fma fcmp": [53, 0],
    fneg: [53, 60],
    fabs: [53, 65],
    "minnum maxnum minimum maximum": [80, 70],
    exp2: [75, 70],
  },
  bf16: { "floor ceil ftrunc rint": [90, 78] },
  "bf16 v2bf16": {
    "fma fneg fabs minnum maxnum minimum maximum": [80, 70],
    "fadd fsub fmul fcmp exp2": [90, 78],
  },
  v2f32: { "fadd fsub fmul fma": always },
});

export class Nvptx implements Legality {
  readonly integerWidths: readonly number[] = [1, 16, 32, 64];
  readonly subtarget: Subtarget;
  readonly options: LlcValues;
  readonly fusesFreely: boolean;
  readonly assumedFlags: number;
  /** `.ftz` if the function flushes subnormal floats to zero. */
  readonly ftz: string;
  /** Counts the function's tables, whose labels must differ. */
  jumpTables = 0;

  constructor(fn: IrFunction, compilation: Compilation) {
    const { options, optLevel } = compilation;
    this.subtarget = subtargetOf(compilation);
    this.options = options;
    const level = options["nvptx-fma-level"];
    this.fusesFreely = level === undefined ? optLevel > 0 && options["fp-contract"] === "fast" : level > 0;
    const assumes = (name: "no-nans-fp-math" | "no-signed-zeros-fp-math"): boolean =>
      options[`enable-${name}`] || fn.attributes.getString(name) === "true";
    this.assumedFlags =
      (assumes("no-nans-fp-math") ? Flag.nnan : 0) | (assumes("no-signed-zeros-fp-math") ? Flag.nsz : 0);
    const mode =
      fn.attributes.getString("denormal-fp-math-f32") ?? fn.attributes.getString("denormal-fp-math");
    this.ftz = mode?.startsWith("preserve-sign") ? ".ftz" : "";
  }

  packOf(element: ValueType): ValueType | undefined {
    if (element === f32)
      return this.subtarget.has(100, 86) && !this.options["nvptx-no-f32x2"] ? f32.times(2) : undefined;
    return element === i8 || element === i16 || element === f16 || element === bf16
      ? element.times(32 / element.bits)
      : undefined;
  }

  hasOperation(op: string, type: ValueType): boolean {
    const since = instructions.get(`${op} ${type.name}`);
    if (!since || !this.subtarget.has(...since)) return false;
    return type.element !== f16 || since === always || !this.options["nvptx-no-f16-math"];
  }

  canAccess(
    part: ValueType,
    count: number,
    { space, ordering }: Pick<Access, "space" | "ordering">,
  ): boolean {
    const bits = part.bits * count;
    if (ordering || ![8, 16, 32, 64].includes(part.bits)) return false;
    return bits <= 128
      ? count === 2 || count === 4
      : bits === 256 && part.bits >= 32 && space === Space.global && this.subtarget.has(100, 88);
  }

  isTruncationFree(from: ValueType, to: ValueType): boolean {
    return from === i64 && to === i32;
  }
}

/** Applies the rule only where no instruction does the operation. */
export const ifMissing =
  (rule: Rule<Nvptx>): Rule<Nvptx> =>
  (node, context) =>
    !context.target.hasOperation(node.op, node.type) && rule(node, context);
