import { isUtf8 } from "node:buffer";
import { readdirSync, statSync, type Stats } from "node:fs";
import { decodeText, toBytes, toByteString } from "../../../support/bytes.ts";
import { linesWithEndings, withFinalNewline } from "../../../support/lines.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { readToolFile } from "../../../support/tool-files.ts";
import { PythonPattern } from "../../script/python/pattern.ts";
import { ScriptError } from "../../script/script-error.ts";
import { absoluteAsLit, describeAsPython, needsStreaming, parseOptions, type Builtin } from "./builtin.ts";

const options = {
  w: { type: "boolean" },
  b: { type: "boolean" },
  u: { type: "boolean" },
  r: { type: "boolean" },
  U: { type: "string" },
  I: { type: "string" },
  "strip-trailing-cr": { type: "boolean" },
} as const;

type Settings = NonNullable<ReturnType<typeof parseOptions<typeof options>>>["values"];

const defaultContext = 3;

/** What else Python takes for white space within a line. */
const otherBlanks = /[\t\v-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/g;
const [space, newline] = [32, 10];

/** Drops all blanks, or all but one between words. A regular expression takes six times as long. */
function squeezed(text: string, betweenWords: "one blank" | "nothing"): string {
  const bytes = Buffer.from(withFinalNewline(text).replace(otherBlanks, " "));
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    const isKept =
      bytes[index] !== space ||
      (betweenWords === "one blank" &&
        length > 0 &&
        bytes[length - 1] !== newline &&
        bytes[index + 1] !== space &&
        bytes[index + 1] !== newline);
    if (isKept) bytes[length++] = bytes[index];
  }
  return bytes.toString("utf8", 0, length);
}

function comparableText(data: Buffer, settings: Settings): string {
  let text = data.toString();
  if (settings.I !== undefined) {
    const ignored = PythonPattern.of(settings.I);
    text = linesWithEndings(text)
      .filter((line) => !ignored.starts(line))
      .join("");
  }
  if (settings["strip-trailing-cr"]) text = text.replaceAll("\r\n", "\n");
  return settings.w || settings.b ? squeezed(text, settings.w ? "nothing" : "one blank") : text;
}

/** The lines of a file that is not text. In a line that is not UTF-8, the bytes beyond ASCII are spelt out. */
function binaryLines(data: Buffer): string[] {
  return linesWithEndings(toByteString(data)).map((line) =>
    isUtf8(toBytes(line))
      ? decodeText(line)
      : line.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`),
  );
}

function describeKind(status: Stats): string {
  return status.isDirectory() ? "directory" : status.size > 0 ? "regular file" : "regular empty file";
}

/** Each comparison gives its report, which is empty when there is no difference. */
class Comparer {
  private readonly context: ToolContext;
  private readonly settings: Settings;
  /** The last path that was read, for an error message. */
  path = "";

  constructor(context: ToolContext, settings: Settings) {
    this.context = context;
    this.settings = settings;
  }

  async files(leftName: string, rightName: string): Promise<string> {
    const leftData = await readToolFile(this.context, (this.path = leftName));
    const rightData =
      leftName === rightName ? leftData : await readToolFile(this.context, (this.path = rightName));
    if (leftData.equals(rightData)) return "";

    const isText = isUtf8(leftData) && isUtf8(rightData);
    const texts = isText
      ? [leftData, rightData].map((data) => comparableText(data, this.settings))
      : undefined;
    if (texts && texts[0] === texts[1]) return "";

    const [left, right] = texts?.map(linesWithEndings) ?? [leftData, rightData].map(binaryLines);
    const { formatDifferences } = await import("./diff-format.ts");
    const { u, U } = this.settings;
    const style = { unified: !isText || u === true || U !== undefined, context: Number(U ?? defaultContext) };
    return formatDifferences({ name: leftName, lines: left }, { name: rightName, lines: right }, style);
  }

  async trees(left: string, right: string): Promise<string> {
    const [leftStatus, rightStatus] = [left, right].map((path) => statSync((this.path = path)));
    if (!leftStatus.isDirectory() && !rightStatus.isDirectory()) return this.files(left, right);
    if (!leftStatus.isDirectory() || !rightStatus.isDirectory()) {
      return `File ${left} is a ${describeKind(leftStatus)} while file ${right} is a ${describeKind(rightStatus)}\n`;
    }
    const [leftNames, rightNames] = [left, right].map((path) => new Set(readdirSync((this.path = path))));
    let report = "";
    for (const name of [...new Set([...leftNames, ...rightNames])].sort()) {
      report +=
        leftNames.has(name) && rightNames.has(name)
          ? await this.trees(`${left}/${name}`, `${right}/${name}`)
          : `Only in ${leftNames.has(name) ? left : right}: ${name}\n`;
    }
    return report;
  }
}

function usageError(settings: Settings, operands: string[]): string | undefined {
  if (settings.U !== undefined && !/^\d+$/.test(settings.U)) return `invalid '-U' argument: ${settings.U}`;
  if (operands.length !== 2) return "missing or extra operand";
  return settings.r && operands.includes("-") ? "cannot recursively compare '-'" : undefined;
}

function isPattern(text: string): boolean {
  try {
    PythonPattern.of(text);
    return true;
  } catch (error) {
    if (error instanceof ScriptError) return false;
    throw error;
  }
}

export const diff: Builtin = ({ args, state }) => {
  const parsed = parseOptions(args, options);
  if (!parsed || !isPattern(parsed.values.I ?? "")) return undefined;
  const { values: settings, positionals: operands } = parsed;
  if (operands.some((name) => needsStreaming(name, state.cwd))) return undefined;

  return async (context) => {
    const error = usageError(settings, operands);
    if (error) {
      context.stderr.write(`Error: ${error}\n`);
      return 1;
    }
    const [left, right] = operands.map((operand) =>
      operand === "-" ? operand : absoluteAsLit(context.cwd, operand),
    );
    const comparer = new Comparer(context, settings);
    try {
      const report = await (settings.r ? comparer.trees(left, right) : comparer.files(left, right));
      context.stdout.write(report);
      return report ? 1 : 0;
    } catch (failure) {
      context.stderr.write(`Error: 'diff' command failed, ${describeAsPython(failure, comparer.path)}\n`);
      return 1;
    }
  };
};
