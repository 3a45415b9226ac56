import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { makeFolder } from "../../support/make-folder.ts";
import { isSystemError } from "../../support/system-error.ts";
import type { Suite, Test } from "../config/suite.ts";
import { isFailure, type TestResult } from "./result.ts";

const fileName = ".lit_test_times.txt";

/** Seconds by path in the suite, negative for a failure. */
type Times = Map<string, number>;

/** The file only orders tests, so a line or a file that cannot be read is passed over. */
function readTimes(suite: Suite): Times {
  const times: Times = new Map();
  const path = [suite.execRoot, suite.sourceRoot].map((root) => join(root, fileName)).find(existsSync);
  if (path === undefined) return times;
  try {
    for (const [, time, name] of readFileSync(path, "utf8").matchAll(/^\uFEFF?[ \t]*(\S+)[ \t]+(.+)$/gm)) {
      if (Number.isFinite(Number(time))) times.set(name, Number(time));
    }
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
  return times;
}

function renderTimes(times: Times): string {
  let text = "";
  for (const [name, time] of times)
    text += `${time.toExponential(6).replace(/(?<=e[-+])\d$/, "0$&")} ${name}\n`;
  return text;
}

/** How long each test took last time and whether it failed, kept in lit's file. */
export class History {
  private readonly timesByRoot = new Map<string, Times>();
  private readonly changedRoots = new Set<string>();

  /** Seconds, negative for a failure, or 0 for a test with no history. */
  previous({ suite, pathInSuite }: Test): number {
    return this.timesOf(suite).get(pathInSuite) ?? 0;
  }

  record({ suite, pathInSuite }: Test, result: TestResult): void {
    if (!result.timing) return;
    const { elapsed } = result.timing;
    this.timesOf(suite).set(pathInSuite, isFailure(result) ? -Math.max(elapsed, 1e-6) : elapsed);
    this.changedRoots.add(suite.execRoot);
  }

  save(onFailure: (path: string) => void): void {
    for (const [root, times] of this.timesByRoot) {
      if (!this.changedRoots.has(root)) continue;
      try {
        makeFolder(root);
        writeFileAtomically(join(root, fileName), renderTimes(times));
      } catch (error) {
        if (!isSystemError(error)) throw error;
        onFailure(join(root, fileName));
      }
    }
  }

  private timesOf(suite: Suite): Times {
    let times = this.timesByRoot.get(suite.execRoot);
    if (!times) this.timesByRoot.set(suite.execRoot, (times = readTimes(suite)));
    return times;
  }
}
