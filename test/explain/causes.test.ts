import fc from "fast-check";
import t from "tap";
import { fileCheckTool } from "../../filecheck/index.ts";
import { runTool } from "../../support/run-tool.ts";
import { folderWith } from "../helpers/environment.ts";

async function display(input, checks, ...args) {
  const cwd = folderWith({ "t.txt": checks });
  const run = await runTool(fileCheckTool, ["t.txt", "--display=rich", ...args], {
    cwd,
    env: {},
    stdin: input,
  });
  return { exitCode: run.exitCode, text: run.stderr.toString() };
}

const lines = (list) => `${list.split("; ").join("\n")}\n`;
const chain = lines(
  "CHECK: open gate; CHECK-NEXT: feed goats; CHECK-NEXT: milk cows; CHECK-NEXT: shear sheep; CHECK-NEXT: go home",
);
const labelled = lines("CHECK-LABEL: func a; CHECK: push rbp; CHECK-LABEL: func b; CHECK: leave");
const captures = lines("CHECK: [[X:%[a-z]+]] = load; CHECK: add [[X]]; CHECK: mul [[X]]");

const cases = [
  [
    "an inserted line",
    "open gate; feed goats; sing; milk cows; shear sheep; go home",
    chain,
    /^t.txt:3: error: a line was inserted at input line 3/,
  ],
  [
    "inserted lines",
    "open gate; la; la; feed goats; milk cows; shear sheep; go home",
    chain,
    /^t.txt:2: error: 2 lines were inserted at input line 2/,
  ],
  [
    "a removed line",
    "open gate; feed goats; shear sheep; go home",
    chain,
    /^t.txt:3: error: .* was removed: it is missing after input line 2/,
  ],
  [
    "a line that is gone, with one unchecked line in its place",
    "open gate; rest; go home",
    lines("CHECK: open gate; CHECK: milk cows; CHECK: go home"),
    /^t.txt:2: error: .* was removed, or has become input line 2/,
  ],
  [
    "a line moved down",
    "open gate; milk cows; shear sheep; feed goats; go home",
    chain,
    /^t.txt:2: error: the line has moved to input line 4/,
  ],
  [
    "a line moved up",
    "open gate; shear sheep; feed goats; milk cows; go home",
    chain,
    /^t.txt:4: error: .*earlier: the line has moved to input line 2/,
  ],
  [
    "case",
    "open gate; Feed Goats; milk cows; shear sheep; go home",
    chain,
    /^t.txt:2: error: input line 2 .* only in case/,
  ],
  [
    "white space",
    "add r1,r2",
    lines("CHECK: add r1, r2"),
    /^t.txt:1: error: input line 1 .* only in white space/,
  ],
  [
    "checks out of order",
    "alpha one; beta two",
    lines("CHECK: beta two; CHECK: alpha one"),
    /^t.txt:2: error: the text matches, but earlier/,
  ],
  [
    "another label",
    "func a; func b; push rbp; leave",
    labelled,
    /^t.txt:2: error: .*matches under another label, 'func b'/,
  ],
  [
    "another value in a use",
    "%a = load; add %a; mul %b",
    captures,
    /^t.txt:3: error: a capture holds another value: X is '%a', but input line 3 has '%b'/,
  ],
  [
    "another value in the capture",
    "%z = load; add %a; mul %a",
    captures,
    /^t.txt:1: error: a capture holds another value: X captured '%z' at input line 1/,
  ],
  [
    "another number",
    "row 4; row 6",
    lines("CHECK: row [[#N:]]; CHECK-NEXT: row [[#N+1]]"),
    /N\+1 is '5', but input line 2 has '6'/,
  ],
  [
    "forbidden text",
    "start; spill r1; end",
    lines("CHECK: start; CHECK-NOT: spill; CHECK: end"),
    /^t.txt:2: error: input line 2 has text that CHECK-NOT forbids/,
  ],
  [
    "a missing DAG",
    "second line; first line",
    lines("CHECK-DAG: first; CHECK-DAG: zzz; CHECK-DAG: second"),
    /^t.txt:2: error: the line that CHECK-DAG expects was removed/,
  ],
  [
    "a SAME",
    "call f(a, c)",
    lines("CHECK: call f(; CHECK-SAME: a, b)"),
    /^t.txt:2: error: input line 1 differs from CHECK-SAME/,
  ],
  [
    "a count",
    "tick; tick",
    lines("CHECK-COUNT-3: tick"),
    /^t.txt:1: error: .* removed: the input ends at line 2/,
  ],
  ["an undefined variable", "a", lines("CHECK: [[X]]"), /^t.txt:1: error: undefined variable: X/],
  [
    "a removed line whose check matches further on",
    "begin; store 1; load p; store 2; end",
    lines("CHECK: begin; CHECK: load p; CHECK: store 1; CHECK: load p; CHECK: store 2; CHECK: end"),
    /^t.txt:2: error: .* was removed/,
  ],
];

for (const [name, input, checks, expected] of cases) {
  t.test(name, async (t) => t.match(await display(lines(input), checks), { exitCode: 1, text: expected }));
}

t.test("the whole display", async (t) => {
  const checks = lines("CHECK: [[X:%[a-z]+]] = load; CHECK-NEXT: store i32 [[X]], ptr @g");
  t.equal(
    (await display(lines("entry:; %v = load; store i64 %v, ptr @g; ret"), checks)).text,
    `t.txt:2: error: input line 3 differs from CHECK-NEXT
  check input - expected  + actual
            1   entry:
      1     2   %v = load
      2       - CHECK-NEXT: store i32 [[X]], ptr @g
                                  ^^^
            3 + store i64 %v, ptr @g
                      ^^^
            4   ret
  X = '%v', bound by check line 1 at input line 2
repeat, on the same input: ts-filecheck t.txt --display=rich
`,
  );
});

t.test("options of the run apply", async (t) => {
  t.match((await display("a\tb\n", "CHECK: a b\n", "--strict-whitespace")).text, /only in white space/);
  t.match(
    (await display("a\nwarn\n", "CHECK: a\n", "--implicit-check-not=warn")).text,
    /input line 2 has text that/,
  );
  t.match((await display("size 8\n", "CHECK: size [[N]]\n", "-DN=4")).text, /N = '4', from the command line/);
  t.match(await display("", "CHECK: a\n"), { exitCode: 2, text: /the input was empty/ });
});

t.test("escape sequences in the input stay text", async (t) => {
  const { text } = await display(
    "title\n\x1b]0;x\x07\x1b[2Jhello wurld\n",
    "CHECK: title\nCHECK-NEXT: hello world\n",
  );
  t.match(text, "␛[2Jhello wurld");
  t.notMatch(text, /[\x07\x1b]/);
});

t.test("an unknown option does not bring up ours", async (t) => {
  const { stderr } = await runTool(fileCheckTool, ["--stric"], { name: "FileCheck", env: {} });
  t.notMatch(stderr.toString(), "'--strict'");
});

t.test("any failure is explained, and no exit code changes", async (t) => {
  const word = fc.constantFrom("a", "bb", "c 1", "A", "", "é");
  const pattern = fc.constantFrom(
    "a",
    "bb",
    "{{.*}}",
    "[[X:.]]",
    "[[X]]",
    "c [[#N:]]",
    "[[#M:N+1]]",
    "{{a$}}",
    "é",
    "{{[[:space:]]}}b",
  );
  const suffix = fc.constantFrom("", "", "-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-COUNT-2");
  const directive = fc.oneof(
    { weight: 9, arbitrary: fc.tuple(suffix, pattern).map(([s, p]) => `CHECK${s}: ${p}`) },
    fc.constant("CHECK-EMPTY:"),
  );
  const flags = fc.subarray([
    "--match-full-lines",
    "--implicit-check-not=A",
    "--enable-var-scope",
    "--allow-empty",
  ]);
  const property = fc.asyncProperty(
    fc.array(word),
    fc.array(directive, { maxLength: 6 }),
    flags,
    async (input, checks, args) => {
      const [text, file] = [input.join("\n"), `CHECK: {{^}}\n${checks.join("\n")}`];
      const rich = await display(text, file, ...args);
      const plain = await display(text, file, ...args, "--display=llvm");
      return rich.exitCode === plain.exitCode && rich.text.includes("error: ") === (rich.exitCode !== 0);
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test("an input that was saved oddly is named as such", async (t) => {
  const failing = (input) => display(input, "CHECK: open gate\n", "--match-full-lines");
  t.match(await failing("open gate\rgo home\r"), { exitCode: 1, text: /ends its lines with CR alone/ });
  t.match(await failing(Buffer.from("\ufeffopen gate\n", "utf16le")), { exitCode: 1, text: /is UTF-16/ });
});
