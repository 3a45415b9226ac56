import type { ToolContext } from "../../support/tool.ts";
import type { RunSummary } from "./events.ts";

export type Render = (summary: RunSummary, context: Pick<ToolContext, "cwd" | "env">) => string;

export interface ReportFormat {
  /** Whether it shows the logs of tests that did not fail. */
  readonly wantsEveryOutput?: boolean;
  /** Whether it shows the cause of a failure, or the line at fault. */
  readonly wantsExplanations?: boolean;
  load(): Promise<Render>;
}

/** The reports that are written when a run ends. Each is loaded only when it is asked for. */
export const reportFormats = {
  text: { load: async () => (await import("./formats/text.ts")).renderText },
  junit: { wantsExplanations: true, load: async () => (await import("./formats/junit.ts")).renderJunit },
  xunit: { load: async () => (await import("./formats/junit.ts")).renderXunit },
  tap: { wantsExplanations: true, load: async () => (await import("./formats/tap.ts")).renderTap },
  json: { wantsEveryOutput: true, load: async () => (await import("./formats/json.ts")).renderJson },
  resultdb: { wantsEveryOutput: true, load: async () => (await import("./formats/json.ts")).renderResultDb },
  "time-trace": { load: async () => (await import("./formats/json.ts")).renderTimeTrace },
  github: {
    wantsExplanations: true,
    load: async () => (await import("./formats/github.ts")).renderAnnotations,
  },
  markdown: {
    wantsExplanations: true,
    load: async () => (await import("./formats/markdown.ts")).renderMarkdown,
  },
  html: { wantsExplanations: true, load: async () => (await import("./html/page.ts")).renderPage },
  results: {
    wantsExplanations: true,
    wantsEveryOutput: true,
    load: async () => (await import("./formats/results.ts")).renderResults,
  },
} satisfies Record<string, ReportFormat>;

export type ReporterName = keyof typeof reportFormats;

export const reporterNames = Object.keys(reportFormats) as ReporterName[];

export interface ReporterRequest {
  readonly name: ReporterName;
  /** Standard output by default. */
  readonly file?: string;
}
