import { readFileSync, realpathSync } from "node:fs";
import { UsageError } from "./options.ts";
import { describeSystemError, isSystemError } from "./system-error.ts";
import { pathFrom } from "./tool-files.ts";

const word = /(?:\\[^]|"(?:\\[^]|[^"])*"?|'(?:\\[^]|[^'])*'?|[^ \t\r\n])+/g;
const escapedOrQuoted = /\\([^])|"((?:\\[^]|[^"])*)"?|'((?:\\[^]|[^'])*)'?/g;

function unquote(text: string): string {
  return text.replace(
    escapedOrQuoted,
    (_whole, escaped?: string, double?: string, single?: string) =>
      escaped ?? (double ?? single ?? "").replace(/\\([^])/g, "$1"),
  );
}

/** Splits as GNU tools do: at white space, with a backslash escaping inside either kind of quote too. */
export function splitArguments(text: string): string[] {
  return (text.match(word) ?? []).map(unquote).filter((argument) => argument !== "");
}

function expandFile(argument: string, cwd: string, openFiles: readonly string[]): string[] {
  let path = pathFrom(cwd, argument.slice(1));
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
    path = realpathSync(path);
  } catch (error) {
    if (isSystemError(error) && error.code === "ENOENT") return [argument];
    throw new UsageError(`cannot not open file '${path}': ${describeSystemError(error)}\n`);
  }
  if (openFiles.includes(path)) throw new UsageError(`recursive expansion of: '${path}'\n`);
  return expandResponseFiles(splitArguments(text), cwd, [...openFiles, path]);
}

/** Replaces each `@FILE` by the arguments in it. One that names no file stays as it is. */
export function expandResponseFiles(
  args: readonly string[],
  cwd: string,
  openFiles: readonly string[] = [],
): string[] {
  return args.flatMap((argument) =>
    argument.startsWith("@") ? expandFile(argument, cwd, openFiles) : argument,
  );
}
