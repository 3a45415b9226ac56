import { genericMode } from "./generic/generic-mode.ts";
import { mlirMode } from "./generic/mlir-mode.ts";
import { analyzeMode } from "./llvm/analyze-mode.ts";
import { ccMode } from "./llvm/cc-mode.ts";
import { llcMode } from "./llvm/llc-mode.ts";
import { mcMode } from "./llvm/mc-mode.ts";
import { mirMode } from "./llvm/mir-mode.ts";
import { optMode } from "./llvm/opt-mode.ts";
import type { Mode } from "./mode.ts";
import type { ModeName } from "./request.ts";
import type { RunLine } from "./run-lines.ts";
import { accepts } from "./select-lines.ts";

export const modes: Record<ModeName, Mode> = {
  opt: optMode,
  llc: llcMode,
  mir: mirMode,
  analyze: analyzeMode,
  mc: mcMode,
  cc: ccMode,
  mlir: mlirMode,
  generic: genericMode,
};

export function modeOfGenerator(generator: string): Mode | undefined {
  if (generator.includes("generate-test-checks.py")) return mlirMode;
  return Object.values(modes).find((mode) => generator.includes(mode.generator));
}

const analyses =
  /print<(cost-model|scalar-evolution|access-info|branch-prob|da|delinearization)>|-debug-only[= ]loop-/;

/** The arguments with which a mode's tool gives that mode away. The first row that fits wins. */
const signs: readonly (readonly [Mode, RegExp])[] = [
  [ccMode, /-emit-llvm/],
  [mcMode, /-show-encoding|-disassemble/],
  [mirMode, /^(?!.*-debug-only[= ]isel).*-(run-pass|stop-after|stop-before)\b/],
  [llcMode, /^/],
  [analyzeMode, analyses],
  [optMode, / --?S\b/],
];

export function modeOfRunLines(path: string, lines: readonly RunLine[], hasOwnTool: boolean): Mode {
  const piped = lines.flatMap(({ producers }) => (producers.length > 0 ? [producers] : []));
  // Where nothing is piped, the output goes through a file.
  const pipelines = piped.length > 0 ? piped : lines.flatMap(({ stages }) => stages.map((stage) => [stage]));
  for (const stages of pipelines) {
    const sign = signs.find(([mode, args]) =>
      accepts(
        mode,
        stages,
        ({ tool, words }) => (mode.tool?.test(tool) ?? false) && args.test(words.join(" ")),
      ),
    );
    if (sign) return sign[0];
  }
  if (path.endsWith(".mlir")) return mlirMode;
  return hasOwnTool ? optMode : genericMode;
}
