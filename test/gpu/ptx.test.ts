import t from "tap";
import llc from "../../compiler/tools/llc.entry.ts";
import { runTool } from "../../support/run-tool.ts";
import { InconclusiveError } from "../../support/tool.ts";
import { runPtx } from "./ptx/run.ts";

const compile = (stdin: string) =>
  runTool(llc, ["-mtriple=nvptx64", "-mcpu=sm_70", "-O0"], { name: "llc", stdin });

async function wordsAfter(body: string, words: number[], block = 1) {
  const { stdout } = await compile(`define ptx_kernel void @kernel(ptr %p) {\n${body}\nret void\n}`);
  const bytes = Buffer.from(Int32Array.from(words).buffer);
  const [result] = runPtx(String(stdout), { grid: 1, block, args: [{ kind: "buffer", bytes }] });
  return words.map((_, index) => result.readInt32LE(4 * index));
}

t.test("an overlapping move keeps the source's order, in both directions", async (t) => {
  const move = (to: string, from: string) =>
    `%n = load i32, ptr %p\n%a = getelementptr i32, ptr %p, i32 1\n%b = getelementptr i32, ptr %p, i32 2\ncall void @llvm.memmove.p0.p0.i32(ptr ${to}, ptr ${from}, i32 %n, i1 false)`;
  t.same(await wordsAfter(move("%b", "%a"), [8, 1, 2, 3]), [8, 1, 1, 2]);
  t.same(await wordsAfter(move("%a", "%b"), [8, 1, 2, 3]), [8, 2, 3, 3]);
  t.same(await wordsAfter(move("%a", "%b"), [0, 1, 2, 3]), [0, 1, 2, 3]);
});

t.test("atomics on part of a word leave the rest alone", async (t) => {
  const second = "%b = getelementptr i8, ptr %p, i32 1\n";
  t.same(await wordsAfter(`${second}atomicrmw add ptr %b, i8 100 monotonic`, [0x11223344], 3), [0x11225f44]);
  t.same(
    await wordsAfter(`${second}cmpxchg ptr %b, i8 51, i8 1 monotonic monotonic`, [0x11223344]),
    [0x11220144],
  );
  t.same(
    await wordsAfter(`${second}cmpxchg ptr %b, i8 52, i8 1 monotonic monotonic`, [0x11223344]),
    [0x11223344],
  );
});

t.test("the interpreter notices an access that is out of bounds or not aligned", async (t) => {
  const storeAt = (offset: number) =>
    wordsAfter(`%q = getelementptr i8, ptr %p, i32 ${offset}\nstore i32 1, ptr %q`, [0, 0]);
  await t.rejects(storeAt(8), /out of bounds/);
  await t.rejects(storeAt(2), /not aligned/);
});

t.test("what cannot be compiled is refused where it is written", async (t) => {
  const refusals = {
    "%r = call double @llvm.pow.f64(double %d, double %d)": "the intrinsic llvm.pow",
    "%r = fadd fp128 %q, %q": "arithmetic on fp128",
    "%r = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)": "needs sm_80 and PTX 7.0",
    'fence syncscope("agent") acquire': 'the scope "agent"',
    'call void asm "", "w"(double %d)': "the constraint 'w'",
    'call void asm "x ${0}1", "n"(i32 2)': "in inline assembly",
    "%r = atomicrmw add ptr null, i16 1 monotonic, align 1": "not aligned",
    "%r = cmpxchg ptr null, i16 1, i16 2 monotonic monotonic, align 1": "not aligned",
    "%r = load atomic i32, ptr null acquire, align 2": "not aligned",
    "store atomic i128 0, ptr null release, align 16": "128 bits, which needs sm_90",
    "%r = atomicrmw add ptr addrspace(4) null, i32 1 monotonic": "atomicrmw in the const address space",
    'call void null() ["deopt"(i32 1)]': 'the operand bundle "deopt"',
    "%r = load [4000000000 x i8], ptr null": "more than 65536 scalars",
    "%r = mul i8000 3, 5": "more than 4096 bits",
  };
  for (const [line, reason] of Object.entries(refusals)) {
    const error = await compile(`define void @f(double %d, fp128 %q) {\n  ${line}\n  ret void\n}`).catch(
      (thrown: unknown) => thrown,
    );
    t.type(error, InconclusiveError);
    t.match(String(error), new RegExp(`<stdin>:2:3: error: unsupported .*${reason}`));
  }
});

t.test("a function that PTX cannot declare is refused", async (t) => {
  const refusals = {
    "define ptx_kernel i32 @f() { ret i32 0 }": "a kernel that returns a value",
    'define ptx_kernel void @f() "nvvm.maxntid"="8,x" { ret void }': 'with the value "8,x"',
    "define void @f() sspreq { ret void }": "a stack protector",
    'define void @f() "instrument-function-entry-inlined"="mcount" { ret void }': "the attribute",
  };
  for (const [source, reason] of Object.entries(refusals))
    await t.rejects(compile(source), new RegExp(`<stdin>:1:\\d+: error: unsupported.*${reason}`));
});

t.test("a stack object in the local space is the same memory through a generic pointer", async (t) => {
  const body = `%a = alloca i32, addrspace(5)
    store volatile i32 7, ptr addrspace(5) %a
    %g = addrspacecast ptr addrspace(5) %a to ptr
    %v = load volatile i32, ptr %g
    store i32 %v, ptr %p`;
  t.same(await wordsAfter(body, [0]), [7]);
});

t.test("a jump table sends holes and keys on either side to the default", async (t) => {
  const body = `%key = load i32, ptr %p
    switch i32 %key, label %end [ i32 -1, label %a  i32 0, label %b  i32 2, label %a  i32 3, label %b ]
  a:
    br label %end
  b:
    br label %end
  end:
    %r = phi i32 [ 10, %a ], [ 20, %b ], [ 30, %0 ]
    store i32 %r, ptr %p`;
  const results = await Promise.all([-2, -1, 0, 1, 2, 3, 4].map((key) => wordsAfter(body, [key])));
  t.same(results.flat(), [30, 10, 20, 30, 10, 20, 30]);
});

t.test("lanes of more than 64 bits are divided", async (t) => {
  const body = `%v = load <2 x i128>, ptr %p, align 4
    %r = udiv <2 x i128> %v, <i128 3, i128 4294967297>
    store <2 x i128> %r, ptr %p, align 4`;
  t.same(await wordsAfter(body, [9, 0, 0, 6, 0, 0, 5, 5]), [3, 0, 0, 2, 0, 0, 5, 0]);
});

t.test("a block's name stays a comment", async (t) => {
  t.same(await wordsAfter('br label %"a\\0Aret;"\n"a\\0Aret;":\nstore i32 1, ptr %p', [0]), [1]);
});

t.test("shifts by amounts that wrap at a narrow width are no rotation", async (t) => {
  const shifted = (amounts: string) => `%x = load i32, ptr %p
    %q = getelementptr i32, ptr %p, i32 1
    %y = load i32, ptr %q
    ${amounts}
    %a = shl i32 %x, %up
    %b = lshr i32 %x, %down
    %r = or i32 %a, %b
    store i32 %r, ptr %p`;
  const narrow = "%t = trunc i32 %y to i4\n%up = zext i4 %t to i32\n";
  const x = 0x12345678;
  t.same(await wordsAfter(shifted(`${narrow}%down = sub i32 32, %y`), [x, 17]), [(x << 1) | (x >>> 15), 17]);
  t.same(await wordsAfter(shifted(`${narrow}%n = sub i4 0, %t\n%down = zext i4 %n to i32`), [x, 3]), [
    (x << 3) | (x >>> 13),
    3,
  ]);
});

t.test("cmpxchg in local memory is a load and a store", async (t) => {
  const body = `%a = alloca i32, addrspace(5)
    %v = load i32, ptr %p
    store i32 %v, ptr addrspace(5) %a
    cmpxchg ptr addrspace(5) %a, i32 1, i32 9 seq_cst seq_cst
    %r = load i32, ptr addrspace(5) %a
    store i32 %r, ptr %p`;
  t.same([await wordsAfter(body, [1]), await wordsAfter(body, [2])], [[9], [2]]);
});

t.test("reductions, parts of vectors and constant powers", async (t) => {
  const first = async (lines: string) =>
    (
      await wordsAfter(
        `%v = load <7 x i32>, ptr %p, align 4\n${lines}\nstore i32 %r, ptr %p`,
        [1, 2, 4, 8, 16, 32, 64],
      )
    )[0];
  t.equal(await first("%r = call i32 @llvm.vector.reduce.add(<7 x i32> %v)"), 127);
  const moved = `%e = call <2 x i32> @llvm.vector.extract.v2i32.v7i32(<7 x i32> %v, i64 4)
    %i = call <7 x i32> @llvm.vector.insert(<7 x i32> %v, <2 x i32> %e, i64 2)
    %r = call i32 @llvm.vector.reduce.add(<7 x i32> %i)`;
  t.equal(await first(moved), 127 - 12 + 48);
  const power = (exponent: number) => `%two = extractelement <7 x i32> %v, i32 1
    %f = sitofp i32 %two to float
    %g = call float @llvm.powi(float %f, i32 ${exponent})
    %h = fmul float %g, 64.0
    %r = fptosi float %h to i32`;
  t.same([await first(power(5)), await first(power(0)), await first(power(-3))], [2048, 64, 8]);
});
