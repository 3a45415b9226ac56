import { nearest } from "./edit-distance.ts";
import {
  dashed,
  initialValues,
  OptionValueError,
  UsageError,
  type Option,
  type OptionTable,
  type ParsedArguments,
} from "./options.ts";

/** One use of an option on the command line. */
interface Occurrence {
  readonly name: string;
  /** The name or alias that was used. */
  readonly written: string;
  readonly text: string | undefined;
}

/** Makes an option whose value is all that follows its name, as in `-DNAME=1`, and never the next argument. */
export function alwaysJoined<Value>(option: Option<Value>): Option<Value> & { alwaysJoined: true } {
  return { ...option, joined: true, alwaysJoined: true };
}

/** How a table's options may be written, other than by their names alone. */
interface Spellings {
  readonly namesByAlias: ReadonlyMap<string, string>;
  readonly joined: readonly string[];
}

const knownSpellings = new WeakMap<OptionTable, Spellings>();

function spellingsOf(table: OptionTable): Spellings {
  let spellings = knownSpellings.get(table);
  if (!spellings) {
    const names = Object.keys(table);
    const aliases = names.flatMap((name) =>
      (table[name].aliases ?? []).map((alias) => [alias, name] as const),
    );
    spellings = { namesByAlias: new Map(aliases), joined: names.filter((name) => table[name].joined) };
    knownSpellings.set(table, spellings);
  }
  return spellings;
}

function nameFor(table: OptionTable, written: string): string | undefined {
  return Object.hasOwn(table, written) ? written : spellingsOf(table).namesByAlias.get(written);
}

function recogniseWhole(table: OptionTable, word: string): Occurrence[] | undefined {
  const equals = word.indexOf("=");
  const written = equals < 0 ? word : word.slice(0, equals);
  const name = nameFor(table, written);
  if (name === undefined || "alwaysJoined" in table[name]) return undefined;
  return [{ name, written, text: equals < 0 ? undefined : word.slice(equals + 1) }];
}

/** Recognises a joined value, and one-letter options that share a dash. */
function recogniseGroup(table: OptionTable, word: string): Occurrence[] | undefined {
  const occurrences: Occurrence[] = [];
  for (let index = 0; index < word.length; index++) {
    const joined = spellingsOf(table).joined.find((name) => word.startsWith(name, index));
    const written = joined ?? word[index];
    const name = nameFor(table, written);
    if (name === undefined) return undefined;
    const rest = word.slice(index + written.length);
    if (joined !== undefined || rest === "" || rest.startsWith("=")) {
      const text = "alwaysJoined" in table[name] ? rest : rest.replace(/^=/, "");
      return [...occurrences, { name, written, text: rest === "" ? undefined : text }];
    }
    if (table[name].takesValue === "always") return undefined;
    occurrences.push({ name, written, text: undefined });
  }
  return undefined;
}

function unknownArgument(tool: string, table: OptionTable, argument: string, word: string): string {
  const spellings = Object.entries(table).flatMap(([name, { aliases = [], isExtension }]) =>
    isExtension ? [] : [name, ...aliases],
  );
  const [, written, value] = /^([^=]*)=?(.*)$/s.exec(word) ?? [];
  const guess = nearest(written, spellings);
  const suggestion = guess && dashed(value ? `${guess}=${value}` : guess);
  return (
    `${tool}: Unknown command line argument '${argument}'.  Try: '${tool} --help'\n` +
    (suggestion ? `${tool}: Did you mean '${suggestion}'?\n` : "")
  );
}

function valueText(
  option: Option<unknown>,
  text: string | undefined,
  rest: Iterator<string>,
): string | undefined {
  if (option.takesValue === "never" && text !== undefined) {
    throw new OptionValueError(`does not allow a value! '${text}' specified.`);
  }
  if (option.takesValue !== "always" || text !== undefined) return text;
  const next = "alwaysJoined" in option ? undefined : rest.next();
  if (!next || next.done) throw new OptionValueError("requires a value!");
  return next.value;
}

/** Parses as LLVM's tools do: one dash or two, and a value after `=` or in the next argument. */
export function parseLlvmArguments<Table extends OptionTable>(
  tool: string,
  table: Table,
  args: readonly string[],
  maximumPositionals = Infinity,
): ParsedArguments<Table> {
  const parsed: ParsedArguments<Table> = { values: initialValues(table), given: [], positionals: [] };
  const values: Record<string, unknown> = parsed.values;
  const rest = args.values();
  let errors = "";

  for (const argument of rest) {
    if (argument === "--") {
      parsed.positionals.push(...rest);
      break;
    }
    if (argument === "-" || !argument.startsWith("-")) {
      parsed.positionals.push(argument);
      continue;
    }
    const word = argument.slice(argument.startsWith("--") ? 2 : 1);
    const occurrences = recogniseWhole(table, word) ?? recogniseGroup(table, word);
    if (!occurrences) errors += unknownArgument(tool, table, argument, word);
    for (const { name, written, text } of occurrences ?? []) {
      try {
        values[name] = table[name].update(values[name], valueText(table[name], text, rest));
        parsed.given.push(name);
      } catch (error) {
        if (!(error instanceof OptionValueError)) throw error;
        errors += `${tool}: for the ${dashed(written)} option: ${error.message}\n`;
      }
    }
  }
  if (parsed.positionals.length > maximumPositionals) {
    errors +=
      `${tool}: Too many positional arguments specified!\n` +
      `Can specify at most ${maximumPositionals} positional arguments: See: ${tool} --help\n`;
  }
  if (errors) throw new UsageError(errors);
  return parsed;
}
