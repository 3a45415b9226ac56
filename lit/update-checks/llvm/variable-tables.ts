import type { Value } from "./value-kinds.ts";

export interface Variable {
  readonly value: Value;
  readonly name: string;
  /** The text around a local value that is the same at every use, and so is captured with it. */
  before: string;
  after: string;
  isDefined: boolean;
}

function keyOf({ kind, name }: Value): string {
  return kind.sigil + name;
}

/** Variables by the values that they stand for. */
export class VariableTable {
  private readonly byValue = new Map<string, Variable>();
  readonly names = new Set<string>();

  get(value: Value): Variable | undefined {
    return this.byValue.get(keyOf(value));
  }

  add(variable: Variable): void {
    this.byValue.set(keyOf(variable.value), variable);
    this.names.add(variable.name);
  }

  values(): Value[] {
    return Array.from(this.byValue.values(), ({ value }) => value);
  }
}

/** Several tables as one, with no copy made. The last wins, and takes what is added. */
export class VisibleVariables {
  private readonly lastFirst: readonly VariableTable[];

  constructor(tables: readonly VariableTable[]) {
    this.lastFirst = tables.toReversed();
  }

  get(value: Value): Variable | undefined {
    for (const table of this.lastFirst) {
      const variable = table.get(value);
      if (variable) return variable;
    }
    return undefined;
  }

  add(variable: Variable): void {
    this.lastFirst[0].add(variable);
  }

  hasName(name: string): boolean {
    return this.lastFirst.some((table) => table.names.has(name));
  }

  values(): Value[] {
    return this.lastFirst.flatMap((table) => table.values());
  }
}

/** The variables that outlive a function, by the prefix under which they were defined. */
export class GlobalVariables {
  private readonly byPrefix = new Map<string, VariableTable>();

  /** Those of some prefixes. New ones go under the last. */
  under(prefixes: readonly string[]): VisibleVariables {
    return new VisibleVariables(
      prefixes.map((prefix) => {
        const table = this.byPrefix.get(prefix) ?? new VariableTable();
        this.byPrefix.set(prefix, table);
        return table;
      }),
    );
  }
}
