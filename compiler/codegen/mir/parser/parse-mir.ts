import type { Span } from "../../../../support/diagnostic.ts";
import type { Source } from "../../../../support/source.ts";
import { IrFunction } from "../../../ir/function.ts";
import { Unreachable } from "../../../ir/instructions/control.ts";
import type { Module } from "../../../ir/module.ts";
import { MachineFunction } from "../function.ts";
import type { Machine } from "../machine.ts";
import { MirError, parseFunction } from "./parse-function.ts";
import { YamlDocument } from "./yaml-reader.ts";

export interface MirRequest {
  readonly source: Source;
  /** The documents of the functions. */
  readonly functions: readonly Span[];
  readonly module: Module;
  /** Set for a file with no IR. It is given each function that is made to stand in. */
  readonly adoptStandIn?: (fn: IrFunction) => void;
  readonly machineFor: (fn: IrFunction) => Machine;
}

function irFunction({ module, adoptStandIn }: MirRequest, name: string): IrFunction {
  const defined = module.getFunction(name);
  if (defined) return defined;
  if (!adoptStandIn) throw new MirError(`function '${name}' isn't defined in the provided LLVM IR`);
  const { context } = module;
  const standIn = module.add(new IrFunction(name, context.function(context.void, [], false)));
  standIn.addBlock("entry").append(new Unreachable(context));
  adoptStandIn(standIn);
  return standIn;
}

/** Reads the machine functions one by one. A fault is thrown as a `DiagnosticError` or a `MirError`. */
export function* parseMachineFunctions(request: MirRequest): Generator<MachineFunction> {
  const names = new Set<string>();
  for (const span of request.functions) {
    const document = new YamlDocument(request.source, span);
    const name = document.root.required("name").string();
    const ir = irFunction(request, name);
    if (names.has(name)) throw new MirError(`redefinition of machine function '${name}'`);
    names.add(name);
    const fn = new MachineFunction(ir, request.machineFor(ir));
    parseFunction(document, fn);
    yield fn;
  }
}
