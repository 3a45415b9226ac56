import { dirname } from "node:path";
import { isWithin } from "../../support/paths.ts";
import type { Plan } from "./plan.ts";

/** Who wrote a file that changed, as far as can be told. A test may have, if it changed during a run. */
export type Changes = ReadonlyMap<string, "user" | "perhaps-test">;

/** The folder whose tests may read a file that no command names, such as an included one. */
function readersOf(path: string): string {
  return /^(.*?)\/Inputs\//.exec(path)?.[1] ?? dirname(path);
}

/** The names of the tests that the changes may give another result. */
export function affectedTests(before: Plan, after: Plan, changes: Changes): string[] {
  const earlier = new Map(before.tests.map(({ name, files }) => [name, files]));
  const named = new Set([...before.tests, ...after.tests].flatMap(({ files }) => files));
  const folders = [...changes]
    .filter(([path, author]) => author === "user" && !named.has(path))
    .filter(([path]) => after.folders.some((folder) => isWithin(folder, path)))
    .map(([path]) => readersOf(path));
  const isChanged = (files: readonly string[] | undefined): boolean =>
    files?.some((file) => changes.has(file)) ?? true;
  return after.tests
    .filter(
      ({ name, source, files }) =>
        isChanged(files) ||
        isChanged(earlier.get(name)) ||
        folders.some((folder) => isWithin(folder, source)),
    )
    .map(({ name }) => name);
}
