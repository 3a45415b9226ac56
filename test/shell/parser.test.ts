import fc from "fast-check";
import t from "tap";
import { quote } from "../../support/quote.ts";
import { parseLine } from "../../lit/shell/parser.ts";
import { ShellSyntaxError } from "../../lit/shell/syntax.ts";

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
