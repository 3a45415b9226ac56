// Serves the `lit` package of a Python that tslit has not started. See python/tslit/host.py.
import { Socket } from "node:net";
import { baseConfig } from "../config/defaults.ts";
import { ConfigurationError, Session, type ConfigOptions } from "../config/session.ts";
import { discover } from "../discovery/index.ts";
import { noControl } from "../worker/serve.ts";
import type { ExecutionSettings } from "../worker/test-job.ts";
import { PythonConnection, type Answer, type PythonLoader } from "./connection.ts";
import { answer } from "./services.ts";

const streams = { stdout: process.stdout, stderr: process.stderr };

const settings: ExecutionSettings = {
  timeout: 0,
  isolate: false,
  externalUtilities: false,
  noExecute: false,
  excludeExpectedFailures: false,
  wantsEveryOutput: true,
  wantsExplanations: false,
  lint: "off",
  updateTests: false,
  perTestCoverage: false,
  environment: {},
};
const context = { config: baseConfig(new Session(streams)), job: { settings, control: noControl } };

const pythonLoader: PythonLoader = {
  request: (method, path, parameters) => connection.request({ method, path, ...parameters }),
  close() {},
};

/** Answers with the numbers that the loader has given the tests, or with nothing after printing a fault. */
async function findTests({
  paths,
  ...options
}: Partial<ConfigOptions> & { paths: string[] }): Promise<Answer> {
  try {
    const { tests } = await discover(paths, { ...options, ...streams, pythonLoader });
    if (tests.some(({ python }) => !python)) return { error: "lit.discovery needs a Python configuration" };
    return { value: tests.map(({ python }) => python?.id) };
  } catch (error) {
    if (!(error instanceof ConfigurationError)) throw error;
    return { value: undefined };
  }
}

const socket = new Socket({ fd: Number(process.argv[2]) }).on("close", () => process.exit());
const connection = new PythonConnection(socket, {
  onCall: (call) =>
    call.service === "findTests" ? findTests(call.arguments as never) : answer(call, context),
});
