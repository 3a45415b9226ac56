import type { Suite, TestConfig } from "./suite.ts";

/** A folder that discovery is looking at. */
export interface Folder {
  readonly path: string;
  has(name: string): boolean;
}

/** The configuration that holds in a folder, and the way to those of the folders in it. */
export interface Scope {
  readonly config: TestConfig;
  enter(folder: Folder, pathInSuite: string): Scope | Promise<Scope>;
}

export interface LoadedSuite {
  readonly suite: Suite;
  /** The scope around the source root, which has not been entered yet. */
  readonly outerScope: Scope;
  /** What a path from the configuration's folder is called in the suite; undefined when it lies outside. */
  locate(relativePath: string): string | undefined;
}
