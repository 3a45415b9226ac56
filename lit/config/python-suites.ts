import type { PythonLoader } from "../python/connection.ts";
import { baseConfig, withBundledCompilers } from "./defaults.ts";
import { PythonHelper } from "./python-helper.ts";
import type { Finder, Folder, LoadedSuite, Scope } from "./scope.ts";
import type { RunSettings, Session } from "./session.ts";
import { pathUnder, type Substitution, type Suite, type Test, type TestConfig } from "./suite.ts";

interface ConfigReply {
  readonly id: number;
  readonly config: Partial<TestConfig>;
  /** Whether the format, and not our own walk, must say which tests there are. */
  readonly findsTests: boolean;
  readonly settings: Partial<RunSettings>;
}

/** What the run has decided since the configurations were loaded. */
export interface PythonJobSettings {
  readonly timeout: number;
  readonly environment: Readonly<Record<string, string>>;
}

/** Loads `lit.cfg.py` and its relatives. Python starts when the first one is met. */
export class PythonSuites {
  /** In order of preference. */
  readonly siteNames: readonly string[];
  readonly suiteNames: readonly string[];
  private readonly localNames: readonly string[];
  private readonly session: Session;
  private readonly base: TestConfig;
  private helper: PythonLoader | undefined;

  constructor(session: Session) {
    const prefix = session.options.configPrefix ?? "lit";
    const names = (stem: string): string[] => [`${stem}.cfg.py`, `${stem}.cfg`];
    this.siteNames = names(`${prefix}.site`);
    this.suiteNames = names(prefix);
    this.localNames = names(`${prefix}.local`);
    this.session = session;
    this.base = baseConfig(session);
  }

  async load(path: string): Promise<LoadedSuite> {
    const helper = (this.helper ??= this.session.options.pythonLoader ?? new PythonHelper(this.session));
    const reply = await helper.request<ConfigReply & { suite: Suite }>("load_suite", path);
    return {
      suite: reply.suite,
      outerScope: this.adopt(reply, reply.suite, helper, []),
      locate: (relativePath) => relativePath,
    };
  }

  /** Only for a run with tests that Python found. */
  startJobs(settings: PythonJobSettings): Promise<string> {
    return (this.helper as PythonLoader).request("start_jobs", "", settings);
  }

  close(): void {
    this.helper?.close();
  }

  private adopt(
    reply: ConfigReply,
    suite: Suite,
    helper: PythonLoader,
    inherited: readonly Substitution[],
  ): Scope {
    const { id } = reply;
    this.session.adopt(reply.settings);
    const fields = { ...this.base, substitutions: inherited, ...reply.config };
    const config = this.session.options.bundledTools ? withBundledCompilers(fields) : fields;
    const enterLocal = async (folder: Folder): Promise<Scope | undefined> => {
      const name = this.localNames.find((candidate) => folder.has(candidate));
      if (!name) return undefined;
      const local = await helper.request<ConfigReply>("load_local", pathUnder(folder.path, name), {
        parent: id,
      });
      return this.adopt(local, suite, helper, fields.substitutions);
    };
    return {
      config,
      finder: reply.findsTests ? finderOf(helper, id, suite, config) : undefined,
      async enter(folder, pathInSuite) {
        const scope = (await enterLocal(folder)) ?? this;
        const testing = testingOwnTools(scope.config, pathInSuite);
        return testing === scope.config ? scope : { ...scope, config: testing };
      },
    };
  }
}

function finderOf(helper: PythonLoader, scope: number, suite: Suite, config: TestConfig): Finder {
  return async (what, pathInSuite) => {
    const path = pathUnder(suite.sourceRoot, pathInSuite);
    const found = await helper.request<Omit<Test, "suite" | "config">[]>("find_tests", path, {
      scope,
      what,
      pathInSuite,
    });
    return found.map((test) => ({ ...test, suite, config }));
  };
}

/** In a folder that is named after one of our utilities, the program that `lit.llvm` found is what is tested. */
function testingOwnTools(config: TestConfig, pathInSuite: string): TestConfig {
  const isTested = (name: string): boolean =>
    !config.bundledCompilers.some((compiler) => compiler === name) &&
    `/${pathInSuite}/`.includes(`/${name}/`);
  const aliases = Object.entries(config.toolAliases);
  const kept = aliases.filter(([, name]) => !isTested(name));
  return kept.length === aliases.length ? config : { ...config, toolAliases: Object.fromEntries(kept) };
}
