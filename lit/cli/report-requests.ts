import { join, parse, resolve } from "node:path";
import type { ToolContext } from "../../support/tool.ts";
import type { ReporterName, ReporterRequest } from "../report/table.ts";
import { commandLineError, type CommandLine } from "./command-line.ts";

function requestsOf({ values }: CommandLine, env: ToolContext["env"]): ReporterRequest[] {
  const files: [ReporterName, string | undefined][] = [
    ["json", values.output],
    ["xunit", values["xunit-xml-output"]],
    ["resultdb", values["resultdb-output"]],
    ["time-trace", values["time-trace-output"]],
  ];
  const requests = [...values.reporter, ...files.flatMap(([name, file]) => (file ? [{ name, file }] : []))];
  const named = values["use-unique-output-file-name"] ? requests.map(withUniqueName) : requests;
  return env.XML_OUTPUT_FILE ? [...named, { name: "junit", file: env.XML_OUTPUT_FILE }] : named;
}

function withUniqueName({ name, file }: ReporterRequest): ReporterRequest {
  if (file === undefined) return { name };
  const { dir, name: stem, ext } = parse(file);
  return { name, file: join(dir, `${stem}.${crypto.randomUUID().slice(-12)}${ext}`) };
}

/** Throws a `UsageError` if two reports would be mixed or one would overwrite another. */
function checkDestinations(requests: readonly ReporterRequest[], cwd: string): void {
  const taken = new Map<string, ReporterName>();
  for (const { name, file } of requests) {
    const place = file === undefined ? "standard output" : `'${resolve(cwd, file)}'`;
    const other = taken.get(place) ?? name;
    const canShare = other === name || (file === undefined && sharesConsole(name) && sharesConsole(other));
    if (!canShare && file !== "/dev/null")
      throw commandLineError(`the reporters ${other} and ${name} cannot both write to ${place}`);
    taken.set(place, name);
  }
}

export function sharesConsole(name: ReporterName): boolean {
  return name === "text" || name === "github";
}

/** The reports that the command line and Bazel ask for. Throws a `UsageError`. */
export function reportRequestsOf(commandLine: CommandLine, { cwd, env }: ToolContext): ReporterRequest[] {
  const requests = requestsOf(commandLine, env);
  checkDestinations(requests, cwd);
  return requests;
}
