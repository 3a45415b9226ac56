import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { toBytes, type ByteString } from "../../support/bytes.ts";
import { packagePath } from "../../support/package-path.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { defaultEnvironment } from "./defaults.ts";
import { findPython } from "./find-python.ts";
import { ConfigurationError, type MessageKind, type Session } from "./session.ts";

type HelperEvent =
  | { event: "reply"; value: unknown }
  | { event: "print"; stream: "stdout" | "stderr"; data: ByteString }
  | { event: "report"; kind: MessageKind; message: string; location?: string }
  | { event: "exit"; code: number };

interface PendingRequest {
  readonly path: string;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The Python process that evaluates a run's configurations, one request at a time. */
export class PythonHelper {
  private readonly session: Session;
  private readonly child: ChildProcess;
  private readonly channel: Socket;
  private pending: PendingRequest | undefined;
  private unfinishedLine = "";
  private failure: string | undefined;

  constructor(session: Session) {
    this.session = session;
    const { cwd, env, stdout: _stdout, stderr: _stderr, ...options } = session.options;
    const python = findPython(session);
    this.child = spawn(python, [packagePath("python/helper.py")], {
      cwd,
      env,
      stdio: ["ignore", "inherit", "inherit", "pipe"],
    });
    this.child.on("error", (error) => {
      const reason = describeSystemError(error);
      this.stop(
        `cannot start '${python}', which this configuration needs: ${reason} (TSLIT_PYTHON names another)`,
      );
    });
    this.child.on("close", (code, signal) => this.stop(`Python ended with ${signal ?? `exit code ${code}`}`));
    this.channel = this.child.stdio[3] as Socket;
    // The reason for a broken channel comes with the process's own events.
    this.channel.on("error", () => {});
    this.channel.setEncoding("latin1").on("data", (chunk: string) => this.receive(chunk));
    this.send({ ...options, environment: defaultEnvironment(session) });
  }

  /** Calls a method of `Loader` in python/tslit/server.py on a configuration file. */
  async request<Reply>(method: string, path: string, parameters: object = {}): Promise<Reply> {
    this.child.ref();
    this.channel.ref();
    try {
      return await new Promise<Reply>((resolve, reject) => {
        this.pending = { path, resolve, reject };
        if (this.failure) this.stop(this.failure);
        else this.send({ method, path, ...parameters });
      });
    } finally {
      this.pending = undefined;
      this.child.unref();
      this.channel.unref();
    }
  }

  close(): void {
    this.channel.destroy();
  }

  private send(message: object): void {
    this.channel.write(`${JSON.stringify(message)}\n`);
  }

  private stop(reason: string): void {
    this.failure ??= reason;
    if (!this.pending) return;
    this.session.report("fatal", this.failure, this.pending.path);
    this.reject(new ConfigurationError(this.failure));
  }

  private reject(error: ConfigurationError): void {
    this.pending?.reject(error);
    this.pending = undefined;
  }

  private receive(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.unfinishedLine + lines[0];
    this.unfinishedLine = lines.pop() ?? "";
    for (const line of lines) this.handle(JSON.parse(line) as HelperEvent);
  }

  private handle(message: HelperEvent): void {
    switch (message.event) {
      case "reply":
        return this.pending?.resolve(message.value);
      case "print":
        return this.session.options[message.stream].write(toBytes(message.data));
      case "report":
        return this.session.report(message.kind, message.message, message.location);
      case "exit":
        return this.reject(new ConfigurationError(`${this.pending?.path} ended the run`, message.code));
    }
  }
}
