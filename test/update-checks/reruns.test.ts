import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { workspace } from "./helpers.ts";

t.test("checks suit the file that holds them, however its lines show in the output", async (t) => {
  const { update, tslit, read } = workspace({
    "bare number.test": '# RUN: awk "/^needle/ { print NR }" "%s" | FileCheck %s\nneedle\n',
    "offset.test": "# RUN: grep -b ^needle < %s | FileCheck %s\nneedle\n",
    "echo.test": "# RUN: grep -v RUN %s | FileCheck %s\nneedle\n",
    "line.test": "# RUN: echo %(line) | FileCheck %s\n",
    "import.test": "# RUN: sh %S/Inputs/tool.sh %s | FileCheck %s\n",
    "Inputs/tool.sh": 'cat "$(dirname "$1")/Inputs/imported"; wc -l < "$1"',
    "Inputs/imported": "imported\n",
  });
  t.match((await update("--diff", "line.test")).stdout, "+# CHECK:       {{^}}2{{$}}\n");
  t.match(await update("."), { exitCode: 0, stderr: "5 updated" });
  t.match(read("bare number.test"), "{{^}}3{{$}}");
  t.match(await tslit("."), { exitCode: 0, stdout: "Passed: 5" });
  t.equal((await update("--check", ".")).exitCode, 0);
});

t.test("output that never settles is refused", async (t) => {
  const files = {
    "varies.test": "# RUN: sh -c 'echo took 0.$$' | FileCheck %s\n",
    "block.test": "/*\nRUN: sed -n '1{/NOTE/q1};$p' %s | tr a-z A-Z | FileCheck %s\n*/\ncode\n",
    "hash.test": "# RUN: cksum < %s | FileCheck %s\n",
  };
  const { update, read } = workspace(files);
  const { exitCode, stderr } = await update(".");
  t.equal(exitCode, 1);
  t.match(stderr, "varies.test: error: the output differs from run to run");
  t.match(stderr, "hash.test: error: the output changes whenever the checks do");
  t.match(stderr, "block.test: error: on a copy with the new checks, 'sed ");
  for (const [name, text] of Object.entries(files)) t.equal(read(name), text);
});

t.test("a file is untouched when its worker dies during the second run", async (t) => {
  const source = "# RUN: dies %s | FileCheck %s\n";
  const { update, read, folder } = workspace({
    "a.test": source,
    "tslit.config.ts": `import { readFileSync } from "node:fs";
export default { tools: { dies({ args, stdout }) {
  if (readFileSync(args[0], "utf8").includes("NOTE")) process.kill(process.pid, "SIGKILL");
  stdout.write("line 1\\n");
  return 0;
} } };`,
  });
  t.match(await update("a.test"), { exitCode: 1, stderr: "its worker died" });
  t.equal(read("a.test"), source);
  t.same(readdirSync(folder).sort(), ["a.test", "tslit.config.ts"]);
});

t.test("two updates of one test take turns", { skip: process.platform !== "linux" }, async (t) => {
  const { update, folder } = workspace({
    "a.test": "# RUN: sh %S/tool.sh %S | FileCheck %s\n",
    "tool.sh": 'mkdir "$1/busy" || touch "$1/clash"; sleep 0.5; rmdir "$1/busy"; echo done',
  });
  const results = await Promise.all([update("a.test"), update("a.test")]);
  t.match(results, [{ exitCode: 0 }, { exitCode: 0 }]);
  t.notOk(existsSync(join(folder, "clash")));
});
