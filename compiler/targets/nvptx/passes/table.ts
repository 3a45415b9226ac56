import { functionPass, modulePass, type Pass } from "../../../passes/pass.ts";
import { reflectOptions } from "../options.ts";

/** The passes of NVPTX's pipeline that `opt` can run too. */
export const nvptxPasses: readonly Pass[] = [
  modulePass({
    name: "nvvm-reflect",
    title: "NVVMReflectPass",
    summary: "Answers calls of __nvvm_reflect, and folds the branches that they decide",
    options: reflectOptions,
    load: () => import("./reflect.ts"),
  }),
  modulePass({
    name: "generic-to-nvvm",
    title: "GenericToNVVMPass",
    summary: "Moves NVPTX's global variables from the generic address space to the global one",
    flag: "generic-to-nvvm",
    load: () => import("./generic-variables.ts"),
  }),
  functionPass({
    name: "nvptx-lower-args",
    title: "NVPTXLowerArgsPass",
    summary: "Reads a kernel's byval parameters in place, or copies them",
    flag: "nvptx-lower-args",
    required: true,
    load: () => import("./kernel-parameters.ts"),
  }),
  functionPass({
    name: "nvptx-atomic-lower",
    title: "NVPTXAtomicLowerPass",
    summary: "Turns atomic updates of local memory into a load and a store",
    flag: "nvptx-atomic-lower",
    required: true,
    load: () => import("./local-atomics.ts"),
  }),
  functionPass({
    name: "nvvm-intr-range",
    title: "NVVMIntrRangePass",
    summary: "Gives reads of special registers the range that a kernel's launch bounds imply",
    load: () => import("./register-ranges.ts"),
  }),
  functionPass({
    name: "nvptx-tag-invariant-loads",
    title: "NVPTXTagInvariantLoadsPass",
    summary: "Marks a kernel's loads of global memory that nothing writes",
    load: () => import("./invariant-loads.ts"),
  }),
];
