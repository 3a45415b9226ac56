import { quote } from "../../support/quote.ts";
import type { CommandResult, LineResult, ScriptLine, ScriptResult } from "./script.ts";

export interface TranscriptOptions {
  /** With a time limit, lit remarks on silent commands too. */
  readonly hasTimeout?: boolean;
}

const frameWidth = 26;
const redirectedOutputLimit = 1024;
/** Framing the millions of lines of a command that prints without end would outlast any time limit. */
const mostLines = 200_000;
const resetColor = "\x1b[0m";
const lineBreak = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;

function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** The escape sequence that is in force at the end of the line. */
function colorAfter(line: string, colorBefore: string): string {
  const start = line.lastIndexOf("\x1b[");
  const end = line.indexOf("m", start);
  if (start < 0 || end < 0) return colorBefore;
  const color = line.slice(start, end + 1);
  return color === resetColor || color === "\x1b[m" ? "" : color;
}

function frame(title: string, content: string, limit = Infinity): string {
  if (isBlank(content)) return "";
  const lines = content.slice(0, limit).split(lineBreak, mostLines);
  const isCut = content.length > limit || lines.length === mostLines;
  if (isCut) lines.push("...");
  else if (lines.at(-1) === "") lines.pop();

  let text = `# .---${title.padEnd(frameWidth, "-")}\n`;
  let color = "";
  if (content.includes("\x1b[")) {
    for (const line of lines) {
      text += `${color && resetColor}# | ${color}${line}\n`;
      color = colorAfter(line, color);
    }
  } else {
    text += `# | ${lines.join("\n# | ")}\n`;
  }
  return `${text}${color && resetColor}# \`---${(isCut ? "data was truncated" : "").padEnd(frameWidth, "-")}\n`;
}

/** A leading `!` is the operator, and is not quoted. */
function renderWords(words: readonly string[]): string {
  let operators = 0;
  while (words[operators] === "!") operators++;
  return "! ".repeat(operators) + words.slice(operators).map(quote).join(" ");
}

function renderCommand(command: CommandResult, { hasTimeout }: TranscriptOptions): string {
  const streams =
    frame("command stdout", command.stdout.toString()) + frame("command stderr", command.stderr.toString());
  let text = `# executed command: ${renderWords(command.words)}\n`;
  if (!hasTimeout && command.exitCode === 0 && !streams) return text;

  for (const { name, content } of command.redirected) {
    text += frame(`redirected output from '${name}'`, content.toString(), redirectedOutputLimit);
  }
  text += streams || "# note: command had no output on stdout or stderr\n";
  if (command.exitCode !== 0) text += `# error: command failed with exit status: ${command.exitCode}\n`;
  if (command.timedOut) text += "# error: command reached timeout: True\n";
  return text;
}

function labelOf(line: ScriptLine): string {
  return line.label ?? "command line";
}

function renderLine({ line, commands }: LineResult, options: TranscriptOptions): string {
  if (isBlank(line.command)) return `# ${labelOf(line)} has no command after substitutions\n`;
  const heading = `# ${labelOf(line)}\n${line.command.trimStart()}\n`;
  return heading + commands.map((command) => renderCommand(command, options)).join("");
}

/** The two texts that lit shows as "Command Output". For an unparsable line, `stdout` is the whole message. */
export function renderTranscript(
  result: ScriptResult,
  options: TranscriptOptions = {},
): { stdout: string; stderr: string } {
  if (result.unparsable) {
    const message = `shell parser error on ${labelOf(result.unparsable)}: ${result.unparsable.command.trimStart()}`;
    return { stdout: `# ${message.replaceAll("\n", "\n# ")}\n`, stderr: "" };
  }
  if (result.streams)
    return { stdout: result.streams.stdout.toString(), stderr: result.streams.stderr.toString() };
  return { stdout: result.lines.map((line) => renderLine(line, options)).join(""), stderr: "" };
}
