import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { folderWith, llvmBin, needsLlvm, needsPython, run } from "../helpers/environment.ts";
import { shellConfig } from "./compare.ts";

const program = `import lit.discovery, lit.LitConfig, lit.ShUtil, lit.TestRunner

lit_config = lit.LitConfig.LitConfig(
    progname="lit", path=[], diagnostic_level="note", useValgrind=False, valgrindLeakCheck=False, valgrindArgs=[],
    noExecute=False, debug=False, isWindows=False, order="smart", params={"word": "given"})
for test in sorted(lit.discovery.find_tests_for_inputs(lit_config, ["."]), key=lambda test: test.getFullName()):
    script = lit.TestRunner.parseIntegratedTestScript(test)
    commands = script.output if isinstance(script, lit.Test.Result) else lit.TestRunner.applySubstitutions(script, test.config.substitutions)
    print(test.getFullName(), test.requires, *str(commands).split())

line = r"""cc -D"A B" in\\ put 2>&1 | sort >> 'the log' && true"""
print(list(lit.ShUtil.ShLexer(line).lex()), list(lit.ShUtil.ShLexer(line, win32Escapes=True).lex()))
tree = lit.ShUtil.ShParser(line).parse()
print(tree.op, [(command.args, command.redirects) for command in tree.lhs.commands + tree.rhs.commands])
`;

const cwd = folderWith({
  "lit.cfg": shellConfig("demo", `config.substitutions.append(("%word", lit_config.params.get("word", "")))`),
  "passes.test": "RUN: echo %word\n",
  "fails.test": "RUN: false\n",
  "skipped.test": "REQUIRES: absent\nRUN: false\n",
  "sub/lit.local.cfg": `config.available_features.add("local")`,
  "sub/expected.test": "REQUIRES: local\nXFAIL: *\nRUN: false\n",
});

function python(source: string, PYTHONPATH = packagePath("python")) {
  return run("python3", ["-B", "-c", source], { cwd, env: { PYTHONPATH } });
}

await t.test("a Python program gets from our lit package what it gets from lit's", needsLlvm, async (t) => {
  const ours = await python(program);
  t.match(ours, { exitCode: 0, stdout: "echo given" });
  t.strictSame(ours, await python(program, `${llvmBin}/../utils/lit`));
});

await t.test("unittest runs a suite", needsPython, async (t) => {
  const { stderr } = await python(`import unittest, lit.LitTestCase
unittest.TextTestRunner(verbosity=2).run(lit.LitTestCase.load_test_suite(["."]))`);
  const verdicts = [...stderr.matchAll(/^demo :: (\S+) \.\.\. (\w+)/gm)].map(([, name, verdict]) => [
    name,
    verdict,
  ]);
  t.strictSame(Object.fromEntries(verdicts), {
    "passes.test": "ok",
    "fails.test": "FAIL",
    "skipped.test": "skipped",
    "sub/expected.test": "ok",
  });
});
