import type { Backend, CodegenPass, Compilation } from "../../codegen/backend.ts";
import { irPass } from "../../codegen/ir-passes.ts";
import { printMir } from "../../codegen/mir/printer/print-mir.ts";
import { checkLimits } from "../../codegen/passes/limits.ts";
import { expandLargeTransfers } from "../../codegen/passes/memory-intrinsics.ts";
import { expandReductions } from "../../codegen/passes/reductions.ts";
import type { IrFunction } from "../../ir/function.ts";
import { fixIrreducible } from "../../passes/control-flow/fix-irreducible.ts";
import { eraseUnreachableBlocks } from "../../passes/editing/blocks.ts";
import { machinePasses } from "./machine-passes/pipeline.ts";
import { machineFor } from "./machine/machine.ts";
import { annotateControlFlow } from "./passes/annotate-control-flow.ts";
import { annotateUniformLoads } from "./passes/annotate-uniform.ts";
import { expandAtomics } from "./passes/atomics.ts";
import { expandDivisions } from "./passes/divisions.ts";
import { loadKernelArguments } from "./passes/kernel-argument-loads.ts";
import { mergeArgumentLoads } from "./passes/merge-argument-loads.ts";
import { unifyExits, unifyLoopExits } from "./passes/single-exits.ts";
import { dropEmptyOffsets, sink } from "./passes/tidy.ts";
import { translate } from "./select/translate.ts";

const onIr = (name: string, run: (fn: IrFunction, compilation: Compilation) => unknown): CodegenPass => ({
  name,
  level: "function",
  run,
});

/** Most functions in tests are one block, which the passes on control flow need not look at. */
function whereBranching(pass: CodegenPass): CodegenPass {
  if (pass.level !== "function") return pass;
  return {
    ...pass,
    run: (fn: IrFunction, compilation: Compilation) => fn.blocks.size > 1 && pass.run(fn, compilation),
  };
}

const optional = (pass: CodegenPass): CodegenPass => ({ ...pass, optional: true });

/** A copy that asks to be inline is a loop too past this size. */
const maxInlineBytes = 65_536;

async function pipeline({ options, optLevel }: Compilation): Promise<CodegenPass[]> {
  const fromLevel = (level: number, ...passes: CodegenPass[]): CodegenPass[] =>
    optLevel >= level ? passes.map(optional) : [];
  return [
    checkLimits,
    onIr("pre-isel-intrinsic-lowering", (fn) =>
      expandLargeTransfers(fn, ({ intrinsic }) =>
        intrinsic?.endsWith(".inline") ? maxInlineBytes : options["mem-intrinsic-expand-size"],
      ),
    ),
    onIr("expand-ir-insts", expandDivisions),
    onIr("atomic-expand", expandAtomics),
    onIr("expand-reductions", expandReductions),
    ...(optLevel >= 2 ? [await irPass("early-cse", true), await irPass("dce", true)] : []),
    ...(options["amdgpu-ir-lower-kernel-arguments"]
      ? [onIr("amdgpu-lower-kernel-arguments", loadKernelArguments)]
      : []),
    ...fromLevel(1, onIr("codegenprepare", dropEmptyOffsets)),
    ...fromLevel(2, onIr("load-store-vectorizer", mergeArgumentLoads)),
    ...[
      await irPass("lower-switch"),
      onIr("unreachableblockelim", eraseUnreachableBlocks),
      ...fromLevel(1, onIr("sink", sink)),
      onIr("amdgpu-unify-divergent-exit-nodes", unifyExits),
      onIr("fix-irreducible", fixIrreducible),
      onIr("unify-loop-exits", unifyLoopExits),
      await irPass("structurizecfg"),
    ].map(whereBranching),
    onIr("amdgpu-annotate-uniform", annotateUniformLoads),
    whereBranching(onIr("si-annotate-control-flow", annotateControlFlow)),
    whereBranching(await irPass("lcssa")),
    onIr("irtranslator", (fn, { machineFunctions, optLevel }) =>
      machineFunctions.set(fn, translate(fn, optLevel > 0)),
    ),
    ...machinePasses.map((pass) => ({ ...pass, level: "machine" as const })),
  ];
}

const backend: Backend = {
  pipeline,
  machineFor,
  writeMir: ({ module, machineFunctions, options }) =>
    printMir(module, machineFunctions.values(), options["simplify-mir"]),
  emit: async (compilation) => (await import("./emit/module.ts")).emitModule(compilation),
};

export default backend;
