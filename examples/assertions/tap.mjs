// node tap.mjs
import t from "tap";
import { fileCheck } from "tslit";
import { compile } from "./compile.mjs";

t.test("adds the two registers that it loaded", async (t) => {
  const { passed, report } = fileCheck(
    compile("x + y"),
    `CHECK:      load [[X:r[0-9]+]], x
     CHECK-NEXT: load [[Y:r[0-9]+]], y
     CHECK-NEXT: add {{r[0-9]+}}, [[X]], [[Y]]`,
  );
  t.ok(passed, "the checks hold", { report });
});
