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
  "reductions of a vector": [
    `%v = insertelement <3 x i32> <i32 1, i32 20, i32 3>, i32 %id, i32 0\n%a = call i32 @llvm.vector.reduce.smax.v3i32(<3 x i32> %v)\n%w = sitofp <3 x i32> %v to <3 x float>\n%s = call float @llvm.vector.reduce.fadd.v3f32(float 1.0, <3 x float> %w)\n%b = fptosi float %s to i32\n%r = mul i32 %a, %b`,
    (id) => Math.max(id, 20) * (id + 24),
  ],
  "the fraction and exponent of a subnormal number": [
    `%x = sitofp i32 %id to double\n%tiny = fmul double %x, 0x8000000000000001\n%both = call { double, i32 } @llvm.frexp.f64.i32(double %tiny)\n%f = extractvalue { double, i32 } %both, 0\n%e = extractvalue { double, i32 } %both, 1\n%g = fmul double %f, 64.0\n%m = fptosi double %g to i32\n%r = mul i32 %m, %e`,
    (id) => (id << (Math.clz32(id) - 26)) * (1042 + Math.clz32(id)),
  ],
  "integer powers, and rounding to an integer": [
    `%e = srem i32 %id, 9\n%k = sub i32 %e, 3\n%p = call float @llvm.powi.f32.i32(float 2.0, i32 %k)\n%x = fmul float %p, 5.0\n%a = call i32 @llvm.lround.i32.f32(float %x)\n%b = call i32 @llvm.lrint.i32.f32(float %x)\n%r = add i32 %a, %b`,
    (id) => [2, 2, 5, 10, 20, 40, 80, 160, 320][id % 9],
  ],
  "a constant reached through the global offset table": [
    `%i = and i32 %id, 3\n%p = getelementptr i16, ptr addrspace(4) @signs, i32 %i\n%x = load i16, ptr addrspace(4) %p\n%r = sext i16 %x to i32`,
    (id) => [-1, 2, -3, 4][id & 3],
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
  "a boolean from a divergent callee": [
    `%low = icmp ult i32 %id, 20\n%f = select i1 %low, ptr @odd, ptr @large\n%b = call i1 %f(i32 %id)\n%r = select i1 %b, i32 7, i32 9`,
    (id) => ((id < 20 ? id & 1 : id > 40) ? 7 : 9),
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
@signs = addrspace(4) constant [4 x i16] [i16 -1, i16 2, i16 -3, i16 4]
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
define internal i1 @odd(i32 %x) {
  %r = trunc i32 %x to i1
  ret i1 %r
}
define internal i1 @large(i32 %x) {
  %r = icmp ugt i32 %x, 40
  ret i1 %r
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
