import { groupBy } from "../../support/group-by.ts";
import type { CheckRun } from "./capture.ts";
import { UpdateError } from "./update-error.ts";

/** Two RUN lines that share a prefix and print different things. */
export interface Conflict {
  readonly prefix: string;
  readonly lines: readonly [number, number];
}

export function describeConflict(subject: string, { prefix, lines }: Conflict): string {
  return `the RUN lines at ${lines[0]} and ${lines[1]} share the prefix ${prefix} but disagree on ${subject}`;
}

export function conflictError(subject: string, conflict: Conflict): UpdateError {
  const advice = "which would be left without checks; give each RUN line a prefix of its own too";
  return new UpdateError(`${describeConflict(subject, conflict)}, ${advice}`, conflict.lines[1]);
}

export interface PrefixChoice {
  /** Each with one of the runs that it stands for. */
  readonly chosen: readonly { readonly prefix: string; readonly run: CheckRun }[];
  /** Set if some run is left without a prefix. */
  readonly conflict?: Conflict;
}

/** Covers each run once, with the most widely shared prefixes whose runs all give the same text. */
export function choosePrefixes(
  runs: readonly CheckRun[],
  textOf: (run: CheckRun) => string | undefined,
): PrefixChoice {
  const uses = runs.flatMap((run) => [...new Set(run.prefixes)].map((prefix) => ({ prefix, run })));
  const users = [...groupBy(uses, ({ prefix }) => prefix)].map(([prefix, own]) => {
    const sharing = own.map(({ run }) => run);
    return { prefix, sharing, dissenter: sharing.find((run) => textOf(run) !== textOf(sharing[0])) };
  });
  const open = new Set(runs.filter((run) => textOf(run) !== undefined));
  const chosen = [];
  for (const { prefix, sharing, dissenter } of users.toSorted(
    (a, b) => b.sharing.length - a.sharing.length,
  )) {
    if (dissenter || !sharing.every((run) => open.has(run))) continue;
    chosen.push({ prefix, run: sharing[0] });
    for (const run of sharing) open.delete(run);
  }
  const blocked = users.find(({ sharing }) => sharing.length > 1 && sharing.some((run) => open.has(run)));
  if (!blocked) return { chosen };
  const { prefix, sharing, dissenter = sharing[1] } = blocked;
  return { chosen, conflict: { prefix, lines: [sharing[0].lineNumber, dissenter.lineNumber] } };
}
