// Small kernels go through our llc and the interpreter, and each lane's result is compared with a plain calculation.
import t from "tap";
import llc from "../../compiler/tools/llc.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { runGcn } from "./gcn/run.ts";

const lanes = 64;
const sum = (count, term) =>
  Array.from({ length: count }, (_, index) => term(index)).reduce((a, b) => a + b, 0);
const squares = Array.from({ length: 16 }, (_, index) => `i32 ${index * index}`).join(", ");

/** Each body computes `%r` from `%id` and `%n`, which is 5 in every lane. */
const cases = {
  "a uniform index": [
    `%v = insertelement <16 x i32> <${squares}>, i32 %id, i32 %n\n%m = add i32 %n, 1\n%a = extractelement <16 x i32> %v, i32 %m\n%b = extractelement <16 x i32> %v, i32 %n\n%r = add i32 %a, %b`,
    (id) => 36 + id,
  ],
  "a divergent index": [
    `%i = and i32 %id, 15\n%v = insertelement <16 x i32> <${squares}>, i32 1000, i32 %i\n%j = xor i32 %i, 3\n%r = extractelement <16 x i32> %v, i32 %j`,
    (id) => ((id & 15) ^ 3) ** 2,
  ],
  "a reduction over the active lanes": [
    `%odd = trunc i32 %id to i1\nbr i1 %odd, label %some, label %all\nsome:\n%x = xor i32 %id, 20\n%least = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %x, i32 0)\nbr label %all\nall:\n%r = phi i32 [ %least, %some ], [ 77, %0 ]`,
    (id) => (id & 1 ? 1 : 77),
  ],
  "a floating-point remainder": [
    `%x = uitofp i32 %id to double\n%y = fmul double %x, -1.0e+15\n%z = frem double %y, 7.75\n%w = fmul double %z, 4.0\n%r = fptosi double %w to i32`,
    (id) => (((id * -1e15) % 7.75) * 4) | 0,
  ],
  "a division of 128 bits": [
    `%x = zext i32 %id to i128\n%y = shl i128 %x, 100\n%z = udiv i128 %y, 1180591620717411303425\n%r = trunc i128 %z to i32`,
    (id) => Number(BigInt.asIntN(32, (BigInt(id) << 100n) / 1180591620717411303425n)),
  ],
  "narrow and floating-point atomics in local memory": [
    `store <2 x i32> zeroinitializer, ptr addrspace(3) @tile\n%byte = getelementptr i8, ptr addrspace(3) @tile, i32 5\natomicrmw add ptr addrspace(3) %byte, i8 3 seq_cst\natomicrmw fsub ptr addrspace(3) @tile, float 0.5 seq_cst\n%f = load volatile float, ptr addrspace(3) @tile\n%b = load volatile i8, ptr addrspace(3) %byte\n%x = fptosi float %f to i32\n%y = zext i8 %b to i32\n%r = add i32 %x, %y`,
    () => 192 - 32,
  ],
  "a flat atomic on the stack": [
    `%own = alloca i64, addrspace(5)\n%p = addrspacecast ptr addrspace(5) %own to ptr\n%x = zext i32 %id to i64\nstore i64 %x, ptr %p\natomicrmw add ptr %p, i64 9 seq_cst\n%y = load i64, ptr %p\n%r = trunc i64 %y to i32`,
    (id) => id + 9,
  ],
  "a move of a variable size": [
    `%a = alloca [16 x i32], addrspace(5)\nstore <16 x i32> <${squares}>, ptr addrspace(5) %a\n%to = getelementptr i32, ptr addrspace(5) %a, i32 1\n%k = and i32 %id, 7\n%size = shl i32 %k, 2\ncall void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %to, ptr addrspace(5) %a, i32 %size, i1 false)\n%p = getelementptr i32, ptr addrspace(5) %a, i32 4\n%r = load i32, ptr addrspace(5) %p`,
    (id) => ((id & 7) >= 4 ? 9 : 16),
  ],
  "stack arguments, a tail call and a large result": [
    `%v = insertelement <40 x i32> zeroinitializer, i32 %id, i32 38\n%all = call <40 x i32> @twice(<40 x i32> %v)\n%x = extractelement <40 x i32> %all, i32 38\n%r = call i32 @forward(<32 x i32> zeroinitializer, i32 %x)`,
    (id) => 2 * id + 3,
  ],
  "a large, over-aligned frame": [`%r = call i32 @roomy(i32 %id)`, (id) => id],
  "a copy by value": [
    `%a = alloca [16 x i32], addrspace(5)\nstore <16 x i32> <${squares}>, ptr addrspace(5) %a\n%x = call i32 @spoil(ptr addrspace(5) byval([16 x i32]) %a)\n%p = getelementptr i32, ptr addrspace(5) %a, i32 3\n%y = load i32, ptr addrspace(5) %p\n%r = add i32 %x, %y`,
    () => 18,
  ],
  "more scalars than registers": [
    Array.from(
      { length: 150 },
      (_, index) => `%s${index} = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 ${index % lanes})\n`,
    ).join("") +
      Array.from(
        { length: 150 },
        (_, index) =>
          `%${index === 149 ? "r" : `t${index}`} = add i32 ${index > 0 ? `%t${index - 1}` : "%id"}, %s${149 - index}\n`,
      ).join(""),
    (id) => id + sum(150, (index) => index % lanes),
  ],
};

const support = `
@tile = internal addrspace(3) global [2 x i32] poison, align 8
define internal <40 x i32> @twice(<40 x i32> %v) {
  %r = add <40 x i32> %v, %v
  ret <40 x i32> %r
}
define internal i32 @last(<32 x i32> %v, i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define internal i32 @forward(<32 x i32> %v, i32 %x) {
  %y = add i32 %x, 2
  %r = tail call i32 @last(<32 x i32> %v, i32 %y)
  ret i32 %r
}
define internal i32 @roomy(i32 %x) {
  %a = alloca [2000 x i32], align 128, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %b
  %address = ptrtoint ptr addrspace(5) %a to i32
  %excess = and i32 %address, 127
  %y = load volatile i32, ptr addrspace(5) %b
  %r = add i32 %y, %excess
  ret i32 %r
}
define internal i32 @spoil(ptr addrspace(5) byval([16 x i32]) %a) {
  %p = getelementptr i32, ptr addrspace(5) %a, i32 3
  %r = load i32, ptr addrspace(5) %p
  store volatile i32 0, ptr addrspace(5) %p
  ret i32 %r
}`;

for (const [name, [body, expected]] of Object.entries(cases)) {
  t.test(name, async (t) => {
    const stdin = `define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %n) {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      ${String(body)}
      %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
      store i32 %r, ptr addrspace(1) %slot
      ret void
    }${support}`;
    const { stdout, stderr } = await runTool(
      llc,
      ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-verify-machineinstrs"],
      { stdin },
    );
    t.equal(String(stderr), "");
    const out = Buffer.alloc(4 * lanes);
    runGcn(String(stdout), {
      grid: 1,
      block: lanes,
      args: [
        { kind: "buffer", bytes: out },
        { kind: "scalar", bytes: Buffer.from([5, 0, 0, 0]) },
      ],
    });
    const ids = Array.from({ length: lanes }, (_, id) => id);
    t.same(
      ids.map((id) => out.readInt32LE(4 * id)),
      ids.map(expected),
    );
  });
}
