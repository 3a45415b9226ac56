// Reads a test's commands without running them, to find those that feed FileCheck with the test itself.
import { basename, resolve } from "node:path";
import { parseLine } from "../shell/parser.ts";
import { isNegationWord, programIndex } from "../shell/prefixes.ts";
import type { ScriptLine } from "../shell/script.ts";
import { sequenceOf, ShellSyntaxError, type Command, type Sequence } from "../shell/syntax.ts";

/** One command of a pipeline. */
export interface Stage {
  /** The program's name, without its folder. */
  readonly tool: string;
  /** From the program on. */
  readonly words: readonly string[];
  readonly isNegated: boolean;
}

export interface RunLine {
  readonly line: ScriptLine;
  /** Every command on the line. */
  readonly stages: readonly Stage[];
  /** Those of the FileCheck calls whose check file is the test. */
  readonly prefixes: readonly string[];
  /** What is piped into the first of those calls. */
  readonly producers: readonly Stage[];
  /** The text of those commands, if the line is just that pipeline. */
  readonly producerText?: string;
  readonly writesFiles: boolean;
  /** Whether a command other than FileCheck is given the test. */
  readonly readsTest: boolean;
}

function stageOf({ words }: Command): Stage {
  const texts = words.map(({ text }) => text);
  const start = Math.max(0, programIndex(texts));
  const isNegated = texts.slice(0, start).some(isNegationWord);
  return { tool: basename(texts[start] ?? ""), words: texts.slice(start), isNegated };
}

export function isFileCheck({ tool }: Stage): boolean {
  return /^(FileCheck|ts-filecheck)(-\d+)?$/i.test(tool);
}

/** In the order of the command line, which decides the prefix that is tried first. */
export function prefixesIn(args: readonly string[]): string[] {
  const lists = [...args.join(" ").matchAll(/-check-prefix(?:es)?[= ](\S+)/g)];
  return lists.length > 0 ? lists.flatMap(([, list]) => list.split(",")) : ["CHECK"];
}

function pipelinesOf(sequence: Sequence): (readonly Command[])[] {
  return sequence.flatMap(({ pipeline }) => [
    pipeline,
    ...pipeline.flatMap(({ subshell = [] }) => pipelinesOf(subshell)),
  ]);
}

/** A line that only bash can parse is cut at its bars, which is enough to find its tools. */
function parse(command: string): Sequence {
  try {
    return parseLine(command);
  } catch (error) {
    if (!(error instanceof ShellSyntaxError)) throw error;
    return command.split("|").flatMap((part) => sequenceOf(part.trim().split(/\s+/)));
  }
}

function writesFile({ redirects }: Command): boolean {
  return redirects.some(({ operator, target }) => /^&?>>?$/.test(operator) && target.text !== "/dev/null");
}

function mentions({ words, redirects }: Command, path: string): boolean {
  return [...words, ...redirects.map(({ target }) => target)].some(({ text }) =>
    text.includes(basename(path)),
  );
}

export function readRunLine(line: ScriptLine, testPath: string, cwd: string): RunLine {
  const commands = pipelinesOf(parse(line.command));
  const pipelines = commands.map((pipeline) => pipeline.map(stageOf));
  const checksTest = (stage: Stage): boolean =>
    isFileCheck(stage) && !stage.isNegated && stage.words.some((word) => resolve(cwd, word) === testPath);
  const stages = pipelines.flat();
  const checked = pipelines.find((pipeline) => pipeline.some(checksTest)) ?? [];
  const producers = checked.slice(0, checked.findIndex(checksTest));
  const isPlain = producers.length > 0 && stages.length === producers.length + 1;
  return {
    line,
    stages,
    prefixes: stages.filter(checksTest).flatMap(({ words }) => prefixesIn(words)),
    producers,
    producerText: isPlain ? /^(.*\S)\s*\|\s*\S*FileCheck/is.exec(line.command)?.[1] : undefined,
    writesFiles: commands.flat().some(writesFile),
    readsTest: commands
      .flat()
      .some((command) => !isFileCheck(stageOf(command)) && mentions(command, testPath)),
  };
}
