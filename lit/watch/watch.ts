import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isFolder } from "../../support/file-kinds.ts";
import { packagePath } from "../../support/package-path.ts";
import { printableLine } from "../../support/printable.ts";
import { isWithin } from "../../support/paths.ts";
import { describeSystemError } from "../../support/system-error.ts";
import type { ToolContext } from "../../support/tool.ts";
import { signals, signalStatusBase } from "../process/signals.ts";
import { affectedTests, type Changes } from "./affected.ts";
import { FileWatcher } from "./file-watcher.ts";
import type { Planned, Selection, Tested } from "./messages.ts";
import type { Plan } from "./plan.ts";

/** Saving or building changes files in a burst, and the run waits for its end. */
const quietMilliseconds = 100;
/** How long a run that was asked to stop has before it is killed. */
const stopMilliseconds = 3000;
const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const namesShown = 3;
const configurationSource = /\.(?:[cm]?[jt]sx?|json|py|cfg)$/;

class Watch {
  private readonly context: ToolContext;
  private readonly inputs: readonly string[];
  private readonly files: FileWatcher;
  private readonly scratch = mkdtempSync(join(tmpdir(), "tslit-watch-"));
  /** What configurations and in-process tools import. Any test may depend on any of it. */
  private readonly modules = new Set<string>();
  /** The tests that have no result for the files as they now are. */
  private readonly due = new Set<string>();
  private readonly failing = new Set<string>();
  private changes = new Map<string, "user" | "perhaps-test">();
  private plan: Plan = { tests: [], folders: [] };
  private child: ChildProcess | undefined;
  private testing = { from: 0, to: 0 };
  private latestRun: { start: number; changes: Changes } = { start: 0, changes: new Map() };
  private lastChange = 0;
  private wake = (): void => {};
  private exitCode: number | undefined;

  constructor(context: ToolContext, paths: readonly string[]) {
    this.context = context;
    this.inputs = paths.map((path) => resolve(context.cwd, path));
    this.files = new FileWatcher(
      (path, time) => this.noteChange(path, time),
      (error) => context.stderr.write(`warning: cannot watch some files: ${describeSystemError(error)}\n`),
    );
  }

  async run(): Promise<number> {
    for (const signal of endingSignals) process.once(signal, () => this.end(signal));
    try {
      while (this.exitCode === undefined) {
        await this.runOnce();
        await this.untilChanged();
      }
      return this.exitCode;
    } finally {
      await this.files.close();
      rmSync(this.scratch, { recursive: true, force: true });
    }
  }

  private end(signal: (typeof endingSignals)[number]): void {
    this.exitCode = signalStatusBase + signals[signal];
    this.stopRun();
    this.wake();
  }

  private stopRun(): void {
    const { child } = this;
    if (!child || child.killed) return;
    child.kill("SIGTERM");
    setTimeout(() => child.kill("SIGKILL"), stopMilliseconds).unref();
  }

  /** The whole working folder is watched after a broken configuration, and may hold this command's own log. */
  private matters(path: string): boolean {
    const isAmongTests = [...this.plan.folders, ...this.inputs].some((folder) => isWithin(folder, path));
    const isLog = this.plan.tests.length === 0 && path.endsWith(".log");
    return this.files.has(path) || configurationSource.test(path) || (isAmongTests && !isLog);
  }

  private noteChange(path: string, time: number): void {
    if (!this.matters(path)) return;
    // One save can be reported twice.
    if (this.latestRun.changes.has(path) && time < this.latestRun.start) return;
    const isDuringTests = time >= this.testing.from && time <= this.testing.to;
    const isInput = path.includes("/Inputs/");
    if (this.changes.get(path) !== "user")
      this.changes.set(path, isDuringTests && !isInput ? "perhaps-test" : "user");
    this.lastChange = Date.now();
    // Whatever the run has still to say would be about old code.
    if (this.files.has(path) && this.testing.to === Infinity) this.stopRun();
    this.wake();
  }

  private async untilChanged(): Promise<void> {
    while (this.changes.size === 0 && this.exitCode === undefined)
      await new Promise<void>((resolve) => (this.wake = resolve));
    while (Date.now() - this.lastChange < quietMilliseconds && this.exitCode === undefined)
      await sleep(quietMilliseconds / 4);
  }

  private async runOnce(): Promise<void> {
    const start = Date.now();
    // A change from now on may come too late for this run, and is left for the next.
    const { changes } = this;
    this.changes = new Map();
    this.latestRun = { start, changes };
    const moduleList = join(this.scratch, "modules");
    writeFileSync(moduleList, "");
    const { args, cwd, env } = this.context;
    const child = (this.child = fork(packagePath("dist/watch-run.js"), [moduleList, ...args], { cwd, env }));
    let answered: Promise<boolean> | undefined;
    child.on("message", (message: Planned | Tested) => {
      if (message.kind === "planned") answered = this.answer(child, message, changes, start);
      else this.noteResult(message);
    });
    await once(child, "close");
    if (child.signalCode && !child.killed && this.exitCode === undefined)
      this.context.stderr.write(`error: the run was killed by ${child.signalCode}\n`);
    this.child = undefined;
    if (this.testing.to === Infinity) this.testing.to = Date.now();
    const wasVisible = await answered;
    if (this.exitCode !== undefined) return;
    const hasRun = wasVisible ?? (await this.watchEverything());
    this.addModules(readFileSync(moduleList, "utf8").split("\0").filter(Boolean), start);
    if (hasRun && !child.killed) this.sayWaiting();
  }

  /** With no plan, nothing tells which file will mend the configuration. */
  private async watchEverything(): Promise<true> {
    this.plan = { tests: [], folders: [] };
    await this.files.addFolders([this.context.cwd, ...this.inputs.filter(isFolder)]);
    this.files.addFiles(
      this.inputs.filter((input) => !isFolder(input)),
      Infinity,
    );
    return true;
  }

  /** Tells the run which tests to run, and gives whether it will print anything. */
  private async answer(
    child: ChildProcess,
    { plan, modules }: Planned,
    changes: Changes,
    start: number,
  ): Promise<boolean> {
    const changed = [...changes.keys()];
    const names = plan ? this.select(plan, changes) : [];
    if (plan) {
      await this.files.addFolders(plan.folders);
      this.files.addFiles(
        plan.tests.flatMap(({ files }) => files),
        start,
      );
    } else {
      await this.watchEverything();
    }
    this.addModules(modules, start);
    const isVisible = !plan || names.length > 0;
    if (isVisible && changed.length > 0) this.sayChanged(changed);
    if (names.length > 0) this.testing = { from: Date.now(), to: Infinity };
    child.send({ names, failing: [...this.failing] } satisfies Selection, () => {});
    return isVisible;
  }

  private select(plan: Plan, changes: Changes): string[] {
    const all = plan.tests.map(({ name }) => name);
    const hasNewCode = [...changes.keys()].some((path) => this.modules.has(path));
    for (const name of hasNewCode ? all : affectedTests(this.plan, plan, changes)) this.due.add(name);
    const existing = new Set(all);
    for (const name of this.failing) if (!existing.has(name)) this.failing.delete(name);
    this.plan = plan;
    return all.filter((name) => this.due.has(name));
  }

  private addModules(paths: readonly string[], since: number): void {
    for (const path of paths) this.modules.add(path);
    this.files.addFiles(paths, since);
  }

  private noteResult({ name, hasFailed }: Tested): void {
    this.due.delete(name);
    if (hasFailed) this.failing.add(name);
    else this.failing.delete(name);
  }

  private sayChanged(paths: readonly string[]): void {
    const shown = paths.slice(0, namesShown).map((path) => printableLine(relative(this.context.cwd, path)));
    const rest = paths.length > namesShown ? ` and ${paths.length - namesShown} more` : "";
    this.context.stdout.write(`\nChanged: ${shown.join(", ")}${rest}\n`);
  }

  private sayWaiting(): void {
    const { size } = this.failing;
    const { length } = this.plan.tests;
    const state = size === 0 || length === 0 ? "" : `${size} of ${length} tests failing. `;
    this.context.stdout.write(`\n${state}Watching for changes.\n`);
  }
}

/** `--watch`. It ends only by a signal, and gives the exit code for that. */
export function watchTests(context: ToolContext, paths: readonly string[]): Promise<number> {
  return new Watch(context, paths).run();
}
