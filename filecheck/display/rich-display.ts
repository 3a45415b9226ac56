// All that the command does beyond LLVM's. It is a file of its own, so that a piped run never loads it.
import { decodeText, toByteString } from "../../support/bytes.ts";
import { quote } from "../../support/quote.ts";
import type { ToolContext } from "../../support/tool.ts";
import { explainRun } from "../explain/explain-run.ts";
import type { NamedFile } from "../files.ts";
import type { Finding } from "../lint/finding.ts";
import { lintCheckFile, vocabularyFor } from "../lint/lint-checks.ts";
import { LintedFile } from "../lint/linted-file.ts";
import type { FileCheckRun } from "../run.ts";
import type { Settings } from "../settings.ts";
import { defaultPrefixes } from "../syntax/prefixes.ts";
import { layOutCommand } from "./command.ts";
import { layOutMismatches } from "./diff.ts";
import { layOutNotice, noticeOf } from "./notices.ts";
import type { Layout } from "./styled-text.ts";
import { layoutFor, terminalText } from "./terminal.ts";

export function lint(checkFile: NamedFile, { checkPrefixes, commentPrefixes }: Settings): Finding[] {
  const file = new LintedFile(decodeText(checkFile.name), toByteString(checkFile.read()));
  const prefixes = checkPrefixes.length > 0 ? checkPrefixes : defaultPrefixes.check;
  return lintCheckFile(file, vocabularyFor(prefixes, commentPrefixes));
}

/** Writes to a run's standard error. */
export class Display {
  private readonly context: ToolContext;
  private readonly layout: Layout;

  /** `isColored` overrides what the terminal and the environment suggest. */
  constructor(context: ToolContext, isColored?: boolean) {
    const layout = layoutFor(context.stderr, context);
    this.context = context;
    this.layout = { ...layout, isStyled: isColored ?? layout.isStyled };
  }

  showFindings(findings: readonly Finding[], severity: "error" | "warning"): void {
    const lines = findings.flatMap((finding) => layOutNotice(noticeOf(finding, severity), this.layout));
    this.context.stderr.write(terminalText(lines, this.layout));
  }

  showFailure(run: FileCheckRun, readsStdin: boolean): void {
    const { layout, context } = this;
    const words = ["ts-filecheck", ...context.args.map(quote)];
    const repeat = layOutCommand(readsStdin ? "repeat, on the same input:" : "repeat:", words, layout.width);
    context.stderr.write(terminalText([...layOutMismatches(explainRun(run), layout), ...repeat], layout));
  }
}
