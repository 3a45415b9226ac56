import { decodeText, withoutByteOrderMark } from "../../support/bytes.ts";
import type { Annotation, Verdict } from "../run/result.ts";
import type { Decided } from "../script/prepare.ts";
import { readTest } from "../script/read-test.ts";
import { failedCommandIn, type ScriptResult } from "../shell/index.ts";

/** None if the file cannot be read. */
export function linesOf(path: string): string[] {
  return decodeText(withoutByteOrderMark(readTest(path) ?? "")).split(/\r?\n/);
}

/** The part of a verdict that holds these. */
export function annotated(annotations: readonly Annotation[]): Pick<Verdict, "annotations"> {
  return annotations.length > 0 ? { annotations } : {};
}

/** Points at the lines that kept a test from running. */
export function annotateCauses(path: string, { code, causes, message }: Decided): Annotation[] {
  const lines = causes.length > 0 ? linesOf(path) : [];
  return causes.map(({ line, text }) =>
    code === "UNRESOLVED"
      ? { severity: "error", path, line, message: text, excerpt: lines[line - 1] }
      : { severity: "note", path, line, message, excerpt: lines[line - 1] },
  );
}

/** bash announces each line on stderr before it runs it. */
function lastAnnouncedLine({ streams }: ScriptResult): number | undefined {
  const announcement = [...(streams?.stderr.toString().matchAll(/ # RUN: at line (\d+)$/gm) ?? [])].at(-1);
  return announcement && Number(announcement[1]);
}

/** Points at the RUN line at which a script stopped. */
export function annotateFailedLine(path: string, result: ScriptResult): Annotation[] {
  const { unparsable, lines, timedOut, exitCode } = result;
  const line = (unparsable ?? lines.at(-1)?.line)?.lineNumber ?? lastAnnouncedLine(result);
  if (line === undefined || (exitCode === 0 && !timedOut)) return [];
  const failed = failedCommandIn(result);
  const ending = timedOut ? "reached the time limit" : `failed with exit status ${exitCode}`;
  const message = unparsable
    ? "This RUN line cannot be parsed"
    : `${failed?.words[0] ?? "This RUN line"} ${ending}`;
  return [{ severity: "error", path, line, message }];
}
