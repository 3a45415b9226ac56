// The options that shape generated checks. A file remembers them in its NOTE line, after `UTC_ARGS:`.
import { choice, positiveInteger, type Occurrence } from "../../support/argparse.ts";
import {
  initialValues,
  OptionValueError,
  single,
  toggle,
  type Option,
  type OptionValues,
} from "../../support/options.ts";
import { PythonPattern } from "../script/python/pattern.ts";
import { ScriptError } from "../script/script-error.ts";

export const latestVersion = 5;

function version(text: string): number {
  if (positiveInteger(text) <= latestVersion) return Number(text);
  throw new OptionValueError(`the latest format is ${latestVersion}, but found '${text}'`);
}

function regex(written: string): string {
  const source = written.replace(/^"+|"+$/g, "");
  try {
    PythonPattern.of(source);
    return source;
  } catch (error) {
    throw error instanceof ScriptError ? new OptionValueError(error.message) : error;
  }
}

function word(help: string, valueName: string): Option<string | undefined> {
  return single(help, String, undefined, { valueName });
}

function filter(help: string): Option<string | undefined> {
  return single(help, regex, undefined, { valueName: "regex" });
}

/** Takes every argument up to the next option. `joinValues` has made them one. */
function regexes(help: string): Option<readonly string[]> {
  return single(help, (text) => text.split("\n").map(regex), [], { valueName: "regex..." });
}

export const formatOptions = {
  version: single(
    `The format of the checks, 1 to ${latestVersion} (default: the file's, else the latest)`,
    version,
    1,
    {
      valueName: "N",
    },
  ),
  tool: word("Treat this tool as the mode's own", "name"),
  function: word("Update only this function", "name"),
  functions: regexes("cc: update only the functions whose names match"),
  filter: filter("Check only the lines that match; may be repeated"),
  "filter-out": filter("Leave out the lines that match; may be repeated"),
  "filter-out-after": filter("Leave out what follows the first line of a function that matches"),
  "include-generated-funcs": toggle("Check functions that are not in the source too, at the end of the file"),
  disable: toggle("Leave the file alone from here on"),
  enable: toggle("Write checks again from here on"),
  "no-generate-body-for-unused-prefixes": toggle("Write no placeholder for a prefix that has no checks"),
  "function-signature": toggle("opt, cc: check signatures (always, from version 2)"),
  "check-attributes": toggle("opt, cc: check the comment that lists a function's attributes"),
  "check-globals": single(
    "opt, cc: which globals and metadata to check (alone: all; default: smart from version 4, else none)",
    choice("none", "smart", "all"),
    undefined,
    { valueName: "none|smart|all" },
  ),
  "global-value-regex": regexes("opt, cc: check only the globals whose names match"),
  "global-hex-value-regex": regexes("opt, cc: write the integers of these globals in hexadecimal"),
  "replace-value-regex": regexes("opt, cc: check names that match by the regular expression itself"),
  "prefix-filecheck-ir-name": word(
    "opt, cc: put this before the variables of values named like %tmp1",
    "text",
  ),
  "preserve-names": toggle("opt: check values by their names, with no variables", { aliases: ["p"] }),
  "scrub-attributes": toggle("opt: drop the attribute groups that end a line"),
  "default-march": word("llc: the architecture of RUN lines that name none", "name"),
  x86_scrub_sp: toggle("llc: accept any offset from the stack pointer (the default)"),
  no_x86_scrub_sp: toggle("llc: check offsets from the stack pointer"),
  x86_scrub_rip: toggle("llc: accept any symbol relative to %rip"),
  no_x86_scrub_rip: toggle("llc: check symbols relative to %rip (the default)"),
  no_x86_scrub_mem_shuffle: toggle("llc: check the operands of shuffles that read memory"),
  extra_scrub: toggle("Recorded, and has no effect", { hidden: true }),
  x86_extra_scrub: toggle("Recorded, and has no effect", { hidden: true }),
  "print-fixed-stack": toggle("mir: check the fixed stack objects too"),
  unique: toggle("mc: drop repeated instructions"),
  sort: toggle("mc: sort the instructions"),
};

export type FormatOption = keyof typeof formatOptions;

const filterOptions = ["filter", "filter-out", "filter-out-after"] as const;

export interface Filter {
  readonly kind: (typeof filterOptions)[number];
  readonly source: string;
}

export interface Format extends Readonly<OptionValues<typeof formatOptions>> {
  readonly "check-globals": "none" | "smart" | "all";
  /** In the order that they were given. */
  readonly filters: readonly Filter[];
}

/** Each of these is on until its opposite follows it. */
const opposites = [
  ["disable", "enable"],
  ["no_x86_scrub_sp", "x86_scrub_sp"],
  ["x86_scrub_rip", "no_x86_scrub_rip"],
] as const;

function defaultGlobals(version: number): Format["check-globals"] {
  return version < 4 ? "none" : "smart";
}

/** Joins to their options the values that are optional or several, so that each option has one. */
export function joinValues(args: readonly string[]): string[] {
  const joined: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = args[index];
    const name = argument.startsWith("--") ? argument.slice(2) : "";
    if (argument === "--check-globals") {
      joined.push(`${argument}=${/^(none|smart|all)$/.test(args[index + 1]) ? args[++index] : "all"}`);
    } else if (Array.isArray(formatOptions[name as FormatOption]?.initial)) {
      const values: string[] = [];
      while (args[index + 1]?.startsWith("-") === false) values.push(args[++index]);
      joined.push(values.length > 0 ? `${argument}=${values.join("\n")}` : argument);
    } else {
      joined.push(argument);
    }
  }
  return joined;
}

export type FormatChoice = Occurrence<typeof formatOptions>;

/** The format that results from these choices, of which the later win. */
export function formatFrom(choices: readonly FormatChoice[]): Format {
  const values = initialValues(formatOptions);
  const filters: Filter[] = [];
  for (const { name, value } of choices) {
    Object.assign(values, { [name]: value });
    const undone = opposites.find(([, opposite]) => opposite === name);
    if (undone) values[undone[0]] = false;
    const kind = filterOptions.find((option) => option === name);
    const isRepeat = filters.some((other) => other.kind === kind && other.source === value);
    if (kind && !isRepeat) filters.push({ kind, source: String(value) });
  }
  return {
    ...values,
    filters,
    "function-signature": values["function-signature"] || values.version >= 2,
    "check-globals": values["check-globals"] ?? defaultGlobals(values.version),
  };
}

/** Recorded after a mode's own options. */
const sharedOptions: readonly FormatOption[] = [
  "filter",
  "include-generated-funcs",
  "disable",
  "replace-value-regex",
  "prefix-filecheck-ir-name",
  "global-value-regex",
  "global-hex-value-regex",
  "no-generate-body-for-unused-prefixes",
  "version",
];

/** Any other option could not be recorded, so that the next run would undo it. */
export function appliesTo(modeOptions: readonly FormatOption[], { name }: FormatChoice): boolean {
  const recorded = name.startsWith("filter")
    ? "filter"
    : (opposites.find(([, opposite]) => opposite === name)?.[0] ?? name);
  return modeOptions.includes(recorded) || sharedOptions.includes(recorded);
}

function spell(name: FormatOption, format: Format): string[] {
  const value = format[name];
  if (name === "filter") return format.filters.map(({ kind, source }) => `--${kind} "${source}"`);
  if (name === "check-globals") {
    if (value === defaultGlobals(format.version)) return [];
    return value === "all" && format.version < 4 ? [`--${name}`] : [`--${name} ${format[name]}`];
  }
  if (!value || value === formatOptions[name].initial) return [];
  if (name === "function-signature" && format.version >= 2) return [];
  if (value === true) return [name === "preserve-names" ? "-p" : `--${name}`];
  return [`--${name}`, ...(typeof value === "object" ? value.map((item) => `"${item}"`) : [String(value)])];
}

/** The arguments that give this format again. */
export function spellFormat(format: Format, modeOptions: readonly FormatOption[]): string {
  return [...modeOptions, ...sharedOptions].flatMap((name) => spell(name, format)).join(" ");
}
