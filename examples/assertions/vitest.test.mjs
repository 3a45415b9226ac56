// npx vitest run
import { fileCheck } from "tslit";
import { expect, test } from "vitest";
import { compile } from "./compile.mjs";

// `assertFileCheck` works here as it is. A matcher reads better, and gives `.not` too.
expect.extend({
  toFileCheck(received, checks, options) {
    const { passed, exitCode, report } = fileCheck(received, checks, options);
    // Malformed checks must not satisfy `.not`.
    if (exitCode === 2) throw new Error(report);
    return { pass: passed, message: () => (passed ? "expected the checks to fail" : report) };
  },
});

test("adds the two registers that it loaded", () => {
  expect(compile("x + y")).toFileCheck(`
    CHECK:      load [[X:r[0-9]+]], x
    CHECK-NEXT: load [[Y:r[0-9]+]], y
    CHECK-NEXT: add {{r[0-9]+}}, [[X]], [[Y]]`);
});
