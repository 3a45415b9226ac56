import type { Tool } from "../../support/tool.ts";
import type { Reporter } from "../report/events.ts";
import type { CheckGeneration } from "./suite.ts";

/** An existing command's entry point, which uses `process` and `console`. */
type Main = () => unknown;

/** Settings that a folder passes on to those below it. */
export interface FolderConfig {
  /** The endings of test files' names. By default every file with a RUN line is a test. */
  readonly suffixes?: readonly string[];
  /** Names of files and folders to skip, beside `Inputs` and `node_modules`. */
  readonly excludes?: readonly string[];
  /** Added to the features that REQUIRES, UNSUPPORTED, XFAIL and `%if` see. */
  readonly features?: readonly string[];
  /** Words to replace in commands, in this order. A key is plain text and never matches part of a longer word. */
  readonly substitutions?: Readonly<Record<string, string>>;
  /** How many times replacements are searched for further substitutions. By default they are not. */
  readonly recursiveExpansionLimit?: number;
  /** Added to the tests' environment. `undefined` removes a variable. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
  /** Folders to put first on the tests' PATH, relative to the configuration. */
  readonly path?: readonly string[];
  /** Commands to run before each test's own. */
  readonly preamble?: readonly string[];
  /** Whether scripts have the meaning of our shell, which is the default, or of bash. */
  readonly shell?: "internal" | "bash";
  /** Whether any failing stage fails its pipeline. True by default. */
  readonly pipefail?: boolean;
  /** How many more times a failing test is tried. */
  readonly retries?: number;
  /** Skips every test. */
  readonly unsupported?: boolean;
  /** One of the suite's `parallelismGroups`. */
  readonly parallelismGroup?: string;
  /** What `update-checks` takes for labels and variables in the output of any tool. */
  readonly updateChecks?: CheckGeneration<RegExp | string>;
}

export interface SuiteConfig extends FolderConfig {
  /** By default, the name of the tests' folder. */
  readonly name?: string;
  /** The tests' folder, relative to the configuration. By default it is the configuration's own. */
  readonly root?: string;
  /** Where tests run and keep their temporary files, relative to the configuration. By default, outside the project. */
  readonly output?: string;
  /** Functions that RUN lines call by name, with no process started. One with no parameters is a command's `main`. */
  readonly tools?: Readonly<Record<string, Tool | Main>>;
  /** Makes `opt`, `llc` and `clspv-opt` the bundled ones. */
  readonly bundledTools?: boolean;
  /** Seconds that each test may take. */
  readonly timeout?: number;
  /** How many tests of each group may run at once. */
  readonly parallelismGroups?: Readonly<Record<string, number>>;
  /** Consumers of the run's events, beside those that the command line asks for. */
  readonly reporters?: readonly Reporter[];
  /** Settings for folders, by their path from `root`. */
  readonly folders?: Readonly<Record<string, FolderConfig>>;
}

export interface ConfigContext {
  /** The values of `--param NAME=VALUE`. */
  readonly params: Readonly<Record<string, string | undefined>>;
}

export type ConfigExport = SuiteConfig | ((context: ConfigContext) => SuiteConfig | Promise<SuiteConfig>);

/** Gives types to the default export of a `tslit.config.ts`. */
export function defineConfig(config: ConfigExport): ConfigExport {
  return config;
}
