import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { fileCheckTool } from "../../filecheck/index.ts";
import { runTool } from "../../support/run-tool.ts";
import { folderWith } from "../helpers/environment.ts";
import { tslit } from "../runner/helpers.ts";

const config = 'export default { name: "demo", suffixes: [".test"], features: ["big_disk"] };';
const header =
  "# RUN: echo open gate | FileCheck %s --check-prefixes=CHECK,WIDE-LOAD --allow-unused-prefixes\n# CHECK: open gate\n";

/** A line, the rule that it breaks, and what --fix makes of it. */
const slips = [
  ["# CHECK-NXET: milk cows", "misspelt-directive", "# CHECK-NEXT: milk cows"],
  ["# CHEKC-DAG: milk cows", "misspelt-directive", "# CHECK-DAG: milk cows"],
  ["# CHECKNEXT: milk cows", "misspelt-directive", "# CHECK-NEXT: milk cows"],
  ["# CHECK NEXT: milk cows", "misspelt-directive", "# CHECK-NEXT: milk cows"],
  ["# WIDE-NOT-LOAD: milk cows", "misspelt-directive", "# WIDE-LOAD-NOT: milk cows"],
  ["# CHECK-LITERAL: [[x]]", "misspelt-directive", "# CHECK{LITERAL}: [[x]]"],
  ["# CHECK{literal}: [[x]]", "misspelt-directive", "# CHECK{LITERAL}: [[x]]"],
  ["# CHECK-NET: milk cows", "misspelt-directive"],
  ["# CHECK-LABEL-NOT: milk cows", "misspelt-directive"],
  ["# CHECk: shear sheep", "wrong-case", "# CHECK: shear sheep"],
  ["# check-next: shear sheep", "wrong-case", "# CHECK-NEXT: shear sheep"],
  ["# CHECK-NOT feed goats", "missing-colon", "# CHECK-NOT: feed goats"],
  ["# CHECK; feed goats", "missing-colon", "# CHECK: feed goats"],
  ["# CHECK-NEXT;feed goats", "missing-colon", "# CHECK-NEXT:feed goats"],
  ["# CHECK-NEXT- feed goats", "missing-colon", "# CHECK-NEXT: feed goats"],
  ["# CHECK-NEXT： feed goats", "missing-colon", "# CHECK-NEXT: feed goats"],
  ["# CHECK–NEXT: feed goats", "misspelt-directive", "# CHECK-NEXT: feed goats"],
  ["# CHECK.NEXT: feed goats", "misspelt-directive", "# CHECK-NEXT: feed goats"],
  ["# CHECK-NOT: {{\\bgoat}}", "perl-class"],
  ["# REQUIRES: disk-big", "misspelt-feature", "# REQUIRES: big_disk"],
  ["# REQUIRES: big-disks", "misspelt-feature", "# REQUIRES: big_disk"],
  ["# REQUIRES: x86-registered", "misspelt-feature", "# REQUIRES: x86-registered-target"],
  ["# XFAIL: taget={{.*}}-aix", "misspelt-feature", "# XFAIL: target={{.*}}-aix"],
  ["# CHECK-EMPTY", "missing-colon", "# CHECK-EMPTY:"],
  ["# CHECK : sweep yard", "space-before-colon", "# CHECK: sweep yard"],
  ["# WIDE_LOAD: sweep yard", "underscore", "# WIDE-LOAD: sweep yard"],
  ["# NARROW-NEXT: sweep yard", "unused-prefix"],
  ["# CHECK-NEXT:", "empty-pattern", "# CHECK-EMPTY:"],
  ["# CHECK-NOT: é {{\\d+}}", "perl-class", "# CHECK-NOT: é {{[0-9]+}}"],
  ["# CHECK-NOT: [[X:[\\w.]+]]", "perl-class", "# CHECK-NOT: [[X:[[:alnum:]_.]+]]"],
  ["# CHECK: {{[0-9]{4}}} full", "early-regex-end", "# CHECK: {{([0-9]{4})}} full"],
  ["# RUM: cat %s", "misspelt-keyword", "# RUN: cat %s"],
  ["# RUN cat %s", "misspelt-keyword", "# RUN: cat %s"],
  ["# XUN: cat %s", "misspelt-keyword"],
  ["# REQUIRE: big_disk", "misspelt-keyword", "# REQUIRES: big_disk"],
  ["# REQUIRES: shell && big-disk", "misspelt-feature", "# REQUIRES: shell && big_disk"],
  ["# XFAIL: system-widnows", "misspelt-feature", "# XFAIL: system-windows"],
];

const innocent = [
  "# Check that the gate is open.",
  "#\n# Check: the goats are fed before the cows",
  "# CHECK-NEXT, unlike the others, is used for the gate",
  "# CHECK lines below cover the yard",
  "# CHECK-NEXT is used for the gate",
  "# NOTE: 3 goats\n# FIXME-CHECK: no goats yet",
  "# COM: CHECK-NXET: milk cows",
  "check:\n  br label %check",
  "# Run: the whole farm is tested",
  "# CHECK-NOT: {{a\\\\d}} \\d {{.*}}}",
  "# CHECK-NOT{LITERAL}: {{\\d}}",
  "# UNSUPPORTED: msan, system-windows, small_disk",
  "# RUN: %if msan %{ FileCheck %s --check-prefix=ODD %}\n# ODD-NEXT: x",
  "# FIXME: too slow\n# XUN: cat %s",
  "# CHECK-NXET: milk cows tslit-ignore",
  "# tslit-ignore-next-line\n# CHECK-NOT: {{\\d}}",
  "# CHECK-NXET: milk cows\n# tslit-ignore-file",
];

function suiteOf(lines, save = (text) => text) {
  const files = lines.map((line, index) => [`${index}.test`, save(`${header}${line}\n`)]);
  return folderWith({ "tslit.config.ts": config, ...Object.fromEntries(files) });
}

function findingsIn(output) {
  return [...output.matchAll(/^(\S+?):(\d+):\d+: \w+: .*\[([a-z-]+)\]$/gm)]
    .map(([, file, line, rule]) => `${file}:${line} ${rule}`)
    .sort();
}

const savings = {
  LF: (text) => text,
  "CRLF, a byte-order mark and no final newline": (text) =>
    `\ufeff${text.replaceAll("\n", "\r\n").replace(/\r\n$/, "")}`,
};

for (const [name, save] of Object.entries(savings)) {
  t.test(`each slip is found and mended, with ${name}`, async (t) => {
    const suite = suiteOf(
      slips.map(([line]) => line),
      save,
    );
    const linted = await tslit(suite, ["--lint"]);
    t.equal(linted.exitCode, 1);
    t.same(findingsIn(linted.stdout), slips.map(([, rule], index) => `${index}.test:3 ${rule}`).sort());

    const mendable = slips.filter(([, , mended]) => mended).length;
    t.match(await tslit(suite, ["--fix"]), {
      exitCode: 1,
      stdout: `${slips.length - mendable} findings in ${slips.length} tests, after fixing ${mendable}.`,
    });
    for (const [index, [line, , mended = line]] of slips.entries())
      t.equal(readFileSync(join(suite, `${index}.test`), "utf8"), save(`${header}${mended}\n`));
  });
}

t.test("prose and silenced lines are no findings", async (t) => {
  t.match(await tslit(suiteOf(innocent), ["--lint"]), {
    exitCode: 0,
    stdout: `No findings in ${innocent.length} tests.\n`,
  });
});

t.test("a file whose only RUN line is misspelt is linted, though it would not run", async (t) => {
  const suite = folderWith({
    "a.ll": "; RUN opt %s | FileCheck %s\n; CHECK: x\n",
    "notes.md": "# CHECK-NXET: x\n",
  });
  t.same(findingsIn((await tslit(suite, ["--lint"])).stdout), ["a.ll:1 misspelt-keyword"]);
});

t.test("a test that cannot be read is not called clean", async (t) => {
  const suite = folderWith({ "tslit.config.ts": config, "old.test": "RUN: true\rCHECK-NXET: a\r" });
  t.match(await tslit(suite, ["--lint"]), { exitCode: 1, stdout: /^old.test:1: error: .*carriage return/ });
});

t.test("a run warns, and --strict fails", async (t) => {
  const suite = folderWith({
    "tslit.config.ts": config,
    "dead.test": "RUN: echo a | FileCheck %S/checks.txt 2>&1 | count 0\n",
    "checks.txt": "CHECK: a\nCHECK-NOT b\n",
    "skipped.test": "REQUIRES: big-disk\nRUN: false\n",
  });
  const expected = ["checks.txt:2 missing-colon", "skipped.test:1 misspelt-feature"];
  const run = await tslit(suite, ["--reporter=github", "--why-skipped"]);
  t.match(run, { exitCode: 0, verdicts: { "dead.test": "PASS", "skipped.test": "UNSUPPORTED" } });
  t.same(findingsIn(run.stderr), expected);
  t.match(run.stdout, /^::warning file=checks.txt,line=2,col=1/m);
  t.match(run.stdout, /^skipped.test:1: note: .*: big-disk\n {2}REQUIRES: big-disk$/m);

  const strict = await tslit(suite, ["--strict", "-v"]);
  t.match(strict, { exitCode: 1, verdicts: { "dead.test": "FAIL", "skipped.test": "FAIL" } });
  t.same(findingsIn(strict.stdout.replaceAll(`${suite}/`, "")), expected);
  t.match(await tslit(suite, ["--no-warnings"]), { exitCode: 0, stderr: /^$/ });
});

async function alone(checks, ...args) {
  const cwd = folderWith({ "t.txt": checks });
  const { exitCode, stderr } = await runTool(fileCheckTool, ["t.txt", ...args], {
    cwd,
    env: {},
    stdin: "a\n",
  });
  return { exitCode, findings: findingsIn(stderr.toString()) };
}

t.test("FileCheck alone", async (t) => {
  const dead = "CHECK: a\nCHECK-NXET: b\n";
  t.same(await alone(dead), { exitCode: 0, findings: [] });
  t.same(await alone(dead, "--display=rich"), { exitCode: 0, findings: ["t.txt:2 misspelt-directive"] });
  t.same(await alone(dead, "--strict"), { exitCode: 1, findings: ["t.txt:2 misspelt-directive"] });
  const others = "CHECK: a\nCHECK2: b\nCHECK-DBG: c\nARM-NEXT: d\nCHECK-A: e\n";
  t.same(
    await alone(others, "--strict"),
    { exitCode: 0, findings: [] },
    "it does not guess at other runs' prefixes",
  );
});

t.test("any text can be linted", async (t) => {
  const pieces = [
    "CHECK",
    "check",
    "RUN",
    "-NEXT",
    "_",
    "-",
    ":",
    " ",
    "\n",
    "\r",
    "# ",
    "{{",
    "}}",
    "[[",
    "]]",
    "\\d",
    "[",
    "{",
    "X",
    "é",
  ];
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces), { size: "medium" }),
    async (parts) => {
      const { exitCode } = await alone(parts.join(""), "--strict");
      return exitCode >= 0;
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) }));
});
