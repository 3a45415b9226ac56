import { relative } from "node:path";
import { toBytes } from "../../support/bytes.ts";
import { isWithin } from "../../support/paths.ts";
import type { ToolContext } from "../../support/tool.ts";
import { TerminalProgress } from "../report/progress.ts";
import type { UpdateResult } from "./request.ts";
import type { UpdateListener } from "./update-files.ts";

/** A shorter run shows no progress. Off a terminal, this is also the time between its lines. */
const patienceMilliseconds = { terminal: 500, log: 5000 };

/** Tells the user about each file. Differences go to standard output, and all else to standard error. */
export class UpdateReport implements UpdateListener {
  readonly counts: Record<UpdateResult["status"], number> = {
    changed: 0,
    unchanged: 0,
    skipped: 0,
    failed: 0,
  };
  private readonly context: ToolContext;
  private readonly changedWord: string;
  private readonly isVerbose: boolean;
  private readonly progress: TerminalProgress | undefined;
  private quietSince = Date.now();
  private total = 0;
  private done = 0;

  constructor(context: ToolContext, { isDryRun = false, isVerbose = false }) {
    this.context = context;
    this.changedWord = isDryRun ? "out of date" : "updated";
    this.isVerbose = isVerbose;
    this.progress = TerminalProgress.on(context.stderr, context.env, "Updating checks");
  }

  onStart(count: number): void {
    this.total = count;
  }

  onResult(path: string, result: UpdateResult, isNamed: boolean): void {
    const { cwd, stdout, stderr } = this.context;
    const name = isWithin(cwd, path) ? relative(cwd, path) : path;
    this.counts[result.status]++;
    this.done++;
    const messages = this.messagesFor(name, result, isNamed);
    if (messages.length > 0) this.progress?.clear();
    for (const message of messages) stderr.write(`${message}\n`);
    if (result.diff) {
      stdout.write(`--- ${name}\n+++ ${name}\n`);
      stdout.write(toBytes(result.diff));
    }
    this.showProgress(name);
  }

  finish(): void {
    this.progress?.clear();
    if (this.done < this.total)
      this.context.stderr.write(
        `interrupted, with ${this.total - this.done} of ${this.total} files not done\n`,
      );
    if (this.total <= 1) return;
    const { changed, unchanged, skipped, failed } = this.counts;
    const why = skipped > 0 && !this.isVerbose ? " (-v says why)" : "";
    const summary = `${changed} ${this.changedWord}, ${unchanged} up to date, ${skipped} left alone${why}, ${failed} failed`;
    this.context.stderr.write(`${summary}\n`);
  }

  private messagesFor(
    name: string,
    { status, reason, line, warnings = [] }: UpdateResult,
    isNamed: boolean,
  ): string[] {
    const messages = warnings.map((warning) => `${name}: warning: ${warning}`);
    if (status === "failed") messages.push(`${name}${line ? `:${line}` : ""}: error: ${reason}`);
    if (status === "changed") messages.push(`${name}: ${this.changedWord}`);
    if (status === "skipped" && (isNamed || this.isVerbose)) messages.push(`${name}: left alone: ${reason}`);
    if (status === "unchanged" && this.isVerbose) messages.push(`${name}: up to date`);
    return messages;
  }

  private showProgress(name: string): void {
    const waited = Date.now() - this.quietSince;
    if (this.progress) {
      if (waited > patienceMilliseconds.terminal)
        this.progress.update(this.done / this.total, name, this.counts.failed > 0);
    } else if (waited > patienceMilliseconds.log && this.done < this.total) {
      this.context.stderr.write(`${this.done} of ${this.total} files done\n`);
      this.quietSince = Date.now();
    }
  }
}
