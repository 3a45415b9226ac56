import t from "tap";
import { Matcher, parseRegex, type Piece } from "../../filecheck/regex/index.ts";

const literal = (text: string): Piece => ({ kind: "literal", text });
const regex = (source: string): Piece => ({ kind: "regex", regex: parseRegex(source) });
const capture = (source: string): Piece => ({ kind: "capture", regex: parseRegex(source) });
const again = (index: number): Piece => ({ kind: "backreference", capture: index });

/** The text of the match, then that of each capture. */
function texts(pieces: Piece[], text: string, { ignoreCase = false, supplied = [] as string[] } = {}) {
  const match = new Matcher(pieces, ignoreCase).find(text, 0, text.length, supplied);
  if (!match) return undefined;
  const bounds = [match.start, match.end, ...match.captures];
  return bounds.flatMap((start, index) => (index % 2 === 0 ? [text.slice(start, bounds[index + 1])] : []));
}

t.test("the dialect is POSIX's", async (t) => {
  for (const [source, text, expected] of [
    ["add|addi", "x addi", "addi"],
    ["\\d+", "12 dd", "dd"],
    ["a.b", "a\nb a\xffb", "a\xffb"],
    ["a[^x]b", "a\nb", undefined],
    ["a[[:space:]]b", "a\nb", "a\nb"],
    ["[]a-]+", "x]-a", "]-a"],
    ["[\\n]+", "\n\\n", "\\n"],
    ["[[.comma.]-[.period.][=z=]]+", "a,-.z/", ",-.z"],
    ["[[:<:]]a.[[:>:]]", "ba1 a2_ a3", "a3"],
    ["a{,2}", "aa{,2}", "a{,2}"],
    ["x(ab){2,3}", "xab xabababab", "xababab"],
    ["(a+)-\\1", "aa-a", "a-a"],
    ["^b$", "ab\nb\n", "b"],
  ] as const) {
    t.equal(texts([regex(source)], text)?.[0], expected, source);
  }
});

t.test("invalid sources get LLVM's reasons", async (t) => {
  const sources = {
    "empty (sub)expression": ["", "a|", "(|a)", "a{0}"],
    "parentheses not balanced": ["(", "(a", "a)"],
    "brackets ([ ]) not balanced": ["[", "[]", "[a", "[[:alpha:]", "[[.a"],
    "braces not balanced": ["a{1", "a{1,x"],
    "invalid repetition count(s)": ["a{256}", "a{2,1}", "a{1x}"],
    "repetition-operator operand invalid": ["*", "a**", "a+?", "^*", "{1}", "(+)"],
    "invalid character range": ["[b-a]", "[a-c-e]", "[a-\xff]"],
    "invalid character class": ["[[:word:]]", "[[:alpha]]"],
    "invalid collating element": ["[[.ab.]]", "[[=]=]]"],
    "invalid backreference number": ["\\1", "(a\\1)"],
    "trailing backslash (\\)": ["a\\"],
  };
  for (const [message, examples] of Object.entries(sources)) {
    for (const source of examples) t.throws(() => parseRegex(source), { message }, source);
  }
});

t.test("captures", async (t) => {
  t.same(texts([capture("i1|i16"), capture(".*")], "i16 x"), ["i16 x", "i16", " x"]);
  t.same(
    texts([capture("a*(ab)?"), capture("b*")], "aab"),
    ["aab", "aa", "b"],
    "each part is longest in turn",
  );
  t.same(texts([capture("b"), regex("(a)\\1")], "baa bab"), ["bab", "b"], "\\1 counts the whole pattern");
  t.equal(texts([capture("^a"), again(0)], "aa"), undefined, "a copy obeys the capture's anchors");

  const words = Array.from({ length: 40 }, (_, index) => `w${index};`);
  const pieces = [...words.map(() => capture("w[0-9]+;")), again(39), again(11)];
  t.same(texts(pieces, `${words.join("")}w39;w11;`)?.slice(1), words, "there is no limit");
});

t.test("supplied text is literal", async (t) => {
  const pieces: Piece[] = [{ kind: "supplied" }, regex("(, )+"), { kind: "supplied" }];
  t.same(texts(pieces, "xx, b .*, b", { supplied: [".*", "b"] }), [".*, b"]);
  t.same(texts(pieces, "a\nb, ", { supplied: ["a\nb", ""] }), ["a\nb, "]);
});

t.test("ignoring case", async (t) => {
  const ignoreCase = true;
  t.same(texts([literal("aB")], "\xc0Ab", { ignoreCase }), ["Ab"]);
  t.equal(texts([literal("\xe0")], "\xc0", { ignoreCase }), undefined, "only ASCII has case");
  t.same(texts([regex("[^A]")], "aAb", { ignoreCase }), ["b"]);
  t.same(texts([capture("a"), again(0)], "aA AA", { ignoreCase }), ["AA", "A"], "a copy keeps its case");
});

t.test("nothing outside the range counts", async (t) => {
  t.equal(new Matcher([literal("bc")]).find("abcbc", 2, 4), undefined);
  t.match(new Matcher([regex("^b.*$")]).find("abcd", 1, 3), { start: 1, end: 3 });
});

t.test("a match is found after much text that nearly matches", async (t) => {
  const text = `${"ab ab 12 cd\n".repeat(5000)}x ab cd 34y!\n`;
  t.same(texts([capture("([a-d]+ )+"), capture("[0-9]+[xy]")], text), ["ab cd 34y", "ab cd ", "34y"]);
  t.same(texts([regex("^"), capture("([a-x]+ )+"), regex("3|56")], text), ["x ab cd 3", "x ab cd "]);

  const counting = Array.from({ length: 6000 }, (_, index) => index.toString(2)).join("");
  const found = texts([regex("(0|1+)*1[01]{12}[xy]")], `${counting}1${"0".repeat(12)}x`);
  t.equal(found?.[0].length, counting.length + 14, "with more situations than are kept");
});

t.test("patterns that defeat backtracking finish on a long line", async (t) => {
  const line = "a".repeat(200_000);
  for (const source of [
    "(a+)+[bc]",
    "(a|aa)*[bc]",
    ".*a.*a.*a.*[bc]",
    ".*(a|aa).*(a|aa)[bc]",
    `${"a?".repeat(30)}[bc]`,
  ]) {
    t.equal(texts([capture(source)], line), undefined, source);
    t.equal(texts([capture(source)], `${line}b`)?.[1].at(-1), "b", source);
  }
  t.equal(
    texts([capture("(a+)+"), regex("[bc]"), again(0), regex("$")], `${"a".repeat(40)}b${"a".repeat(41)}`),
    undefined,
  );
  t.equal(texts([capture("a+"), again(0)], line)?.[1].length, line.length / 2);
});
