// Gives new checks the variable names of the old ones, so that a diff shows only what changed.
// The choices are those of LLVM's scripts, ties included, because both must write the same bytes.
import { alignLines, pairInOrder } from "./align-lines.ts";

/** A check with its variables taken out. */
export interface Shape {
  /** Has `hole` in place of each variable. */
  readonly text: string;
  readonly names: readonly string[];
}

export const hole = "\0";

/** A chain of lines that look alike settles one line in each round. After this many, lines pair up in order. */
const mostRounds = 250;

/** Pairs of an old and a new line that can all be made equal, and the renaming that does it. */
class Agreement {
  readonly pairs: (readonly [number, number])[] = [];
  /** From new names to old ones. */
  readonly renames = new Map<string, string>();
  private readonly oldNames = new Set<string>();

  allows(name: string, oldName: string): boolean {
    return this.renames.has(name) ? this.renames.get(name) === oldName : !this.oldNames.has(oldName);
  }

  add(name: string, oldName: string): void {
    this.renames.set(name, oldName);
    this.oldNames.add(oldName);
  }
}

function largest(agreements: readonly Agreement[]): Agreement | undefined {
  let best = agreements.at(0);
  for (const other of agreements) if (best && other.pairs.length > best.pairs.length) best = other;
  return best;
}

class Renaming {
  readonly settled = new Map<string, string>();
  private readonly given = new Set<string>();
  private readonly isReserved: (name: string) => boolean;
  private readonly before: readonly Shape[];
  private readonly after: readonly Shape[];

  constructor(before: readonly Shape[], after: readonly Shape[], isReserved: (name: string) => boolean) {
    this.before = before;
    this.after = after;
    this.isReserved = isReserved;
    for (const { names } of after)
      for (const name of names) if (isReserved(name)) this.settled.set(name, name);
  }

  /** Settles the names of as many lines as can be, then of those in between, which now look less alike. */
  match(oldStart: number, oldEnd: number, newStart: number, newEnd: number, round = 1): void {
    if (oldStart === oldEnd || newStart === newEnd) return;
    const look = ({ text }: Shape, names: (string | undefined)[]): string =>
      `${text.trim()}\n${names.join()}`;
    const oldLooks = this.before.slice(oldStart, oldEnd).map((shape) =>
      look(
        shape,
        shape.names.map((name) => (this.isTaken(name) ? name : undefined)),
      ),
    );
    const newLooks = this.after.slice(newStart, newEnd).map((shape) =>
      look(
        shape,
        shape.names.map((name) => this.settled.get(name)),
      ),
    );
    const isLast = round === mostRounds;
    const pairs = (isLast ? pairInOrder : alignLines)(oldLooks, newLooks);
    const best = largest(this.group(pairs.map(([a, b]) => [oldStart + a, newStart + b])));
    if (!best) return;

    for (const [name, oldName] of best.renames) this.settle(name, oldName);
    if (isLast) return;
    let [oldFrom, newFrom] = [oldStart, newStart];
    for (const [oldLine, newLine] of [...best.pairs, [oldEnd, newEnd]]) {
      this.match(oldFrom, oldLine, newFrom, newLine, round + 1);
      [oldFrom, newFrom] = [oldLine + 1, newLine + 1];
    }
  }

  /** The remaining variables keep their own names or, where those have gone, count up from them. */
  finish(): void {
    const open = [...new Set(this.after.flatMap(({ names }) => names))].filter(
      (name) => !this.settled.has(name),
    );
    const displaced = open.filter((name) => this.isTaken(name));
    for (const name of open) if (!this.isTaken(name)) this.settle(name, name);
    const skips = new Map<string, number>();
    for (const name of displaced) {
      const stem = name.replace(/\d+$/, "");
      this.settle(name, this.firstFree(stem, Number(name.slice(stem.length) || 1), skips));
    }
  }

  private isTaken(name: string): boolean {
    return this.given.has(name) || this.isReserved(name);
  }

  /** Remembers how far each search has had to go, or a long run of taken numbers would be walked again and again. */
  private firstFree(stem: string, start: number, skips: Map<string, number>): string {
    const passed: string[] = [];
    let number = start;
    while (this.isTaken(stem + number)) {
      passed.push(stem + number);
      number = skips.get(stem + number) ?? number + 1;
    }
    for (const name of passed) skips.set(name, number);
    return stem + number;
  }

  private settle(name: string, finalName: string): void {
    this.settled.set(name, finalName);
    this.given.add(finalName);
  }

  /** Puts each pair in the largest agreement that it fits, or in a new one. */
  private group(pairs: readonly (readonly [number, number])[]): Agreement[] {
    const agreements: Agreement[] = [];
    for (const pair of pairs) {
      const needed = this.renamesFor(this.before[pair[0]], this.after[pair[1]]);
      if (!needed) continue;
      const fitting = agreements.filter((other) =>
        needed.every(([name, oldName]) => other.allows(name, oldName)),
      );
      const chosen = largest(fitting) ?? new Agreement();
      if (fitting.length === 0) agreements.push(chosen);
      chosen.pairs.push(pair);
      for (const [name, oldName] of needed) chosen.add(name, oldName);
    }
    return agreements;
  }

  /** What would make two lines equal, if anything can. */
  private renamesFor(oldLine: Shape, newLine: Shape): [string, string][] | undefined {
    const own = new Agreement();
    for (const [index, name] of newLine.names.entries()) {
      const oldName = oldLine.names[index];
      if (this.settled.get(name) === oldName) continue;
      if (this.settled.has(name) || this.isTaken(oldName) || !own.allows(name, oldName)) return undefined;
      own.add(name, oldName);
    }
    return [...own.renames];
  }
}

function isSame(first: Shape, second: Shape): boolean {
  return first.text.trim() === second.text.trim() && first.names.join() === second.names.join();
}

/** Maps the names in `after` that change to those to write. A reserved name stays what it is, and goes to no other. */
export function stableNames(
  before: readonly Shape[],
  after: readonly Shape[],
  isReserved: (name: string) => boolean,
): ReadonlyMap<string, string> {
  if (before.length === after.length && before.every((shape, index) => isSame(shape, after[index])))
    return new Map();
  const renaming = new Renaming(before, after, isReserved);
  renaming.match(0, before.length, 0, after.length);
  renaming.finish();
  return renaming.settled;
}

/** `variable` finds a whole variable, and has its name as the first group. */
export function shapeOf(pattern: string, variable: RegExp): Shape {
  const names: string[] = [];
  const text = pattern.replace(variable, (_, name: string) => {
    names.push(name);
    return hole;
  });
  return { text, names };
}
