import { connect } from "node:net";
import type { Test } from "../config/suite.ts";
import { killProcessTree } from "../process/kill.ts";
import { isFailure, type Verdict } from "../run/result.ts";
import type { JobControl } from "../worker/serve.ts";
import type { ExecutionSettings, TestJob } from "../worker/test-job.ts";
import { PythonConnection, type Answer, type Call } from "./connection.ts";
import type { ServiceContext } from "./running-services.ts";
import { answer } from "./services.ts";

/** Lets a format that keeps the time limit itself report first. The pool waits longer still. */
const graceSeconds = 0.6;

class HelperLost extends Error {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.output);
    this.verdict = verdict;
  }
}

/** A worker's own Python process, which runs the tests of formats. See python/tslit/jobs.py. */
class JobHelper {
  isAlive = true;
  private readonly connection: PythonConnection;
  private pid: number | undefined;
  private context: Required<ServiceContext> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(socketPath: string) {
    const socket = connect(socketPath);
    this.connection = new PythonConnection(socket, { onCall: (call) => this.serve(call) });
    socket.on("close", () =>
      this.end({ code: "UNRESOLVED", output: "The Python process that ran this test's format ended.\n" }),
    );
  }

  async run(request: object, context: Required<ServiceContext>): Promise<Verdict> {
    this.context = context;
    try {
      this.pid ??= await this.connection.request<number>({});
      this.startClock();
      return await this.connection.request<Verdict>(request);
    } catch (error) {
      if (!(error instanceof HelperLost)) throw error;
      return error.verdict;
    } finally {
      clearTimeout(this.timer);
    }
  }

  /** A script has a time limit of its own, and the format gets a new one after it. */
  private async serve(call: Call): Promise<Answer> {
    const context = this.context as Required<ServiceContext>;
    if (!call.service.startsWith("run")) return answer(call, context);
    clearTimeout(this.timer);
    context.job.control.restartClock();
    return answer(call, context).finally(() => this.startClock());
  }

  private startClock(): void {
    const { settings, control } = (this.context as Required<ServiceContext>).job;
    const { timeout } = settings;
    if (!timeout || !this.isAlive) return;
    control.restartClock();
    const expire = (): void =>
      this.end({ code: "TIMEOUT", output: `Reached timeout of ${timeout} seconds\n` });
    this.timer = setTimeout(expire, (timeout + graceSeconds) * 1000);
  }

  private end(verdict: Verdict): void {
    if (this.isAlive && this.pid !== undefined) killProcessTree(this.pid);
    this.isAlive = false;
    this.connection.abandon(new HelperLost(verdict));
    this.connection.close();
  }
}

let helper: JobHelper | undefined;

/** Has a test's own format run it. */
export async function executeInPython(
  { suite, config }: Test,
  { pythonId: id, expectedToFail }: TestJob,
  settings: ExecutionSettings,
  control: JobControl,
): Promise<Verdict> {
  if (!helper?.isAlive) helper = new JobHelper(settings.pythonSocket as string);
  const { excludeExpectedFailures, wantsEveryOutput } = settings;
  const verdict = await helper.run(
    { id, expectedToFail, excludeExpectedFailures, tempRoot: suite.tempRoot },
    { config, job: { settings, control } },
  );
  const needsLog =
    wantsEveryOutput || isFailure(verdict) || verdict.code === "UNSUPPORTED" || verdict.earlierOutputs;
  return needsLog ? verdict : { ...verdict, output: "" };
}
