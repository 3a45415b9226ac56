import { encodeText } from "../support/bytes.ts";
import { parseLlvmArguments } from "../support/llvm-arguments.ts";
import { UsageError, type ParsedArguments } from "../support/options.ts";
import { expandResponseFiles, splitArguments } from "../support/response-files.ts";
import { describeSystemError } from "../support/system-error.ts";
import { namesStandardInput, readToolFile } from "../support/tool-files.ts";
import type { ToolContext } from "../support/tool.ts";
import type { NamedFile } from "./files.ts";
import { fileCheckOptions, settingsFrom } from "./options.ts";
import { compare, prepare, type FileCheckRun } from "./run.ts";
import { setupError } from "./setup-error.ts";

export type Arguments = ParsedArguments<typeof fileCheckOptions>;

export interface OpenedFile extends NamedFile {
  readonly isReadable: boolean;
}

function expandedArguments({ args, cwd, env, stderr }: ToolContext): readonly string[] {
  try {
    return expandResponseFiles([...splitArguments(env.FILECHECK_OPTS ?? ""), ...args], cwd);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // LLVM goes on with no arguments, and so ends by asking for a check file.
    stderr.write(error.message);
    return [];
  }
}

/** Throws a `UsageError`. */
export function readArguments(context: ToolContext): Arguments {
  return parseLlvmArguments(context.name, fileCheckOptions, expandedArguments(context), 1);
}

/** A failure to read is put off, so that errors in the options come first. */
export async function openFile(
  context: ToolContext,
  path: string,
  role: "check" | "input",
): Promise<OpenedFile> {
  const name = role === "input" && path === "-" ? "<stdin>" : encodeText(path);
  try {
    const data = await readToolFile(context, path);
    // The lint reads the check file again, and the runner may keep standard input to explain a failure.
    const isDisposable = role === "input" && !namesStandardInput(path);
    return { name, isReadable: true, isDisposable, read: () => data };
  } catch (error) {
    const failure = setupError(`Could not open ${role} file '${name}': ${describeSystemError(error)}`);
    return {
      name,
      isReadable: false,
      read() {
        throw failure;
      },
    };
  }
}

/** Does the run that the arguments ask for, and prints nothing. */
export async function check(
  checkFile: NamedFile,
  { values }: Arguments,
  context: ToolContext,
): Promise<FileCheckRun> {
  const prepared = prepare(checkFile, settingsFrom(values));
  if ("exitCode" in prepared) return prepared;
  const commandLine = encodeText([context.name, ...context.args].join(" "));
  return compare(prepared, await openFile(context, values["input-file"], "input"), commandLine);
}
