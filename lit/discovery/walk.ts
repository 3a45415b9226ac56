import { existsSync, realpathSync } from "node:fs";
import { posix } from "node:path";
import { isFolder } from "../../support/file-kinds.ts";
import { describeSystemError } from "../../support/system-error.ts";
import type { Folder, LoadedSuite, Scope } from "../config/scope.ts";
import type { Session } from "../config/session.ts";
import { pathUnder, type Suite, type Test, type TestConfig } from "../config/suite.ts";
import { repr } from "../script/python/repr.ts";
import { folderAt, isGarbled, listFolder, type Listing } from "./folders.ts";
import type { Suites } from "./suites.ts";
import { isTestFile } from "./test-files.ts";

const neverSearched = ["Output", ".git", ".svn"];

function parentOf(pathInSuite: string): string {
  return pathInSuite.slice(0, Math.max(0, pathInSuite.lastIndexOf("/")));
}

/** Collects the tests under paths of suites, and of the suites nested in them. */
export class Walk {
  readonly tests: Test[] = [];
  readonly rootConfigs = new Map<Suite, TestConfig>();
  private readonly session: Session;
  private readonly suites: Suites;
  private readonly scopes = new Map<LoadedSuite, Map<string, Scope>>();
  /** The folders being searched, outermost first. A link must not lead back to one of them, or to its suite. */
  private readonly ancestors: { readonly loaded: LoadedSuite; readonly realPath: string }[] = [];

  constructor(session: Session, suites: Suites) {
    this.session = session;
    this.suites = suites;
  }

  async collect(loaded: LoadedSuite, pathInSuite: string): Promise<void> {
    this.rootConfigs.set(loaded.suite, loaded.outerScope.config);
    const path = pathUnder(loaded.suite.sourceRoot, pathInSuite);
    if (isFolder(path)) {
      const listing = this.list(path, realpathSync.native(path));
      if (listing) await this.searchFolder(loaded, pathInSuite, listing);
    } else if (existsSync(path)) {
      const { config, finder } = await this.scopeOf(loaded, parentOf(pathInSuite));
      if (finder) return this.addAll(await finder(config.standaloneTests ? "itself" : "file", pathInSuite));
      // Where nothing says which files are tests, naming one does.
      const anyFile =
        this.session.options.anyNamedFile || !config.format || !config.suffixes || config.standaloneTests;
      if (anyFile || isTestFile(posix.dirname(path), posix.basename(path), config)) {
        this.tests.push({ suite: loaded.suite, config, pathInSuite });
      }
    }
  }

  private list(path: string, realPath: string): Listing | undefined {
    try {
      return listFolder(path, realPath);
    } catch (error) {
      const reason = isGarbled(path) ? "its name is not UTF-8" : describeSystemError(error);
      this.session.report("error", `cannot search this folder for tests: ${reason}`, path);
      return undefined;
    }
  }

  private async scopeOf(loaded: LoadedSuite, pathInSuite: string, folder?: Folder): Promise<Scope> {
    const scopes = this.scopes.get(loaded) ?? new Map<string, Scope>();
    this.scopes.set(loaded, scopes);
    let scope = scopes.get(pathInSuite);
    if (!scope) {
      const outer =
        pathInSuite === "" ? loaded.outerScope : await this.scopeOf(loaded, parentOf(pathInSuite));
      scope = await outer.enter(
        folder ?? folderAt(pathUnder(loaded.suite.sourceRoot, pathInSuite)),
        pathInSuite,
      );
      scopes.set(pathInSuite, scope);
    }
    return scope;
  }

  private async searchFolder(loaded: LoadedSuite, pathInSuite: string, listing: Listing): Promise<void> {
    const { config, finder } = await this.scopeOf(loaded, pathInSuite, listing);
    if (config.standaloneTests) {
      if (config.suffixes?.length || config.excludes.length) {
        this.session.report(
          "warning",
          "standalone_tests set in LIT config but suffixes or excludes are also set",
        );
      }
      return;
    }
    if (finder) this.addAll(await finder("folder", pathInSuite));
    else if (config.format) this.addFiles(loaded.suite, config, pathInSuite, listing);

    this.ancestors.push({ loaded, realPath: listing.realPath });
    for (const { name, realPath } of listing.folders) {
      const isLoop = this.ancestors.some(
        (ancestor) => ancestor.loaded === loaded && ancestor.realPath === realPath,
      );
      if (isLoop || isSkipped(name, config)) continue;
      const inner = this.list(pathUnder(listing.path, name), realPath);
      if (inner) await this.searchSubfolder(loaded, pathUnder(pathInSuite, name), inner);
    }
    this.ancestors.pop();
  }

  private addAll(tests: readonly Test[]): void {
    for (const test of tests) this.tests.push(test);
  }

  private addFiles(suite: Suite, config: TestConfig, pathInSuite: string, { path, files }: Listing): void {
    for (const name of files) {
      if (isGarbled(pathUnder(path, name)))
        this.session.report("warning", "cannot open this file: its name is not UTF-8", pathUnder(path, name));
      const test = { suite, config, pathInSuite: pathUnder(pathInSuite, name) };
      if (isTestFile(path, name, config) || (!config.suffixes && this.session.options.isAlsoTest?.(test)))
        this.tests.push(test);
    }
  }

  private async searchSubfolder(loaded: LoadedSuite, pathInSuite: string, listing: Listing): Promise<void> {
    // A site configuration in the build folder comes before the configuration that it loads.
    const execFolder = pathUnder(loaded.suite.execRoot, pathInSuite);
    const hasBuildFolder = execFolder !== listing.path && existsSync(execFolder);
    const site = hasBuildFolder ? await this.suites.startingAt(folderAt(execFolder)) : undefined;
    const nested = site ?? (await this.suites.startingAt(listing));
    if (!nested) return this.searchFolder(loaded, pathInSuite, listing);
    if (this.ancestors.some((ancestor) => ancestor.loaded === nested)) return;

    const before = this.tests.length;
    await this.collect(nested, "");
    if (this.tests.length === before) {
      this.session.report("warning", `test suite ${repr(nested.suite.name)} contained no tests`);
    }
  }
}

function isSkipped(folderName: string, { excludes, suffixes }: TestConfig): boolean {
  return (
    neverSearched.includes(folderName) ||
    excludes.includes(folderName) ||
    (!suffixes && folderName.startsWith("."))
  );
}
