import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Test } from "tap";
import { llvmBin, run, runCommand } from "../helpers/environment.ts";

export const shellConfig = (name: string, rest = "") => `import lit.formats
config.name = "${name}"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
${rest}
`;

/** Takes out what differs from one run to the next, and what names a line of lit's own source. */
function steady(text: string) {
  return text
    .replace(/^usage: .*\n( .*\n)*/, "")
    .replace(/^(ts)?lit: (\S+:\d+: )?/gm, "")
    .replace(/ *"earlier_outputs": \[\n(.*\n)*? *\],\n/g, "")
    .replace(/Time: [\d.]+s|time="[\d.]+"|\(\d+ ms( total)?\)|-\d{2,}(?=(-\d+-\d+)?\.json)/g, "N")
    .replace(/"(elapsed|duration|start_time|dur|ts|pid)": (?!null)[^,\n]+/g, '"$1": N');
}

export interface Comparison {
  env?: Record<string, string>;
  /** Makes each text comparable, after the usual changes. */
  scrub?: (text: string) => string;
}

/** Runs both runners with the same arguments, and compares exit codes, output and any file named `report.*`. */
export async function agreesWithLit(t: Test, cwd: string, line: string | string[], options: Comparison = {}) {
  const { env, scrub = (text) => text } = options;
  const args = ["-j1", "--order=lexical", ...(Array.isArray(line) ? line : line.split(" ").filter(Boolean))];
  const reports = args.filter((argument) => argument.startsWith("report."));
  const observe = async (start: () => ReturnType<typeof run>) => {
    for (const name of ["Output", ".lit_test_times.txt", ...reports])
      rmSync(join(cwd, name), { recursive: true, force: true });
    const { exitCode, stdout, stderr } = await start();
    const files = reports.map((name) =>
      existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : "",
    );
    return { exitCode, texts: [stdout, stderr, ...files].map((text) => scrub(steady(text))) };
  };
  const theirs = await observe(() => run(join(llvmBin, "lit"), args, { cwd, env }));
  const ours = await observe(() => runCommand("tslit", args, { cwd, env }));
  t.strictSame(ours, theirs, `agrees with lit on '${args.slice(2).join(" ")}'`);
  return { exitCode: ours.exitCode, stdout: ours.texts[0], stderr: ours.texts[1] };
}
