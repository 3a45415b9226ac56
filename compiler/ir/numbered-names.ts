import type { Type } from "./types.ts";

/** The globals `stem.0`, `stem.1` and so on, as far as they have been looked at. */
interface Series {
  count: number;
  /** The first of each type. */
  readonly numbers: Map<Type, number>;
}

/** Tells apart, by a last number, the globals whose names would be the same but whose types differ. */
export class NumberedNames {
  private readonly series = new Map<string, Series>();
  private readonly typeOf: (name: string) => Type | undefined;

  constructor(typeOf: (name: string) => Type | undefined) {
    this.typeOf = typeOf;
  }

  /** The first name that is free or has this type. */
  nameFor(stem: string, type: Type): string {
    const series = this.series.get(stem) ?? { count: 0, numbers: new Map<Type, number>() };
    this.series.set(stem, series);
    for (; !series.numbers.has(type); series.count++) {
      const taken = this.typeOf(`${stem}.${series.count}`);
      if (!taken) break;
      if (!series.numbers.has(taken)) series.numbers.set(taken, series.count);
    }
    return `${stem}.${series.numbers.get(type) ?? series.count}`;
  }

  /** Call it when a global gives up its name. */
  release(name: string): void {
    const dot = name.lastIndexOf(".");
    const stem = name.slice(0, dot);
    if (Number(name.slice(dot + 1)) < (this.series.get(stem)?.count ?? 0)) this.series.delete(stem);
  }
}
