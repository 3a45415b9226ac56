// Reads llc's input when it is MIR.
import { toBytes } from "../../support/bytes.ts";
import { DiagnosticError, renderDiagnostic } from "../../support/diagnostic.ts";
import { Source } from "../../support/source.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { Compilation, LlcValues } from "../codegen/backend.ts";
import { findDocuments } from "../codegen/mir/parser/documents.ts";
import { MirError } from "../codegen/mir/parser/parse-function.ts";
import { parseMachineFunctions } from "../codegen/mir/parser/parse-mir.ts";
import { verifyMachineFunction } from "../codegen/mir/verifier.ts";
import type { IrFunction } from "../ir/function.ts";
import { UnsupportedError } from "../passes/pass.ts";
import { InputError } from "./failures.ts";
import { applyDefaults, readIr, type Input } from "./llc-input.ts";

async function read(context: ToolContext, source: Source, options: LlcValues): Promise<Input> {
  if (/\r[^\n]/.test(source.text) && !source.text.trimEnd().includes("\n"))
    throw new InputError(
      `error: ${source.name}: its lines end in CR alone; save it with LF or CRLF line ends\n`,
    );
  const { ir, functions } = findDocuments(source);
  const input = await readIr(context, ir ?? new Source(source.name, ""), options);
  const {
    module,
    backend: { machineFor },
  } = input;
  if (!machineFor) throw new UnsupportedError("MIR text for this target");
  module.source = source;
  const machineFunctions: Compilation["machineFunctions"] = new Map();
  const adoptStandIn = ir ? undefined : (fn: IrFunction) => applyDefaults({ functions: [fn] }, options);
  for (const fn of parseMachineFunctions({ source, functions, module, adoptStandIn, machineFor })) {
    verifyMachineFunction(fn, (text) => context.stderr.write(toBytes(text)));
    machineFunctions.set(fn.ir, fn);
  }
  return { ...input, machineFunctions };
}

/** LLVM puts the word `error` first in the messages about MIR. */
export async function readMir(context: ToolContext, source: Source, options: LlcValues): Promise<Input> {
  try {
    return await read(context, source, options);
  } catch (error) {
    if (error instanceof MirError)
      throw new InputError(error.messages.map((message) => `error: ${source.name}: ${message}\n\n`).join(""));
    if (!(error instanceof DiagnosticError)) throw error;
    throw new InputError(`error: ${renderDiagnostic(error.diagnostic).replace(": error: ", ": ")}\n`);
  }
}
