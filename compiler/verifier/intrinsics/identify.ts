import type { Value } from "../../ir/value.ts";

export function isCallTo(value: Value, intrinsic: string): boolean {
  return (value.kind === "call" || value.kind === "invoke") && value.intrinsic === intrinsic;
}

export function hasIntrinsicName(value: Value | undefined): boolean {
  return value?.kind === "function" && value.name.startsWith("llvm.");
}
