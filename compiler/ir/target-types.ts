// What LLVM knows about each family of `target("…")` types.
import type { TargetType, Type } from "./types.ts";

/** `zero`: it has a `zeroinitializer`. `token`: it may not pass through a phi or a select. */
type TargetTypeProperty = "zero" | "global" | "local" | "token" | "vectorElement";

/** The first family whose pattern matches a name applies. */
const families: readonly (readonly [RegExp, readonly TargetTypeProperty[]])[] = [
  [/^spirv\.(Image|SignedImage|Type)$/, ["global", "local"]],
  [/^spirv\.(IntegralConstant|Literal)$/, []],
  [/^(spirv\.Padding|dx\.Padding|amdgcn\.named\.barrier)$/, ["global"]],
  [/^spirv\./, ["zero", "global", "local"]],
  [/^(aarch64\.svcount|riscv\.vector\.tuple)$/, ["zero", "local"]],
  [/^dx\./, ["global", "local", "token"]],
  [/^llvm\.test\.vectorelement$/, ["local", "vectorElement"]],
];

export function targetTypeHas({ name }: TargetType, property: TargetTypeProperty): boolean {
  return families.find(([pattern]) => pattern.test(name))?.[1].includes(property) ?? false;
}

/** The ordinary type that a target type is stored as, or `void` if it has no size. */
export function storageType({ context, name, types, integers }: TargetType): Type {
  if (name === "aarch64.svcount") return context.vector(context.i1, 16, true);
  if (name === "amdgcn.named.barrier") return context.vector(context.i32, 4);
  if (name === "llvm.test.vectorelement") return context.i32;
  if (name === "spirv.IntegralConstant" || name === "spirv.Literal") return context.void;
  if (name === "spirv.Padding" || name === "dx.Padding") return context.array(context.i8, integers[0] ?? 0);
  if (name === "riscv.vector.tuple" && types[0]?.kind === "vector")
    return context.vector(context.i8, Math.max(types[0].length, 8) * integers[0], true);
  return /^(spirv|dx)\./.test(name) ? context.ptr : context.void;
}

export function isTokenLike(type: Type): boolean {
  return type.kind === "token" || (type.kind === "target" && targetTypeHas(type, "token"));
}
