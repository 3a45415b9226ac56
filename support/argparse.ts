import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  dashed,
  initialValues,
  OptionValueError,
  UsageError,
  type OptionTable,
  type OptionValues,
  type ParsedArguments,
} from "./options.ts";
import { describeSystemError } from "./system-error.ts";

export interface CommandSyntax<Table extends OptionTable> {
  readonly program: string;
  /** What follows the program's name in the usage line. */
  readonly usage: string;
  readonly options: Table;
}

/** An option, with its value just after that occurrence. */
export type Occurrence<Table extends OptionTable> = {
  [Name in keyof Table]: { readonly name: Name; readonly value: OptionValues<Table>[Name] };
}[keyof Table];

export interface ParsedCommandLine<Table extends OptionTable> extends ParsedArguments<Table> {
  /** In order, for options whose meaning depends on what came before. */
  readonly occurrences: Occurrence<Table>[];
}

interface Match {
  readonly name: string;
  /** What follows the option's name in the same argument. */
  readonly attached?: string;
  /** Whether `attached` may be more one-letter options, as in `-sv`. */
  readonly clustered?: boolean;
}

class ArgumentError extends Error {}

export function usageError({ program, usage }: CommandSyntax<OptionTable>, message: string): UsageError {
  return new UsageError(`usage: ${program} ${usage}\n${program}: error: ${message}\n`);
}

function spellings(table: OptionTable, name: string): string[] {
  return [...(table[name].aliases ?? []), name].map(dashed);
}

function problemWith(table: OptionTable, name: string, problem: string): ArgumentError {
  return new ArgumentError(`argument ${spellings(table, name).join("/")}: ${problem}`);
}

function findOption(names: ReadonlyMap<string, string>, argument: string): Match | undefined {
  const equals = argument.indexOf("=");
  const written = equals < 0 ? argument : argument.slice(0, equals);
  const attached = equals < 0 ? undefined : argument.slice(equals + 1);
  const exact = names.get(written);
  if (exact !== undefined) return { name: exact, attached };

  if (!argument.startsWith("--")) {
    const name = names.get(argument.slice(0, 2));
    return name === undefined ? undefined : { name, attached: argument.slice(2), clustered: true };
  }
  const longer = [...names].filter(([spelling]) => spelling.startsWith(written));
  if (new Set(longer.map(([, name]) => name)).size > 1) {
    const candidates = longer.map(([spelling]) => spelling).join(", ");
    throw new ArgumentError(`ambiguous option: ${argument} could match ${candidates}`);
  }
  return longer.length === 0 ? undefined : { name: longer[0][1], attached };
}

function isValue(names: ReadonlyMap<string, string>, argument: string): boolean {
  if (!argument.startsWith("-") || /^-(\d*\.?\d+)?$/.test(argument)) return true;
  return argument.includes(" ") && !findOption(names, argument);
}

/** Takes the options out of the arguments, each with the text of its value. */
function* scan(
  table: OptionTable,
  args: readonly string[],
  positionals: string[],
): Generator<[name: string, text: string | undefined]> {
  const names = new Map(Object.keys(table).flatMap((name) => spellings(table, name).map((s) => [s, name])));
  const pending = args.toReversed();
  const unknown: string[] = [];
  for (let argument = pending.pop(); argument !== undefined; argument = pending.pop()) {
    if (argument === "--") {
      for (const positional of pending.toReversed()) positionals.push(positional);
      break;
    }
    const match = isValue(names, argument) ? undefined : findOption(names, argument);
    if (!match) {
      (isValue(names, argument) ? positionals : unknown).push(argument);
      continue;
    }
    const { name, attached, clustered } = match;
    const { takesValue } = table[name];
    if (attached !== undefined && takesValue === "never") {
      if (!clustered || !names.has(`-${attached[0]}`))
        throw problemWith(table, name, `ignored explicit argument '${attached}'`);
      pending.push(`-${attached}`);
      yield [name, undefined];
    } else if (attached !== undefined || takesValue === "never") yield [name, attached];
    else if (pending.length > 0 && isValue(names, pending[pending.length - 1])) yield [name, pending.pop()];
    else if (takesValue === "optionally") yield [name, undefined];
    else throw problemWith(table, name, "expected one argument");
  }
  if (unknown.length > 0) throw new ArgumentError(`unrecognized arguments: ${unknown.join(" ")}`);
}

/**
 * Parses as Python's argparse does: `--name VALUE`, `--name=VALUE`, any unambiguous start of a long name,
 * and one-letter options run together or joined to their value. Throws a `UsageError`.
 */
export function parseCommandLine<Table extends OptionTable>(
  syntax: CommandSyntax<Table>,
  args: readonly string[],
  env: Readonly<Record<string, string | undefined>> = {},
): ParsedCommandLine<Table> {
  const table = syntax.options;
  const parsed: ParsedCommandLine<Table> = {
    values: initialValues(table),
    given: [],
    positionals: [],
    occurrences: [],
  };
  const values: Record<string, unknown> = parsed.values;
  const apply = (name: string, text: string | undefined): void => {
    try {
      values[name] = table[name].update(values[name], text);
    } catch (error) {
      throw error instanceof OptionValueError ? problemWith(table, name, error.message) : error;
    }
  };

  try {
    for (const [name, text] of scan(table, args, parsed.positionals)) {
      apply(name, text);
      parsed.given.push(name);
      parsed.occurrences.push({ name, value: values[name] } as Occurrence<Table>);
    }
    for (const [name, { variable }] of Object.entries(table)) {
      if (variable && env[variable] && !parsed.given.includes(name)) apply(name, env[variable]);
    }
  } catch (error) {
    throw error instanceof ArgumentError ? usageError(syntax, error.message) : error;
  }
  return parsed;
}

/** Replaces each `@FILE` with that file's lines, one argument to a line. Throws a `UsageError`. */
export function expandResponseFiles(
  syntax: CommandSyntax<OptionTable>,
  args: readonly string[],
  cwd: string,
  enclosing: readonly string[] = [],
): string[] {
  return args.flatMap((argument) => {
    if (!argument.startsWith("@")) return argument;
    const name = argument.slice(1);
    const path = resolve(cwd, name);
    if (enclosing.includes(path)) throw usageError(syntax, `response file includes itself: '${name}'`);
    let text: string;
    try {
      text = new TextDecoder().decode(readFileSync(path));
    } catch (error) {
      throw usageError(syntax, `${describeSystemError(error)}: '${name}'`);
    }
    return expandResponseFiles(syntax, text.split(/\r?\n/).filter(Boolean), cwd, [...enclosing, path]);
  });
}

/** Accepts one of the given words. */
export function choice<const Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => {
    const found = choices.find((candidate) => candidate === text);
    if (found !== undefined) return found;
    throw new OptionValueError(`invalid choice: '${text}' (choose from ${choices.join(", ")})`);
  };
}

function integerFrom(least: number, kind: string): (text: string) => number {
  return (text) => {
    if (/^\s*[-+]?\d+\s*$/.test(text) && Number(text) >= least) return Number(text);
    throw new OptionValueError(`requires ${kind} integer, but found '${text}'`);
  };
}

export const positiveInteger = integerFrom(1, "positive");
export const nonNegativeInteger = integerFrom(0, "non-negative");
