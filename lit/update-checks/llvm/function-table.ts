import type { CheckRun } from "../capture.ts";
import type { Conflict } from "../shared-prefixes.ts";

export interface OutputFunction {
  readonly name: string;
  /** After filters and scrubbing. */
  readonly body: string;
}

/** Gives a function whose checks suit both, if there is one. */
export type Merge<Printed> = (first: Printed, second: Printed) => Printed | undefined;

type Entry<Printed> =
  | { readonly agreed: Printed; readonly conflict?: undefined }
  | { readonly agreed?: undefined; readonly conflict: Conflict };

/** For each prefix, what all of its runs agree that each function looks like. */
export class FunctionTable<Printed extends OutputFunction> {
  private readonly byPrefix = new Map<
    string,
    { first: CheckRun; names: string[]; entries: Map<string, Entry<Printed>> }
  >();
  private readonly merge: Merge<Printed>;

  constructor(merge: Merge<Printed>) {
    this.merge = merge;
  }

  add(run: CheckRun, functions: readonly Printed[]): void {
    for (const prefix of run.prefixes) {
      const known = this.byPrefix.get(prefix) ?? {
        first: run,
        names: [...new Set(functions.map(({ name }) => name))],
        entries: new Map<string, Entry<Printed>>(),
      };
      this.byPrefix.set(prefix, known);
      const { first, entries } = known;
      const conflict: Conflict = { prefix, lines: [first.lineNumber, run.lineNumber] };
      for (const found of functions) {
        const entry = entries.get(found.name);
        if (entry?.conflict) continue;
        const agreed = entry ? this.merge(entry.agreed, found) : first === run ? found : undefined;
        entries.set(found.name, agreed ? { agreed } : { conflict });
      }
    }
  }

  /** Undefined if no run with this prefix printed the function. */
  get(prefix: string, name: string): Entry<Printed> | undefined {
    return this.byPrefix.get(prefix)?.entries.get(name);
  }

  /** In the order of the prefix's first run. */
  namesUnder(prefix: string): string[] {
    return this.byPrefix.get(prefix)?.names ?? [];
  }
}
