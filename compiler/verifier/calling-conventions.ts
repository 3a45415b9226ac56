import type { IrFunction } from "../ir/function.ts";
import { check } from "./violation.ts";

const graphicsShaders = ["amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs"];
const kernels = ["amdgpu_kernel", "spir_kernel"];
const chained = ["amdgpu_cs_chain", "amdgpu_cs_chain_preserve"];

const returningNothing = new Set([...kernels, ...chained]);
const withoutStack = new Set([...returningNothing, ...graphicsShaders]);
const withoutVarargs = new Set([
  ...withoutStack,
  "fastcc",
  "coldcc",
  "intel_ocl_bicc",
  "ptx_kernel",
  "ptx_device",
  "amdgpu_gfx_whole_wave",
]);
const uncallable = new Set([...withoutStack, "amdgpu_es", "amdgpu_ls"]);

export function isCallableConvention(convention: string): boolean {
  return !uncallable.has(convention);
}

function checkNoStackArguments(owner: IrFunction): void {
  for (const { attributes, type } of owner.args) {
    for (const key of ["byval", "preallocated", "inalloca"])
      check(!attributes.has(key), `Calling convention disallows ${key}`, owner);
    const isOnStack =
      type.kind === "pointer" && type.addressSpace === owner.parent.dataLayout.allocaAddressSpace;
    check(!(attributes.has("byref") && isOnStack), "Calling convention disallows stack byref", owner);
  }
}

export function checkConvention(owner: IrFunction): void {
  const { callingConvention: convention, args } = owner;
  if (convention === "ccc") return;
  const first = args.at(0);
  if (convention === "x86_intrcc")
    check(!first || first.attributes.has("byval"), "Calling convention parameter requires byval", owner);
  if (convention === "amdgpu_gfx_whole_wave") {
    check(first?.type === owner.context.i1, "Calling convention requires first argument to be i1", owner);
    check(
      !first.attributes.has("inreg"),
      "Calling convention requires first argument to not be inreg",
      owner,
    );
  }
  check(
    !returningNothing.has(convention) || owner.returnType.kind === "void",
    "Calling convention requires void return type",
    owner,
  );
  if (withoutStack.has(convention)) {
    check(
      !args.some((argument) => argument.attributes.has("sret")),
      "Calling convention does not allow sret",
      owner,
    );
    if (convention !== "spir_kernel") checkNoStackArguments(owner);
  }
  check(
    !(withoutVarargs.has(convention) && owner.valueType.variadic),
    "Calling convention does not support varargs or perfect forwarding!",
    owner,
  );
}
