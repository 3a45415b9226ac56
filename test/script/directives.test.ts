import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { parseDirectives } from "../../lit/script/directives.ts";
import { ScriptError } from "../../lit/script/script-error.ts";
import { outcome, outcomeOf, prepare, seeded, shellFormat, testWith } from "./helpers.ts";

t.test("commands keep their first line, and continuations are joined", async (t) => {
  t.match(prepare("x\n; RUN: a \\\n\n; RUN:  b %(line) %(line+2) %(line - 1)\n// RUN:c\n"), {
    cwd: "/build/dir",
    tempBase: "/build/dir/Output/a.test",
    lines: [
      { command: "a   b 4 6 3", label: "RUN: at line 2", lineNumber: 2 },
      { command: "c", label: "RUN: at line 5", lineNumber: 5 },
    ],
  });
  t.same(outcome("RUN: a\nEND. not yet RUN: x\nRUN: b\nEND.\nRUN: c\n"), ["a", "b"]);
  t.same(outcome("RUN: a", { format: { ...shellFormat, preamble: ["first %basename_t"] } }), [
    "first a.test",
    "a",
  ]);
  t.same(outcome("", { format: { ...shellFormat, preamble: ["alone"] } }), ["alone"]);
});

t.test("conditions decide, and the deciding lines are kept", async (t) => {
  const features = ["x86", "target=arm-linux"];
  t.same(prepare("RUN: a\nREQUIRES: x86, gpu\nREQUIRES: !x86 || \\\nREQUIRES: mips\n", { features }), {
    kind: "decided",
    code: "UNSUPPORTED",
    message: "Test requires the following unavailable features: gpu, !x86 || mips",
    causes: [
      { line: 2, text: "gpu" },
      { line: 3, text: "!x86 || mips" },
    ],
  });
  t.equal(
    outcome("RUN: a\nUNSUPPORTED: target=arm{{.*}}, target={{x}}", { features }),
    "UNSUPPORTED: Test does not support the following features and/or targets: target=arm{{.*}}",
  );
  t.match(prepare("RUN: a\nXFAIL: gpu, *"), { expectedToFail: true });
  t.match(prepare("RUN: a\nXFAIL: gpu"), { expectedToFail: false });
  t.match(prepare("RUN: a\nXFAIL: *", {}, { expectedToFail: false }), { expectedToFail: false });
  t.match(prepare("RUN: a\nXFAIL: *", {}, { excludeExpectedFailures: true }), { code: "EXCLUDED" });
  t.same(outcome("RUN: a\nREQUIRES: x86", { features, limitToFeatures: ["x86"] }), ["a"]);
  t.match(
    outcome("RUN: a", { features, limitToFeatures: ["x86"] }),
    /^UNSUPPORTED: .*limit_to_features: x86$/,
  );
  t.match(prepare("RUN: a", { retries: 2 }), { allowedRetries: 2 });
  t.match(prepare("RUN: a\nALLOW_RETRIES: 0", { retries: 2 }), { allowedRetries: 0 });
});

t.test("a malformed test is unresolved, with its line", async (t) => {
  const cases: [string | Buffer, RegExp, number?][] = [
    ["nothing", /^Test has no 'RUN:' line$/],
    ["\nRUN: a \\\nRUN: b \\", /unterminated 'RUN:' directive \(with '\\'\) from line 2 to 3$/, 3],
    ["RUN: a \\\nDEFINE: %{x} = 1\nRUN: b", /unterminated 'RUN:'/, 1],
    ["RUN: a\nXFAIL: a \\", /unterminated 'XFAIL:' lines/, 2],
    [
      "RUN: a\nREQUIRES: a b",
      /^expected: <end of expression>\nhave: 'b'\n.*'a b'\nin REQUIRES: .* line 2$/,
      2,
    ],
    ["RUN: a\nREQUIRES: *", /couldn't parse text: '\*'/, 2],
    ["RUN: a\nXFAIL: {{(}}", /missing \)/, 2],
    [`RUN: a\nXFAIL: ${"(".repeat(100_000)}`, /nested too deeply/, 2],
    ["RUN: a\nALLOW_RETRIES: some", /requires the input to be an integer/, 2],
    ["RUN: a\nALLOW_RETRIES: 1\nALLOW_RETRIES: 1", /more than one ALLOW_RETRIES/, 3],
    ["DEFINE: x = 1", /name 'x' is malformed/, 1],
    [Buffer.from("\nRUN: caf\xe9", "latin1"), /at line 2 is not valid UTF-8/, 2],
    ["RUN: true\rRUN: false\r", /carriage return alone/, 1],
    [Buffer.from("\ufeffRUN: true", "utf16le"), /not UTF-16/],
  ];
  for (const [source, message, line] of cases) {
    t.match(
      prepare(source),
      { code: "UNRESOLVED", message, causes: line ? [{ line }] : [] },
      String(message),
    );
  }
  const test = testWith("");
  symlinkSync("nowhere", join(test.suite.sourceRoot, "broken.test"));
  t.match(outcomeOf({ ...test, pathInSuite: "broken.test" }), /^UNRESOLVED: Cannot read .*: No such file/);
  truncateSync(join(test.suite.sourceRoot, test.pathInSuite), 2 ** 32);
  t.match(outcomeOf(test), /^UNRESOLVED: Cannot read .*: it is over 500 MiB/);
});

t.test("a directive is found wherever it lies in a large file", async (t) => {
  for (const offset of [16_380, 16_383, 16_384, 16_640, 32_766, 1_048_570, 2_000_000]) {
    const filler = `RUN: a\n`.padEnd(offset - 1, "x");
    const long = "y".repeat(40_000);
    t.same(outcome(`${filler}\nRUN: b ${long}\n${long}\n`), ["a", `b ${long}`], `at ${offset}`);
  }
});

const line = fc.constantFrom(
  "; RUN: a é",
  "; RUN: b \\",
  "; REQUIRES: true",
  "; XFAIL: x || \\",
  "; XFAIL: y",
  "; END.",
  "text",
  "",
  "; DEFINE: %{x} = 1",
  "; REDEFINE: %{x} = \\",
  "; REDEFINE: 2",
  "; ALLOW_RETRIES: 1",
  "; RUN: %{x} %(line)",
);

t.test("CRLF, a byte-order mark, a missing final newline and stray bytes change nothing", async (t) => {
  const summary = (source: Buffer) => JSON.stringify(prepare(source)).replace(/File \\".*?\\"/g, "");
  const property = fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
    const clean = `${lines.join("\n")}\n`;
    const variants = [clean.replaceAll("\n", "\r\n"), `\ufeff${clean}`, clean.slice(0, -1)].map((text) =>
      Buffer.from(text),
    );
    variants.push(Buffer.concat([Buffer.from(clean), Buffer.from([0xff, 0, 0xc3])]));
    const expected = summary(Buffer.from(clean));
    return variants.every((variant) => summary(variant) === expected);
  });
  t.doesNotThrow(() => fc.assert(property, { ...seeded, numRuns: 100 }));
});

t.test("any text gives directives or a ScriptError", async (t) => {
  const fragment = fc.oneof(
    line,
    fc.constantFrom("\n", "\\", "{{", "}}", ",", "(", "="),
    fc.string({ maxLength: 3 }),
  );
  const property = fc.property(fc.array(fragment), (fragments) => {
    try {
      return parseDirectives(fragments.join("")).steps.length > 0;
    } catch (error) {
      return error instanceof ScriptError;
    }
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});
