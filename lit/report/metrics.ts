import { compareText } from "../../support/order.ts";
import type { Metric, TestResult } from "../run/result.ts";

export function sortedMetrics(metrics: TestResult["metrics"] = {}): [name: string, metric: Metric][] {
  return Object.entries(metrics).sort(([a], [b]) => compareText(a, b));
}

/** What lit prints under a result line for the things that the test measured. */
export function renderMetrics({ test, metrics, microResults = [] }: TestResult): string {
  const stars = "*".repeat(10);
  const lines = sortedMetrics(metrics).map(([name, { text }]) => `${name}: ${text} \n`);
  let text = metrics ? `${stars} TEST '${test.name}' RESULTS ${stars}\n${lines.join("")}${stars}\n` : "";
  for (const micro of microResults.toSorted((a, b) => compareText(a.name, b.name))) {
    text += `*** MICRO-TEST: ${micro.name}\n`;
    for (const [name, metric] of sortedMetrics(micro.metrics)) text += `    ${name}:  ${metric.text} \n`;
  }
  return text;
}
