// Output that a release build of LLVM cannot print comes from a script that stands for the tool.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { addOne, checksIn, workspace } from "./helpers.ts";

async function checksFrom(command: string, output: string) {
  const { update, read, folder } = workspace({
    "a.ll": `; RUN: ${command} < %s 2>&1 | FileCheck %s\n${addOne}`,
    tool: `#!/bin/sh\ncat <<'END'\n${output}END\n`,
  });
  chmodSync(join(folder, "tool"), 0o755);
  await update("--opt-binary=./tool", "--llc-binary=./tool", "a.ll");
  return checksIn(read("a.ll"));
}

t.test("a selection DAG", async (t) => {
  const output = `Initial selection DAG: %bb.0 'inc:'
SelectionDAG has 5 nodes:
Selected selection DAG: %bb.0 'inc:'
SelectionDAG has 2 nodes:
      t0: ch,glue = EntryToken
  t1: ch = RET t0


Total amount of phi nodes to update: 0
`;
  t.same(await checksFrom("llc -debug-only=isel -stop-after=finalize-isel", output), [
    "; CHECK-LABEL: inc:",
    "; CHECK:       SelectionDAG has 2 nodes:",
    "; CHECK-NEXT:    t0: ch,glue = EntryToken",
    "; CHECK-NEXT:    t1: ch = RET t0",
    "; CHECK-EMPTY:",
  ]);
});

t.test("a loop pass's debug output", async (t) => {
  const output =
    "\nLV: Checking a loop in 'inc' from <stdin>\nLV: Found a loop:   body\n\nLV: Not vectorizing\n";
  t.same(await checksFrom("opt -passes=loop-vectorize -debug-only=loop-vectorize -disable-output", output), [
    "; CHECK-LABEL: 'inc'",
    "; CHECK-NEXT:  LV: Found a loop: body",
    "; CHECK-EMPTY:",
    "; CHECK-NEXT:  LV: Not vectorizing",
  ]);
});

t.test("C-SKY assembly", async (t) => {
  const output = "inc:   # @inc\n\t.cfi_startproc\n# %bb.0:\n\taddi16\ta0, 1\n\trts16\n.Lfunc_end0:\n";
  t.same(await checksFrom("llc -mtriple=csky", output), [
    "; CHECK-LABEL: inc:",
    "; CHECK:       # %bb.0:",
    "; CHECK-NEXT:    addi16 a0, 1",
    "; CHECK-NEXT:    rts16",
  ]);
});
