// node --test node-test.mjs
import { test } from "node:test";
import { assertFileCheck } from "tslit";
import { compile } from "./compile.mjs";

test("adds the two registers that it loaded", () => {
  assertFileCheck(
    compile("x + y"),
    `CHECK:      load [[X:r[0-9]+]], x
     CHECK-NEXT: load [[Y:r[0-9]+]], y
     CHECK-NEXT: add {{r[0-9]+}}, [[X]], [[Y]]`,
  );
});
