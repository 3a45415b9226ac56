import type { Mode } from "../mode.ts";
import type { Capture, Language } from "./language.ts";
import { generateLineByLine } from "./line-by-line.ts";

/** An operation that defines a function or its like, such as `func.func private @name(`. */
const definition = /^\s*(?:\w+\.)*(?:func|mlir\.func|named_sequence|graph)\s[^@%=]*@("[^"]*"|[\w$.-]+)/;

/** Strings are passed over, since they can hold anything. */
const names = /"[^"\\]*(?:\\.[^"\\]*)*"|([%^])([\w$.-]+)/g;

/** The values that an operation defines, and its name without the dialect's. */
const results = /^(\s*%[^=("]*)= "?(?:[\w$]+\.)*(\w+)/;

function stemOf(sigil: string, name: string, definingOperation: string | undefined): string {
  if (sigil === "^") return "BB";
  if (definingOperation) return `${definingOperation.toUpperCase().replace(/^\d/, "_$&")}_`;
  return /^arg\d+$/.test(name) ? "ARG" : "VAL_";
}

function capturesIn(line: string): Capture[] {
  const [, defined = "", operation = ""] = results.exec(line) ?? [];
  return [...line.matchAll(names)].flatMap(({ 1: sigil, 2: text, index }) => {
    if (!sigil) return [];
    const isResult = index < defined.length;
    const stem = stemOf(sigil, text, isResult ? operation : undefined);
    const pattern = /^[a-z0-9_]+$/.test(text) ? "[a-z0-9_]+" : "[A-Za-z0-9_$.-]+";
    return { start: index + 1, text, sigil, stem, pattern, isDefinition: isResult };
  });
}

function functionOn(line: string): string | undefined {
  return definition.exec(line)?.[1];
}

const mlir: Language = {
  labelOf: functionOn,
  sourceLabelOf: functionOn,
  isDivider: (line) => line.startsWith("// -----"),
  capturesIn,
  isExact: false,
  reservedText: /\/\/ -|expected-/,
  attachedComment: /^\s*\/\/.*expected-/,
};

export const mlirMode: Mode = {
  generator: "update-checks --mode=mlir",
  options: [],
  comment: () => "//",
  // Locations and expected diagnostics count lines, and some passes order their results by address.
  mayVary: () => true,
  generate: (job) => generateLineByLine(job, mlir),
};
