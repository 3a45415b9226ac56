// Where a kernel's arguments lie in its argument segment.
import { alignTo } from "../../../ir/data-layout.ts";
import type { Argument, IrFunction } from "../../../ir/function.ts";
import { explicitArgumentOffset } from "./inputs.ts";

export const segmentAlignment = 16;

export interface KernelArgument {
  readonly argument: Argument;
  readonly offset: number;
  readonly size: number;
  readonly align: number;
}

export interface KernelLayout {
  readonly args: readonly KernelArgument[];
  /** Of the explicit arguments alone. */
  readonly size: number;
  readonly align: number;
}

export function kernelLayout(fn: IrFunction): KernelLayout {
  const layout = fn.parent.dataLayout;
  let end = 0;
  const args = fn.args.map((argument) => {
    const referenced = argument.attributes.get("byref");
    const size = layout.allocSize(referenced ?? argument.type);
    const align =
      (referenced && argument.attributes.get("align")) ?? layout.abiAlignment(referenced ?? argument.type);
    const start = alignTo(end, align);
    end = start + size;
    return { argument, offset: explicitArgumentOffset(fn) + start, size, align };
  });
  return { args, size: end, align: Math.max(1, ...args.map(({ align }) => align)) };
}
