// Writes a check for each line of any tool's output, and puts each section's checks beside its source.
import { appendAll } from "../../../support/lines.ts";
import { partMarker } from "../../tools/split-file.ts";
import type { CheckRun } from "../capture.ts";
import type { Job, SourceLine } from "../mode.ts";
import { noteIndex, noteOpening } from "../note.ts";
import { choosePrefixes, conflictError } from "../shared-prefixes.ts";
import type { Language } from "./language.ts";
import { specialTextOf } from "./patterns.ts";
import { SectionKeys, sectionsOf } from "./sections.ts";

/** Every run's keys, each run's in its own order. */
function mergedKeys(lists: readonly (readonly string[])[]): string[] {
  // A linked list, in which a new key goes just after the one that it follows in its own run.
  const next = new Map<string | undefined, string | undefined>();
  for (const keys of lists) {
    for (const [index, key] of keys.entries()) {
      if (next.has(key)) continue;
      next.set(key, next.get(keys[index - 1]));
      next.set(keys[index - 1], key);
    }
  }
  const merged: string[] = [];
  for (let key = next.get(undefined); key !== undefined; key = next.get(key)) merged.push(key);
  return merged;
}

function checksBySection(job: Job, language: Language): Map<string, string[]> {
  const special = specialTextOf(job, language);
  const sections = new Map(job.runs.map((run) => [run, sectionsOf(run, language, job, special)]));
  const withPrefix = (prefix: string, checks: readonly string[]): string[] =>
    checks.map((check) => `${job.comment} ${prefix}${check}`.trimStart());
  const unused = new Set(job.checks.prefixes);
  const checks = new Map<string, string[]>();
  for (const key of mergedKeys([...sections.values()].map((own) => [...own.keys()]))) {
    const sectionOf = (run: CheckRun): string[] => sections.get(run)?.get(key) ?? [];
    const texts = new Map(job.runs.map((run) => [run, sectionOf(run).join("\n") || undefined]));
    const { chosen, conflict } = choosePrefixes(job.runs, (run) => texts.get(run));
    if (conflict) throw conflictError(SectionKeys.labelIn(key) ?? "the output", conflict);
    for (const { prefix } of chosen) unused.delete(prefix);
    const written = chosen.flatMap(({ prefix, run }) => withPrefix(prefix, sectionOf(run)));
    checks.set(key, written);
  }
  // FileCheck rejects a prefix that has no check. This one can match nothing.
  const placeholders = [...unused].flatMap((prefix) => withPrefix(prefix, ["-NOT: {{.^}}"]));
  if (!job.format["no-generate-body-for-unused-prefixes"]) checks.set("unused", placeholders);
  return checks;
}

/** The index of the line that each section's checks go above. */
function placesIn(lines: readonly SourceLine[], language: Language): Map<string, number> {
  const keys = new SectionKeys();
  const places = new Map<string, number>();
  const firstCode = lines.findIndex(({ text }) => /^\s*[\w#!"%@]/.test(text) && !/RUN:|NOTE:/.test(text));
  const above = (index: number): number => {
    while (index > 0 && language.attachedComment?.test(lines[index - 1].text)) index--;
    return index;
  };
  if (language.isDivider) places.set(keys.first, above(firstCode < 0 ? lines.length : firstCode));
  for (const [index, { text }] of lines.entries()) {
    const name = language.sourceLabelOf(text);
    if (name !== undefined) places.set(keys.forLabel(name), above(index));
    else if (language.isDivider?.(text)) places.set(keys.forDivider(), index + 1);
  }
  return places;
}

/** The checks that go above each line. They stay in the order of the output, so some follow the section before. */
function checksByPlace(
  sections: ReadonlyMap<string, readonly string[]>,
  places: ReadonlyMap<string, number>,
  end: number,
): Map<number, string[]> {
  const byPlace = new Map<number, string[]>();
  let place = [...sections.keys()].map((key) => places.get(key)).find((found) => found !== undefined) ?? end;
  for (const [key, checks] of sections) {
    place = Math.max(place, places.get(key) ?? place);
    const group = byPlace.get(place) ?? [];
    byPlace.set(place, group);
    appendAll(group, checks);
  }
  return byPlace;
}

export function generateLineByLine(job: Job, language: Language): string[] {
  const kept = job.source.filter(
    ({ text, format }) => !text.includes(noteOpening) && (format.disable || !job.checks.has(text)),
  );
  // Checks in a part for `split-file` would become input.
  const firstPart = kept.findIndex(({ text }) => partMarker.test(text));
  const end = firstPart < 0 ? kept.length : firstPart;
  const checks = checksByPlace(checksBySection(job, language), placesIn(kept.slice(0, end), language), end);

  const lines = kept.flatMap(({ text, format }, index) => [
    ...(checks.get(index) ?? []),
    format.disable ? text : job.checks.withoutTrailingCheck(text),
  ]);
  const last = checks.get(kept.length);
  if (last && lines.at(-1)?.trim() !== "") lines.push("");
  appendAll(lines, last ?? []);
  return lines.toSpliced(noteIndex(lines), 0, job.note);
}
