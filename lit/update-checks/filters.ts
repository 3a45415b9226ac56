import { decodeText, type ByteString } from "../../support/bytes.ts";
import { PythonPattern } from "../script/python/pattern.ts";
import type { Filter, Format } from "./format-options.ts";

function matches({ source }: Filter, line: ByteString): boolean {
  return PythonPattern.of(source).occursIn(decodeText(line));
}

/** Whether lines can be missing between those that are checked. */
export function leavesGaps({ filters }: Format): boolean {
  return filters.some(({ kind }) => kind !== "filter-out-after");
}

/** The lines of one function that are to be checked. The first filter that matches a line decides. */
export function applyFilters(lines: readonly ByteString[], { filters }: Format): readonly ByteString[] {
  const stops = filters.filter(({ kind }) => kind === "filter-out-after");
  const choosers = filters.filter((filter) => !stops.includes(filter));
  const keepsOthers = choosers.every(({ kind }) => kind === "filter-out");
  const last = lines.findIndex((line) => stops.some((stop) => matches(stop, line)));
  return lines.slice(0, last < 0 ? undefined : last + 1).filter((line) => {
    const decisive = choosers.find((filter) => matches(filter, line));
    return decisive ? decisive.kind === "filter" : keepsOthers;
  });
}
