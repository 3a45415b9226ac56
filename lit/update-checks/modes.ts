import { basename } from "node:path";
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
  const script = basename(generator);
  if (script.startsWith("generate-test-checks.py")) return mlirMode;
  return Object.values(modes).find((mode) => script.startsWith(basename(mode.generator)));
}

/** How the commands that feed FileCheck give the mode away. The first row that fits wins. */
const signs: readonly (readonly [ModeName, tool: RegExp | undefined, args?: RegExp])[] = [
  ["cc", ccMode.tool, /-emit-llvm/],
  ["mc", mcMode.tool, /-show-encoding|-disassemble/],
  ["mir", llcMode.tool, /^(?!.*-debug-only[= ]isel).*-(run-pass|stop-after|stop-before)\b/],
  ["llc", llcMode.tool],
  [
    "analyze",
    optMode.tool,
    /print<(cost-model|scalar-evolution|access-info|branch-prob|da|delinearization)>|-debug-only[= ]loop-/,
  ],
  ["opt", optMode.tool, / --?S\b/],
];

export function modeOfRunLines(path: string, lines: readonly RunLine[], hasOwnTool: boolean): Mode {
  const checking = lines.filter(({ prefixes }) => prefixes.length > 0);
  const piped = checking.map(({ producers }) => producers.filter(({ isNegated }) => !isNegated));
  const others = lines.map(({ stages }) => stages.filter(({ isNegated }) => !isNegated));
  // Where nothing is piped, the output goes through a file.
  for (const stages of checking.every(({ producers }) => producers.length === 0) ? others : piped) {
    const sign = signs.find(([name, tool, args]) =>
      (name === "cc" ? stages : stages.slice(-1)).some(
        (stage) => tool?.test(stage.tool) && (args?.test(stage.words.join(" ")) ?? true),
      ),
    );
    if (sign) return modes[sign[0]];
  }
  if (path.endsWith(".mlir")) return mlirMode;
  return hasOwnTool ? optMode : genericMode;
}
