import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isFolder } from "../../support/file-kinds.ts";
import type { PythonJobSettings } from "../config/python-suites.ts";
import type { LoadedSuite } from "../config/scope.ts";
import { ConfigurationError, Session, type ConfigOptions, type RunSettings } from "../config/session.ts";
import { pathUnder, type Suite, type Test, type TestConfig } from "../config/suite.ts";
import { unconfiguredSuite } from "../config/unconfigured-suite.ts";
import { repr } from "../script/python/repr.ts";
import { Suites } from "./suites.ts";
import { Walk } from "./walk.ts";

export interface Discovery extends RunSettings {
  readonly tests: Test[];
  /** Each suite's configuration, before any local one. */
  readonly rootConfigs: ReadonlyMap<Suite, TestConfig>;
  readonly warningCount: number;
  /** Readies Python to run the tests of its formats, and gives the socket at which workers ask for that. */
  startPythonJobs(settings: PythonJobSettings): Promise<string>;
  /** Ends the Python that evaluated the configurations. Call it after the run: they may hold what tests use. */
  close(): void;
}

/** Finds the tests under each path. Throws a `ConfigurationError` once it has printed why it cannot. */
export async function discover(paths: readonly string[], options: ConfigOptions): Promise<Discovery> {
  const session = new Session(options);
  const suites = new Suites(session);
  try {
    const { tests, rootConfigs } = await findTests(paths, session, suites);
    if (session.errorCount > 0) {
      const message = `${session.errorCount} errors, exiting.`;
      options.stderr.write(`${message}\n`);
      throw new ConfigurationError(message);
    }
    return {
      ...session.settings,
      tests,
      rootConfigs,
      warningCount: session.warningCount,
      startPythonJobs: (settings) => suites.python.startJobs(settings),
      close: () => suites.close(),
    };
  } catch (error) {
    suites.close();
    throw error;
  }
}

async function findTests(inputs: readonly string[], session: Session, suites: Suites): Promise<Walk> {
  const walk = new Walk(session, suites);
  const collect = async (input: string, loaded?: LoadedSuite, pathInSuite?: string): Promise<void> => {
    const before = walk.tests.length;
    if (loaded && pathInSuite !== undefined) await walk.collect(loaded, pathInSuite);
    if (walk.tests.length > before) return;
    const inSuite =
      loaded && pathInSuite !== undefined && existsSync(pathUnder(loaded.suite.sourceRoot, pathInSuite));
    const exists = inSuite || existsSync(resolve(session.options.cwd, input));
    session.report(
      "warning",
      `input ${repr(input)} contained no tests${exists ? "" : ": No such file or directory"}`,
    );
  };

  const unconfigured: { input: string; path: string }[] = [];
  for (const input of inputs) {
    const path = resolve(session.options.cwd, input);
    const found = session.options.ignoreConfigs ? undefined : await suites.around(path);
    if (found) {
      const pathInSuite = found.loaded.locate(found.relativePath);
      session.report("debug", describeInput(input, found.loaded, pathInSuite));
      await collect(input, found.loaded, pathInSuite);
    } else if (existsSync(path)) {
      unconfigured.push({ input, path: withRealFolder(path) });
    } else {
      await collect(input);
    }
  }

  if (unconfigured.length > 0) {
    const root = commonFolder(unconfigured.map(({ path }) => path));
    session.options.meanwhile?.();
    const loaded = unconfiguredSuite(root, session);
    for (const { input, path } of unconfigured) await collect(input, loaded, relative(root, path));
    if (walk.tests.some(({ suite }) => suite === loaded.suite)) session.report("note", loaded.note);
  }
  return walk;
}

function describeInput(input: string, { suite }: LoadedSuite, pathInSuite = ""): string {
  const parts = pathInSuite.split("/").filter(Boolean).map(repr);
  return `resolved input ${repr(input)} to ${repr(suite.name)}::(${parts.join(", ")}${parts.length === 1 ? "," : ""})`;
}

/** A test that is a link keeps its own name and neighbours. */
function withRealFolder(path: string): string {
  return isFolder(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

function commonFolder(paths: readonly string[]): string {
  let folder = isFolder(paths[0]) ? paths[0] : dirname(paths[0]);
  for (const path of paths) {
    while (relative(folder, path).split("/")[0] === "..") folder = dirname(folder);
  }
  return folder;
}
