// Generated tests go through lit's script handling and ours, and must give the same commands or message.
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { folderWith, llvmBin, needsLlvm, run } from "../helpers/environment.ts";
import { outcomeOf, seeded, substitutions, testWith } from "./helpers.ts";

const features = ["a", "target=x86-linux"];
const pairs: [string, string][] = [
  ["%{cfg}", "configured %{x}"],
  ["(?<!-)\\bcc\\b", "/bin/c\\c %%"],
  ["<%{odd}>", "%late"],
  ["%late", "%{cfg}"],
];

const words = (list: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...list), { minLength: 1, maxLength }).map((parts) => parts.join(" "));
const commandWords =
  String.raw`cc -cc é \ %% %%s %s %S %t %:p %/t %{s:real} %basename_t %{t:stem} %{fs-sep} %/et
  %{x} %{y} %{cfg} <%{odd}> %late %(line) %(line+1) %} %else`.split(/\s+/);
const command = words(
  [...commandWords, "%if a %{ yes %}", "%if !a %{ %{x} %} %else %{no%}", "%if a %{", "%if b"],
  4,
);
const condition = fc.oneof(
  words(["a,", "b,", "!b,", "a && b,", "target={{.*}}-linux,", "a || \\"], 2),
  words(["a", "b", "!", "(", ")", "&&", "||", ",", "#", "{{a}}"], 4),
);
const definition = fc
  .tuple(fc.constantFrom("%{x} =", "%{x}=", "%{y} =", "%{cfg} =", "%{odd} =", "%{1} =", ""), command)
  .map((parts) => parts.join(" "));
const directive = fc.oneof(
  { weight: 8, arbitrary: command.map((text) => `; RUN: ${text}`) },
  { weight: 2, arbitrary: definition.map((text) => `; DEFINE: ${text}`) },
  definition.map((text) => `; REDEFINE: ${text}`),
  fc.tuple(fc.constantFrom("REQUIRES:", "UNSUPPORTED:", "XFAIL:"), condition).map((parts) => parts.join(" ")),
  fc.constantFrom("END.", "END. x", "RUN:", "ALLOW_RETRIES: 2", "ALLOW_RETRIES: x", "text"),
);

const reference = `
import json, re, sys
job = json.load(sys.stdin.buffer)
sys.path.insert(0, job["lit"])
import lit.LitConfig, lit.Test, lit.TestingConfig, lit.TestRunner as runner
settings = lit.LitConfig.LitConfig("lit", [], "note", False, False, [], False, False, False, None, {})
runner._runShTest = lambda test, settings, external, script, base: script
def attempt(name, limit):
    config = lit.TestingConfig.TestingConfig.fromdefaults(settings)
    config.substitutions = [tuple(pair) for pair in job["pairs"]]
    config.available_features = set(job["features"])
    config.recursiveExpansionLimit = limit
    suite = lit.Test.TestSuite("suite", job["root"], "/build", config)
    try:
        result = runner.executeShTest(lit.Test.Test(suite, [name], config), settings, False)
    except ValueError as error:
        return "UNRESOLVED: " + re.sub(r"%dbg\\(.*?\\) *", "", str(error))
    except IndexError:
        return None
    if isinstance(result, list):
        return [re.sub(r"^%dbg\\(.*?\\)", "", line).strip() for line in result]
    return result.code.name + ": " + result.output
json.dump([attempt(*case) for case in job["cases"]], sys.stdout)
`;

t.test("commands and messages are lit's", needsLlvm, async (t) => {
  const sources = fc.sample(fc.array(directive, { minLength: 1, maxLength: 4 }), {
    ...seeded,
    numRuns: 3000,
  });
  const root = folderWith(
    Object.fromEntries(sources.map((lines, index) => [`${index}.ll`, lines.join("\n")])),
  );
  const cases = sources.map((_, index) => [`${index}.ll`, index % 3 === 0 ? 3 : null] as const);
  const input = JSON.stringify({ lit: join(llvmBin, "../utils/lit"), root, features, pairs, cases });
  const { stdout, stderr } = await run("python3", ["-B", "-c", reference], { input });
  t.equal(stderr, "");

  const { suite, config } = testWith("", { features, ...substitutions(...pairs) });
  const differences = (JSON.parse(stdout) as unknown[]).flatMap((expected, index) => {
    const [pathInSuite, limit] = cases[index];
    const ours = outcomeOf({
      suite: { ...suite, sourceRoot: root },
      config: { ...config, recursiveExpansionLimit: limit ?? undefined },
      pathInSuite,
    });
    const actual =
      typeof ours === "string" ? ours.replace(/Exception during.*?ValueError: (.*)\n/s, "$1") : ours;
    const agrees = expected === null || JSON.stringify(actual) === JSON.stringify(expected);
    return agrees ? [] : [{ source: sources[index], expected, actual }];
  });
  t.same(differences.slice(0, 5), []);
});
