import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { toBytes } from "../../support/bytes.ts";
import { packagePath } from "../../support/package-path.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { killIfOrphaned } from "../process/watchdog.ts";
import { PythonConnection, type Notice, type PythonLoader } from "../python/connection.ts";
import { toolNames } from "../tools/host.ts";
import { bundledCompilers } from "../tools/settings.ts";
import { baseConfig, defaultEnvironment } from "./defaults.ts";
import { findPython } from "./find-python.ts";
import { ConfigurationError, type Session } from "./session.ts";

/** What python/lit/LitConfig.py is made from. */
function optionsForPython(session: Session): object {
  const { options } = session;
  const { externalUtilities, bundledTools } = options;
  return {
    arguments: {
      progname: options.programName,
      path: options.extraPath,
      params: options.params,
      config_prefix: options.configPrefix,
      diagnostic_level: options.diagnosticLevel,
      debug: options.debug,
      noExecute: options.noExecute,
      maxRetriesPerTest: options.maxRetriesPerTest,
      useValgrind: options.valgrind !== undefined,
      valgrindLeakCheck: options.valgrind?.includes("--leak-check=full"),
      valgrindArgs: options.valgrind,
      per_test_coverage: options.perTestCoverage,
      gtest_sharding: options.gtestSharding,
      update_tests: options.updateTests,
      order: options.order,
    },
    isSharded: options.shard !== undefined,
    environment: defaultEnvironment(session),
    ownTools: [
      ...(externalUtilities ? [] : ["not"]),
      ...toolNames({ externalUtilities, bundled: bundledTools ? bundledCompilers : [] }),
    ],
  };
}

/** The Python process that evaluates a run's configurations, one request at a time. */
export class PythonHelper implements PythonLoader {
  private readonly session: Session;
  private readonly child: ChildProcess;
  private readonly connection: PythonConnection;
  /** The file or folder of the request that is under way. */
  private subject: string | undefined;
  private failure: string | undefined;

  constructor(session: Session) {
    this.session = session;
    const { cwd, env, isStdoutTaken } = session.options;
    const python = findPython(session);
    this.child = spawn(python, [packagePath("python/helper.py")], {
      cwd,
      env,
      stdio: ["ignore", isStdoutTaken ? 2 : 1, 2, "pipe"],
    });
    this.child.on("error", (error) => {
      const reason = describeSystemError(error);
      this.stop(
        `cannot start '${python}', which this configuration needs: ${reason} (TSLIT_PYTHON names another)`,
      );
    });
    this.child.on("close", (code, signal) => this.stop(`Python ended with ${signal ?? `exit code ${code}`}`));
    this.connection = new PythonConnection(this.child.stdio[3] as Socket, {
      onNotice: (notice) => this.heed(notice),
      onCall: async (call) =>
        (await import("../python/services.ts")).answer(call, { config: baseConfig(session) }),
    });
    this.connection.send(optionsForPython(session));
  }

  async request<Reply>(method: string, path: string, parameters: object = {}): Promise<Reply> {
    if (this.failure) return this.session.fail(this.failure, path);
    this.child.ref();
    this.subject = path;
    // An idle Python notices our end by itself, but not one that is stuck in a configuration.
    const stopGuarding = killIfOrphaned(this.child.pid, "process");
    try {
      return await this.connection.request<Reply>({ method, path, ...parameters });
    } finally {
      stopGuarding();
      this.subject = undefined;
      this.child.unref();
    }
  }

  close(): void {
    this.connection.close();
  }

  private stop(reason: string): void {
    if (this.failure) return;
    this.failure = reason;
    if (this.subject === undefined) return;
    this.session.report("fatal", reason, this.subject);
    this.connection.abandon(new ConfigurationError(reason));
  }

  private heed(notice: Notice): void {
    switch (notice.event) {
      case "print":
        return this.session.options[notice.stream].write(toBytes(notice.data));
      case "report":
        return this.session.report(notice.kind, notice.message, notice.location);
      case "exit":
        this.failure = `${this.subject} ended the run`;
        return this.connection.abandon(new ConfigurationError(this.failure, notice.code));
    }
  }
}
