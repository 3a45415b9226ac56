import { nearest } from "./edit-distance.ts";
import {
  dashed,
  initialValues,
  OptionValueError,
  UsageError,
  type OptionTable,
  type ParsedArguments,
} from "./options.ts";

interface Occurrence {
  readonly name: string;
  readonly text: string | undefined;
}

function recognise(table: OptionTable, word: string): Occurrence | undefined {
  const equals = word.indexOf("=");
  const written = equals < 0 ? word : word.slice(0, equals);
  const name = Object.hasOwn(table, written)
    ? written
    : Object.keys(table).find((candidate) => table[candidate].aliases?.includes(written));
  if (name !== undefined) return { name, text: equals < 0 ? undefined : word.slice(equals + 1) };

  const joined = Object.keys(table).find(
    (candidate) => table[candidate].joined && word.startsWith(candidate),
  );
  return joined === undefined ? undefined : { name: joined, text: word.slice(joined.length) };
}

function unknownArgument(tool: string, table: OptionTable, argument: string, word: string): string {
  const guess = nearest(word.replace(/=.*/s, ""), Object.keys(table));
  const value = guess !== undefined && word.includes("=") ? word.slice(word.indexOf("=")) : "";
  return (
    `${tool}: Unknown command line argument '${argument}'.  Try: '${tool} --help'\n` +
    (guess === undefined ? "" : `${tool}: Did you mean '${dashed(guess)}${value}'?\n`)
  );
}

/** Parses as LLVM's tools do: one dash or two, and a value after `=` or in the next argument. */
export function parseLlvmArguments<Table extends OptionTable>(
  tool: string,
  table: Table,
  args: readonly string[],
): ParsedArguments<Table> {
  const parsed: ParsedArguments<Table> = { values: initialValues(table), given: [], positionals: [] };
  const values: Record<string, unknown> = parsed.values;
  let errors = "";

  for (let index = 0; index < args.length; index++) {
    const argument = args[index];
    if (argument === "--") {
      parsed.positionals.push(...args.slice(index + 1));
      break;
    }
    if (argument === "-" || !argument.startsWith("-")) {
      parsed.positionals.push(argument);
      continue;
    }
    const word = argument.slice(argument.startsWith("--") ? 2 : 1);
    const occurrence = recognise(table, word);
    if (!occurrence) {
      errors += unknownArgument(tool, table, argument, word);
      continue;
    }
    const { name } = occurrence;
    const option = table[name];
    try {
      const text = occurrence.text ?? (option.takesValue === "always" ? args.at(++index) : undefined);
      if (text === undefined && option.takesValue === "always")
        throw new OptionValueError("requires a value!");
      values[name] = option.update(values[name], text);
      parsed.given.push(name);
    } catch (error) {
      if (!(error instanceof OptionValueError)) throw error;
      errors += `${tool}: for the ${dashed(name)} option: ${error.message}\n`;
    }
  }
  if (errors) throw new UsageError(errors);
  return parsed;
}
