import { compareText } from "../../support/order.ts";
import { sourcePath, testName, type Test } from "../config/suite.ts";
import type { History } from "./history.ts";
import type { NamePattern, SelectionOptions, TestOrder } from "./options.ts";
import type { TestIdentity } from "./result.ts";

/** A discovered test, with what selection and reporting need to know of it. */
export interface Candidate {
  readonly test: Test;
  readonly identity: TestIdentity;
  /** See `History.previous`. */
  readonly previous: number;
}

const shardPreviewLength = 3;

/** In order of name, which is the same on every machine. */
export function candidatesOf(tests: readonly Test[], history: History): Candidate[] {
  return tests
    .map((test) => ({
      test,
      identity: {
        name: testName(test),
        suiteName: test.suite.name,
        pathInSuite: test.pathInSuite,
        sourcePath: test.python?.filePath ?? sourcePath(test),
      },
      previous: history.previous(test),
    }))
    .sort((a, b) => compareText(a.identity.name, b.identity.name));
}

function matches(pattern: NamePattern, name: string): boolean {
  return pattern instanceof RegExp ? name.search(pattern) >= 0 : pattern(name);
}

export function applyFilters(candidates: readonly Candidate[], options: SelectionOptions): Candidate[] {
  const { filter, filterOut, filterFailed } = options;
  return candidates.filter(
    ({ identity: { name }, previous }) =>
      (!filter || matches(filter, name)) &&
      (!filterOut || !matches(filterOut, name)) &&
      (!filterFailed || previous < 0),
  );
}

export function takeShard(
  candidates: readonly Candidate[],
  { index, count }: NonNullable<SelectionOptions["shard"]>,
): { members: Candidate[]; description: string } {
  const members = candidates.filter((_, position) => position % count === index - 1);
  const preview = members.slice(0, shardPreviewLength).map((_, k) => String(count * k + index));
  if (members.length > shardPreviewLength) preview.push("...");
  const description =
    `Selecting shard ${index}/${count} = size ${members.length}/${candidates.length} = ` +
    `tests #(${count}*k)+${index} = [${preview.join(", ")}]`;
  return { members, description };
}

/** Reorders candidates that are in order of name. */
export function inOrder(candidates: readonly Candidate[], order: TestOrder = "smart"): readonly Candidate[] {
  if (order === "lexical") return candidates;
  if (order === "random") {
    const keyed = candidates.map((candidate) => ({ candidate, key: Math.random() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ candidate }) => candidate);
  }
  return candidates.toSorted(
    (a, b) => Number(b.previous < 0) - Number(a.previous < 0) || Math.abs(b.previous) - Math.abs(a.previous),
  );
}

export function withFirst(
  candidates: readonly Candidate[],
  names: readonly string[] = [],
): readonly Candidate[] {
  if (names.length === 0) return candidates;
  const first = new Set(names);
  return candidates.toSorted(
    (a, b) => Number(first.has(b.identity.name)) - Number(first.has(a.identity.name)),
  );
}
