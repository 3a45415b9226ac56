import type { BundledCompiler } from "../tools/settings.ts";

// Everything here is plain data, however the suite was configured, so that it can be sent to workers.

export interface Suite {
  readonly name: string;
  /** Where the tests are. */
  readonly sourceRoot: string;
  /** Where they run and keep their temporary files. */
  readonly execRoot: string;
  /** Where they keep their temporary files instead. */
  readonly tempRoot?: string;
}

export interface Substitution {
  /** A Python regular expression. */
  readonly pattern: string;
  readonly replacement: string;
  /** Whether the replacement is a Python template, in which `\1` is a group. */
  readonly isTemplate?: boolean;
}

/** Tests are files with RUN lines. */
export interface ShellFormat {
  /** Whether scripts have bash's meaning. */
  readonly external: boolean;
  /** Applied before the configuration's. */
  readonly extraSubstitutions: readonly Substitution[];
  /** Run before each test's own commands. */
  readonly preamble: readonly string[];
}

/** How `update-checks` reads the output of the suite's own tools. The values are regular expressions. */
export interface CheckGeneration<Pattern = string> {
  /** Finds the lines of output that start a section. Its first group, or else its match, is the section's name. */
  readonly label?: Pattern;
  /** Finds, in the same way, the line of a test that a section's checks go above. By default, `label` does. */
  readonly sourceLabel?: Pattern;
  /** The names that become variables, by what to call those. */
  readonly captures?: Readonly<Record<string, Pattern>>;
}

/** The settings of one folder of a suite. Folders with no local configuration share their parent's object. */
export interface TestConfig {
  readonly format?: ShellFormat;
  /** Without these, every file that has a RUN line is a test. */
  readonly suffixes?: readonly string[];
  readonly excludes: readonly string[];
  /** Whether tests run only when they are named. */
  readonly standaloneTests: boolean;
  readonly unsupported: boolean;
  readonly environment: Readonly<Record<string, string>>;
  readonly features: readonly string[];
  /** When not empty, only tests that require one of these run. */
  readonly limitToFeatures: readonly string[];
  readonly substitutions: readonly Substitution[];
  readonly recursiveExpansionLimit?: number;
  readonly updateChecks?: CheckGeneration;
  readonly pipefail: boolean;
  readonly retries: number;
  readonly parallelismGroup?: string;
  readonly bundledCompilers: readonly BundledCompiler[];
  /** Paths that stand for one of our tools' bare names. */
  readonly toolAliases: Readonly<Record<string, string>>;
  /** The `tslit.config.ts` whose tools the tests can call. */
  readonly toolModule?: ToolModule;
}

/** What a worker needs to get the same value from a `tslit.config.ts` as discovery did. */
export interface ToolModule {
  /** The compiled configuration. */
  readonly path: string;
  readonly params: Readonly<Record<string, string>>;
}

export interface Test {
  readonly suite: Suite;
  readonly config: TestConfig;
  /** With `/` between the parts. */
  readonly pathInSuite: string;
  readonly python?: PythonTest;
}

/** What is known of a test that a format written in Python has found. */
export interface PythonTest {
  /** Python's number for the test, if its format must run it too. */
  readonly id?: number;
  /** It need not be at the test's path in the suite. */
  readonly filePath: string;
  readonly parallelismGroup?: string;
  /** Its result will be that of many cases. See `Part`. */
  readonly hasParts?: boolean;
}

export function testName({ suite, pathInSuite }: Test): string {
  return `${suite.name} :: ${pathInSuite}`;
}

/** Joins paths that are already normal, which `path.join` would spend time checking. */
export function pathUnder(root: string, relativePath: string): string {
  if (relativePath === "") return root;
  return root === "" || root === "/" ? root + relativePath : `${root}/${relativePath}`;
}

export function sourcePath({ suite, pathInSuite }: Test): string {
  return pathUnder(suite.sourceRoot, pathInSuite);
}

export function execPath({ suite, pathInSuite }: Test): string {
  return pathUnder(suite.execRoot, pathInSuite);
}
