import opt from "../../compiler/tools/opt.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { InconclusiveError } from "../../support/tool.ts";

/** Runs `opt -S` on bytes. An inconclusive run has no exit code, and its message as `stderr`. */
export async function read(text: string) {
  try {
    const { exitCode, stdout, stderr } = await runTool(opt, ["-S"], {
      name: "opt",
      stdin: Buffer.from(text, "latin1"),
    });
    return { exitCode, stdout: stdout.toString("latin1"), stderr: stderr.toString("latin1") };
  } catch (error) {
    if (!(error instanceof InconclusiveError)) throw error;
    return { exitCode: undefined, stdout: "", stderr: error.message };
  }
}
