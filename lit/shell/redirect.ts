import { accessSync, constants, statSync } from "node:fs";
import { withUmask } from "../process/umask.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { pathFrom, standardDescriptorOf } from "../../support/tool-files.ts";
import { expandGlob } from "./expand.ts";
import { ShellError, type ShellState } from "./state.ts";
import type { Sink, Source } from "./streams/endpoint.ts";
import { FileSink, fileSource } from "./streams/files.ts";
import type { Command, Redirect } from "./syntax.ts";

/** A name stands for that stream of whichever command writes, as the transcript shows it. */
export type Destination = Sink | "stdout" | "stderr";

export interface Streams {
  readonly stdin: Source;
  readonly stdout: Destination;
  readonly stderr: Destination;
}

export interface OpenedFile {
  /** As written in the script. */
  readonly name: string;
  readonly sink: FileSink;
}

/** A file that cannot be opened. Only its own command fails. */
export class RedirectError extends Error {}

function isDuplication({ operator, target }: Redirect): boolean {
  return (operator === ">&" || operator === "<&") && /^(\d+|-)$/.test(target.text);
}

export function isSupported(redirect: Redirect): boolean {
  const { operator, descriptor, target } = redirect;
  if (operator === "<") return !descriptor;
  if (operator === "<&" || operator === "<>") return false;
  if (descriptor !== undefined && descriptor !== 1 && descriptor !== 2) return false;
  if (isDuplication(redirect)) return target.text === "1" || target.text === "2";
  return operator !== ">&" || descriptor === undefined;
}

export function checkRedirects({ redirects }: Command): void {
  const unsupported = redirects.find((redirect) => !isSupported(redirect));
  if (!unsupported) return;
  const { descriptor = "", operator, target } = unsupported;
  throw new ShellError(`Unsupported redirect: ${descriptor}${operator}${target.text}`);
}

function openSource(path: string): Source {
  accessSync(path, constants.R_OK);
  const status = statSync(path);
  if (status.isDirectory()) throw new RedirectError(`cannot open '${path}': Is a directory`);
  return fileSource(path, status.isFIFO());
}

function apply(
  redirect: Redirect,
  streams: Streams,
  state: ShellState,
  open: (path: string) => Sink,
): Streams {
  const { operator, descriptor, target } = redirect;
  const names = expandGlob(target, state.cwd);
  if (names.length > 1) throw new ShellError("Unsupported: glob in redirect expanded to multiple files");
  const path = pathFrom(state.cwd, names[0]);
  const standard = isDuplication(redirect) ? Number(target.text) : standardDescriptorOf(path);
  try {
    if (operator === "<") return standard === 0 ? streams : { ...streams, stdin: openSource(path) };
    const destination = standard === 1 ? streams.stdout : standard === 2 ? streams.stderr : open(path);
    const takesBoth = operator.includes("&") && !isDuplication(redirect);
    if (takesBoth) return { ...streams, stdout: destination, stderr: destination };
    return descriptor === 2 ? { ...streams, stderr: destination } : { ...streams, stdout: destination };
  } catch (error) {
    throw new RedirectError(`cannot open '${path}': ${describeSystemError(error)}`);
  }
}

/** Applies a command's redirections in order. Files opened for writing are added to `opened`. */
export function redirectStreams(
  command: Command,
  inherited: Streams,
  state: ShellState,
  opened: OpenedFile[],
): Streams {
  let streams = inherited;
  for (const redirect of command.redirects) {
    streams = apply(redirect, streams, state, (path) => {
      const mode = { append: redirect.operator.endsWith(">>"), shared: command.subshell !== undefined };
      const sink = withUmask(state.umask, () => new FileSink(path, mode));
      opened.push({ name: redirect.target.text, sink });
      return sink;
    });
  }
  return streams;
}
