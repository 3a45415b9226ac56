import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { addOne, optNote, runVerify, workspace } from "./helpers.ts";

const stale = `${optNote}\n${runVerify}\n${addOne.replace("{\n", "{\n; CHECK: sub i8\n")}`;
const writtenOut = `${runVerify}\n; CHECK: sub i8\n${addOne}`;

t.test("a file that cannot be updated stays as it is, and the others are done", async (t) => {
  const broken = {
    "tool.ll": `${runVerify}\nthis is no IR\n`,
    "missing-tool.test": "# RUN: no-such-tool | FileCheck %s\n",
    "no-run.ll": addOne,
    "no-filecheck.ll": `; RUN: opt -S %s\n${addOne}`,
    "options.ll": `${optNote} UTC_ARGS: --version 99\n${runVerify}\n${addOne}`,
    "quote.ll": `${optNote} UTC_ARGS: --filter "add\n${runVerify}\n${addOne}`,
    "conflict.ll": `${runVerify}\n; RUN: opt -S -passes=dce < %s | FileCheck %s
define void @dead() {\n; CHECK: ret void\n  %unused = add i8 1, 2\n  ret void\n}\n`,
    "other-run.ll": `${runVerify}\n; RUN: echo other | FileCheck %s\n${addOne}`,
  };
  const { update, read, folder } = workspace({ ...broken, "good.ll": stale });
  const { exitCode, stderr } = await update(...Object.keys(broken), "absent.ll", "good.ll");
  t.equal(exitCode, 1);
  for (const [name, text] of Object.entries(broken)) t.equal(read(name), text, name);
  t.match(read("good.ll"), "[[SUM:%.*]] = add");
  t.equal(readdirSync(folder).length, 9, "nothing is left behind");
  for (const message of [
    /^tool.ll:1: error: 'opt .*' failed with exit code 1\n.*expected top-level entity/m,
    /^missing-tool.test:1: error: [^]*'no-such-tool': command not found/m,
    /^no-run.ll: error: Test has no 'RUN:' line/m,
    /^no-filecheck.ll: error: no RUN line gives this file to FileCheck/m,
    /^options.ll:1: error: UTC_ARGS: .*the latest format is 5/m,
    /^quote.ll:1: error: UTC_ARGS: a quote is left open/m,
    /^conflict.ll:2: error: the RUN lines at 1 and 2 share the prefix CHECK but disagree on @dead/m,
    /^other-run.ll:2: error: the new checks would fail/m,
    /^absent.ll: error: No such file/m,
  ]) {
    t.match(stderr, message);
  }
});

t.test("a file keeps its mode, line endings, byte-order mark and other bytes", async (t) => {
  const comment = "; voil\xc3\xa0\n; \xff\n";
  const { update, read, folder } = workspace({
    "plain.ll": Buffer.from(stale + comment, "latin1"),
    "crlf.ll": Buffer.from((stale + comment).replaceAll("\n", "\r\n"), "latin1"),
    "mark.test": "\ufeff# RUN: echo a | FileCheck %s",
  });
  chmodSync(join(folder, "plain.ll"), 0o751);
  t.equal((await update(".")).exitCode, 0);
  t.equal(statSync(join(folder, "plain.ll")).mode & 0o777, 0o751);
  t.ok(read("plain.ll").endsWith(comment));
  t.equal(read("crlf.ll"), read("plain.ll").replaceAll("\n", "\r\n"));
  t.match(read("mark.test"), /^\xef\xbb\xbf# NOTE: .*\n# RUN: echo a \| FileCheck %s\n/);
});

t.test("--check and --diff change nothing", async (t) => {
  const { update, read } = workspace({ "a.ll": stale });
  t.match(await update("--check", "a.ll"), { exitCode: 1, stdout: /^$/, stderr: "a.ll: out of date" });
  const diff = await update("--diff", "a.ll");
  t.equal(diff.exitCode, 0);
  t.match(diff.stdout, /^--- a.ll\n\+\+\+ a.ll\n@@ [^]*\n-; CHECK: sub i8\n\+; CHECK-LABEL: @inc\(\n/);
  t.equal(read("a.ll"), stale);
});

t.test("files that are not ours are left alone", async (t) => {
  const files = {
    "written.ll": writtenOut,
    "forbidden.ll": `; NOTE: Do not autogenerate\n${writtenOut}`,
    "foreign.ll": `${optNote.replace("update_test", "update_mca_test")}\n${writtenOut}`,
    "expected.ll": `${stale}; XFAIL: *\n`,
    "unsupported.ll": `${stale}; REQUIRES: magic\nthis is no IR\n`,
  };
  const { update, read } = workspace(files);
  t.match(await update("."), { exitCode: 0, stderr: "0 updated, 0 up to date, 5 left alone" });
  t.match(await update("-u", "written.ll", "forbidden.ll", "foreign.ll"), {
    exitCode: 0,
    stderr: "3 left alone",
  });
  for (const [name, text] of Object.entries(files)) t.equal(read(name), text, name);
  t.match(await update("--force-update", "foreign.ll", "written.ll"), {
    exitCode: 1,
    stderr: "CHECK: sub i8",
  });
});

t.test("a path is never taken for an option", async (t) => {
  const source = "# RUN: echo a | FileCheck %s\n";
  const { update } = workspace({ functions: source, "b.test": source });
  t.match(await update("./functions", "b.test"), { exitCode: 0, stderr: "2 updated" });
});

t.test("a command that two RUN lines share runs once", async (t) => {
  const run = (prefix: string) => `# RUN: sh %S/tool.sh %S/calls | FileCheck %s --check-prefix=${prefix}\n`;
  const { update, read } = workspace({
    "a.test": run("A") + run("B"),
    "tool.sh": "echo call >> $1; echo hello 1",
  });
  await update("a.test");
  t.equal(read("calls"), "call\n");
  t.match(read("a.test"), /# A: .*hello[^]*# B: .*hello/);
});

t.test("tslit --update-tests", async (t) => {
  const { tslit, read } = workspace({
    "generated.ll": stale,
    "written.ll": writtenOut,
    "diff.test": "# RUN: echo new > %t\n# RUN: diff %S/out.expected %t\n",
    "out.expected": "old\n",
    "split.test":
      "# RUN: split-file %s %t\n# RUN: echo new > %t/out\n# RUN: diff -u %t/want %t/out\n#--- want\nold\n#--- next\nkept\n",
  });
  const first = await tslit("--update-tests", "-v", ".");
  t.match(first, { exitCode: 1, stdout: /# update-checks: updated .*generated.ll/ });
  t.match(first.stdout, /# update-diff-test: copied .* to .*out.expected/);
  t.equal(read("written.ll"), writtenOut);
  t.match(read("split.test"), /#--- want\nnew\n#--- next\nkept\n$/);
  t.match((await tslit(".")).stdout, /Passed: 3 [^]*Failed: 1 /);
});
