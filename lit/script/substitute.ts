import type { Substitution, TestConfig } from "../config/suite.ts";
import { chooseBranches } from "./conditional.ts";
import { Definitions, parseDefinition } from "./definitions.ts";
import { describeLines, type Step } from "./directives.ts";
import { markPath, protectMarkedPaths } from "./path-quoting.ts";
import { pathSubstitutions, type TestPaths } from "./path-substitutions.ts";
import { PythonPattern } from "./python/pattern.ts";
import { repr } from "./python/repr.ts";
import { ScriptError, withContext } from "./script-error.ts";

interface Rule {
  readonly pattern: string;
  readonly apply: (command: string, paths: TestPaths) => string;
}

/** Stands for a `%` that no substitution may touch. No directive can hold it. */
const hiddenPercent = "\0";

/** In lit's eyes a command follows a label, so `^` does not match before it and " cc " matches its first word. */
const commandLead = "\x01 ";

/** Definitions that each use the one before twice would otherwise fill memory. */
const longestCommand = 16 * 1024 * 1024;

function literalRule(key: string, value: (paths: TestPaths) => string): Rule {
  return {
    pattern: key,
    apply: (command, paths) => (command.includes(key) ? command.split(key).join(value(paths)) : command),
  };
}

const pathRules = pathSubstitutions.map(([key, value]) =>
  literalRule(key, (paths) => markPath(value(paths).replaceAll("%", hiddenPercent))),
);

function configuredRule({ pattern, replacement, isTemplate }: Substitution): Rule {
  return withContext(
    () => ({ pattern, apply: PythonPattern.of(pattern).replacer(replacement, isTemplate) }),
    (message) =>
      new ScriptError(`The configuration's substitution ${repr(pattern)} cannot be applied: ${message}`),
  );
}

const rulesByConfig = new WeakMap<TestConfig, readonly Rule[]>();

function rulesOf(config: TestConfig): readonly Rule[] {
  let rules = rulesByConfig.get(config);
  if (!rules) {
    const substitutions = [...(config.format?.extraSubstitutions ?? []), ...config.substitutions];
    rules = [...substitutions.map(configuredRule), ...pathRules];
    rulesByConfig.set(config, rules);
  }
  return rules;
}

function hideDoubledPercents(command: string): string {
  return command.replaceAll("%%", hiddenPercent);
}

/** What a substitution has put into a command may hold `%%` too. */
function afterSubstitution(command: string): string {
  if (command.length > longestCommand)
    throw new ScriptError(`The command has over ${longestCommand} characters after substitution`);
  return hideDoubledPercents(command);
}

/** Applies substitutions to the commands of one test, in order, as DEFINE and REDEFINE change them. */
export class Substituter {
  private readonly config: TestConfig;
  private readonly paths: TestPaths;
  private readonly definitions = new Definitions();
  private rules: readonly Rule[];

  /** Without `paths`, only the configuration's substitutions apply. */
  constructor(config: TestConfig, paths?: TestPaths) {
    this.config = config;
    this.paths = paths ?? { source: "", cwd: "", tempBase: "" };
    this.rules = paths ? rulesOf(config) : rulesOf(config).slice(0, -pathRules.length);
  }

  expand(command: string): string {
    const expanded = protectMarkedPaths(
      this.expandFully(commandLead + command),
      this.config.format?.external ?? false,
    );
    return expanded.replace(/^\x01/, "").trim().replaceAll(hiddenPercent, "%");
  }

  define(step: Step): void {
    const { name, value } = parseDefinition(step.text);
    const configured = this.rules.filter(({ pattern }) => pattern.includes(name));
    const existing = this.definitions.has(name) ? [name] : configured.map(({ pattern }) => pattern);
    const problem = findConflict(step, name, existing);
    if (problem)
      throw new ScriptError(problem + existing.map((pattern) => `\nExisting pattern: ${pattern}`).join(""));
    if (configured.length === 0) this.definitions.set({ name, value });
    else
      this.rules = this.rules.with(
        this.rules.indexOf(configured[0]),
        literalRule(name, () => value),
      );
  }

  private expandFully(command: string): string {
    const limit = this.config.recursiveExpansionLimit;
    if (limit === undefined) return this.expandOnce(command);
    let current = command.trimEnd();
    for (let round = 0; round <= limit; round++) {
      const next = this.expandOnce(current);
      if (next === current) return next;
      current = next;
    }
    const original = command.slice(commandLead.length).trim();
    throw new ScriptError(
      `Recursive substitution of '${original}' did not complete in the provided recursion limit (${limit})`,
    );
  }

  private expandOnce(command: string): string {
    let current = chooseBranches(hideDoubledPercents(command), this.config.features);
    for (let next; (next = this.definitions.latestIn(current, next));)
      current = afterSubstitution(current.split(next.name).join(next.value));
    for (const { apply } of this.rules) {
      const next = apply(current, this.paths);
      if (next !== current) current = afterSubstitution(next);
    }
    if (current.includes("%T")) {
      throw new ScriptError("%T is no longer supported. Please create directories with names based on %t.");
    }
    return current.trimEnd();
  }
}

/** Why a DEFINE or REDEFINE cannot be obeyed, given the patterns that contain its name. */
function findConflict(step: Step, name: string, existing: readonly string[]): string | undefined {
  const directive = `'${step.keyword}' directive ${describeLines(step)}`;
  if (step.keyword === "DEFINE:") {
    if (existing.length === 0) return undefined;
    return `Substitution whose pattern contains '${name}' is already defined before ${directive}`;
  }
  if (existing.length === 0) return `No substitution for '${name}' is defined before ${directive}`;
  if (existing.length > 1) {
    return `Multiple substitutions whose patterns contain '${name}' are defined before ${directive}`;
  }
  if (existing[0] === name) return undefined;
  return (
    `Existing substitution whose pattern contains '${name}' does not have the pattern specified by ${directive}\n` +
    `Expected pattern: ${name}`
  );
}
