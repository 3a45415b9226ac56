/** One row of a command's option table, which drives parsing, `--help` and the reference docs. */
export interface Option<Value> extends OptionDetails {
  readonly help: string;
  readonly takesValue: "never" | "optionally" | "always";
  readonly initial: Value;
  /** The value after one more occurrence. Throws an `OptionValueError` for a bad text. */
  update(previous: Value, text: string | undefined): Value;
}

export interface OptionDetails {
  readonly aliases?: readonly string[];
  /** What `--help` calls the value. */
  readonly valueName?: string;
  /** The value may follow the name directly, as in `-DNAME=1` or `-O2`. */
  readonly joined?: boolean;
  readonly hidden?: boolean;
  /** LLVM's tool lacks it, so the message about an unknown option does not suggest it. */
  readonly isExtension?: boolean;
  /** An environment variable that gives the value when the command line does not. */
  readonly variable?: string;
}

/** Keys are the options' names, without dashes. */
export type OptionTable = Readonly<Record<string, Option<unknown>>>;

export type OptionValues<Table extends OptionTable> = {
  -readonly [Name in keyof Table]: Table[Name]["initial"];
};

export interface ParsedArguments<Table extends OptionTable> {
  readonly values: OptionValues<Table>;
  /** The options that were written, in order, as often as they were. */
  readonly given: (keyof Table & string)[];
  readonly positionals: string[];
}

export class OptionValueError extends Error {}

/** A bad command line. The message is complete and ready to print. */
export class UsageError extends Error {}

export function flag(help: string, details: OptionDetails & { initial?: boolean } = {}): Option<boolean> {
  return {
    initial: false,
    ...details,
    help,
    takesValue: "optionally",
    update(_previous, text = "") {
      if (["", "1", "true", "True", "TRUE"].includes(text)) return true;
      if (["0", "false", "False", "FALSE"].includes(text)) return false;
      throw new OptionValueError(`'${text}' is invalid value for boolean argument! Try 0 or 1`);
    },
  };
}

/** An option that is true when it is written, and never takes a value. */
export function toggle(help: string, details: OptionDetails = {}): Option<boolean> {
  return { ...details, help, initial: false, takesValue: "never", update: () => true };
}

/** An option whose last occurrence wins. */
export function single<Value, Initial = Value>(
  help: string,
  parse: (text: string) => Value,
  initial: Initial,
  details: OptionDetails = {},
): Option<Value | Initial> {
  return { ...details, help, initial, takesValue: "always", update: (_previous, text = "") => parse(text) };
}

/** An option whose occurrences add up. One occurrence may give several values. */
export function repeated<Value>(
  help: string,
  parse: (text: string) => Value[],
  details: OptionDetails = {},
): Option<readonly Value[]> {
  return {
    ...details,
    help,
    initial: [],
    takesValue: "always",
    update: (previous, text = "") => previous.concat(parse(text)),
  };
}

/** A number of 32 bits, in the base that its prefix gives. A leading zero means octal. */
export function parseUnsigned(text: string): number {
  const value = /^(?:\d+|0[xXbBo]\w+)$/.test(text) ? Number(text.replace(/^0(?=\d)/, "0o")) : NaN;
  if (value < 2 ** 32) return value;
  throw new OptionValueError(`'${text}' value invalid for uint argument!`);
}

export function oneOf<const Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((candidate) => candidate === text);
    if (choice === undefined) throw new OptionValueError(`Cannot find option named '${text}'!`);
    return choice;
  };
}

export function initialValues<Table extends OptionTable>(table: Table): OptionValues<Table> {
  const values: Record<string, unknown> = {};
  for (const name in table) values[name] = table[name].initial;
  return values as OptionValues<Table>;
}

/** A name that has its own dash, such as the alias `-vv`, stays as it is. */
export function dashed(name: string): string {
  if (name.startsWith("-")) return name;
  return name.length === 1 ? `-${name}` : `--${name}`;
}

/** How each listed option is written, with its help text. */
export function describeOptions(table: OptionTable): { spelling: string; help: string }[] {
  return Object.entries(table)
    .filter(([, option]) => !option.hidden)
    .map(([name, option]) => {
      const names = [name, ...(option.aliases ?? [])].sort((a, b) => a.length - b.length).map(dashed);
      const separator = option.joined ? "" : names.at(-1)?.length === 2 ? " " : "=";
      const value = option.takesValue === "always" ? `${separator}<${option.valueName ?? "value"}>` : "";
      const help = option.variable ? `${option.help} [env: ${option.variable}]` : option.help;
      return { spelling: names.join(", ") + value, help };
    });
}

export function renderOptionHelp(table: OptionTable): string {
  const column = 34;
  return describeOptions(table)
    .map(({ spelling, help }) => {
      const gap =
        spelling.length < column ? " ".repeat(column - spelling.length) : `\n  ${" ".repeat(column)}`;
      return `  ${spelling}${gap}${help}\n`;
    })
    .join("");
}
