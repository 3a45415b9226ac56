import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import t from "tap";
import { findPython } from "../../lit/config/find-python.ts";
import { Session } from "../../lit/config/session.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { folderWith, needsPython } from "../helpers/environment.ts";
import { outcomeOf } from "../script/helpers.ts";
import { discoverIn, litConfig } from "./helpers.ts";

const load = (...lines: string[]) =>
  discoverIn(folderWith({ "lit.cfg.py": litConfig("s", ...lines), "a.t": "" }));

t.test("discovery follows lit's rules", needsPython, async (t) => {
  const root = folderWith({
    "lit.cfg": litConfig("outer", 'config.excludes = ["Inputs", "skipped.t"]'),
    ...Object.fromEntries(
      [
        "a.t",
        "a.u",
        ".hidden.t",
        "skipped.t",
        "Inputs/i.t",
        "Output/o.t",
        ".dot/d.t",
        "local/b.u",
        "local/b.t",
      ]
        .concat("local/deep/c.u", "nested/n.t", "alone/x.any", "alone/y.t")
        .map((name) => [name, ""]),
    ),
    "local/lit.local.cfg": 'config.suffixes = [".u"]',
    "nested/lit.cfg.py": litConfig("inner"),
    "empty/lit.cfg.py": litConfig("empty"),
    "alone/lit.local.cfg.py": "config.standalone_tests = True; config.suffixes = config.excludes = []",
  });
  symlinkSync("..", join(root, "local/deep/up"));
  symlinkSync("..", join(root, "nested/outer"));

  const all = await discoverIn(root);
  const outer = [".dot/d.t", "a.t", "local/b.u", "local/deep/c.u"].map((name) => `outer :: ${name}`);
  t.same(all.names, ["inner :: n.t", ...outer]);
  t.equal(all.stderr, "tslit: warning: test suite 'empty' contained no tests\n");

  const named = await discoverIn(root, ["local/deep/c.u", "alone/x.any", "a.u", "missing.t"]);
  t.same(named.names, ["outer :: alone/x.any", "outer :: local/deep/c.u"]);
  t.match(named.stderr, "input 'a.u' contained no tests\n");
  t.match(named.stderr, "input 'missing.t' contained no tests: No such file or directory\n");
});

t.test("a site configuration maps a build folder to its sources", needsPython, async (t) => {
  const root = folderWith({
    "build/lit.site.cfg.py": [
      "config.test_exec_root = os.path.dirname(__file__)",
      'lit_config.load_config(config, config.test_exec_root + "/../source/lit.cfg.py")',
    ].join("\n"),
    "source/lit.cfg.py": litConfig("site", "config.test_source_root = os.path.dirname(__file__)"),
    "source/sub/a.t": "RUN: %s %t",
  });
  const { tests, stderr } = await discoverIn(root, ["build/sub/a.t"]);
  t.same(tests.map(outcomeOf), [[`${root}/source/sub/a.t ${root}/build/sub/Output/a.t.tmp`]]);
  t.equal(stderr, "");
});

t.test("settings reach the tests, and local ones stay local", needsPython, async (t) => {
  const root = folderWith({
    "lit.cfg.py": `\ufeff${litConfig(
      "s",
      "import re",
      'config.substitutions += [("%mode", lit_config.params["mode"]), (re.compile("É", re.I), "e")]',
      String.raw`config.substitutions.append((r"(\w+)\.c\b", SubstituteCaptures(r"\1.o")))`,
      'config.custom = "kept"',
      "lit_config.maxIndividualTestTime = 7",
      "lit_config.parallelism_groups.update(gpu=1, free=None)",
    ).replaceAll("\n", "\r\n")}`,
    "a.t": "RUN: %mode é main.c",
    "sub/lit.local.cfg": 'config.available_features.add(config.root.custom); config.environment["X"] = "1"',
    "sub/b.t": "RUN: %mode",
    "sub/own/lit.local.cfg": 'config.substitutions[0] = ("%mode", "own")',
    "sub/own/c.t": "RUN: %mode",
  });
  const env = { SECRET: "1", FILECHECK_OPTS: "-v" };
  const { test, discovery } = await discoverIn(root, ["."], {
    params: { mode: "rapide" },
    env,
    bundledTools: true,
  });
  t.same(outcomeOf(test("a.t")), ["rapide e main.o"]);
  t.same([outcomeOf(test("sub/b.t")), outcomeOf(test("sub/own/c.t"))], [["rapide"], ["own"]]);
  t.same(test("a.t").config.features, ["nvptx-registered-target", "amdgpu-registered-target"]);
  t.match(test("sub/b.t").config, { features: ["kept"], environment: { X: "1", FILECHECK_OPTS: "-v" } });
  t.notOk("X" in test("a.t").config.environment || "SECRET" in test("a.t").config.environment);
  t.same([discovery?.timeout, discovery?.parallelismGroups], [7, { gpu: 1 }]);
});

t.test("prints and messages come out in order, with their place", needsPython, async (t) => {
  const result = await load(
    'print("é")',
    'lit_config.note("one")',
    'print("two", file=sys.stderr)',
    'lit_config.error("three")',
  );
  t.equal(result.stdout, "é\n");
  t.equal(
    result.stderr,
    "tslit: ROOT/lit.cfg.py:3: note: one\ntwo\ntslit: ROOT/lit.cfg.py:5: error: three\n1 errors, exiting.\n",
  );
  t.equal(result.exitCode, 2);
});

t.test("a broken configuration is located, and none of our code is shown", needsPython, async (t) => {
  const cases: [string, RegExp][] = [
    ["1 / 0", /^tslit: ROOT\/lit.cfg.py:2: fatal: unable to parse config file .*ZeroDivisionError/s],
    ["if", /^tslit: ROOT\/lit.cfg.py:2: fatal: .*SyntaxError/s],
    ['lit.util.pythonize_bool("maybe")', /lit.cfg.py:2: fatal: .*"maybe" is not a valid boolean/s],
    ['lit_config.fatal("no")', /^tslit: ROOT\/lit.cfg.py:2: fatal: no\n$/],
    ['lit_config.load_config(config, "gone")', /lit.cfg.py:2: fatal: unable to load config file: 'gone'/],
    ["config.suffixes = 3", /lit.cfg.py: fatal: .*not iterable/s],
    ['config.substitutions.append(("%x", None))', /lit.cfg.py: fatal: a substitution must be .*'%x', None/],
    ["os._exit(9)", /lit.cfg.py: fatal: Python ended with exit code 9/],
  ];
  for (const [line, message] of cases) {
    const { exitCode, stderr } = await load(line);
    t.match({ exitCode, stderr }, { exitCode: 2, stderr: message }, line);
    t.notMatch(stderr, /python\/(lit|tslit|helper)/);
  }
});

t.test("sys.exit() leaves the file, and with a value the run", needsPython, async (t) => {
  t.same((await load("sys.exit()", "1 / 0")).names, ["s :: a.t"]);
  t.match(await load('sys.exit("stop")'), { exitCode: 1, stderr: "stop\n" });
});

t.test("a missing Python is named", async (t) => {
  const root = folderWith({ "lit.cfg": "" });
  const result = await discoverIn(root, ["."], { env: { TSLIT_PYTHON: join(root, "python") } });
  t.match(result, {
    exitCode: 2,
    stderr: /^tslit: ROOT\/lit.cfg: fatal: cannot start 'ROOT\/python'.*No such file/,
  });
});

t.test("pyenv's choice of Python is followed", async (t) => {
  const root = folderWith({
    version: "global\n",
    "project/.python-version": "local\n",
    "project/tests/a": "",
  });
  for (const folder of ["shims", "versions/global/bin", "versions/local/bin"]) {
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, folder, "python3"), "", { mode: 0o755 });
  }
  const chosen = (folder: string, PYENV_VERSION?: string) => {
    const env = { PATH: join(root, "shims"), PYENV_ROOT: root, PYENV_VERSION };
    const output = new MemoryOutput();
    return relative(
      root,
      findPython(new Session({ cwd: join(root, folder), env, stdout: output, stderr: output })),
    );
  };
  t.equal(chosen("."), "versions/global/bin/python3");
  t.equal(chosen("project/tests"), "versions/local/bin/python3");
  t.equal(chosen("project/tests", "global"), "versions/global/bin/python3");
  t.equal(chosen(".", "system"), "shims/python3");
});

t.test("an unsupported suite's substitutions need not be usable", needsPython, async (t) => {
  const { tests } = await load('config.substitutions.append(("%x", None))', "config.unsupported = True");
  t.same(tests.map(outcomeOf), ["UNSUPPORTED: Test is unsupported"]);
});
