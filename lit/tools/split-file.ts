import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { decodeText, toBytes, toByteString, type ByteString } from "../../support/bytes.ts";
import { parseLlvmArguments } from "../../support/llvm-arguments.ts";
import { flag, renderOptionHelp, UsageError } from "../../support/options.ts";
import { describeSystemError } from "../../support/system-error.ts";
import type { Tool, ToolContext } from "../../support/tool.ts";
import { pathFrom, readToolFile } from "../../support/tool-files.ts";

const options = {
  "leading-lines": flag("Preserve line numbers"),
  "no-leading-lines": flag("Don't preserve line numbers (default)"),
  help: flag("Display available options", { aliases: ["h"] }),
};

/** A line that starts a part. The groups are the line without its ending, and the part's name. */
export const partMarker = /^((?:\/\/|(?!\/\/).)--- (.*?))(?:\r?\n)?$/s;

interface Part {
  /** How many lines come before the part's own. */
  readonly linesBefore: number;
  content: ByteString;
}

function nameError(name: string, separator: string, parts: Map<string, Part>): string | undefined {
  if (name === "") return "empty part name";
  if (/^[ \t\v\f\r]|[ \t\v\f\r]$/.test(name)) return "part name cannot have leading or trailing space";
  return parts.has(name) ? `'${separator}' occurs more than once` : undefined;
}

function findParts(text: ByteString, inputName: string): Map<string, Part> {
  const parts = new Map<string, Part>();
  let current: Part | undefined;
  let errors = "";
  for (const [index, line] of text.split(/(?<=\n)/).entries()) {
    const match = partMarker.exec(line);
    if (!match) {
      if (current) current.content += line;
      continue;
    }
    const name = decodeText(match[2]);
    const error = nameError(name, decodeText(match[1]), parts);
    if (error) errors += `${inputName}:${index + 1}: error: ${error}\n`;
    else parts.set(name, (current = { linesBefore: index + 1, content: "" }));
  }
  if (errors) throw new UsageError(errors);
  return parts;
}

async function split(context: ToolContext): Promise<void> {
  const { name, args, cwd, stdout } = context;
  const fail = (message: string): never => {
    throw new UsageError(`${name}: error: ${message}\n`);
  };
  const { values, positionals } = parseLlvmArguments(name, options, args);
  if (values.help)
    return stdout.write(
      `USAGE: ${name} [options] filename directory\n\nOPTIONS:\n${renderOptionHelp(options)}`,
    );
  if (positionals.length > 2) {
    throw new UsageError(
      `${name}: Too many positional arguments specified!\nCan specify at most 2 positional arguments: See: ${name} --help\n`,
    );
  }
  const input = positionals[0] || fail("input filename is not specified");
  const output = positionals[1] || fail("output directory is not specified");

  let subject = input;
  try {
    const text = toByteString(await readToolFile(context, input));
    const folder = pathFrom(cwd, (subject = output));
    const existing = statSync(folder, { throwIfNoEntry: false });
    if (existing && !existing.isFile() && !existing.isDirectory())
      fail(`${output}: output cannot be a special file`);
    if (existing?.isFile()) rmSync(folder);

    const parts = findParts(text, input === "-" ? "<stdin>" : input);
    if (parts.size === 0) fail(`${input}: no part separator was found`);
    const lineEnding = values["leading-lines"] ? (/\r\n|\n\r|\r/.exec(text)?.[0] ?? "\n") : "";
    subject = input;
    for (const [partName, { linesBefore, content }] of parts) {
      const path = `${folder}/${partName}`;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, toBytes(lineEnding.repeat(linesBefore) + content));
    }
  } catch (error) {
    fail(`${subject}: ${describeSystemError(error)}`);
  }
}

/** LLVM's `split-file`: writes each part of a file, marked by a line such as `//--- name`, into a folder. */
export const splitFileTool: Tool = async (context) => {
  try {
    await split(context);
    return 0;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    context.stderr.write(error.message);
    return 1;
  }
};
