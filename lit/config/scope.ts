import type { Suite, Test, TestConfig } from "./suite.ts";

/** A folder that discovery is looking at. */
export interface Folder {
  readonly path: string;
  has(name: string): boolean;
}

/** Gives the tests of a folder, those that a file stands for, or the file itself as a test. */
export type Finder = (what: "folder" | "file" | "itself", pathInSuite: string) => Promise<Test[]>;

/** The configuration that holds in a folder, and the way to those of the folders in it. */
export interface Scope {
  readonly config: TestConfig;
  /** Set where Python says which tests there are. */
  readonly finder?: Finder;
  enter(folder: Folder, pathInSuite: string): Scope | Promise<Scope>;
}

export interface LoadedSuite {
  readonly suite: Suite;
  /** The scope around the source root, which has not been entered yet. */
  readonly outerScope: Scope;
  /** What a path from the configuration's folder is called in the suite; undefined when it lies outside. */
  locate(relativePath: string): string | undefined;
}
