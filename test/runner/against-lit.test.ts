import { chmodSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { renderHistogram } from "../../lit/report/histogram.ts";
import type { TestResult } from "../../lit/run/result.ts";
import { agreesWithLit, shellConfig } from "../dropin/compare.ts";
import { folderWith, llvmBin, needsLlvm, run } from "../helpers/environment.ts";

const suite = folderWith({
  "lit.cfg.py": `import lit.formats
config.name = "both"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.available_features.add("wheels")
config.substitutions.append(("%colour", lit_config.params.get("colour", "none")))
`,
  arguments: "-Dcolour=from a file\n",
  "fail.test":
    "RUN: echo %colour ünïcode\nRUN: sh -c 'echo out; echo err >&2; exit 3'\nRUN: echo unreached\n",
  "flaky.test": "ALLOW_RETRIES: 2\nRUN: sh -c 'test -e %t || { touch %t; exit 1; }'\n",
  "hopeless.test": "ALLOW_RETRIES: 1\nRUN: false\n",
  "no-run-line.test": "nothing here\n",
  "pass.test": "RUN: true\n",
  "sub/unparsable.test": "RUN: echo 'open\n",
  "unsupported.test": "REQUIRES: wings\nRUN: false\n",
  "xfail.test": "XFAIL: wheels\nRUN: false\n",
});

for (const line of [
  "",
  "-v --param colour=a=b",
  "-a -Dcolour -o report.json",
  "-vq",
  "-qv --no-terse-summary -r --show-xfail --show-unsupported --show-flakypass",
  "--test-output all --print-result-after=off --ignore-fail",
  "--filter PASS --show-excluded --show-pass",
  "--filter-out=fail|sub --max-tests 3",
  "-vv --filter (?P<x>FAIL)\\.test\\Z",
  "--filter nothing",
  "--filter nothing --allow-empty",
  "--xfail=hopeless.test --xfail-not=xfail.test",
  "--num-shards 2 --run-shard 2",
  "--num-shards 20 --run-shard 20",
  "--run-shard 2",
  "-j0",
  "--bogus",
  "--filter --verbose",
  "--verbose=1",
  "--filter-out flaky|hopeless --xunit-xml-output report.xml --resultdb-output report.db",
  "--max-tests 1 --report-failures-only --xunit-xml-output report.xml -o report.json",
  "--num-shards 2 --run-shard 1 --filter-out flaky|hopeless --xunit-xml-output report.xml",
  "--time-trace-output report.trace --exclude-xfail -i",
  "--show-suites --show-tests",
  "--show-used-features",
  "-a --filter pass|fail @arguments",
  "--no-execute --vg --vg-leak --vg-arg=-v --path bin --show-suites",
  "--time-tests --skip-test-time-recording",
]) {
  await t.test(line || "no options", needsLlvm, (t) => agreesWithLit(t, suite, `${line} .`));
}

await t.test("the environment's variables", needsLlvm, async (t) => {
  const settings: Record<string, string>[] = [
    { LIT_OPTS: `-a '-Dcolour=deep "sea"'\\ blue --filter "^both :: fail"` },
    {
      LIT_FILTER: "pass|fail",
      LIT_FILTER_OUT: "^both :: pass",
      LIT_XFAIL: "both :: fail.test",
      LIT_XFAIL_NOT: "xfail.test",
    },
    { LIT_NUM_SHARDS: "3", LIT_RUN_SHARD: "2", LIT_MAX_WORKERS: "5" },
  ];
  for (const env of settings) await agreesWithLit(t, suite, "-q .", { env });
});

await t.test("a profile for each RUN line", needsLlvm, async (t) => {
  await agreesWithLit(t, suite, "-a --per-test-coverage --filter pass|fail .", {
    scrub: (text) => text.replace(/; +/g, "; "),
  });
});

await t.test("--vg runs bash under valgrind", needsLlvm, async (t) => {
  const folder = folderWith({
    "lit.cfg": shellConfig("vg", "config.test_format = lit.formats.ShTest(True)"),
    "a.test": "REQUIRES: valgrind\nRUN: true\n",
    "bin/valgrind": '#!/bin/sh\necho "$1 $6 $7"; exit 123\n',
  });
  chmodSync(join(folder, "bin/valgrind"), 0o755);
  t.match(
    (await agreesWithLit(t, folder, "-v --vg --vg-arg=-x --path bin .")).stdout,
    "-q --leak-check=no -x",
  );
});

await t.test("the histogram of times", needsLlvm, async (t) => {
  const times = [0.0004, 0.03, 0.031, 1.5, 2, 7.25, 12.5, 0.6, 0.9, 3, 3.1];
  for (const scale of [0.01, 1, 100]) {
    const items = times.map((time, index) => [`test ${index}`, time * scale] as const);
    const script = `import lit.util; lit.util.printHistogram(${JSON.stringify(items)}, "Tests")`;
    const theirs = await run("python3", ["-B", "-c", script], { cwd: join(llvmBin, "../utils/lit") });
    const results = items.map(([name, elapsed]) => ({ test: { name }, timing: { elapsed } }) as TestResult);
    t.equal(renderHistogram(results), theirs.stdout);
  }
});
