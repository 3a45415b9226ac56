// Forking Node costs several times what forking dash does, so small long-lived shells start our children.
import { spawn, type ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { StartError, type Child, type ChildRequest } from "./child.ts";
import { killProcessTree } from "./kill.ts";
import { quote } from "../../support/quote.ts";
import { signals, signalStatusBase } from "./signals.ts";

type Environment = ChildRequest["env"];

// Other shells add to the environment, and do not tell us when `exec` fails.
const dash = "/bin/dash";
const hasDash = existsSync(dash);

/** A name that dash passes on untouched. */
const portableName = /^(?!(?:IFS|OPTIND|PPID|LINENO|MAIL|MAILPATH|CDPATH)$)[A-Za-z_]\w*$/;
const changedByCd = ["PWD", "OLDPWD"];
const operators = { read: "<", write: ">", append: ">>" };
const notStarted = "not started";

function assignment(name: string, value: string | undefined): string {
  return value === undefined ? `unset ${name};` : `export ${name}=${quote(value)};`;
}

/** The commands that turn one environment into the other, if the shell can hold it. */
function environmentChanges(from: Environment, to: Environment): string | undefined {
  let changes = "";
  if (from === to) return changes;
  for (const name in from) if (!(name in to)) changes += assignment(name, undefined);
  for (const name in to) {
    if (from[name] === to[name]) continue;
    if (!portableName.test(name)) return undefined;
    changes += assignment(name, to[name]);
  }
  return changes;
}

/** The exit trap runs only if the subshell fails to become the program. */
function subshellFor({ program, words, cwd, env, stdin, stdout, stderr }: ChildRequest): string {
  const name = words[0].includes("/") || env.PATH === undefined ? program : words[0];
  const errors = stderr === stdout ? ">&1" : operators[stderr.mode] + quote(stderr.path);
  return (
    `(trap 'kill -USR1 $$' EXIT; cd -P ${quote(cwd)} || exit;` +
    changedByCd.map((variable) => assignment(variable, env[variable])).join("") +
    `exec ${[name, ...words.slice(1)].map(quote).join(" ")} ` +
    `<${quote(stdin.path)} ${operators[stdout.mode]}${quote(stdout.path)} 2${errors})`
  );
}

/** The shell names a fatal signal before it gives the status, except for SIGINT and SIGPIPE. */
function exitCodeOf(status: number, remarks: string): number {
  const signal = status - signalStatusBase;
  return signal > 0 && (remarks !== "" || signal === signals.SIGPIPE) ? -signal : status;
}

/** A launcher pays only if it is used again, and few pipelines are longer than this. */
const mostLaunchers = 16;

const alive = new Set<Launcher>();
const idle = new Set<Launcher>();

/** A shell that runs one child at a time. It ends when this process does. */
class Launcher {
  private readonly shell: ChildProcess;
  private readonly commands: Socket;
  private readonly replies: Socket;
  private env: Environment = {};
  private reply = "";
  private waiting: { resolve(exitCode: number): void; reject(error: Error): void } | undefined;

  constructor() {
    this.shell = spawn(dash, [], { cwd: "/", env: {}, stdio: ["pipe", "pipe", "ignore"] });
    this.commands = this.shell.stdin as Socket;
    this.replies = this.shell.stdout as Socket;
    this.shell.unref();
    this.commands.unref();
    this.replies.unref();
    alive.add(this);
    this.shell.on("error", (error) => this.waiting?.reject(new StartError(error.message)));
    this.commands.on("error", () => this.end());
    this.replies.on("close", () => this.end());
    this.replies.on("data", (chunk: Buffer) => this.receive(chunk));
    this.commands.write(`exec 2>&1; trap 'echo ${notStarted}' USR1\n`);
  }

  run(request: ChildRequest): Child | undefined {
    const changes = environmentChanges(this.env, request.env);
    const command = `${changes}${subshellFor(request)}; echo =$?\n`;
    if (changes === undefined || command.includes("\0")) return undefined;
    this.commands.write(command);
    this.replies.ref();
    idle.delete(this);
    this.env = request.env;
    return {
      exit: new Promise((resolve, reject) => (this.waiting = { resolve, reject })),
      kill: () => this.shell.pid !== undefined && killProcessTree(this.shell.pid),
    };
  }

  private receive(chunk: Buffer): void {
    this.reply += chunk.toString();
    const match = /=(\d+)\n$/.exec(this.reply);
    if (!match) return;
    const remarks = this.reply.slice(0, match.index);
    if (remarks.includes(notStarted)) {
      this.waiting?.reject(new StartError(remarks.replace(notStarted, "").trim() || "it cannot be executed"));
    } else {
      this.waiting?.resolve(exitCodeOf(Number(match[1]), remarks));
    }
    this.reply = "";
    this.waiting = undefined;
    this.replies.unref();
    idle.add(this);
  }

  private end(): void {
    alive.delete(this);
    idle.delete(this);
    this.waiting?.resolve(-signals.SIGKILL);
  }
}

/** Has a launcher stand ready for the next child, if there can be one. */
export function prepareLauncher(): void {
  if (hasDash && idle.size === 0 && alive.size < mostLaunchers) idle.add(new Launcher());
}

/** Starts a child, unless a shell in between would make a difference to it. */
export function launch(request: ChildRequest): Child | undefined {
  if (request.needsExactStatus || request.limits || request.umask !== undefined) return undefined;
  prepareLauncher();
  const [launcher] = idle;
  return launcher?.run(request);
}
