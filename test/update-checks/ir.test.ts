import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { addOne, checksIn, optNote, runVerify, workspace } from "./helpers.ts";

const withOptions = (options: string, text: string) =>
  `${optNote} UTC_ARGS: ${options}\n${runVerify}\n${text}`;
const twoFunctions = `${addOne}define void @rest() {\n; CHECK: ret void\n  ret void\n}\n`;
const branches = "define void @go() {\nentry:\n  br label %done\ndone:\n  ret void\n}\n";
const module = `@size = global i32 255\n@other = global i8 0\ndefine void @f() #0 {\n  ret void, !tag !0\n}\nattributes #0 = { cold }\n!0 = !{!1}\n!1 = !{}\n`;

const files = {
  "new.ll": `${runVerify}\n\n${addOne}`,
  "v1.ll": `${optNote}\n${runVerify}\n${addOne}`,
  "v1-signature.ll": withOptions("--function-signature", addOne),
  "v2.ll": withOptions("--version 2", addOne),
  "v4-blocks.ll": withOptions("--version 4", branches),
  "v5-blocks.ll": withOptions("--version 5", branches),
  "names.ll": withOptions("-p", addOne),
  "filter.ll": withOptions('--filter "add|sub"', addOne),
  "one.ll": withOptions("--function inc", twoFunctions),
  "disabled.ll": `${optNote}\n${runVerify}\n${twoFunctions.replace("define void", "; UTC_ARGS: --disable\ndefine void")}`,
  "smart.ll": withOptions("--version 4", module),
  "globals.ll": withOptions(
    '--check-attributes --check-globals --global-value-regex "size" --global-hex-value-regex "size"',
    module,
  ),
  "python.ll": withOptions(String.raw`--check-globals --global-value-regex "(?P<all>size)"`, module),
  "stable.ll": `${optNote}\n${runVerify}
define i8 @f(i8 %n) {
; CHECK-LABEL: @f(
; CHECK-NEXT:    [[TMP1:%.*]] = mul i8 [[ARG:%.*]], 3
; CHECK-NEXT:    ret i8 [[TMP1]]
;
  %1 = add i8 %n, 1
  %2 = mul i8 %n, 3
  ret i8 %2
}
`,
  "shared.ll": `${optNote}
; RUN: opt -S -passes=verify < %s | FileCheck %s --check-prefixes=ALL,KEEP
; RUN: opt -S -passes=dce < %s | FileCheck %s --check-prefixes=ALL,DROP,SPARE
${addOne}define void @dead() {
  %unused = add i8 1, 2
  ret void
}
`,
  "clash.ll": `${runVerify}\ndefine i8 @f(i8 %n) {\n  %tmp1 = shl i8 %n, 2\n  %1 = xor i8 %tmp1, 9\n  %out = sub i8 %1, %tmp1\n  ret i8 %out\n}\n`,
  "scope.ll": `${runVerify} --enable-var-scope\ndefine void @a() #0 {\n  ret void\n}\ndefine void @b() #0 {\n  ret void\n}\nattributes #0 = { cold }\n`,
  "brackets.ll": `${runVerify}\ndefine [1 x [1 x i8]] @f() {\n  ret [1 x [1 x i8]] [[1 x i8] [i8 1]]\n}\n`,
  "parts.ll": `; DEFINE: %{opt} = opt -S -passes=verify\n; RUN: %{opt} %s -o %t\n; RUN: FileCheck %s < %t\n${addOne}`,
};

const { update, tslit, read } = workspace(files);
const first = await update(".");

t.test("every file is updated, passes, and is then up to date", async (t) => {
  t.equal(first.exitCode, 0, first.stderr);
  t.equal((await tslit(".")).exitCode, 0);
  t.match(await update("--check", "."), {
    exitCode: 0,
    stderr: `0 out of date, ${Object.keys(files).length} up to date`,
  });
});

t.test("a new file gets the latest format", async (t) => {
  t.equal(
    read("new.ll"),
    `${optNote} UTC_ARGS: --version 5
${runVerify}

define i8 @inc(i8 %n) {
; CHECK-LABEL: define i8 @inc(
; CHECK-SAME: i8 [[N:%.*]]) {
; CHECK-NEXT:    [[SUM:%.*]] = add i8 [[N]], 1
; CHECK-NEXT:    ret i8 [[SUM]]
;
  %sum = add i8 %n, 1
  ret i8 %sum
}
`,
  );
});

const expectations: Record<string, string[]> = {
  "v1.ll": ["; CHECK-LABEL: @inc(", "; CHECK-NEXT:    [[SUM:%.*]] = add i8 [[N:%.*]], 1"],
  "v1-signature.ll": ["; CHECK-LABEL: define {{[^@]+}}@inc", "; CHECK-SAME: (i8 [[N:%.*]]) {"],
  "v2.ll": ["; CHECK-LABEL: define i8 @inc", "; CHECK-SAME: (i8 [[N:%.*]]) {"],
  "v4-blocks.ll": ["; CHECK-NEXT:    br label [[DONE:%.*]]", "; CHECK:       done:"],
  "v5-blocks.ll": [
    "; CHECK-NEXT:  [[ENTRY:.*:]]",
    "; CHECK-NEXT:    br label %[[DONE:.*]]",
    "; CHECK:       [[DONE]]:",
  ],
  "names.ll": ["; CHECK-NEXT:    %sum = add i8 %n, 1"],
  "smart.ll": ["; CHECK: [[META0]] = !{[[META1:![0-9]+]]}", "; CHECK: [[META1]] = !{}"],
  "globals.ll": ["; CHECK: @size = global i32 [[#0xff]]", "; CHECK: Function Attrs: cold"],
  "python.ll": ["; CHECK: @size = global i32 255"],
  "stable.ll": ["; CHECK-NEXT:    [[TMP2:%.*]] = add i8 [[ARG:%.*]], 1", "; CHECK-NEXT:    ret i8 [[TMP1]]"],
  "shared.ll": ["; ALL-LABEL: @inc(", "; KEEP-LABEL: @dead(", "; DROP-LABEL: @dead(", "; SPARE: {{.*}}"],
  "clash.ll": ["; CHECK-NEXT:    [[OUT:%.*]] = sub i8 [[TMP1_1]], [[TMP1]]"],
  "scope.ll": ["; CHECK-SAME: ) #[[$ATTR0:[0-9]+]] {", "; CHECK-SAME: ) #[[$ATTR0]] {"],
  "parts.ll": ["; CHECK-LABEL: define i8 @inc("],
};

for (const [name, lines] of Object.entries(expectations)) {
  t.test(name, async (t) => {
    for (const line of lines) t.ok(checksIn(read(name)).includes(line), line, { file: read(name) });
  });
}

t.test("filters choose lines and globals", async (t) => {
  t.same(checksIn(read("filter.ll")), [
    "; CHECK-LABEL: @inc(",
    "; CHECK:    [[SUM:%.*]] = add i8 [[N:%.*]], 1",
  ]);
  t.notMatch(checksIn(read("globals.ll")).join(), "@other");
});

t.test("other functions and disabled lines keep their checks", async (t) => {
  for (const name of ["one.ll", "disabled.ll"]) {
    t.same(checksIn(read(name)).slice(-2), ["; CHECK-NEXT:    ret i8 [[SUM]]", "; CHECK: ret void"], name);
  }
});

t.test("options are recorded, and names can be reset", async (t) => {
  await update("--reset-variable-names", "--scrub-attributes", "--filter-out", "mul", "stable.ll");
  t.match(read("stable.ll"), `${optNote} UTC_ARGS: --scrub-attributes --filter-out "mul"\n`);
  t.match(read("stable.ll"), "[[TMP1:%.*]] = add i8 [[N:%.*]], 1");
});

t.test("--include-generated-funcs holds for the whole file, wherever it stands", async (t) => {
  const { update, read } = workspace({
    "a.ll": `${runVerify}\n; UTC_ARGS: --include-generated-funcs\n${addOne}`,
  });
  t.equal((await update("a.ll")).exitCode, 0);
  t.match(read("a.ll"), `${addOne}; CHECK-LABEL: `);
});

t.test("no check reads as a directive of the runner or of another prefix", async (t) => {
  const body = `define i8 @f(i8 %dry.run, i8 %a) {
  call void asm "RUN\\3A false", ""()
  %xfail = add i8 %dry.run, %a
  ret i8 %xfail
}
`;
  const { update, tslit, read } = workspace({
    "a.ll": `${runVerify} --check-prefix=A\n${runVerify.replace("verify", "instsimplify")}\n${body}`,
  });
  t.equal((await update("a.ll")).exitCode, 0);
  t.match(read("a.ll"), "[[XFAIL_1:%.*]] = add i8 [[DRY_RUN_1]], [[A_1]]");
  t.equal((await tslit("a.ll")).exitCode, 0);
  t.equal((await update("--check", "a.ll")).exitCode, 0);
});

t.test("a long chain of lines that look alike keeps its names", async (t) => {
  const chain = Array.from({ length: 800 }, (_, n) => `  %v${n + 1} = add i8 %v${n}, 1\n`).join("");
  const { update, read, folder } = workspace({
    "a.ll": `${runVerify}\ndefine i8 @f(i8 %v0) {\n${chain}  ret i8 %v0\n}\n`,
  });
  await update("a.ll");
  const renamed = read("a.ll").replace(/%v(?=[1-9])/g, "%w");
  writeFileSync(join(folder, "a.ll"), renamed);
  t.equal((await update("--check", "a.ll")).exitCode, 0);
});
