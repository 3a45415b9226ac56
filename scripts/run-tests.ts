// Runs the named tap test files, or all, under Node's runner: tap's own needs a compiler API that TypeScript 7 lacks.
import { availableParallelism } from "node:os";
import { execaNode } from "execa";
import glob from "fast-glob";

const named = process.argv.slice(2);
const files = named.length > 0 ? named : await glob("test/**/*.test.ts");
const { exitCode } = await execaNode(files[0], files.slice(1), {
  nodeOptions: [
    "--import=tsx",
    "--test",
    "--test-reporter=spec",
    `--test-concurrency=${availableParallelism()}`,
  ],
  env: { TAP_TIMEOUT: "300" },
  ipc: false,
  stdio: ["ignore", "inherit", "inherit"],
  reject: false,
});
process.exitCode = exitCode ?? 1;
