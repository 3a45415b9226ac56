// NVPTX's pipeline. PTX has as many registers as it likes, so there is no allocation.
import type { Backend, CodegenPass, Compilation } from "../../codegen/backend.ts";
import { irPass } from "../../codegen/ir-passes.ts";
import { coalesceCopies } from "../../codegen/machine-passes/coalesce-copies.ts";
import { reuseCommonValues } from "../../codegen/machine-passes/common-values.ts";
import { eraseDeadCode } from "../../codegen/machine-passes/dead-code.ts";
import { foldBranches } from "../../codegen/machine-passes/fold-branches.ts";
import { hoistInvariants } from "../../codegen/machine-passes/hoist.ts";
import { eliminatePhis } from "../../codegen/machine-passes/leave-ssa.ts";
import { sinkInstructions } from "../../codegen/machine-passes/sink.ts";
import { lowerSwitchesToTables } from "../../codegen/passes/jump-tables.ts";
import { checkLimits } from "../../codegen/passes/limits.ts";
import { expandVariadics } from "../../codegen/passes/variadics.ts";
import { vectorizeAccesses } from "../../codegen/passes/vectorize-accesses.ts";
import { eraseUnreachableBlocks } from "../../passes/editing/blocks.ts";
import { emitModule } from "./emit/module.ts";
import { forwardParameters } from "./machine-passes/forward-parameters.ts";
import { jumpOpcode } from "./machine/opcodes.ts";
import { expandInstructions } from "./passes/expand.ts";
import { hoistAllocas, makeNamesValid, prepareForSelection } from "./passes/prepare.ts";
import { selectInstructions } from "./select/target.ts";
import { subtargetOf } from "./subtarget.ts";

async function pipeline(compilation: Compilation): Promise<CodegenPass[]> {
  const { optLevel, options } = compilation;
  const subtarget = subtargetOf(compilation);
  const optional = true;
  const optimisation = (name: string): Promise<CodegenPass> | false => optLevel > 0 && irPass(name, optional);
  const unreachable: CodegenPass = {
    name: "unreachableblockelim",
    level: "function",
    run: eraseUnreachableBlocks,
  };
  const passes: (CodegenPass | false)[] = [
    await irPass("nvvm-reflect"),
    checkLimits,
    { name: "nvptx-assign-valid-global-names", level: "module", run: makeNamesValid },
    await irPass("generic-to-nvvm"),
    unreachable,
    await irPass("nvptx-lower-args"),
    await optimisation("sroa"),
    await optimisation("infer-address-spaces"),
    await irPass("nvptx-atomic-lower"),
    await optimisation("early-cse"),
    { name: "expand-variadics", level: "module", run: expandVariadics },
    await optimisation("loop-simplify"),
    !options["disable-nvptx-load-store-vectorizer"] && {
      name: "load-store-vectorizer",
      level: "function",
      optional,
      run: vectorizeAccesses,
    },
    await optimisation("nvptx-tag-invariant-loads"),
    !options["disable-cgp"] && {
      name: "codegenprepare",
      level: "function",
      optional,
      run: prepareForSelection,
    },
    { name: "expand-ir-insts", level: "function", run: expandInstructions },
    {
      name: "lower-switch",
      level: "function",
      run: (fn) => lowerSwitchesToTables(fn, subtarget.has(30, 60)),
    },
    unreachable,
    { name: "alloca-hoisting", level: "function", run: hoistAllocas },
    { name: "nvptx-isel", level: "function", run: selectInstructions },
    { name: "dead-mi-elimination", level: "machine", optional, run: (fn) => eraseDeadCode(fn) },
    { name: "early-machinelicm", level: "machine", optional, run: hoistInvariants },
    { name: "machine-cse", level: "machine", optional, run: reuseCommonValues },
    { name: "machine-sink", level: "machine", optional, run: sinkInstructions },
    { name: "nvptx-forward-params", level: "machine", run: forwardParameters },
    {
      name: "phi-node-elimination",
      level: "machine",
      run: (fn) => eliminatePhis(fn, ({ instructions }) => instructions.first),
    },
    { name: "register-coalescer", level: "machine", optional, run: coalesceCopies },
    { name: "branch-folder", level: "machine", optional, run: (fn) => foldBranches(fn, jumpOpcode) },
  ];
  return passes.filter((pass): pass is CodegenPass => pass !== false && (optLevel > 0 || !pass.optional));
}

const backend: Backend = { pipeline, emit: emitModule };

export default backend;
