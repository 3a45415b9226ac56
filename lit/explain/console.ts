import { layOutNotice } from "../../filecheck/display/notices.ts";
import type { Layout, StyledLine } from "../../filecheck/display/styled-text.ts";
import { layoutFor, terminalText } from "../../filecheck/display/terminal.ts";
import type { Output, ToolContext } from "../../support/tool.ts";
import type { Annotation, TestResult } from "../run/result.ts";
import { layOutExplanation } from "./layout.ts";

type Surroundings = Pick<ToolContext, "env" | "cwd">;

function layOutAnnotation({ path, line, column, ...notice }: Annotation, layout: Layout): StyledLine[] {
  return layOutNotice({ ...notice, place: { file: path, line, column } }, layout);
}

export function renderAnnotations(
  annotations: readonly Annotation[],
  output: Output,
  context: Surroundings,
): string {
  const layout = layoutFor(output, context);
  return terminalText(
    annotations.flatMap((annotation) => layOutAnnotation(annotation, layout)),
    layout,
  );
}

/** Gives the function that says why a test failed or did not run. Warnings wait for the end of the run. */
export function explainer(output: Output, context: Surroundings): (result: TestResult) => string {
  return ({ explanation, annotations = [] }) => {
    // An explanation stands for the first annotation.
    const others = annotations.slice(explanation ? 1 : 0).filter(({ severity }) => severity !== "warning");
    if (!explanation && others.length === 0) return "";
    const layout = layoutFor(output, context);
    const explained = explanation ? terminalText(layOutExplanation(explanation, layout), layout) : "";
    return `${explained}${renderAnnotations(others, output, context)}\n`;
  };
}
