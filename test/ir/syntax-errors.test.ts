// Each place and message is the one that LLVM 22 gives.
import t from "tap";
import { read } from "./read.ts";

const body = (text) => `define void @f(i32 %a, ptr %p) {\n${text}\nret void }`;

const cases = [
  ["global i8 0", "1:1: error: expected top-level entity"],
  ["@g = global i8 1.0", "1:16: error: floating point constant invalid for type"],
  ["@g = global float 0.1", "1:19: error: floating point constant invalid for type"],
  [
    "@g = global [2 x i8] [i8 1]",
    "1:22: error: constant expression type mismatch: got type '[1 x i8]' but expected '[2 x i8]'",
  ],
  ["@g = global i8 mul (i8 1, i8 2)", "1:16: error: mul constexprs are no longer supported"],
  ["@g = global ptr @missing", "1:17: error: use of undefined value '@missing'"],
  ["@g = global i8 0\n@g = global i8 0", "2:1: error: redefinition of global '@g'"],
  ["@g = global i8 0, align 3", "1:25: error: alignment is not a power of two"],
  ["@g = external global %missing", "1:22: error: use of undefined type named 'missing'"],
  ["@g = external global <0 x i8>", "1:23: error: zero element vector is illegal"],
  ["%t = type { %t }", "1:17: error: identified structure type 't' is recursive"],
  ['target datalayout = "p:0:8"', "1:21: error: pointer size must be a non-zero 24-bit integer"],
  ["define private hidden void @f()", "1:8: error: symbol with local linkage must have default visibility"],
  ["declare void @f(i8 noinline)", "1:20: error: this attribute does not apply to parameters"],
  [
    "declare void @f() memory(argmem: all)",
    "1:34: error: expected access kind (none, read, write, readwrite)",
  ],
  ["declare void @f() alignstack=4", "1:29: error: expected '('"],
  ["%t = type {%u}\n%u = type {[1 x %t]}", "2:21: error: identified structure type 'u' is recursive"],
  ["@g = global i8 add (i8 1)", "1:25: error: expected comma in binary constantexpr"],
  ["@g = global ptr ptrauth (ptr @g)", "1:32: error: expected comma in constant ptrauth expression"],
  [
    "@g = global ptr dso_local_equivalent @f",
    "1:38: error: unknown function 'f' referenced by dso_local_equivalent",
  ],
  [
    "@g = global ptr getelementptr (<vscale x 1 x i8>, ptr @g, i32 1)",
    "1:17: error: invalid base element for constant getelementptr",
  ],
  [body("%b = alloca {[1 x <vscale x 1 x i8>]}"), "2:13: error: Cannot allocate unsized type"],
  [body("%b = alloca i8, align 4, i32 3"), "2:26: error: expected metadata or 'addrspace'"],
  [body("%b = add nsw nsw i32 %a, 1"), "2:14: error: expected type"],
  [body('%b = call i32 asm "", "=r,0,0"(i32 0, i32 1)'), "2:15: error: failed to parse constraints"],
  ["!0 = !{!1}", "1:9: error: use of undefined metadata '!1'"],
  ["!0 = !DILocation(line: 1)", "1:25: error: missing required field 'scope'"],
  ["!0 = !DIBasicType(tag: DW_TAG_nothing)", "1:24: error: invalid DWARF tag 'DW_TAG_nothing'"],
  [body("%b = add i64 %a, 1"), "2:14: error: '%a' defined with type 'i32' but expected 'i64'"],
  [body("%a = add i32 1, 1"), "2:1: error: multiple definition of local value named 'a'"],
  [body("%0 = add i32 1, 1"), "2:1: error: instruction expected to be numbered '%1' or greater"],
  [body("%b = zext i32 %a to i8"), "2:11: error: invalid cast opcode for cast from 'i32' to 'i8'"],
  [
    body("%b = load atomic i8, ptr %p acquire"),
    "2:22: error: atomic load must have explicit non-zero alignment",
  ],
  [body("%b = getelementptr {i8}, ptr %p, i32 0, i32 1"), "2:26: error: invalid getelementptr indices"],
  [body("call void @llvm.nothing()"), "2:11: error: unknown intrinsic 'llvm.nothing'"],
  [body("br label %missing"), "2:10: error: use of undefined value '%missing'"],
];

for (const [text, message] of cases) {
  const { exitCode, stderr } = await read(text);
  t.same([exitCode, stderr.split("\n")[0]], [1, `opt: <stdin>:${message}`], message);
}
