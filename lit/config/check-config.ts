import type { FolderConfig, SuiteConfig } from "./define-config.ts";

/** Says what is wrong with a value, if anything. `name` is its place in the configuration. */
type Check = (value: unknown, name: string) => string | undefined;

function is(description: string, accepts: (value: unknown) => boolean): Check {
  return (value, name) => (accepts(value) ? undefined : `${name} must be ${description}`);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isReporter(value: unknown): boolean {
  const events = ["onRunStart", "onTestResult", "onRunEnd"];
  return isRecord(value) && events.some((event) => typeof value[event] === "function");
}

function optional(check: Check): Check {
  return (value, name) => (value === undefined ? undefined : check(value, name));
}

function recordOf(checkFor: (key: string) => Check): Check {
  return (value, name) => {
    if (!isRecord(value)) return `${name || "the default export"} must be an object`;
    const problems = Object.entries(value).map(([key, item]) =>
      checkFor(key)(item, name ? `${name}.${key}` : key),
    );
    return problems.find(Boolean);
  };
}

function settings(checks: Record<string, Check>): Check {
  const unknown: Check = (_, name) =>
    `${name} is not a setting; these are: ${Object.keys(checks).join(", ")}`;
  return recordOf((key) => (Object.hasOwn(checks, key) ? optional(checks[key]) : unknown));
}

const text = is("a string", (value) => typeof value === "string");
const pattern = is("a regular expression", (value) => value instanceof RegExp || typeof value === "string");
const flag = is("true or false", (value) => typeof value === "boolean");
const count = is("a whole number", (value) => Number.isInteger(value) && Number(value) >= 0);
const texts = is(
  "a list of strings",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
);

const folderChecks: Record<keyof FolderConfig, Check> = {
  suffixes: texts,
  excludes: texts,
  features: texts,
  substitutions: recordOf((key) => (key === "" ? () => "a substitution has an empty key" : text)),
  recursiveExpansionLimit: count,
  environment: recordOf(() => optional(text)),
  path: texts,
  preamble: texts,
  shell: is('"internal" or "bash"', (value) => value === "internal" || value === "bash"),
  pipefail: flag,
  retries: count,
  unsupported: flag,
  parallelismGroup: text,
  updateChecks: settings({
    label: pattern,
    sourceLabel: pattern,
    captures: recordOf((key) =>
      /^[a-z_]\w*$/i.test(key) ? pattern : (_, name) => `${name} is no name for a variable`,
    ),
  }),
};

const suiteChecks: Record<keyof SuiteConfig, Check> = {
  name: text,
  root: text,
  output: text,
  tools: recordOf(() => is("a function", (value) => typeof value === "function")),
  bundledTools: flag,
  timeout: is("a number of seconds", (value) => Number.isFinite(value) && Number(value) >= 0),
  parallelismGroups: recordOf(() =>
    is("at least 1", (value) => Number.isInteger(value) && Number(value) >= 1),
  ),
  reporters: is(
    "a list of objects with onRunStart, onTestResult or onRunEnd",
    (value) => Array.isArray(value) && value.every(isReporter),
  ),
  folders: recordOf(() => settings(folderChecks)),
  ...folderChecks,
};

/** Types are not checked when a configuration is loaded, and a misspelt setting must not pass for a default. */
export function findConfigProblem(value: unknown): string | undefined {
  return settings(suiteChecks)(value, "");
}
