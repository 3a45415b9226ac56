// Loads neighbouring kernel arguments of one size together, as one vector.
import { stripConstantOffsets } from "../../../analysis/pointers.ts";
import { Builder } from "../../../ir/builder.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Load } from "../../../ir/instructions/memory.ts";
import { ExtractElement } from "../../../ir/instructions/operations.ts";
import { eraseDeadInstructions } from "../../../passes/editing/dead-code.ts";

const maxBytes = 64;

function merge(run: readonly Load[], bits: number): void {
  const [first] = run;
  const { context } = first;
  const isUniformFloat = run.every(({ type }) => type.kind === "float");
  const builder = new Builder(first);
  const merged = builder.load(
    context.vector(isUniformFloat ? first.type : context.integer(bits), run.length),
    first.pointer,
    first.align,
  );
  merged.attachments = first.attachments;
  const values = run.map(({ type, name }, index) => {
    const lane = builder.insert(new ExtractElement(merged, constantInt(context.i32, index)), name);
    return builder.cast(type.kind === "pointer" ? "inttoptr" : "bitcast", lane, type);
  });
  run.forEach((load, index) => load.replaceAllUsesWith(values[index]));
  eraseDeadInstructions([...run]);
}

export function mergeArgumentLoads(fn: IrFunction): void {
  const layout = fn.parent.dataLayout;
  const runs: { loads: Load[]; size: number; end: number }[] = [];
  for (const load of fn.entry.instructions) {
    if (load.kind !== "load" || !load.isSimple || !["integer", "float", "pointer"].includes(load.type.kind))
      continue;
    const { base, offset } = stripConstantOffsets(load.pointer, layout);
    const size = layout.sizeInBits(load.type) / 8;
    if (
      base.kind !== "call" ||
      base.intrinsic !== "llvm.amdgcn.kernarg.segment.ptr" ||
      (size !== 4 && size !== 8)
    )
      continue;
    const last = runs.at(-1);
    if (last?.size === size && last.end === Number(offset) && (last.loads.length + 1) * size <= maxBytes) {
      last.loads.push(load);
      last.end += size;
    } else runs.push({ loads: [load], size, end: Number(offset) + size });
  }
  for (const { loads, size } of runs) if (loads.length > 1) merge(loads, 8 * size);
}
