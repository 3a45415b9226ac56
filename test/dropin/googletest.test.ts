import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { folderWith, needs, needsLlvm, needsPython, run, runCommand } from "../helpers/environment.ts";
import { tslit } from "../runner/helpers.ts";
import { agreesWithLit } from "./compare.ts";

const hasGoogleTest = existsSync("/usr/include/gtest/gtest.h") && existsSync("/usr/bin/g++");

const source = `#include <gtest/gtest.h>
#include <cstdlib>
TEST(Sums, Right) { EXPECT_EQ(1 + 1, 2); }
TEST(Sums, Wrong) { puts("about to add"); EXPECT_EQ(1 + 1, 3); }
TEST(Sums, DISABLED_Later) { FAIL(); }
TEST(Sums, Skipped) { GTEST_SKIP(); }
TEST(Exit, Maybe) {
  if (getenv("CRASH")) _Exit(9);
  if (getenv("LEAK")) atexit([] { puts("a leak"); fflush(stdout); _Exit(23); });
}
struct Even : testing::TestWithParam<int> {};
TEST_P(Even, Is) { EXPECT_EQ(GetParam() % 2, 0); }
INSTANTIATE_TEST_SUITE_P(Small, Even, testing::Values(2, 4));
`;

const config = `import lit.formats
config.name = "unit"
config.test_format = lit.formats.GoogleTest("bin", "Tests")
config.environment.update(lit_config.params)
`;

await t.test(
  "a real GoogleTest program",
  needsLlvm.skip ? needsLlvm : needs("GoogleTest", hasGoogleTest),
  async (t) => {
    const suite = folderWith({ "lit.cfg.py": config, "sums.cpp": source, "bin/README": "" });
    const build = await run("g++", "sums.cpp -o bin/SumTests -lgtest_main -lgtest -pthread".split(" "), {
      cwd: suite,
    });
    t.equal(build.exitCode, 0, build.stderr);

    const { stdout } = await agreesWithLit(t, suite, "-v --show-pass --xunit-xml-output report.xml .");
    t.match(stdout, "Failed Tests (1):\n  unit :: bin/SumTests/Sums/Wrong");
    await agreesWithLit(t, suite, "-v --no-gtest-sharding .");
    await agreesWithLit(t, suite, "-v -DCRASH=1 .");
    await agreesWithLit(t, suite, "-v -DLEAK=1 -DGTEST_FILTER=Exit.* .");

    for (const shard of ["1", "2"])
      await tslit(suite, ["--num-shards=2", "--run-shard", shard, `--reporter=results=${shard}.json`]);
    await runCommand("tslit", ["--merge", "1.json", "2.json", "-o", "all.json"], { cwd: suite });
    const { tests } = JSON.parse(readFileSync(join(suite, "all.json"), "utf8"));
    t.strictSame(
      tests.map(({ code }) => code).sort(),
      ["FAIL", "PASS", "PASS", "PASS", "PASS"],
      "its cases merge",
    );
  },
);

await t.test("a program that cannot list its cases fails", needsPython, async (t) => {
  const { verdicts, stderr } = await tslit(folderWith({ "lit.cfg.py": config, "bin/NotTests": "text" }));
  t.strictSame(verdicts, { "bin/NotTests/failed_to_discover_tests_from_gtest": "FAIL" });
  t.match(stderr, "unable to discover google-tests");
});
