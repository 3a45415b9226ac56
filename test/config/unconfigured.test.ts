import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { folderWith } from "../helpers/environment.ts";
import { discoverIn, temporaryFolder } from "./helpers.ts";

const noCompilers = { env: { PATH: "" } };

t.test("every file with a RUN line is a test", async (t) => {
  const tests = ["a.anything", "deep/b", "late"];
  const others = [".hidden", ".cache/c", "Inputs/d", "node_modules/e"];
  const root = folderWith({
    ...Object.fromEntries([...tests, ...others].map((name) => [`suite/${name}`, "RUN: true"])),
    "suite/late": `${"x".repeat(65_534)}RUN: true`,
    "suite/notes.txt": "no directive",
    "suite/program": "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0RUN: ",
  });
  symlinkSync("..", join(root, "suite/deep/up"));
  symlinkSync("self", join(root, "suite/self"));

  const all = await discoverIn(root, ["suite"], noCompilers);
  t.same(all.names, ["suite :: a.anything", "suite :: deep/b", "suite :: late"]);
  t.ok(all.tests[0].suite.execRoot.startsWith(temporaryFolder));
  t.match(all.stderr, /^tslit: note: no configuration found.* using the bundled opt, llc, clspv-opt\n$/);

  const named = await discoverIn(root, ["suite/deep/b", "suite/notes.txt"], noCompilers);
  t.same(named.names, ["suite :: deep/b", "suite :: notes.txt"]);
});

t.test("a compiler on PATH comes before ours, unless ours are asked for", async (t) => {
  const root = folderWith({
    "a.ll": "RUN: llc",
    "bin/llc": "#!/bin/sh\necho '  Registered Targets:\n    riscv64 - RISC-V\n    ppc64   - PowerPC'",
  });
  chmodSync(join(root, "bin/llc"), 0o755);
  const env = { PATH: join(root, "bin") };

  const found = await discoverIn(root, ["a.ll"], { env });
  t.same(found.tests[0].config.bundledCompilers, ["opt", "clspv-opt"]);
  t.match(found.stderr, "using ROOT/bin/llc, the bundled opt, clspv-opt\n");
  t.match(found.tests[0].config.features.join(), "riscv-registered-target,powerpc-registered-target");

  const ours = await discoverIn(root, ["a.ll"], { env, bundledTools: true });
  t.same(ours.tests[0].config.bundledCompilers, ["opt", "llc", "clspv-opt"]);
});

t.test("a temporary folder that others can write to is refused", async (t) => {
  const root = folderWith({ "a.ll": "RUN: true" });
  const shared = join(root, `tslit-${process.getuid?.()}`);
  mkdirSync(shared);
  chmodSync(shared, 0o777);
  t.match(await discoverIn(root, ["a.ll"], { env: { TMPDIR: root } }), {
    exitCode: 2,
    stderr: /others can write/,
  });
});
