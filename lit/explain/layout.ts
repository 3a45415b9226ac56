import { layOutCommand } from "../../filecheck/display/command.ts";
import { layOutMismatches } from "../../filecheck/display/diff.ts";
import { clip, describePlace, layOutNotice } from "../../filecheck/display/notices.ts";
import {
  cutUp,
  plainText,
  segment,
  wrap,
  type Layout,
  type StyledLine,
} from "../../filecheck/display/styled-text.ts";
import { quote } from "../../support/quote.ts";
import type { Explanation, FailedCommand } from "./explanation.ts";

function layOutOutput({ name, ending, output }: FailedCommand, width: number): StyledLine[] {
  const title = `${name} ${ending}${output.length > 0 ? ", and printed:" : ", and printed nothing"}`;
  const rows = output.flatMap((line) => cutUp([segment(line.replaceAll("\t", "  "))], width - 4));
  return [
    ...wrap([segment(title, "faint")], width, 2),
    ...rows.map((row) => [segment("  | ", "faint"), ...row]),
  ];
}

/** A tool's own error comes first: it is the likelier cause of whatever FileCheck found. */
export function layOutExplanation(explanation: Explanation, layout: Layout): StyledLine[] {
  const { message, runLine, commands, repeat } = explanation;
  const { width, cwd } = layout;
  const mismatches = explanation.mismatches.filter(({ cause }) => cause !== "empty-input");
  const startsAtRunLine = mismatches.at(0)?.message !== message;
  const runText = runLine.text.replace(/^.*?(?=RUN:)/, "");
  const place = { file: runLine.file, line: runLine.line };
  return [
    ...(startsAtRunLine ? layOutNotice({ severity: "error", message, place, excerpt: runText }, layout) : []),
    ...commands.flatMap((command) => layOutOutput(command, width)),
    ...layOutMismatches({ ...explanation, mismatches }, layout),
    ...(startsAtRunLine ? [] : [clip([segment(`${describePlace(place, cwd)}: ${runText}`, "faint")], width)]),
    ...(repeat ? layOutCommand("repeat:", repeat.map(quote), width) : []),
  ];
}

/** The explanation for a report that has no styles. */
export function explanationText(explanation: Explanation, cwd: string): string {
  return plainText(layOutExplanation(explanation, { width: Infinity, isStyled: false, cwd }));
}
