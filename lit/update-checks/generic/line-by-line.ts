// Writes a check for each line of any tool's output, and puts each section's checks beside its source.
import { partMarker } from "../../tools/split-file.ts";
import type { CheckRun } from "../capture.ts";
import type { Job, SourceLine } from "../mode.ts";
import { noteIndex, noteOpening } from "../note.ts";
import { choosePrefixes, conflictError } from "../shared-prefixes.ts";
import type { Language } from "./language.ts";
import { SectionKeys, sectionsOf } from "./sections.ts";

/** Every run's keys, each run's in its own order. */
function mergedKeys(lists: readonly (readonly string[])[]): string[] {
  const merged = [...lists[0]];
  const known = new Set(merged);
  for (const keys of lists.slice(1)) {
    for (const [index, key] of keys.entries()) {
      if (!known.has(key)) merged.splice(merged.indexOf(keys[index - 1]) + 1, 0, key);
      known.add(key);
    }
  }
  return merged;
}

function checksBySection(job: Job, language: Language): Map<string, string[]> {
  const sections = new Map(job.runs.map((run) => [run, sectionsOf(run, language, job)]));
  const lead = (prefix: string): string => `${job.comment} ${prefix}`.trimStart();
  const unused = new Set(job.checks.prefixes);
  const checks = new Map<string, string[]>();
  for (const key of mergedKeys([...sections.values()].map((own) => [...own.keys()]))) {
    const texts = new Map(job.runs.map((run) => [run, sections.get(run)?.get(key)?.join("\n") || undefined]));
    const { chosen, conflict } = choosePrefixes(job.runs, (run: CheckRun) => texts.get(run));
    if (conflict) throw conflictError(/ (.*) /.exec(key)?.[1] ?? "the output", conflict);
    for (const { prefix } of chosen) unused.delete(prefix);
    checks.set(
      key,
      chosen.flatMap(
        ({ prefix, run }) =>
          sections
            .get(run)
            ?.get(key)
            ?.map((check) => lead(prefix) + check) ?? [],
      ),
    );
  }
  // FileCheck rejects a prefix that has no check. This one can match nothing.
  if (!job.format["no-generate-body-for-unused-prefixes"])
    checks.set(
      "unused",
      [...unused].map((prefix) => `${lead(prefix)}-NOT: {{.^}}`),
    );
  return checks;
}

/** The index of the line that each section's checks go above. */
function placesIn(lines: readonly SourceLine[], language: Language): Map<string, number> {
  const keys = new SectionKeys();
  const places = new Map<string, number>();
  const afterComments = (start: number): number => {
    const found = lines.findIndex(
      ({ text }, index) => index >= start && /^\s*[\w#!"%@]/.test(text) && !/RUN:|NOTE:/.test(text),
    );
    return found < 0 ? lines.length : found;
  };
  const above = (index: number): number => {
    while (index > 0 && language.attachedComment?.test(lines[index - 1].text)) index--;
    return index;
  };
  if (language.isDivider) places.set(keys.first, above(afterComments(0)));
  for (const [index, { text }] of lines.entries()) {
    const name = language.sourceLabelOf(text);
    if (name !== undefined) places.set(keys.forLabel(name), above(index));
    else if (language.isDivider?.(text)) places.set(keys.forDivider(), index + 1);
  }
  return places;
}

export function generateLineByLine(job: Job, language: Language): string[] {
  const kept = job.source.filter(
    ({ text, format }) => !text.includes(noteOpening) && (format.disable || !job.checks.has(text)),
  );
  // Checks in a part for `split-file` would become input.
  const firstPart = kept.findIndex(({ text }) => partMarker.test(text));
  const end = firstPart < 0 ? kept.length : firstPart;
  const places = placesIn(kept.slice(0, end), language);
  const sections = [...checksBySection(job, language)];

  // Checks must stay in the order of the output. A section with no place of its own follows the one before.
  const inserted = new Map<number, string[][]>();
  let place = sections.map(([key]) => places.get(key)).find((found) => found !== undefined) ?? end;
  for (const [key, checks] of sections) {
    place = Math.max(place, places.get(key) ?? place);
    if (!inserted.has(place)) inserted.set(place, []);
    inserted.get(place)?.push(checks);
  }

  const lines = [
    ...kept.map(({ text, format }) => (format.disable ? text : job.checks.withoutTrailingCheck(text))),
    undefined,
  ].flatMap((text, index) => {
    const gap =
      index === kept.length && inserted.has(index) && kept[index - 1].text.trim() !== "" ? [""] : [];
    return [...gap, ...(inserted.get(index)?.flat() ?? []), ...(text === undefined ? [] : [text])];
  });
  return lines.toSpliced(noteIndex(lines), 0, job.note);
}
