import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import t from "tap";
import { commandPath, folderWith, needsLlvm, needsPython } from "../helpers/environment.ts";
import { eventually, hasEnded, tslit } from "../runner/helpers.ts";
import { agreesWithLit } from "./compare.ts";

/** lit pickles a format, so its class has to be in a module. */
function suiteWithFormat(format: string, files: Record<string, string>, rest = "") {
  return folderWith({
    "own_format.py": `import os, sys, time\nimport lit.formats, lit.Test, lit.TestRunner\n${format}`,
    "lit.cfg.py": `import os, sys
sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(__file__))
import own_format
config.name = "own"
config.suffixes = [".test"]
config.test_format = own_format.Format()
config.available_features.add("wheels")
${rest}`,
    ...files,
  });
}

await t.test("codes, metrics and micro-results of a format's own", needsLlvm, async (t) => {
  const suite = suiteWithFormat(
    `SLOW = lit.Test.ResultCode("SLOW", "Too Slow", True)
NOTED = lit.Test.ResultCode("NOTED", "Noted", False)
class Format(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        word = open(test.getSourcePath()).read()
        if word == "pair":
            return lit.Test.FAIL, "a pair\\n"
        if word == "skip":
            test.requires.append("wings")
            return lit.Test.Result(lit.Test.UNSUPPORTED, "no wings")
        result = lit.Test.Result(globals()[word], "the log")
        for name, value in ("size", 3), ("share", 0.25), ("tags", {"a": [1, "b"]}):
            result.addMetric(name, lit.Test.toMetricValue(value))
        micro = lit.Test.Result(lit.Test.PASS)
        micro.addMetric("loops", lit.Test.IntMetricValue(7))
        result.addMicroResult("inner", micro)
        return result
`,
    { "a.test": "SLOW", "b.test": "NOTED", "c.test": "pair", "d.test": "pair", "sub/e.test": "skip" },
  );
  const { stdout } = await agreesWithLit(
    t,
    suite,
    "-a --xfail d.test -o report.json --xunit-xml-output report.xml .",
  );
  t.match(stdout, "Too Slow Tests (1)");
});

await t.test(
  "executeShTest sees a format's changes to the configuration, and no other test does",
  needsLlvm,
  async (t) => {
    const suite = suiteWithFormat(
      `class Format(lit.formats.ShTest):
    def execute(self, test, lit_config):
        name = test.path_in_suite[-1][0]
        test.config.substitutions.append(("%name", name))
        test.config.environment["SEEN"] = test.config.environment.get("SEEN", "") + name
        test.config.available_features.add("is-" + name)
        result = lit.TestRunner.executeShTest(test, lit_config, name == "g", [("%extra", "%name!")], ["echo first"])
        result.output += "seen by the format"
        return result
`,
      {
        "a.test":
          "DEFINE: %{word} = %extra\nRUN: echo %{word} %s %t %if is-a %{ yes %} \\\nRUN: %(line)\nRUN: printenv SEEN\n",
        "b.test": "REQUIRES: is-b && wheels\nRUN: printenv SEEN\nRUN: false\n",
        "c.test": "UNSUPPORTED: is-c\n",
        "d.test": "XFAIL: is-d\nRUN: false\n",
        "e.test": "ALLOW_RETRIES: 2\nRUN: sh -c 'test -e %t || { touch %t; exit 1; }'\n",
        "f.test": "RUN: echo open \\\n",
        "g.test": "RUN: for word in %name; do echo $word; done\n",
      },
    );
    const { stdout } = await agreesWithLit(t, suite, "-a .");
    t.match(stdout, "FLAKYPASS: own :: e.test");
  },
);

await t.test("a format that parses, substitutes and runs step by step", needsLlvm, async (t) => {
  const suite = suiteWithFormat(
    `from lit.TestRunner import *
from lit.TestRunner import _runShTest
class Format(lit.formats.FileBasedTest):
    def getTestsForPath(self, suite, path, lit_config, config):
        for test in super().getTestsForPath(suite, path, lit_config, config):
            yield test
            yield lit.Test.Test(suite, path[:-1] + (path[-1] + "-generated",), config)

    def execute(self, test, lit_config):
        if test.getSourcePath().endswith("generated"):
            folder, base = getTempPaths(test)
            ran = executeScriptInternal(test, lit_config, base, ["echo out", "sh -c 'echo err >&2; exit 4'"], os.getcwd(), debug=False)
            return lit.Test.PASS, repr(ran)
        flags = ["-O"]
        parsers = [
            IntegratedTestKeywordParser("FLAGS:", ParserKind.SPACE_LIST, initial_value=flags),
            IntegratedTestKeywordParser("FILES:", ParserKind.LIST),
            IntegratedTestKeywordParser("SLOW.", ParserKind.TAG),
            IntegratedTestKeywordParser("LEVEL:", ParserKind.INTEGER),
            IntegratedTestKeywordParser("WHEN:", ParserKind.BOOLEAN_EXPR),
            IntegratedTestKeywordParser("NOTE:", ParserKind.CUSTOM, lambda number, line, old: (number, line)),
            IntegratedTestKeywordParser("PRE_RUN:", ParserKind.COMMAND, initial_value=[]),
        ]
        script = parseIntegratedTestScript(test, parsers)
        if isinstance(script, lit.Test.Result):
            return script
        folder, base = getTempPaths(test)
        substitutions = [("%flags", " ".join(flags))] + getDefaultSubstitutions(test, folder, base)
        commands = applySubstitutions(parsers[-1].getValue() + script + ["echo last"], substitutions)
        result = _runShTest(test, lit_config, False, commands, base)
        result.output += repr([parser.getValue() for parser in parsers[:-1]])
        return result
`,
    {
      "a.test":
        "FLAGS: -g  -w\nFILES: x, y\nSLOW.\nLEVEL: 3\nWHEN: a || \\\nWHEN: b, c\nNOTE: hm\nRUN: echo %flags %t\nPRE_RUN: echo a \\\nPRE_RUN: %(line)\nEND.\nLEVEL: x\n",
      "b.test": "LEVEL: many\nRUN: true\n",
    },
  );
  const { stdout } = await agreesWithLit(t, suite, "-a .");
  t.match(stdout, "echo -O -g -w");
});

await t.test("--update-tests offers a failure to a configuration's updaters", needsPython, async (t) => {
  const suite = suiteWithFormat(
    "Format = lit.formats.ShTest",
    { "a.test": "RUN: not echo hm\n", "b.test": "XFAIL: *\nRUN: false\n" },
    `lit_config.test_updaters.append(lambda result, test, commands: f"mended {result.command.args} {result.stdout}")`,
  );
  const { stdout } = await tslit(suite, ["-a", "--update-tests"]);
  t.strictSame(stdout.match(/^# mended.*/gm), ["# mended ['not', 'echo', 'hm'] hm"]);
});

await t.test(
  "a signal to the whole process group leaves nothing of a format running",
  needsPython,
  async (t) => {
    const suite = suiteWithFormat(
      `class Format(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        os.system("echo $$ > new; mv new pid; exec sleep 100")
`,
      { "a.test": "" },
    );
    const running = execa(process.execPath, [commandPath("tslit"), "."], {
      cwd: suite,
      detached: true,
      reject: false,
    });
    await eventually(() => existsSync(join(suite, "pid")));
    process.kill(-Number(running.pid), "SIGTERM");
    t.equal((await running).exitCode, 143);
    t.ok(await eventually(() => hasEnded(suite, "pid")));
  },
);

await t.test("ExecutableTest", needsLlvm, async (t) => {
  const files = {
    "a.test": "#!/bin/sh\necho fine\n",
    "b.test": "#!/bin/sh\necho out; echo err >&2; exit 1\n",
  };
  const suite = suiteWithFormat("Format = lit.formats.ExecutableTest", files);
  for (const name of Object.keys(files)) chmodSync(join(suite, name), 0o755);
  t.equal((await agreesWithLit(t, suite, "-v .")).exitCode, 1);
});

await t.test("each job has a helper of its own, and groups limit them", needsPython, async (t) => {
  const suite = suiteWithFormat(
    `class Format(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        if test.path_in_suite[0] == "serial":
            os.mkdir("lock")
            time.sleep(0.05)
            os.rmdir("lock")
        else:
            open(test.getSourcePath() + ".arrived", "w").close()
            while not all(os.path.exists(name + ".test.arrived") for name in "ab"):
                time.sleep(0.01)
        return lit.Test.PASS, ""
`,
    { "a.test": "", "b.test": "", "serial/a.test": "", "serial/b.test": "", "serial/c.test": "" },
    `lit_config.parallelism_groups["serial"] = 1\nconfig.parallelism_group = lambda test: test.path_in_suite[0]`,
  );
  const { verdicts } = await tslit(suite, ["-j2", "--timeout=60"]);
  t.strictSame(Object.values(verdicts), Array(5).fill("PASS"));
});

await t.test("a format that raises, dies or hangs fails only its own test", needsPython, async (t) => {
  const suite = suiteWithFormat(
    `import subprocess
class Format(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        exec(open(test.getSourcePath()).read())
        return lit.Test.PASS, ""
`,
    {
      "a.test": "lit.TestRunner.executeBuiltinCd",
      "b.test": "os._exit(0)",
      "c.test": "subprocess.run('echo $$ > pid; exec sleep 100', shell=True)",
      "d.test": "sys.exit(0)",
      "e.test": "print('printed'); lit_config.note('noted')",
    },
  );
  const { verdicts, stdout, stderr } = await tslit(suite, ["-v", "--timeout=2"]);
  t.strictSame(Object.values(verdicts), ["UNRESOLVED", "UNRESOLVED", "TIMEOUT", "UNRESOLVED", "PASS"]);
  t.match(stdout, "tslit does not provide lit.TestRunner.executeBuiltinCd");
  t.match(stdout, "printed\n");
  t.match(stderr, "note: noted");
  t.ok(await eventually(() => hasEnded(suite, "pid")));
});

await t.test(
  "a configuration can probe with the shell, and is told of a module that we lack",
  needsPython,
  async (t) => {
    const probe = `import lit.Test, lit.TestRunner
test = lit.Test.Test(lit.Test.TestSuite("probe", ".", ".", config), ["probe"], config)
out, _, code, _ = lit.TestRunner.executeScriptInternal(test, lit.LitConfig.LitConfig(progname="probe", path=[], params={}), "t", ["echo a | count 1 && /bin/echo b > made"], os.getcwd())
print("probe gave", code)
import lit.run`;
    const suite = suiteWithFormat("Format = lit.formats.ShTest", {}, probe);
    const { exitCode, stdout, stderr } = await tslit(suite);
    t.strictSame([exitCode, stdout, readFileSync(join(suite, "made"), "utf8")], [2, "probe gave 0\n", "b\n"]);
    t.match(stderr, /lit\.cfg\.py:13: fatal: [^]*tslit does not provide lit\.run/);
  },
);
