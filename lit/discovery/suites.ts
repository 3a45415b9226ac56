import { realpathSync } from "node:fs";
import { dirname, relative } from "node:path";
import { isFolder } from "../../support/file-kinds.ts";
import { PythonSuites } from "../config/python-suites.ts";
import type { Folder, LoadedSuite } from "../config/scope.ts";
import type { Session } from "../config/session.ts";
import { pathUnder } from "../config/suite.ts";
import { folderAt } from "./folders.ts";

const typeScriptNames = ["ts", "mts", "js", "mjs"].map((extension) => `tslit.config.${extension}`);

/** Finds the configurations that start suites, and loads each once. */
export class Suites {
  private readonly session: Session;
  readonly python: PythonSuites;
  private readonly configNames: readonly string[];
  private readonly loaded = new Map<string, LoadedSuite>();

  constructor(session: Session) {
    this.session = session;
    this.python = new PythonSuites(session);
    this.configNames = [...this.python.siteNames, ...typeScriptNames, ...this.python.suiteNames];
  }

  /** The suite whose configuration is in this folder. */
  async startingAt(folder: Folder): Promise<LoadedSuite | undefined> {
    const name = this.configNames.find((candidate) => folder.has(candidate));
    if (!name) return undefined;
    const realPath = realpathSync.native(folder.path);
    const suite = this.loaded.get(realPath) ?? (await this.load(pathUnder(folder.path, name), name));
    this.loaded.set(realPath, suite);
    return suite;
  }

  /** The nearest suite at or above a path, which need not exist: a build folder has only the configuration. */
  async around(path: string): Promise<{ loaded: LoadedSuite; relativePath: string } | undefined> {
    for (let folder = path; ; folder = dirname(folder)) {
      const loaded = isFolder(folder) ? await this.startingAt(folderAt(folder)) : undefined;
      if (loaded) return { loaded, relativePath: relative(folder, path) };
      if (folder === dirname(folder)) return undefined;
    }
  }

  close(): void {
    this.python.close();
  }

  private async load(path: string, name: string): Promise<LoadedSuite> {
    const startOtherWork = async (): Promise<void> => this.session.options.meanwhile?.();
    // Python takes longest to start, so it goes first.
    if (!typeScriptNames.includes(name))
      return (await Promise.all([this.python.load(path), startOtherWork()]))[0];
    await startOtherWork();
    const { loadTypeScriptSuite } = await import("../config/typescript-suite.ts");
    return loadTypeScriptSuite(path, this.session);
  }
}
