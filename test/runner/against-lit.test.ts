import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { folderWith, llvmBin, needsLlvm, run, runCommand } from "../helpers/environment.ts";

const suite = folderWith({
  "lit.cfg.py": `import lit.formats
config.name = "both"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.available_features.add("wheels")
config.substitutions.append(("%colour", lit_config.params.get("colour", "none")))
`,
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

async function observe(runner: typeof run, args: string[]) {
  for (const name of ["Output", "results.json", ".lit_test_times.txt"])
    rmSync(join(suite, name), { recursive: true, force: true });
  const { exitCode, stdout, stderr } = await runner("", ["-j1", "--order=lexical", ...args, "."], {
    cwd: suite,
  });
  const json = args.includes("-o") ? readFileSync(join(suite, "results.json"), "utf8") : "";
  return {
    exitCode,
    stdout: stdout.replace(/Time: [\d.]+s/, "Time: Ns"),
    // lit's notes name a line of its own source, and its usage lists every option.
    stderr: stderr.replace(/^usage: .*\n( .*\n)*/, "").replace(/^(ts)?lit: (\S+:\d+: )?/gm, ""),
    json: json
      .replace(/ *"earlier_outputs": \[\n(.*\n)*? *\],\n/g, "")
      .replace(/"elapsed": [\d.e-]+/g, '"elapsed": N'),
  };
}

for (const line of [
  "",
  "-v --param colour=a=b",
  "-a -Dcolour -o results.json",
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
]) {
  await t.test(`agrees with lit on '${line}'`, needsLlvm, async (t) => {
    const args = line.split(" ").filter(Boolean);
    const theirs = await observe((_, ...rest) => run(join(llvmBin, "lit"), ...rest), args);
    t.strictSame(await observe((_, ...rest) => runCommand("tslit", ...rest), args), theirs);
  });
}
