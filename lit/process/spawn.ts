import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { describeSystemError, isSystemError } from "../../support/system-error.ts";
import { StartError, type Child, type ChildRequest, type ChildStream, type Limits } from "./child.ts";
import { killProcessTree } from "./kill.ts";
import { launch } from "./launcher.ts";
import { signals } from "./signals.ts";
import { withUmask } from "./umask.ts";

const openFlags = {
  read: constants.O_RDONLY,
  write: constants.O_WRONLY,
  append: constants.O_WRONLY | constants.O_APPEND,
};

const ulimitUnits: Record<string, number> = { v: 1024, s: 1024, f: 512, n: 1 };

function limitingScript(limits: Limits): string {
  const settings = Object.entries(limits).map(
    ([letter, value]) =>
      `ulimit -${letter} ${value === Infinity ? "unlimited" : Math.ceil(value / ulimitUnits[letter])}`,
  );
  // The shell counts a file's size in blocks, and lit in bytes.
  const exactly =
    Number.isFinite(limits.f) && Number(limits.f) % ulimitUnits.f ? `prlimit --fsize=${limits.f} ` : "";
  return [...settings, `exec ${exactly}"$@"`].join(" && ");
}

function fork(request: ChildRequest): ChildProcess {
  const { program, words, cwd, env, limits } = request;
  const descriptors = new Map<ChildStream, number>();
  try {
    const stdio = [request.stdin, request.stdout, request.stderr].map((stream) => {
      if (!descriptors.has(stream)) descriptors.set(stream, openSync(stream.path, openFlags[stream.mode]));
      return descriptors.get(stream);
    });
    return withUmask(request.umask, () =>
      limits
        ? spawn("/bin/sh", ["-c", limitingScript(limits), "sh", program, ...words.slice(1)], {
            cwd,
            env,
            stdio,
          })
        : spawn(program, words.slice(1), { argv0: words[0], cwd, env, stdio }),
    );
  } finally {
    for (const descriptor of descriptors.values()) closeSync(descriptor);
  }
}

function startDirectly(request: ChildRequest): Child {
  let child: ChildProcess | undefined;
  const exit = new Promise<number>((resolve, reject) => {
    child = fork(request);
    child.on("error", reject);
    child.on("exit", (code, signal) => resolve(code ?? -signals[signal ?? "SIGKILL"]));
  });
  return {
    exit: exit.catch((error: Error) =>
      Promise.reject(new StartError(isSystemError(error) ? describeSystemError(error) : error.message)),
    ),
    kill: () => child?.pid !== undefined && killProcessTree(child.pid),
  };
}

/** Starts a program, by way of a launcher where that gives the same result. */
export function startChild(request: ChildRequest): Child {
  return launch(request) ?? startDirectly(request);
}
