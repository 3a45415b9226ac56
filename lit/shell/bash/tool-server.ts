// Under bash, each in-process tool is a small script that asks this process to run the command in its place.
import { closeSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { descriptorPath, inspectDescriptor, inspectProcess, type OpenFile } from "../../process/inspect.ts";
import { openEnd, Pipe } from "../../process/pipe.ts";
import { PipeReader } from "../../process/pipe-io.ts";
import { quote } from "../../../support/quote.ts";
import { isSystemError } from "../../../support/system-error.ts";
import { runSequence } from "../execute.ts";
import type { Execution } from "../execution.ts";
import type { CommandResult } from "../script.ts";
import { emptySource, nullSink, type Sink, type Source } from "../streams/endpoint.ts";
import { FileSink, fileSource, pipeSink } from "../streams/files.ts";
import { sequenceOf } from "../syntax.ts";

const replyDescriptor = 8;

/** Sends its own id and its helper's, then does as it is told through the helper's pipe. */
function standInScript(requestPath: string): string {
  return `#!/bin/sh
: | {
  exec ${replyDescriptor}<>/proc/self/fd/0
  read -r helper rest </proc/self/stat
  echo $$ $helper >${quote(requestPath)} || exit 127
  read -r reply <&${replyDescriptor}
  eval "$reply"
}
`;
}

/** One call of a stand-in. */
class Request {
  private readonly pid: number;
  private readonly scratchPrefix: string;
  /** Output for a file waits in one of ours, for the stand-in to copy: only it can move its caller's position. */
  private readonly held: { sink: FileSink; descriptor: number }[] = [];

  constructor(pid: number, folder: string) {
    this.pid = pid;
    this.scratchPrefix = `${folder}/.${pid}`;
  }

  /** Runs the command, and returns the shell code with which the stand-in finishes. */
  async run(execution: Execution): Promise<string> {
    const { argv, ...state } = inspectProcess(this.pid);
    const [, script, ...args] = argv;
    const words = [basename(script), ...args.map((word) => this.withOwnDescriptors(word))];
    const [input, output, errors] = [0, 1, 2].map((descriptor) => inspectDescriptor(this.pid, descriptor));
    const stdout = this.sinkFor(output, 1);
    const stderr = errors?.identity === output?.identity ? stdout : this.sinkFor(errors, 2);

    const results: CommandResult[] = [];
    const streams = { stdin: this.sourceFor(input), stdout, stderr };
    const { exitCode } = await runSequence(
      sequenceOf(words),
      { ...state, folderStack: [] },
      streams,
      execution,
      results,
    );

    const reply = this.held.map(({ sink, descriptor }) => {
      sink.close();
      return `[ ! -s ${quote(sink.path)} ] || command -p cat ${quote(sink.path)} >&${descriptor}`;
    });
    const complaint = results[0]?.stderr.toString().trim().replaceAll("\n", " ");
    if (complaint) reply.push(`printf '%s\\n' ${quote(complaint)} >&2`);
    return [...reply, exitCode < 0 ? `kill ${exitCode} $$` : `exit ${exitCode}`].join("; ");
  }

  /** bash passes `<(...)` as the name of a descriptor, which only the stand-in has. */
  private withOwnDescriptors(word: string): string {
    return word.replace(/(?<=^|=)\/dev\/fd\/([3-9]|\d\d+)$/, (_, descriptor) =>
      descriptorPath(this.pid, Number(descriptor)),
    );
  }

  private sourceFor(file: OpenFile | undefined): Source {
    if (!file) return emptySource;
    if (file.position === 0) return fileSource(file.path);
    writeFileSync(`${this.scratchPrefix}.0`, readFileSync(file.path).subarray(file.position));
    return fileSource(`${this.scratchPrefix}.0`);
  }

  private sinkFor(file: OpenFile | undefined, descriptor: number): Sink {
    if (file?.isPipe) return pipeSink(file.path);
    if (file?.isNull) return nullSink;
    const sink = new FileSink(`${this.scratchPrefix}.${descriptor}`, { append: false, shared: false });
    this.held.push({ sink, descriptor });
    return sink;
  }
}

async function answer(request: string, folder: string, execution: Execution): Promise<void> {
  const [pid, helper] = request.split(" ").map(Number);
  const send = (reply: string): void => writeFileSync(descriptorPath(helper, replyDescriptor), `${reply}\n`);
  try {
    send(await new Request(pid, folder).run(execution));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    // Most likely the script has killed the stand-in. If not, it must not be left waiting.
    if (inspectDescriptor(helper, replyDescriptor)) send(`echo ${quote(error.message)} >&2; exit 127`);
  }
}

/** Fills a folder with stand-ins, and answers them until the returned function is called. */
export async function serveTools(folder: string, names: string[], execution: Execution): Promise<() => void> {
  const pipe = await Pipe.take();
  // By way of a link, so that a stand-in that outlives the script cannot reach the pipe's next user.
  const requestPath = `${folder}/.requests`;
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  removeFolder();
  mkdirSync(folder, { recursive: true });
  symlinkSync(pipe.path, requestPath);
  for (const name of names) writeFileSync(`${folder}/${name}`, standInScript(requestPath), { mode: 0o755 });

  const keeper = openEnd(pipe.path, "write");
  const requests = new PipeReader(openEnd(pipe.path, "read"));
  void (async () => {
    // Each request is one short write, so none is split between chunks.
    for (let chunk; (chunk = await requests.next());) {
      for (const request of chunk.toString().trim().split("\n")) void answer(request, folder, execution);
    }
  })();

  return () => {
    removeFolder();
    requests.close();
    closeSync(keeper);
    pipe.release({ readers: false, writers: true });
  };
}
