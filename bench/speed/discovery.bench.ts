import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { llvmTool, ourCommand, scratchFolder } from "../setup.ts";
import type { Benchmark } from "../speed.ts";

const testCount = 100_000;
const testsPerFolder = 50;
const foldersPerLocalConfig = 10;
const mostMegabytes = 500;

const config = `
import lit.formats
config.name = "large"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.substitutions += [(r"\\btool%d\\b" % n, "/bin/tool%d" % n) for n in range(150)]
`;

function largeSuite(): string {
  const root = scratchFolder();
  writeFileSync(join(root, "lit.cfg.py"), config);
  for (let index = 0; index < testCount / testsPerFolder; index++) {
    const folder = join(root, `area${index % 40}`, `topic${index}`);
    mkdirSync(folder, { recursive: true });
    for (let test = 0; test < testsPerFolder; test++)
      writeFileSync(join(folder, `${test}.test`), "RUN: echo\n");
    if (index % foldersPerLocalConfig === 0) {
      writeFileSync(join(folder, "lit.local.cfg"), `config.available_features.add("topic${index}")\n`);
    }
  }
  return root;
}

/** A filter that matches nothing ends the run after discovery, and says how many tests there were. */
async function countTests(program: string, suite: string): Promise<void> {
  const { stderr } = await execa(program, ["--filter=nothing", suite], { reject: false });
  if (!stderr.includes(`of ${testCount} discovered`)) throw new Error(`${program} said:\n${stderr}`);
}

/** GNU time gives the peak of the largest process among those that were waited for. */
async function runAll(program: string, suite: string): Promise<number> {
  const { stderr } = await execa("/usr/bin/time", [
    "-f",
    "%M",
    program,
    "-q",
    "-j2",
    "-o",
    join(suite, "report.json"),
    suite,
  ]);
  return Math.round(Number(stderr.split("\n").at(-1)) / 1024);
}

async function runWithinMemory(suite: string): Promise<string> {
  const megabytes = await runAll(ourCommand("tslit"), suite);
  if (megabytes >= mostMegabytes) throw new Error(`a process grew to ${megabytes} MB`);
  return `Our largest process: ${megabytes} MB`;
}

const benchmark: Benchmark = async function* () {
  const suite = largeSuite();
  yield {
    name: "Discovering 100,000 tests in 2,000 folders, 200 with a local configuration",
    peerName: "lit",
    ours: () => countTests(ourCommand("tslit"), suite),
    peer: () => countTests(llvmTool("lit"), suite),
  };
  yield {
    name: "Running them, with a JSON report",
    peerName: "lit",
    ours: () => runWithinMemory(suite),
    peer: () => runAll(llvmTool("lit"), suite).then(() => undefined),
  };
};

export default benchmark;
