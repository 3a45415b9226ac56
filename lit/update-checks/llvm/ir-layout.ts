// Puts checks at the top of each function of an IR file.
import { appendAll } from "../../../support/lines.ts";
import type { Job, SourceLine } from "../mode.ts";
import type { FunctionChecks } from "./function-checks.ts";
import { definedFunction, isSpacer, rewrite } from "./source-lines.ts";

export interface IrLayout {
  /** What becomes of a line in a function that is kept. */
  inside?(text: string): string;
  /** What takes the place of any other line, the functions that are not updated aside. */
  outside?(line: SourceLine, previousWasDropped: boolean): string[];
}

export function layOutIr(
  job: Job,
  functions: Pick<FunctionChecks, "checksFor">,
  layout: IrLayout = {},
): string[] {
  let place: "outside" | "top" | "body" | "other function" = "outside";
  let name = "";
  let previousWasDropped = false;
  return rewrite(job, (line, output) => {
    const { text, format } = line;
    const isCheck = job.checks.has(text);
    if (place === "top") {
      // The author's comments stay above the checks.
      if (text === "") return;
      if (!isCheck && text.trimStart().startsWith(";")) return void output.push(text);
      appendAll(output, functions.checksFor(name, format));
      place = "body";
    }

    const length = output.length;
    if (place === "outside") {
      appendAll(output, layout.outside?.(line, previousWasDropped) ?? [text]);
      name = definedFunction(text) ?? "";
      if (name) place = format.function === undefined || format.function === name ? "top" : "other function";
    } else if (place === "other function" && isCheck) {
      output.push(text);
    } else if (place === "other function" || !(isCheck || isSpacer(text, ";"))) {
      output.push(layout.inside?.(text) ?? text);
      if (text.trim() === "}") place = "outside";
    }
    previousWasDropped = output.length === length;
  });
}
