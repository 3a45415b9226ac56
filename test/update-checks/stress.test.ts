import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import t from "tap";
import { commandPath } from "../helpers/environment.ts";
import { eventually, hasEnded } from "../runner/helpers.ts";
import { checksIn, workspace } from "./helpers.ts";

const printsKettle = "# RUN: echo kettle | FileCheck %s\n";

t.test("a daemon and the temporary files of a tool end with the update", async (t) => {
  const { folder, read, update } = workspace({
    "a.test": "# RUN: cd %S && sh leave.sh | FileCheck %s\n",
    "leave.sh":
      "echo kettle; mktemp > made; exec >/dev/null 2>&1\nsetsid sh -c 'echo $$ > daemon; exec sleep 100' &\n" +
      "until [ -s daemon ]; do sleep 0.01; done\n",
  });
  t.equal((await update("a.test")).exitCode, 0);
  t.notOk(existsSync(read("made").trim()));
  t.ok(await eventually(() => hasEnded(folder, "daemon")));
});

t.test("Ctrl-C ends the commands, keeps the file and says what is left", async (t) => {
  const test = "# RUN: cd %S && sh -c 'echo $$ > pid; touch started; exec sleep 100' | FileCheck %s\n";
  const { folder, read } = workspace({ "a.test": test });
  const running = execa(process.execPath, [commandPath("update-checks"), "a.test"], {
    cwd: folder,
    reject: false,
    input: "",
  });
  await eventually(() => existsSync(join(folder, "started")));
  running.kill("SIGINT");
  t.match(await running, { exitCode: 130, stderr: "interrupted, with 1 of 1 files not done" });
  t.equal(read("a.test"), test);
  t.ok(await eventually(() => hasEnded(folder, "pid")));
});

t.test("an update and a run of one test take turns with its %t", async (t) => {
  const { update, tslit } = workspace({
    "a.test": `# RUN: mkdir %t && sleep 0.5 && rmdir %t\n${printsKettle}# CHECK: kettle\n`,
  });
  t.match(await Promise.all([update("--diff", "a.test"), tslit("a.test")]), [
    { exitCode: 0 },
    { exitCode: 0 },
  ]);
});

t.test("a loop of links fails alone", async (t) => {
  const { folder, read, update } = workspace({ "a.test": printsKettle });
  symlinkSync("loop.test", join(folder, "loop.test"));
  const { exitCode, stderr } = await update("loop.test", "a.test");
  t.equal(exitCode, 1);
  t.match(stderr, "loop.test: error: Too many levels of symbolic links");
  t.match(read("a.test"), "{{^}}kettle{{$}}");
});

t.test("a test under an odd path is read from its stand-in, however %s is quoted", async (t) => {
  const name = `O'Brien "R&D"/a.test`;
  const count = (path) => `# RUN: grep -c ^ ${path} | FileCheck %s\n`;
  const { read, update, tslit } = workspace({ [name]: count("%s") + count("'%s'") + count('"%s"') });
  t.equal((await update(name)).exitCode, 0);
  t.match(checksIn(read(name)).join("\n"), `{{^}}${read(name).split("\n").length - 1}{{$}}`);
  t.equal((await tslit(name)).exitCode, 0);
});

t.test("too many RUN lines are refused", async (t) => {
  const { update } = workspace({ "a.test": printsKettle.repeat(5001) });
  t.match(await update("a.test"), { exitCode: 1, stderr: "more than 5000 RUN lines" });
});

t.test("--check does not pass over a file that was saved as UTF-16", async (t) => {
  const { update } = workspace({ "a.test": Buffer.from(`\ufeff${printsKettle}`, "utf16le") });
  t.match(await update("--check", "."), { exitCode: 1, stderr: /a.test: error: .*not UTF-16/ });
});
