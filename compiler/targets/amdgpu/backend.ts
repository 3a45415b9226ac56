import type { Backend, CodegenPass, Compilation } from "../../codegen/backend.ts";
import { irPass } from "../../codegen/ir-passes.ts";
import type { MachineFunction } from "../../codegen/mir/function.ts";
import { printMir } from "../../codegen/mir/printer/print-mir.ts";
import { verifyMachineFunction } from "../../codegen/mir/verifier.ts";
import type { IrFunction } from "../../ir/function.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import { eraseUnreachableBlocks } from "../../passes/utils/blocks.ts";
import { machineFor } from "./machine.ts";
import { expandPseudos } from "./post-ra/expand-pseudos.ts";
import { annotateControlFlow } from "./prepare/annotate-control-flow.ts";
import { annotateUniformLoads } from "./prepare/annotate-uniform.ts";
import { loadKernelArguments } from "./prepare/kernel-argument-loads.ts";
import { fixIrreducible, unifyExits, unifyLoopExits } from "./prepare/single-exits.ts";
import { translate } from "./translate.ts";

const onIr = (name: string, run: (fn: IrFunction, compilation: Compilation) => unknown): CodegenPass => ({
  name,
  level: "function",
  run,
});
const onMachine = (
  name: string,
  run: (fn: MachineFunction, compilation: Compilation) => unknown,
  ...aliases: string[]
): CodegenPass => ({ name, level: "machine", run, aliases });

async function pipeline({ options }: Compilation): Promise<CodegenPass[]> {
  return [
    ...(options["amdgpu-ir-lower-kernel-arguments"]
      ? [onIr("amdgpu-lower-kernel-arguments", loadKernelArguments)]
      : []),
    await irPass("lower-switch"),
    onIr("unreachableblockelim", eraseUnreachableBlocks),
    onIr("amdgpu-unify-divergent-exit-nodes", unifyExits),
    onIr("fix-irreducible", fixIrreducible),
    onIr("unify-loop-exits", unifyLoopExits),
    await irPass("structurizecfg"),
    onIr("amdgpu-annotate-uniform", annotateUniformLoads),
    onIr("si-annotate-control-flow", annotateControlFlow),
    await irPass("lcssa"),
    onIr("irtranslator", (fn, { machineFunctions, optLevel }) =>
      machineFunctions.set(fn, translate(fn, optLevel > 0)),
    ),
    onMachine("postrapseudos", expandPseudos, "post-ra-pseudos"),
  ];
}

const backend: Backend = {
  pipeline,
  machineFor,
  verify: (fn, { report }, afterPass) => verifyMachineFunction(fn, report, afterPass),
  writeMir: ({ module, machineFunctions, options }) =>
    printMir(module, machineFunctions.values(), options["simplify-mir"]),
  emit() {
    throw new UnsupportedError("assembly output");
  },
};

export default backend;
