import { escapeRegex } from "../../../support/escape-regex.ts";
import { obeyedKeyword } from "../escapes.ts";
import type { Job } from "../mode.ts";
import { hole, shapeOf, stableNames } from "../stable-names.ts";
import type { Value, ValueKind, Vocabulary } from "./value-kinds.ts";
import { VariableTable, type Variable, type VisibleVariables } from "./variable-tables.ts";

const writtenVariable = /\[\[([A-Z0-9_]+)(?::[^\]]+)?\]\]/g;
const writtenAfterRepair = /\[\[(\$?[A-Z0-9_]+)(?::[^\]]+)?\]\]/g;

function isLocal({ sigil }: ValueKind): boolean {
  return sigil === "%";
}

/** Names the variables of one file. */
export class Namer {
  readonly isRepair: boolean;
  private readonly clashPrefix: string;
  private readonly globalMark: string;
  private readonly directive: RegExp;
  private readonly counts = new Map<ValueKind, Map<string, number>>();

  constructor({ isRepair, format, runs, checks }: Job) {
    this.directive = new RegExp(`${obeyedKeyword}|^\\$?(?:${checks.prefixes.map(escapeRegex).join("|")}):`);
    this.isRepair = isRepair;
    this.clashPrefix = format["prefix-filecheck-ir-name"] ?? "";
    this.globalMark = isRepair && runs.some(({ settings }) => settings.enableVarScope) ? "$" : "";
  }

  /** Whether a repair avoids the name, since its definition would read as a directive. */
  avoids(name: string): boolean {
    return this.isRepair && this.directive.test(`${name}:`);
  }

  /** LLVM's scripts can give two values one name, or an invalid one. A repair does neither. */
  nameFor(value: Value, isTaken: (name: string) => boolean): string {
    const usual = this.usualName(value).replace(/[.-]/g, "_").toUpperCase();
    if (!this.isRepair) return usual;
    const stem = (isLocal(value.kind) ? "" : this.globalMark) + usual.replace(/\W|^(?=\d)/g, "_");
    let name = stem;
    for (let number = 1; isTaken(name) || this.avoids(name); number++) name = `${stem}_${number}`;
    return name;
  }

  private usualName({ kind, name }: Value): string {
    if (kind.isCounted) return kind.stem + this.count(kind, name);
    const bare = name.replace("!", "");
    if (/^\d+$/.test(bare)) return kind.stem + bare;
    const looksNumbered = this.clashPrefix && new RegExp(`^${kind.stem}\\d+$`, "i").test(bare);
    return looksNumbered ? this.clashPrefix + bare : bare;
  }

  private count(kind: ValueKind, name: string): number {
    const numbers = this.counts.get(kind) ?? new Map<string, number>();
    const number = numbers.get(name) ?? numbers.size + 1;
    this.counts.set(kind, numbers.set(name, number));
    return number;
  }
}

function spell(variable: Variable, name: string, { before, after }: Value): string {
  const { kind } = variable.value;
  const pattern = isLocal(kind) ? `${variable.before}.*${variable.after}` : kind.name;
  const definition = variable.isDefined ? "" : kind.isNumeric ? ":" : `:${pattern}`;
  variable.isDefined = true;
  return `${variable.before ? "" : before}[[${kind.isNumeric ? "#" : ""}${name}${definition}]]${variable.after ? "" : after}`;
}

/** The variables that the checks of one function can see. */
export class Scope {
  private readonly namer: Namer;
  private readonly globals: VisibleVariables;
  private readonly locals = new VariableTable();

  /** Adds to `globals` those that it meets. */
  constructor(namer: Namer, globals: VisibleVariables) {
    this.namer = namer;
    this.globals = globals;
  }

  /** Replaces values with variables, which are named as in `oldPatterns` where that can be. */
  generalize(
    lines: readonly string[],
    vocabulary: Vocabulary,
    oldPatterns: readonly string[] = [],
  ): string[] {
    const earlier = new Set(oldPatterns.length > 0 ? this.locals.names : []);
    const cut = lines.map((line) => vocabulary.cut(line));
    const variables = cut.map(({ values }) => values.map((value) => this.variableFor(value)));
    let renames: ReadonlyMap<string, string> | undefined;
    if (oldPatterns.length > 0) {
      const written = this.namer.isRepair ? writtenAfterRepair : writtenVariable;
      renames = stableNames(
        oldPatterns.map((pattern) => shapeOf(pattern, written)),
        cut.map(({ texts }, index) => ({
          text: texts.join(hole),
          names: variables[index].map(({ name }) => name),
        })),
        (name) => earlier.has(name) || this.globals.hasName(name),
      );
    }
    return cut.map(({ texts, values }, line) => {
      let text = texts[0];
      for (const [index, variable] of variables[line].entries()) {
        const oldName = renames?.get(variable.name);
        const name = oldName === undefined || this.namer.avoids(oldName) ? variable.name : oldName;
        text += spell(variable, name, values[index]) + texts[index + 1];
      }
      return text;
    });
  }

  private variableFor(value: Value): Variable {
    const table = isLocal(value.kind) ? this.locals : this.globals;
    const { before, after } = table === this.locals ? value : { before: "", after: "" };
    let variable = table.get(value);
    if (!variable) {
      const name = this.namer.nameFor(
        value,
        (other) => this.locals.names.has(other) || this.globals.hasName(other),
      );
      table.add((variable = { value, name, before, after, isDefined: false }));
    }
    if (variable.before !== before) variable.before = "";
    if (variable.after !== after) variable.after = "";
    return variable;
  }
}
