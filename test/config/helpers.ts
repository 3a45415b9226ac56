import { ConfigurationError, type ConfigOptions } from "../../lit/config/session.ts";
import { testName, type Test } from "../../lit/config/suite.ts";
import { discover, type Discovery } from "../../lit/discovery/index.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { folderWith } from "../helpers/environment.ts";

export const temporaryFolder = folderWith({});

/** Discovers from a folder. In what was printed, that folder is called ROOT. */
export async function discoverIn(cwd: string, paths = ["."], options: Partial<ConfigOptions> = {}) {
  const [stdout, stderr] = [new MemoryOutput(), new MemoryOutput()];
  const env = { ...process.env, TMPDIR: temporaryFolder, ...options.env };
  let discovery: Discovery | undefined;
  let exitCode: number | undefined;
  try {
    discovery = await discover(paths, { cwd, stdout, stderr, ...options, env });
    discovery.close();
  } catch (error) {
    if (!(error instanceof ConfigurationError)) throw error;
    exitCode = error.exitCode;
  }
  const tests: Test[] = discovery?.tests ?? [];
  const printed = (output: MemoryOutput) => output.bytes().toString().replaceAll(cwd, "ROOT");
  return {
    discovery,
    exitCode,
    tests,
    names: tests.map(testName).sort(),
    stdout: printed(stdout),
    stderr: printed(stderr),
    test: (pathInSuite: string) => tests.find((test) => test.pathInSuite === pathInSuite)!,
  };
}

/** The text of a `lit.cfg.py` whose tests end in `.t`. */
export function litConfig(name: string, ...lines: string[]) {
  const start = `import lit; config.name = "${name}"; config.suffixes = [".t"]; config.test_format = lit.formats.ShTest()`;
  return [start, ...lines, ""].join("\n");
}
