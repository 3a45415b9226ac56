import fc from "fast-check";
import t from "tap";
import { PythonPattern } from "../../lit/script/python/pattern.ts";
import { ScriptError } from "../../lit/script/script-error.ts";
import { needsPython, run } from "../helpers/environment.ts";
import { seeded } from "./helpers.ts";

function substitute(pattern: string, template: string, text: string) {
  try {
    return PythonPattern.of(pattern).replacer(template, true)(text);
  } catch (error) {
    if (error instanceof ScriptError) return error;
    throw error;
  }
}

t.test("where Python and JavaScript differ, the meaning is Python's", async (t) => {
  const cases = [
    ["%{name}|a{,2}b", "X", "%{name} aab", "X X"],
    ["(?<!(\\.|\\-|/))\\bopt\\b(?!(\\-|\\.))", "X", "opt ./opt opt-1 éopt opt", "X ./opt opt-1 éopt X"],
    ["(?P<word>\\w+)=(?P=word)", "\\g<word>\\n\\-", "é=é", "é\n\\-"],
    ["[]\\W]\\Z", "X", "]]", "]X"],
    ["(?ix) A \\  b # comment", "\\g<0>!", "a B", "a B!"],
    ["a$", "X", "a\na\n", "a\nX\n"],
    ["(a)|b", "<\\1>", "ab", "<a><>"],
  ];
  for (const [pattern, template, text, expected] of cases)
    t.equal(substitute(pattern, template, text), expected, pattern);
});

t.test("what cannot have Python's meaning is refused", async (t) => {
  for (const pattern of ["(?>a)", "a*+", "(?i:a)b", "(a)?\\1", "(|a)*b", "a*?", "(?:(a)|b)+", "\\N{DASH}"]) {
    t.match(
      substitute(pattern, pattern.includes("(a)") ? "\\1" : "", "ab"),
      { message: /not supported/ },
      pattern,
    );
  }
});

t.test("escaped text matches itself and nothing else", async (t) => {
  const property = fc.property(fc.string({ minLength: 1 }), fc.string(), (text, around) => {
    const haystack = around + text + around;
    return substitute(PythonPattern.escape(text), "X", haystack) === haystack.split(text).join("X");
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});

const atoms =
  String.raw`a b é A - { } ] . \w \W \d \s \. \x61 \1 [ab] [^a] [\W\d] [^\Sa] [a-] \b \B ^ $ \A \Z`.split(
    " ",
  );
const repeats = ["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{,1}", "{1,}"];
const openers = ["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?s:", "(?a:"];

const { pattern } = fc.letrec<{ pattern: string; piece: string }>((tie) => ({
  pattern: fc
    .array(fc.array(tie("piece"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((branches) => branches.map((pieces) => pieces.join("")).join("|")),
  piece: fc
    .tuple(
      fc.oneof(
        { maxDepth: 2 },
        { arbitrary: fc.constantFrom(...atoms), weight: 2 },
        fc.tuple(fc.constantFrom(...openers), tie("pattern")).map(([opener, body]) => `${opener}${body})`),
      ),
      fc.constantFrom(...repeats),
    )
    .map((parts) => parts.join("")),
}));

const reference = `
import json, re, sys, warnings
warnings.simplefilter("ignore")
def attempt(pattern, template, text):
    try:
        return re.sub(pattern, template, text)
    except (re.error, IndexError):
        return None
json.dump([attempt(*case) for case in json.load(sys.stdin.buffer)], sys.stdout)
`;

t.test("generated patterns give Python's result or are refused", needsPython, async (t) => {
  const generated = fc.tuple(
    fc.tuple(fc.constantFrom("", "", "", "(?i)", "(?m)"), pattern).map((parts) => parts.join("")),
    fc.constantFrom("<\\g<0>>", "<\\g<0>>", "<\\1>"),
    fc.string({
      unit: fc.constantFrom("a", "a", "b", "é", "A", "1", " ", "-", "\n"),
      minLength: 1,
      maxLength: 6,
    }),
  );
  const cases = fc.sample(generated, { ...seeded, numRuns: Number(process.env.PROPERTY_RUNS ?? 3000) });
  const { stdout } = await run("python3", ["-c", reference], { input: JSON.stringify(cases) });
  const results = (JSON.parse(stdout) as (string | null)[])
    .map((expected, index) => ({ case: cases[index], expected, actual: substitute(...cases[index]) }))
    .filter(({ expected, actual }) => expected !== null && typeof actual === "string");
  t.same(results.filter(({ expected, actual }) => expected !== actual).slice(0, 10), []);
  t.ok(results.length > cases.length / 5, `${results.length} were compared`);
});
