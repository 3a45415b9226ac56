// The checks of what a module holds besides functions: globals, attribute groups and metadata.
import { appendAll } from "../../../support/lines.ts";
import { PythonPattern } from "../../script/python/pattern.ts";
import { escapeSpecialText } from "../escapes.ts";
import type { Format } from "../format-options.ts";
import type { Job } from "../mode.ts";
import type { FunctionChecks } from "./function-checks.ts";
import { prepareIrLine, type IrFunction } from "./ir-style.ts";
import {
  attributeGroups,
  globalKinds,
  moduleVocabulary,
  namedGlobals,
  type GlobalKind,
} from "./value-kinds.ts";
import type { VisibleVariables } from "./variable-tables.ts";
import { Scope } from "./variables.ts";

interface Definition {
  /** Where it stands in the module. Runs that differ in this do not share checks. */
  readonly offset: number;
  readonly name: string;
  readonly value: string;
  readonly text: string;
}

function definitionsIn(output: string, kind: GlobalKind): Definition[] {
  // The heading names the input, which says nothing about the module.
  const start = /^; ModuleID.*\n(?:source_filename.*\n)?/.exec(output)?.[0].length ?? 0;
  const matches = output
    .slice(start)
    .matchAll(new RegExp(`^${kind.before}(${kind.name})\\s=\\s(${kind.definition})$`, "gm"));
  return [...matches].map(({ 0: text, 1: name, 2: value, index }) => ({ offset: index, name, value, text }));
}

/** Where runs disagree, only the last prefix of a run keeps its definitions. A repair takes them from that too. */
function definitionsByPrefix({ runs, isRepair }: Job, kind: GlobalKind): Map<string, readonly Definition[]> {
  const agreed = new Map<string, readonly Definition[]>();
  const disputed = new Set<string>();
  const fingerprint = (list: readonly Definition[]): string =>
    list.map(({ offset, text }) => offset + text).join("\n");
  const plainly = (list: readonly Definition[]): string => list.map(({ text }) => text).join("\n");
  for (const { output, prefixes } of runs) {
    const found = definitionsIn(output, kind);
    for (const prefix of prefixes) {
      const earlier = agreed.get(prefix) ?? found;
      if (fingerprint(earlier) !== fingerprint(found)) disputed.add(prefix);
      const isLast = prefix === prefixes.at(-1) && !(isRepair && plainly(earlier) !== plainly(found));
      agreed.set(prefix, isLast || !disputed.has(prefix) ? found : []);
      if (isLast) disputed.delete(prefix);
    }
  }
  return agreed;
}

/** Those that the checks so far refer to, directly or not. */
function reachable(
  definitions: readonly Definition[],
  kind: GlobalKind,
  seen: VisibleVariables,
): Definition[] {
  if (kind === attributeGroups) return [];
  const values = new Map(definitions.map(({ name, value }) => [name, value]));
  const names = new Set(
    seen.values().flatMap((value) => (value.kind.sigil === kind.sigil ? value.name : [])),
  );
  const reference = new RegExp(kind.name, "g");
  for (const name of names) for (const other of values.get(name)?.match(reference) ?? []) names.add(other);
  return definitions.filter(({ name }) => names.has(name));
}

function isNamedBy(expressions: readonly string[], sigils: string, line: string): boolean {
  return expressions.some((source) => PythonPattern.of(`^[${sigils}]${source} = `).occursIn(line));
}

function withHexadecimals(line: string, format: Format): string {
  if (!isNamedBy(format["global-hex-value-regex"], "@", line)) return line;
  return line.replace(
    /\b(i\d+) (\d+)/g,
    (_, type: string, digits: string) => `${type} [[#0x${BigInt(digits).toString(16)}]]`,
  );
}

/** Compilers' versions and the folders of source files differ between machines. */
function withoutMachineDetails(line: string): string {
  const versionless = line.includes(" version ")
    ? line.replace(/(?<=")(?:.+ )?(\w+ version )[\d.]+[^" ]*(?: \([^)]+\))?/g, "{{.*}}$1{{.*}}")
    : line;
  return versionless.replace(/(!DIFile\(filename: ")(?:.+\/)?([^/]+", directory: )".+"/, "$1{{.*}}$2{{.*}}");
}

export class GlobalChecks {
  private readonly job: Job;
  private readonly functions: FunctionChecks<IrFunction>;

  constructor(job: Job, functions: FunctionChecks<IrFunction>) {
    this.job = job;
    this.functions = functions;
  }

  /** One block for each prefix and kind, between spacers. The two kinds of global variable share a block. */
  checksAt(place: GlobalKind["place"], format: Format): string[] {
    if (format["check-globals"] === "none") return [];
    const spacer = `${this.job.comment}.`;
    const lines: string[] = [];
    const open = new Map<string, Definition[]>();
    const close = (prefix: string): void => {
      const block = open.get(prefix)?.splice(0) ?? [];
      if (block.length > 0) lines.push(spacer);
      appendAll(
        lines,
        block.sort((a, b) => a.offset - b.offset).map(({ text }) => `${this.job.comment} ${prefix}: ${text}`),
      );
    };

    for (const kind of globalKinds.filter((candidate) => candidate.place === place)) {
      for (const [prefix, checks] of this.checksOfKind(kind, format)) {
        if (kind !== namedGlobals) close(prefix);
        open.set(prefix, [...(open.get(prefix) ?? []), ...checks]);
        this.functions.usedPrefixes.add(prefix);
      }
    }
    for (const { prefixes } of this.job.runs) close(prefixes.find((prefix) => open.has(prefix)) ?? "");
    if (this.job.isRepair) for (const prefix of open.keys()) close(prefix);
    return open.size > 0 ? [...lines, spacer] : lines;
  }

  /** Each run's definitions go under the first of its prefixes that has any to check. */
  private checksOfKind(kind: GlobalKind, format: Format): Map<string, Definition[]> {
    const agreed = definitionsByPrefix(this.job, kind);
    const checks = new Map<string, Definition[]>();
    for (const { prefixes } of this.job.runs) {
      for (const [index, prefix] of prefixes.entries()) {
        if (checks.has(prefix)) break;
        const seen = this.functions.globals.under(prefixes.slice(0, index + 1));
        const written = this.write(agreed.get(prefix) ?? [], kind, seen, format);
        if (written.length === 0) continue;
        checks.set(prefix, written);
        break;
      }
    }
    return checks;
  }

  private write(
    definitions: readonly Definition[],
    kind: GlobalKind,
    seen: VisibleVariables,
    format: Format,
  ): Definition[] {
    const wanted = format["global-value-regex"];
    const scope = new Scope(this.functions.namer, seen);
    return (format["check-globals"] === "all" ? definitions : reachable(definitions, kind, seen))
      .filter(({ text }) => wanted.length === 0 || isNamedBy(wanted, "@!", text))
      .map((definition) => {
        const literal = this.job.isRepair ? escapeSpecialText(definition.text) : definition.text;
        const line = prepareIrLine(withHexadecimals(literal, format), this.job.isRepair);
        const [text] = format["preserve-names"] ? [line] : scope.generalize([line], moduleVocabulary);
        return { ...definition, text: withoutMachineDetails(text) };
      });
  }
}
