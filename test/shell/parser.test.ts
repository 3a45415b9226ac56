import fc from "fast-check";
import t from "tap";
import { quote } from "../../support/quote.ts";
import { parseLine } from "../../lit/shell/parser.ts";
import { ShellSyntaxError } from "../../lit/shell/syntax.ts";
import { needsLlvm, run, llvmBin } from "../helpers/environment.ts";

const seeded = { seed: 22, numRuns: 2000 };
const pieces = (...choices: string[]) =>
  fc.array(fc.constantFrom(...choices), { maxLength: 12 }).map((list) => list.join(""));
const wordsOf = (line: string, dialect?: "bash") =>
  parseLine(line, dialect)[0].pipeline[0].words.map(({ text }) => text);

function tryParse(line: string, dialect?: "bash") {
  try {
    return parseLine(line, dialect);
  } catch (error) {
    if (error instanceof ShellSyntaxError) return undefined;
    throw error;
  }
}

t.test("a quoted word comes back as it was", async (t) => {
  const property = fc.property(fc.array(fc.string({ unit: "grapheme" })), (words) => {
    const line = ["command", ...words].map(quote).join(" ");
    return [wordsOf(line), wordsOf(line, "bash")].every(
      (parsed) => parsed.slice(1).join("\0") === words.join("\0"),
    );
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});

t.test("any line is parsed or refused with a syntax error", async (t) => {
  const property = fc.property(pieces(..."a2 '\"\\|&;<>()*=!$\n".split(""), "not "), (line) => {
    tryParse(line);
    tryParse(line, "bash");
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
  t.equal(tryParse("(".repeat(100_000)), undefined);
  t.equal(wordsOf(`echo "${"a\\\\".repeat(2_000_000)}"`)[1].length, 4_000_000);
});

t.test("a parenthesis is special only where a command starts", async (t) => {
  t.strictSame(wordsOf("grep (a) f(x) )"), ["grep", "(a)", "f(x)", ")"]);
  const [command] = parseLine("not (grep f(x); true;) > out")[0].pipeline;
  t.match(command, { words: [{ text: "not" }], redirects: [{ operator: ">" }] });
  t.strictSame(
    command.subshell?.map(({ pipeline }) => pipeline[0].words.map(({ text }) => text)),
    [["grep", "f(x)"], ["true"]],
  );
});

t.test("a line that lit can parse has the same words, globs and redirections", needsLlvm, async (t) => {
  const line = pieces(..."ab2  '\"\\|;<>*?$=".split(""), "&&", "||", "2>&1", " >> ").map(
    (rest) => `a ${rest}`,
  );
  const lines = fc.sample(line, { ...seeded, numRuns: 20_000 });
  const program = `
import json, sys
sys.path.insert(0, "${llvmBin}/../utils/lit")
from lit.ShUtil import ShParser
def word(w): return [w, False] if isinstance(w, str) else [w.pattern, True]
def commands(node):
    if hasattr(node, "lhs"): return commands(node.lhs) + [node.op] + commands(node.rhs)
    return [[list(map(word, c.args)), [[*op, *word(w)] for op, w in c.redirects]] for c in node.commands]
def parse(line):
    try: return commands(ShParser(line).parse())
    except Exception: return None
json.dump([parse(line) for line in json.load(sys.stdin)], sys.stdout)`;
  const expected = JSON.parse(
    (await run("python3", ["-B", "-c", program], { input: JSON.stringify(lines) })).stdout,
  );

  const describe = (line: string) =>
    tryParse(line)
      ?.flatMap(({ connector, pipeline }) => [
        connector,
        ...pipeline.map(({ words, redirects }) => [
          words.map(({ text, isGlob }) => [text, isGlob]),
          redirects.map(({ operator, descriptor, target }) => [
            operator,
            ...(descriptor === undefined ? [] : [descriptor]),
            target.text,
            target.isGlob,
          ]),
        ]),
      ])
      .slice(1);
  // lit has another name for `<>`, which neither shell runs.
  const comparable = [...lines.keys()].filter((index) => expected[index] && !lines[index].includes("<>"));
  t.ok(comparable.length > 5000);
  const differing = comparable.filter(
    (index) => JSON.stringify(describe(lines[index])) !== JSON.stringify(expected[index]),
  );
  t.strictSame(
    differing.slice(0, 10).map((index) => lines[index]),
    [],
  );
});
