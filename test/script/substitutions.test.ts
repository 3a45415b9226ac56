import { symlinkSync } from "node:fs";
import t from "tap";
import { outcome, outcomeOf, substitutions, testWith } from "./helpers.ts";

t.test("paths", async (t) => {
  const test = testWith(
    "RUN: %s %S %p %t %:t %{s:basename} %{t:stem} %{pathsep} %{/t:regex_replacement}",
    {},
    "a@b/c.ll",
  );
  const folder = `${test.suite.sourceRoot}/a@b`;
  const temporary = "build/a@b/Output/c.ll.tmp";
  t.same(outcomeOf(test), [
    `${folder}/c.ll ${folder} ${folder} /${temporary} ${temporary} c.ll c.ll : /build/a\\@b/Output/c.ll.tmp`,
  ]);
});

t.test("a path is not searched for further substitutions", async (t) => {
  const test = testWith("RUN: %s", { recursiveExpansionLimit: 3 }, "50%t/$&%%T.ll");
  t.same(outcomeOf(test), [`${test.suite.sourceRoot}/50%t/\\$\\&%%T.ll`]);
});

t.test("a path with spaces stays one word, quoted or not", async (t) => {
  const source = `RUN: %basename_t "\\"%basename_t" '"'%basename_t`;
  t.same(outcomeOf(testWith(source, {}, "a b")), [String.raw`a\ b "\"a b" '"'a\ b`]);
});

t.test("real paths resolve links, even above a file that does not exist", async (t) => {
  const test = testWith("RUN: %{t:real}");
  const { sourceRoot } = test.suite;
  symlinkSync("dir", `${sourceRoot}/link`);
  const linked = { ...test, suite: { ...test.suite, execRoot: `${sourceRoot}/link` } };
  t.same(outcomeOf(linked), [`${sourceRoot}/dir/dir/Output/a.test.tmp`]);
});

t.test("configured substitutions apply in order, before the paths", async (t) => {
  t.same(outcome("RUN: %a %b", substitutions(["%a", "%b %{t:stem}"], ["%b", "\\1 $& %a"])), [
    "\\1 $& %a a.test \\1 $& %a",
  ]);
  t.same(outcome("RUN: %%a %a %%%basename_t", substitutions(["%a", "%%s"])), ["%a %s %a.test"]);
  t.same(outcome("RUN:cc x", substitutions([" cc ", " clang "], ["^.?clang", "never"])), ["clang x"]);
  t.match(outcome("RUN: a\nRUN: ls %T"), /line 2\nValueError: %T is no longer supported/);
});

t.test("a pattern that cannot be honoured is an error, even where it would not match", async (t) => {
  t.match(
    outcome("RUN: a", substitutions(["(x)?(?(1)y|z)", ""])),
    /^UNRESOLVED: .*conditional group is not supported/s,
  );
  t.match(
    outcome("RUN: a", substitutions(["%c[", ""])),
    /substitution '%c\[' cannot be applied: unterminated/,
  );
});

t.test("recursive expansion stops at its limit", async (t) => {
  const chain = substitutions(["%a1", "end"], ["%b2", "%a1"], ["%c3", "%b2"]);
  t.same(outcome("RUN: %c3", { ...chain, recursiveExpansionLimit: 3 }), ["end"]);
  t.match(
    outcome("RUN: %c3", { ...chain, recursiveExpansionLimit: 2 }),
    /'%c3' did not complete .* limit \(2\)/,
  );
});

t.test("a definition belongs to its own test", async (t) => {
  const first = testWith("RUN: %{x}\nREDEFINE: %{x} = new\nRUN: %{x}", substitutions(["%{x}", "old"]));
  t.same(outcomeOf(first), ["old", "new"]);
  t.same(outcomeOf(first), ["old", "new"]);
  t.match(outcome("DEFINE: %{pathsep} = x\nRUN: a"), /already defined before 'DEFINE:' directive at line 1/);
  t.match(outcome("REDEFINE: %{y} = x\nRUN: a"), /No substitution for '%\{y\}'/);
});

t.test("definitions apply once each, from the latest to the earliest", async (t) => {
  const defined = "DEFINE: %{a} = <%{b}>\nDEFINE: %{b} = [%{a}]\n";
  t.same(outcome(`${defined}RUN: %{a} %{b} %%{b}`), ["<%{b}> [<%{b}>] %{b}"]);
  t.same(outcome(`${defined}REDEFINE: %{a} = %{b}!\nRUN: %{b}`), ["[%{b}!]"]);
  t.match(outcome(`${defined}DEFINE: %{a} = 1\nRUN: a`), /already defined.*\nExisting pattern: %\{a\}/);
});

t.test("definitions that double a command again and again are refused", async (t) => {
  const steps = Array.from({ length: 40 }, (_, n) => `DEFINE: %{v${n + 1}} = %{v${n}} %{v${n}}\n`);
  const long = "x".repeat(100_000);
  t.match(
    outcome(`DEFINE: %{v0} = x\n${steps.join("")}RUN: %{v40}`.replaceAll("} %{", `} ${long} %{`)),
    /line 42\nValueError: The command has over 16777216 characters/,
  );
});

t.test("%if", async (t) => {
  t.same(outcome("RUN: %if a %{1%if b %{2%} %else %{3%}%} %else %{4%} %iffy %}", { features: ["a"] }), [
    "13 %iffy %}",
  ]);
  t.match(outcome("RUN: %if a %{ x"), /'%\}' is missing for %if substitution/);
  t.match(outcome("RUN: %if a %{ x %} %else y"), /'%\{' is missing for %else substitution/);
});
