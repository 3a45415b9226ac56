import { realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { isFolder } from "../../support/file-kinds.ts";
import { ownFramePrefix } from "../../support/loader.ts";
import { packagePath } from "../../support/package-path.ts";
import { PythonPattern } from "../script/python/pattern.ts";
import { findConfigProblem } from "./check-config.ts";
import { compileConfig } from "./compile-config.ts";
import { importConfig } from "./configured-tools.ts";
import { readyConfig, withBundledCompilers } from "./defaults.ts";
import type { FolderConfig, SuiteConfig } from "./define-config.ts";
import { privateExecRoot } from "./private-folder.ts";
import type { LoadedSuite, Scope } from "./scope.ts";
import { ConfigurationError, type Session } from "./session.ts";
import type { CheckGeneration, Substitution, TestConfig, ToolModule } from "./suite.ts";

/** Loads a `tslit.config.ts`. */
export async function loadTypeScriptSuite(path: string, session: Session): Promise<LoadedSuite> {
  const { settings, toolModule } = await evaluate(path, session);
  const home = realpathSync(dirname(path));
  const existingFolder = (folder: string): string =>
    isFolder(folder) ? folder : session.fail(`there is no folder ${folder}`, path);
  const sourceRoot = realpathSync(existingFolder(resolve(home, settings.root ?? "")));
  const execRoot =
    settings.output === undefined ? privateExecRoot(session, sourceRoot) : resolve(home, settings.output);
  session.adopt(settings);

  const folders = new Map<string, FolderConfig>();
  for (const [name, local] of Object.entries(settings.folders ?? {})) {
    folders.set(relative(sourceRoot, existingFolder(resolve(sourceRoot, name))), local);
  }
  const scopeOf = (config: TestConfig): Scope => ({
    config,
    enter(_, pathInSuite) {
      const local = folders.get(pathInSuite);
      return local ? scopeOf(applySettings(config, local, home)) : this;
    },
  });

  const base = { ...readyConfig(session), toolModule: settings.tools && toolModule };
  const bundled = settings.bundledTools || session.options.bundledTools;
  return {
    suite: { name: settings.name ?? basename(sourceRoot), sourceRoot, execRoot },
    outerScope: scopeOf(applySettings(bundled ? withBundledCompilers(base) : base, settings, home)),
    locate(relativePath) {
      const located = relative(sourceRoot, join(home, relativePath));
      if (relativePath === "" || /^\.\.(\/\.\.)*$/.test(located)) return "";
      return located.startsWith("../") ? undefined : located;
    },
  };
}

async function evaluate(
  path: string,
  session: Session,
): Promise<{ settings: SuiteConfig; toolModule: ToolModule }> {
  try {
    const toolModule = { path: await compileConfig(path, session), params: session.options.params };
    const settings = await importConfig(toolModule);
    const problem = findConfigProblem(settings);
    return problem ? session.fail(problem, path) : { settings, toolModule };
  } catch (error) {
    if (error instanceof ConfigurationError) throw error;
    const frames = usersFrames(error);
    const location = /(\/[^()]*:\d+:\d+)\)?$/.exec(frames[0] ?? "")?.[1];
    return session.fail([String(error), ...(frames.length > 1 ? frames : [])].join("\n"), location ?? path);
  }
}

/** The lines of a stack trace that are neither Node's nor ours. */
function usersFrames(error: unknown): string[] {
  const lines = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const foreign = ["node:", ownFramePrefix, packagePath("dist/"), packagePath("lit/")];
  return lines
    .filter((line) => /^\s+at .*\d\)?$/.test(line) && !foreign.some((place) => line.includes(place)))
    .map((line) => line.replace("file://", ""));
}

function applySettings(parent: TestConfig, settings: FolderConfig, home: string): TestConfig {
  const { excludes = [], features = [], substitutions = {}, preamble = [], shell } = settings;
  const format = parent.format && {
    ...parent.format,
    external: shell ? shell === "bash" : parent.format.external,
    preamble: [...parent.format.preamble, ...preamble],
  };
  const added = Object.entries(substitutions).map(([key, replacement]) => wordSubstitution(key, replacement));
  const inherited = parent.substitutions.filter(
    ({ pattern }) => !added.some((other) => other.pattern === pattern),
  );
  return {
    ...parent,
    format,
    suffixes: settings.suffixes ?? parent.suffixes,
    excludes: [...parent.excludes, ...excludes],
    features: [...parent.features, ...features],
    substitutions: [...added, ...inherited],
    recursiveExpansionLimit: settings.recursiveExpansionLimit ?? parent.recursiveExpansionLimit,
    environment: applyEnvironment(parent.environment, settings, home),
    updateChecks: settings.updateChecks ? withPatternsAsText(settings.updateChecks) : parent.updateChecks,
    pipefail: settings.pipefail ?? parent.pipefail,
    retries: settings.retries ?? parent.retries,
    unsupported: settings.unsupported ?? parent.unsupported,
    parallelismGroup: settings.parallelismGroup ?? parent.parallelismGroup,
  };
}

function withPatternsAsText(settings: CheckGeneration<RegExp | string>): CheckGeneration {
  const asText = (_: string, value: unknown): unknown => (value instanceof RegExp ? value.source : value);
  return JSON.parse(JSON.stringify(settings, asText)) as CheckGeneration;
}

function applyEnvironment(
  inherited: TestConfig["environment"],
  { environment, path = [] }: FolderConfig,
  home: string,
): Record<string, string> {
  const merged = { ...inherited, ...environment };
  const folders = path.map((folder) => resolve(home, folder));
  if (folders.length > 0) merged.PATH = [...folders, merged.PATH].filter(Boolean).join(delimiter);
  return Object.fromEntries(
    Object.entries(merged).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

/** `%cc` leaves `%ccflags` alone, and a bare `cc` also leaves `a.cc`, `bin/cc` and `cc-1`. */
function wordSubstitution(key: string, replacement: string): Substitution {
  const isBare = /^\w/.test(key);
  const before = isBare ? "(?<![-./%\\w])" : "";
  const after = isBare ? "(?![-./\\w])" : /\w$/.test(key) ? "(?!-?\\w)" : "";
  return { pattern: before + PythonPattern.escape(key) + after, replacement };
}
