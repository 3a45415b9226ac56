import type { Output } from "../../support/tool.ts";
import type { Test } from "./suite.ts";
import type { PythonLoader } from "../python/connection.ts";
import type { Reporter } from "../report/events.ts";
import type { SelectionOptions } from "../run/options.ts";

/** What the command line tells the configurations. */
export interface ConfigOptions extends Pick<SelectionOptions, "order" | "shard"> {
  readonly stdout: Output;
  readonly stderr: Output;
  /** The process's standard output holds a report, so Python and its children get standard error for theirs. */
  readonly isStdoutTaken?: boolean;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Starts each message. */
  readonly programName?: string;
  readonly params?: Readonly<Record<string, string>>;
  /** Replaces `lit` in the names of Python configuration files. */
  readonly configPrefix?: string;
  /** Folders to put first on the tests' PATH. */
  readonly extraPath?: readonly string[];
  readonly bundledTools?: boolean;
  /** Makes FileCheck, count and split-file the programs on PATH. */
  readonly externalUtilities?: boolean;
  /** The least severe kind of message to print. */
  readonly diagnosticLevel?: "error" | "warning" | "note";
  readonly debug?: boolean;
  readonly noExecute?: boolean;
  /** For configurations that set no number of their own. */
  readonly maxRetriesPerTest?: number;
  readonly updateTests?: boolean;
  /** Takes a file that is named for a test, whatever the configuration says of its name. */
  readonly anyNamedFile?: boolean;
  /** Where no suffixes say which files are tests, accepts a file that has no RUN line. */
  readonly isAlsoTest?: (test: Test) => boolean;
  /** Treats every file as if it had no configuration. */
  readonly ignoreConfigs?: boolean;
  readonly perTestCoverage?: boolean;
  /** Whether a GoogleTest program is split into shards. True by default. */
  readonly gtestSharding?: boolean;
  /** The command under which bash scripts and GoogleTest programs run. */
  readonly valgrind?: readonly string[];
  /** A folder that takes the place of the suites' own for `%t`. */
  readonly tempRoot?: string;
  /** Called as each suite starts to load, for work that can go on beside that. */
  readonly meanwhile?: () => void;
  /** Set when Python has started us, and so evaluates the configurations itself. */
  readonly pythonLoader?: PythonLoader;
}

/** What configurations set for the whole run. */
export interface RunSettings {
  /** Seconds for each test; 0 for no limit. */
  timeout: number;
  /** How many tests of each group may run at once. */
  parallelismGroups: Record<string, number>;
  /** Whether each RUN line gets a profile of its own. */
  perTestCoverage: boolean;
  /** The configurations' own. */
  reporters: readonly Reporter[];
}

/** The run cannot start. The reason has been printed. */
export class ConfigurationError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}

const messageKinds = ["fatal", "error", "warning", "note", "debug"] as const;

export type MessageKind = (typeof messageKinds)[number];

/** The state that a run's configurations share: the options, the settings so far and the messages. */
export class Session {
  readonly options: ConfigOptions & Required<Pick<ConfigOptions, "cwd" | "env" | "programName" | "params">>;
  readonly settings: RunSettings = {
    timeout: 0,
    parallelismGroups: {},
    perTestCoverage: false,
    reporters: [],
  };
  errorCount = 0;
  warningCount = 0;

  constructor(options: ConfigOptions) {
    const { cwd = process.cwd(), env = process.env, programName = "tslit", params = {} } = options;
    this.options = { ...options, cwd, env, programName, params };
    this.settings.perTestCoverage = options.perTestCoverage ?? false;
  }

  /** Takes in what one configuration asks of the whole run. */
  adopt({ timeout, parallelismGroups, perTestCoverage, reporters = [] }: Partial<RunSettings>): void {
    this.settings.reporters = [...this.settings.reporters, ...reporters];
    this.settings.perTestCoverage = perTestCoverage ?? this.settings.perTestCoverage;
    this.settings.timeout = timeout ?? this.settings.timeout;
    Object.assign(this.settings.parallelismGroups, parallelismGroups);
  }

  /** `location` is a file, with its line where that is known. */
  report(kind: MessageKind, message: string, location?: string): void {
    if (kind === "error") this.errorCount++;
    if (kind === "warning") this.warningCount++;
    const { debug, diagnosticLevel = "note", programName, stderr } = this.options;
    const shown =
      kind === "debug" ? debug : messageKinds.indexOf(kind) <= messageKinds.indexOf(diagnosticLevel);
    if (shown) stderr.write(`${programName}: ${location ? `${location}: ` : ""}${kind}: ${message}\n`);
  }

  fail(message: string, location?: string): never {
    this.report("fatal", message, location);
    throw new ConfigurationError(message);
  }
}
