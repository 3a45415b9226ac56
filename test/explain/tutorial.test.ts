// Follows docs/tutorial.md: writes each file that it shows, runs each command, and compares what is printed.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { commandPath, folderWith, run } from "../helpers/environment.ts";

const blocks = [
  ...readFileSync(packagePath("docs/tutorial.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms),
];

function project() {
  const cwd = folderWith({ "package.json": "{}" });
  const bin = join(cwd, "node_modules/.bin");
  mkdirSync(bin, { recursive: true });
  for (const name of ["tslit", "update-checks"]) symlinkSync(commandPath(name), join(bin, name));
  // This is all that npx does for an installed command, and it takes far longer.
  writeFileSync(join(bin, "npx"), '#!/bin/sh\nnpm_command=exec exec "$@"\n', { mode: 0o755 });
  return { cwd, env: { PATH: bin + delimiter + process.env.PATH } };
}

t.test("the tutorial works as it is written", async (t) => {
  const { cwd, env } = project();
  let commands = 0;
  for (const [, language, text] of blocks) {
    if (language !== "console") {
      const [, name, content] = /^\S+ (\S+)\n(.*)$/s.exec(text);
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
      continue;
    }
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const { exitCode, stdout, stderr } = await run("sh", ["-c", command], { cwd, env });
      t.equal(exitCode, shown.includes("FAIL:") ? 1 : 0, command, { stderr });
      for (const part of shown.split("…\n"))
        t.ok(stdout.includes(part), `${command} prints what is shown`, { stdout });
      commands++;
    }
  }
  t.ok(commands >= 10, "the commands were found");
});
