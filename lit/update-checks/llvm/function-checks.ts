import { groupBy } from "../../../support/group-by.ts";
import { appendAll } from "../../../support/lines.ts";
import type { CheckRun } from "../capture.ts";
import { leavesGaps } from "../filters.ts";
import type { Format } from "../format-options.ts";
import type { Job } from "../mode.ts";
import { conflictError, describeConflict, type Conflict } from "../shared-prefixes.ts";
import { UpdateError } from "../update-error.ts";
import { FunctionTable, type Merge, type OutputFunction } from "./function-table.ts";
import { definedFunction } from "./source-lines.ts";
import { GlobalVariables } from "./variable-tables.ts";
import { Namer, Scope } from "./variables.ts";

/** Where a function's checks are to go. */
export interface Site {
  readonly prefix: string;
  /** Starts each line: the comment mark and the prefix. */
  readonly lead: string;
  readonly format: Format;
  readonly scope: Scope;
}

/** How one kind of output is cut into functions, and how these are checked. */
export interface Style<Printed extends OutputFunction> {
  /** The line between the checks of two prefixes, given the last of the first's. */
  separator?(previous: string): string;
  /** The line after the checks of each prefix. */
  readonly terminator?: string;
  read(run: CheckRun): Printed[];
  readonly merge: Merge<Printed>;
  write(printed: Printed, site: Site): string[];
}

/** A check for every line, blank ones too. */
export function checkEachLine(lines: readonly string[], { lead, format }: Site): string[] {
  const next = leavesGaps(format) ? `${lead}:  ` : `${lead}-NEXT:  `;
  return lines.map((line) => (line === "" ? `${lead}-EMPTY:` : next + line));
}

/** The functions that have checks in their bodies, and every name that a label holds. */
function namesWithChecks({ source, checks }: Job): Set<string> {
  const names = new Set<string>();
  let current: string | undefined;
  for (const { text } of source) {
    const check = checks.parse(text);
    if (/^(\}|\.\.\.)\s*$/.test(text)) current = undefined;
    else if (!check) current = definedFunction(text) ?? /^name: *(\S+)/.exec(text)?.[1] ?? current;
    else if (check.suffix === "-LABEL")
      for (const name of check.pattern.match(/[\w.$-]+/g) ?? []) names.add(name);
    if (check && current) names.add(current);
  }
  return names;
}

/** Writes the checks of each function under the first prefix of each run that can have them. */
export class FunctionChecks<Printed extends OutputFunction = OutputFunction> {
  readonly usedPrefixes = new Set<string>();
  readonly globals = new GlobalVariables();
  readonly namer: Namer;
  private readonly job: Job;
  private readonly style: Style<Printed>;
  private readonly table: FunctionTable<Printed>;
  private readonly asked = new Set<string>();
  private readonly checked = new Set<string>();
  private readonly conflicts = new Map<string, Conflict>();

  constructor(job: Job, style: Style<Printed>) {
    this.job = job;
    this.style = style;
    this.namer = new Namer(job);
    this.table = new FunctionTable(style.merge);
    for (const run of job.runs) {
      const functions = style.read(run);
      if (functions.length === 0)
        job.warn(`no function was found in the output of the RUN line at ${run.lineNumber}`);
      this.table.add(run, functions);
    }
  }

  checksFor(
    name: string,
    format: Format,
    prefixLists = this.job.runs.map(({ prefixes }) => prefixes),
  ): string[] {
    // A run that lacks the function rules out all of its prefixes, though other runs may know it by them.
    const lacking = prefixLists.filter((prefixes) =>
      prefixes.some((prefix) => !this.table.get(prefix, name)),
    );
    const ruledOut = new Set(lacking.flat());
    const written = new Set<string>();
    const lines: string[] = [];
    for (const prefixes of prefixLists) {
      for (const [index, prefix] of prefixes.entries()) {
        if (written.has(prefix)) break;
        const printed = ruledOut.has(prefix) ? undefined : this.table.get(prefix, name)?.agreed;
        if (!printed) continue;
        written.add(prefix);
        this.append(lines, printed, prefixes.slice(0, index + 1), format);
        // When the filters leave only a label, the run's other prefixes get one too.
        if (printed.body !== "") break;
      }
    }
    this.asked.add(name);
    if (written.size > 0) this.checked.add(name);
    this.noteConflicts(name, written);
    return lines;
  }

  /** The checks of every function in the output, prefix by prefix. */
  checksForAll(format: Format): string[] {
    const lines: string[] = [];
    const done = new Set<string>();
    for (const prefix of this.job.runs.flatMap(({ prefixes }) => prefixes)) {
      for (const name of this.table.namesUnder(prefix)) {
        if (done.has(`${prefix} ${name}`)) continue;
        if (done.size > 0) lines.push(this.job.comment);
        const checks = this.checksFor(name, format, [[prefix]]);
        if (checks.length > 0) done.add(`${prefix} ${name}`);
        appendAll(lines, checks);
      }
    }
    return lines;
  }

  /** Throws if a conflict has taken all of a function's checks, and warns of any other loss. */
  reportLosses(): void {
    const unchecked = [...this.asked].filter((name) => !this.checked.has(name));
    const hadChecks = unchecked.length > 0 ? namesWithChecks(this.job) : new Set();
    for (const name of unchecked.filter((candidate) => hadChecks.has(candidate))) {
      const conflict = this.conflicts.get(name);
      if (conflict) throw conflictError(`@${name}`, conflict);
      this.job.warn(`@${name} is not in the output, so its checks are gone`);
    }
    for (const [conflict, entries] of groupBy(this.conflicts, ([, conflict]) => conflict))
      this.job.warn(describeConflict(entries.map(([name]) => `@${name}`).join(", "), conflict));
    if (this.job.isRepair && !this.job.format["include-generated-funcs"]) this.requireSourceOrder();
  }

  /** Labels must match in order, which no repair of a check can bring about. */
  private requireSourceOrder(): void {
    for (const { prefixes, lineNumber } of this.job.runs) {
      const printed = this.table
        .namesUnder(prefixes[prefixes.length - 1])
        .filter((name) => this.checked.has(name));
      const isPrinted = new Set(printed);
      const expected = [...this.checked].filter((name) => isPrinted.has(name));
      const early = printed.findIndex((name, index) => name !== expected[index]);
      if (early < 0) continue;
      const advice = "reorder them, or put all checks at the end with --include-generated-funcs";
      throw new UpdateError(
        `@${printed[early]} comes before @${expected[early]} in the output only: ${advice}`,
        lineNumber,
      );
    }
  }

  private append(lines: string[], printed: Printed, prefixes: readonly string[], format: Format): void {
    const { style } = this;
    const prefix = prefixes[prefixes.length - 1];
    const lead = `${this.job.comment} ${prefix}`;
    this.usedPrefixes.add(prefix);
    if (style.separator && lines.length > 0) lines.push(style.separator(lines[lines.length - 1]));
    const scope = new Scope(this.namer, this.globals.under(prefixes));
    appendAll(lines, style.write(printed, { prefix, lead, format, scope }));
    if (style.terminator && printed.body !== "") lines.push(style.terminator);
  }

  private noteConflicts(name: string, written: ReadonlySet<string>): void {
    for (const { prefixes } of this.job.runs) {
      const entries = prefixes.map((prefix) => this.table.get(prefix, name));
      const conflict = entries.findLast((entry) => entry?.conflict)?.conflict;
      const hasNone = written.size === 0 && !this.job.format["include-generated-funcs"];
      if (conflict && (hasNone || entries.every((entry) => entry?.conflict)))
        this.conflicts.set(name, conflict);
    }
  }
}
