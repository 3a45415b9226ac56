import { asBuffer, decodeText, encodeText } from "../support/bytes.ts";
import type { Diagnostic, Severity } from "../support/diagnostic.ts";
import type { NamedFile } from "./files.ts";
import { renderReport, searchDiagnostics, type ReportStyle } from "./report/llvm-report.ts";
import { compare, prepare, type FileCheckRun } from "./run.ts";
import type { Settings } from "./settings.ts";
import { bareMessage, type Problem } from "./setup-error.ts";

export { fileCheckTool } from "./tool.ts";

/** The command's options, under the same names. */
export interface FileCheckOptions {
  readonly checkPrefixes?: readonly string[];
  readonly commentPrefixes?: readonly string[];
  readonly implicitCheckNot?: readonly string[];
  /** A string defines a string variable. A number defines a numeric one, signed if it is negative. */
  readonly variables?: Readonly<Record<string, string | number | bigint>>;
  readonly allowEmpty?: boolean;
  readonly allowUnusedPrefixes?: boolean;
  readonly allowDeprecatedDagOverlap?: boolean;
  readonly enableVarScope?: boolean;
  readonly ignoreCase?: boolean;
  readonly matchFullLines?: boolean;
  readonly strictWhitespace?: boolean;
  /** When the report has the annotated input. The default is `"fail"`. */
  readonly dumpInput?: "always" | "fail" | "never";
  /** What messages call the input. The default is `<input>`. */
  readonly inputName?: string;
  /** What messages call the checks. The default is `<checks>`. */
  readonly checksName?: string;
}

export interface FileCheckDiagnostic {
  readonly severity: Severity;
  readonly message: string;
  /** Lines and columns count from 1. Columns count bytes, after runs of blanks have been made one. */
  readonly location?: { readonly file: string; readonly line: number; readonly column: number };
}

export interface FileCheckResult {
  readonly passed: boolean;
  /** The command's: 0 for a pass, 1 for a mismatch, 2 for bad checks, bad options or an empty input. */
  readonly exitCode: 0 | 1 | 2;
  /** Each error, followed by its notes. */
  readonly diagnostics: readonly FileCheckDiagnostic[];
  /** What the command would write to stderr. */
  readonly report: string;
}

export class FileCheckError extends Error {
  override readonly name = "FileCheckError";
  readonly result: FileCheckResult;

  constructor(result: FileCheckResult) {
    super(result.report.trimEnd());
    this.result = result;
  }
}

function definitionOf([name, value]: [string, string | number | bigint]): string {
  return typeof value === "string" ? `${name}=${value}` : `#${value < 0 ? "%d," : ""}${name}=${value}`;
}

function settingsFor(options: FileCheckOptions): Settings {
  const encodeAll = (texts: readonly string[] = []): string[] => texts.map(encodeText);
  return {
    checkPrefixes: encodeAll(options.checkPrefixes),
    commentPrefixes: encodeAll(options.commentPrefixes),
    implicitCheckNot: encodeAll(options.implicitCheckNot),
    definitions: encodeAll(Object.entries(options.variables ?? {}).map(definitionOf)),
    allowEmpty: options.allowEmpty ?? false,
    allowUnusedPrefixes: options.allowUnusedPrefixes ?? false,
    allowDagOverlap: options.allowDeprecatedDagOverlap ?? false,
    enableVarScope: options.enableVarScope ?? false,
    ignoreCase: options.ignoreCase ?? false,
    matchFullLines: options.matchFullLines ?? false,
    strictWhitespace: options.strictWhitespace ?? false,
    trace: "failures",
  };
}

function inMemory(name: string, content: string | Uint8Array): NamedFile {
  return {
    name: encodeText(name),
    read: () => (typeof content === "string" ? Buffer.from(content) : asBuffer(content)),
    isDisposable: typeof content === "string",
  };
}

function fromDiagnostic({ severity, message, source, offset }: Diagnostic): FileCheckDiagnostic {
  const location = { file: decodeText(source.name), ...source.position(offset) };
  return { severity, message: decodeText(message), location };
}

function fromProblem({ message, location }: Problem): FileCheckDiagnostic {
  if (location) return fromDiagnostic({ severity: "error", message, ...location });
  return { severity: "error", message: decodeText(bareMessage(message)) };
}

function resultOf(run: FileCheckRun, style: ReportStyle): FileCheckResult {
  const searches = run.comparison ? searchDiagnostics(run.comparison, style.dump) : [];
  // The command, like LLVM's, can pass after a bad implicit pattern. Here nobody would see the message.
  const exitCode = run.exitCode === 0 && run.problems.length > 0 ? 2 : run.exitCode;
  return {
    passed: exitCode === 0,
    exitCode,
    diagnostics: [...run.problems.map(fromProblem), ...searches.map(fromDiagnostic)],
    report: decodeText(renderReport(run, style).join("")),
  };
}

/** Matches a text against the directives in another. Nothing is read from files or the environment. */
export function fileCheck(
  input: string | Uint8Array,
  checks: string | Uint8Array,
  options: FileCheckOptions = {},
): FileCheckResult {
  const { inputName = "<input>", checksName = "<checks>", dumpInput = "fail" } = options;
  const prepared = prepare(inMemory(checksName, checks), settingsFor(options));
  const run = "exitCode" in prepared ? prepared : compare(prepared, inMemory(inputName, input));
  return resultOf(run, { dump: dumpInput, colored: false });
}

/** Throws a `FileCheckError`, whose message is the report, unless the input passes the checks. */
export function assertFileCheck(
  input: string | Uint8Array,
  checks: string | Uint8Array,
  options: FileCheckOptions = {},
): void {
  const result = fileCheck(input, checks, options);
  if (result.passed) return;
  const error = new FileCheckError(result);
  Error.captureStackTrace(error, assertFileCheck);
  throw error;
}
