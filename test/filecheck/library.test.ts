import t from "tap";
import { assertFileCheck, fileCheck, FileCheckError, type FileCheckOptions } from "../../filecheck/index.ts";

type Case = [
  title: string,
  input: string | Buffer,
  checks: string | Buffer,
  exitCode: number,
  options?: FileCheckOptions,
];

const latin1 = (text: string) => Buffer.from(text, "latin1");
const columns = Array.from({ length: 30 }, (_, index) => index);
const manyCaptures = `CHECK: ${columns.map((index) => `[[C${index}:w[0-9]+]]`).join(" ")} again [[C29]]{{$}}`;
const manyWords = columns.map((index) => `w${index}`).join(" ");

const manyChecks = "CHECK: a\n".repeat(5000);
const manyLines = "a\n".repeat(5000);

const cases: Case[] = [
  ["a long check file holds", manyLines, manyChecks, 0],
  ["its last directive counts", manyLines, `${manyChecks}CHECK: a`, 1],
  ["so does a last NOT", `${manyLines}b`, `${manyChecks}CHECK-NOT: b`, 1],
  ["and a last label", `a b ${manyLines}`, `${manyChecks}CHECK-LABEL: b`, 1],
  ["its last error outranks a failure", "b", `${manyChecks}CHECK: {{`, 2],
  ["and a missing label", "b", `CHECK-LABEL: c\n${manyChecks}CHECK: {{`, 2],
  ["its unused prefix is refused", manyLines, manyChecks, 2, { checkPrefixes: ["CHECK", "OTHER"] }],
  ["a thirtieth capture is used on its own line", `${manyWords} again w29`, manyCaptures, 0],
  ["and is not confused with another", `${manyWords} again w2`, manyCaptures, 1],
  ["EMPTY at the very end holds", "title\n\n", "CHECK: title\nCHECK-EMPTY:", 0],
  ["EMPTY at the very end fails", "title\ntext", "CHECK: title\nCHECK-EMPTY:", 1],
  ["an empty pattern at the very end is refused", "a:b", "CHECK:", 2],
  ["a bad count at the very end is refused", "a", "CHECK: a\nCHECK-COUNT-", 2],
  ["CRLF in both files", "one\r\ntwo\r\n", "CHECK: one{{$}}\r\nCHECK-NEXT: two{{$}}\r\n", 0],
  ["a byte-order mark on the checks", "one", "\ufeffCHECK: two", 1],
  ["a byte-order mark on the input", "\ufeffone\n", "CHECK: one", 0, { matchFullLines: true }],
  ["hides nothing from a NOT", "\ufeffone\n", "CHECK-NOT: {{^}}one", 1],
  ["and can be looked for", "\ufeffone\n", "CHECK: \ufeffone", 0],
  ["and forbidden", "\ufeffone\n", "CHECK: one", 1, { implicitCheckNot: ["\ufeff"] }],
  ["bytes that are not UTF-8 match themselves", latin1("a\xff\xfeb"), latin1("CHECK: a\xff{{.}}b"), 0],
  ["and not each other", latin1("a\xffb"), latin1("CHECK: a\xfeb"), 1],
  ["a value is text, not a regular expression", "axb", "CHECK: [[X]]", 1, { variables: { X: "a.b" } }],
  [
    "variables of each type",
    "é 6 -3",
    "CHECK: [[S]] [[#N+1]] [[#M]]",
    0,
    { variables: { S: "é", N: 5, M: -3n } },
  ],
  ["an empty input is refused", "", "CHECK-NOT: a", 2],
  ["unless allowed", "", "CHECK-NOT: a", 0, { allowEmpty: true }],
  ["a bad implicit pattern is no pass", "a", "CHECK: a", 2, { implicitCheckNot: ["{{("] }],
  ["other prefixes", "a", "A: a\nNOTE: A: b", 0, { checkPrefixes: ["A"], commentPrefixes: ["NOTE"] }],
  ["an unused prefix", "a", "A: a", 0, { checkPrefixes: ["A", "B"], allowUnusedPrefixes: true }],
  ["overlapping DAGs", "a", "CHECK-DAG: a\nCHECK-DAG: a", 0, { allowDeprecatedDagOverlap: true }],
  ["scoped variables", "a L a", "CHECK: [[X:a]]\nCHECK-LABEL: L\nCHECK: [[X]]", 1, { enableVarScope: true }],
  ["either case", "ABC", "CHECK: a{{b}}c", 0, { ignoreCase: true }],
  ["strict blanks", "a  b", "CHECK: a b", 1, { strictWhitespace: true }],
  ["an expression past the limit", "1", `CHECK: [[#${"(".repeat(50_000)}1${")".repeat(50_000)}]]`, 2],
];

for (const [title, input, checks, exitCode, options] of cases) {
  t.match(fileCheck(input, checks, options), { exitCode, passed: exitCode === 0 }, title);
}

t.test("diagnostics are located", async (t) => {
  const options = { inputName: "out.s", checksName: "é.test" };
  const { diagnostics } = fileCheck(
    "load r1\nstore r2\n",
    "CHECK: load [[R:r.]]\nCHECK: store [[R]]",
    options,
  );
  t.strictSame(
    diagnostics.map(({ severity, message, location }) => [
      severity,
      message,
      ...Object.values(location ?? {}),
    ]),
    [
      ["error", "CHECK: expected string not found in input", "é.test", 2, 8],
      ["note", "scanning from here", "out.s", 1, 8],
      ["note", 'with "R" equal to "r1"', "out.s", 1, 8],
      ["note", "possible intended match here", "out.s", 2, 1],
    ],
  );
  t.strictSame(fileCheck("a", "nothing").diagnostics, [
    { severity: "error", message: "no check strings found with prefix 'CHECK:'" },
  ]);
});

t.test("the assertion throws the report", async (t) => {
  t.doesNotThrow(() => assertFileCheck("a", "CHECK: a"));
  const error = t.throws(() => assertFileCheck("a", "CHECK: b"));
  t.type(error, FileCheckError);
  t.match(error, { message: /^<checks>:1:8: error: .*Input was:/s, result: { exitCode: 1 } });
});

t.test("patterns past the limits are refused, and a huge count of nothing ends", async (t) => {
  const nested = (depth) => `CHECK: {{${"(".repeat(depth)}a${")".repeat(depth)}}}`;
  t.ok(fileCheck("a", nested(200)).passed);
  t.match(
    fileCheck("a", nested(20_000)).report,
    /1:10: error: invalid regex: parentheses nested more than 200/,
  );
  t.match(fileCheck("a", "CHECK: {{((((a|b+){200}){200}){200})}}").report, /more than 1000000 parts/);
  t.match(fileCheck("a", `CHECK: {{((${"a".repeat(2000)}){250}){250}x}}`).report, /more than 1000000 parts/);
  t.match(
    fileCheck("a", "CHECK: {{(a{250}){250}x}}\n".repeat(20)).report,
    /^<checks>:16:10: error: repetitions add/,
  );
  const power = `CHECK: [[#N:]]\nCHECK: [[#${"mul(N,".repeat(400)}N${")".repeat(400)}]]`;
  t.match(fileCheck("9".repeat(100_000), power, { dumpInput: "never" }).report, /overflow error/);
  t.ok(fileCheck("a", "CHECK-COUNT-2000000000: [[X:x*]]").passed);
});

t.test("a check file in UTF-16 is refused by name", async (t) => {
  const checks = Buffer.from("\ufeffCHECK: a\n", "utf16le");
  for (const saved of [checks, Buffer.from(checks).swap16(), checks.subarray(2)])
    t.match(fileCheck("a", saved, { implicitCheckNot: ["b"] }), {
      exitCode: 2,
      report: /'<checks>' is UTF-16/,
    });
});

t.test("matches are POSIX's where LLVM's are not", async (t) => {
  t.ok(fileCheck("ac\n<a>", "CHECK: [[V:b*|a]]c\nCHECK: <[[V]]>").passed);
  t.ok(fileCheck(" a\n< >", "CHECK: [[V:()| ]]a\nCHECK: <[[V]]>").passed);
  t.ok(fileCheck("c", "CHECK: {{(^[ab]*){2}c}}").passed);
  t.ok(fileCheck("a", "CHECK: a[[V:$]][[V]]").passed);
  t.ok(fileCheck("a", "CHECK: a{{[[:>:]]$}}").passed);
});
