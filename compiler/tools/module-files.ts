// Reading a module for a target and writing the result, as every command of the compiler does.
import { encodeText, isUtf16, toBytes, toByteString, type ByteString } from "../../support/bytes.ts";
import { Source } from "../../support/source.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { failedAfterOpening, readToolFile, writeToolFile } from "../../support/tool-files.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { Module } from "../ir/module.ts";
import { parseModule, type ParseOptions } from "../ir/parser/parse-module.ts";
import { stripDebugInfo } from "../ir/strip-debug-info.ts";
import { UnsupportedError } from "../passes/pass.ts";
import type { TargetInfo } from "../targets/target-info.ts";
import { normaliseTriple } from "../targets/triple.ts";
import { verifyModule } from "../verifier/verify.ts";
import { InputError, inputError, type Progress } from "./failures.ts";
import type { ModuleValues } from "./module-options.ts";
import { applyProcessor, checkDataLayout, chooseTarget, inferDataLayout } from "./module-target.ts";

export interface ModuleRequest {
  readonly path: string;
  readonly values: ModuleValues;
  readonly typedPointers?: ParseOptions["typedPointers"];
  /** Those that the command is meant for, although LLVM has no back end for them. */
  readonly architectures?: readonly string[];
}

const bitcodeMagic = /^(BC\xc0\xde|\xde\xc0\x17\x0b)/;

const maxMegabytes = 200;
const tooLarge = (): UnsupportedError => new UnsupportedError(`an input of more than ${maxMegabytes} MB`);

async function readBytes(context: ToolContext, path: string): Promise<Uint8Array> {
  try {
    return await readToolFile(context, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_FS_FILE_TOO_LARGE") throw tooLarge();
    throw inputError(context, `${path}: error: Could not open input file: ${describeSystemError(error)}`);
  }
}

export async function readSource(context: ToolContext, path: string, progress: Progress): Promise<Source> {
  const name = path === "-" ? "<stdin>" : encodeText(path);
  progress.source = new Source(name, "");
  const bytes = await readBytes(context, path);
  if (bytes.length > maxMegabytes * 1e6) throw tooLarge();
  const source = (progress.source = new Source(name, toByteString(bytes)));
  if (bitcodeMagic.test(source.text))
    throw new UnsupportedError("the input is bitcode; turn it into text with llvm-dis");
  if (isUtf16(source.text)) throw inputError(context, `${path}: error: save this file as UTF-8, not UTF-16`);
  return source;
}

const debugInfoVersion = 3n;

/** Debug info that is broken or of another version costs a warning, and is dropped. Other faults are errors. */
export function verifyInput(
  context: ToolContext,
  module: Module,
  {
    path,
    values,
  }: { path: string; values: Pick<ModuleValues, "disable-verify" | "disable-upgrade-debug-info"> },
): void {
  const warn = (text: ByteString): void => context.stderr.write(toBytes(text));
  const version = module.integerFlag("Debug Info Version") ?? 0n;
  const mayStrip = !values["disable-upgrade-debug-info"];
  if (mayStrip && version !== debugInfoVersion && stripDebugInfo(module))
    warn(`warning: ignoring debug info with an invalid version (${version}) in ${module.identifier}\n`);
  if (values["disable-verify"]) return;

  let verdict = verifyModule(module);
  if (mayStrip && version === debugInfoVersion && verdict.hasBrokenDebugInfo && !verdict.isBroken) {
    warn(`${verdict.report}warning: ignoring invalid debug info in ${module.identifier}\n`);
    stripDebugInfo(module);
    verdict = verifyModule(module);
  }
  if (verdict.report)
    throw new InputError(
      verdict.report + inputError(context, `${path}: error: input module is broken!`).message,
    );
}

/** Reads and verifies a module, and gives it what the command line says about its target. */
export async function readModule(
  context: ToolContext,
  request: ModuleRequest,
  progress: Progress,
): Promise<{ module: Module; target: TargetInfo }> {
  const { path, values, typedPointers } = request;
  checkDataLayout(context, values["data-layout"]);
  const source = await readSource(context, path, progress);

  const forcedTriple = values.mtriple && normaliseTriple(values.mtriple);
  const module = parseModule(source, {
    typedPointers,
    mergesDebugTypes: !values["disable-debug-info-type-map"],
    target(writtenTriple, writtenLayout) {
      const triple = forcedTriple || writtenTriple;
      return {
        triple,
        dataLayout: values["data-layout"] || writtenLayout || inferDataLayout(context, triple),
      };
    },
  });

  verifyInput(context, module, request);
  const target = chooseTarget(context, module.triple, values, request.architectures);
  if (target.triple.architecture !== "unknown") applyProcessor(module, values);
  return { module, target };
}

export function writeOutput(context: ToolContext, path: string, text: ByteString): void {
  try {
    writeToolFile(context, path, toBytes(text));
  } catch (error) {
    const step = failedAfterOpening(error) ? "write" : "open";
    throw inputError(context, `${path}: error: Could not ${step} output file: ${describeSystemError(error)}`);
  }
}
