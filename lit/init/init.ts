import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UsageError } from "../../support/options.ts";
import { quote } from "../../support/quote.ts";
import type { ToolContext } from "../../support/tool.ts";
import { RunError } from "../run/run-error.ts";

const usage = "usage: tslit init [FOLDER]\n\nWrites tslit.config.ts and a first test, by default here.\n";

const config = `import { defineConfig } from "tslit";

export default defineConfig({
  root: "tests",
  suffixes: [".test"],
  tools: {
    // RUN lines call these by name, with no process started. Put your compiler in place of this one.
    async shout({ stdin, stdout }) {
      const text = await stdin.readAll();
      stdout.write(text.toString().toUpperCase());
      return 0;
    },
  },
});
`;

const firstTest = `# RUN: echo "hello, world" | shout | FileCheck %s

# CHECK: HELLO, {{[A-Z]+}}
`;

const files = { "tslit.config.ts": config, "tests/first.test": firstTest };

/** A new configuration would take the place of one of these. */
const otherConfigs = ["lit.cfg.py", "lit.cfg", "lit.site.cfg.py", "lit.site.cfg"];

/** `tslit init`. It overwrites nothing. */
export function init({ args, cwd, stdout }: ToolContext): number {
  const [, folder = ".", ...rest] = args;
  if (folder === "-h" || folder === "--help") {
    stdout.write(usage);
    return 0;
  }
  if (folder.startsWith("-") || rest.length > 0) throw new UsageError(usage);

  const home = resolve(cwd, folder);
  const taken = [...Object.keys(files), ...otherConfigs].map((name) => join(home, name)).find(existsSync);
  if (taken) throw new RunError(`${relative(cwd, taken)} already exists, so nothing was written`);
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
    stdout.write(`Wrote ${relative(cwd, path)}\n`);
  }
  stdout.write(`\nRun the test with: npx tslit ${quote(join(folder, "tests"))}\n`);
  return 0;
}
