import { baseConfig, withBundledCompilers } from "./defaults.ts";
import { PythonHelper } from "./python-helper.ts";
import type { LoadedSuite, Scope } from "./scope.ts";
import type { RunSettings, Session } from "./session.ts";
import { pathUnder, type Substitution, type Suite, type TestConfig } from "./suite.ts";

interface ConfigReply {
  readonly id: number;
  readonly config: Partial<TestConfig>;
  readonly settings: RunSettings;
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
  private helper: PythonHelper | undefined;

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
    const helper = (this.helper ??= new PythonHelper(this.session));
    const reply = await helper.request<ConfigReply & { suite: Suite }>("load_suite", path);
    return {
      suite: reply.suite,
      outerScope: this.adopt(reply, helper, []),
      locate: (relativePath) => relativePath,
    };
  }

  /** Only for a run with tests that Python found. */
  startJobs(settings: PythonJobSettings): Promise<string> {
    return (this.helper as PythonHelper).request("start_jobs", "", settings);
  }

  close(): void {
    this.helper?.close();
  }

  private adopt(
    { id, config: fields, settings }: ConfigReply,
    helper: PythonHelper,
    inherited: readonly Substitution[],
  ): Scope {
    this.session.adopt(settings);
    const config = { ...this.base, substitutions: inherited, ...fields };
    const scope: Scope = {
      config: this.session.options.bundledTools ? withBundledCompilers(config) : config,
      enter: async (folder) => {
        const name = this.localNames.find((candidate) => folder.has(candidate));
        if (!name) return scope;
        const reply = await helper.request<ConfigReply>("load_local", pathUnder(folder.path, name), {
          parent: id,
        });
        return this.adopt(reply, helper, config.substitutions);
      },
    };
    return scope;
  }
}
