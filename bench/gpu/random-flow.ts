// Kernels with any shape of control flow: irreducible loops, many exits, calls, and more values than registers.
import opt from "../../compiler/tools/opt.entry.ts";
import { Random } from "../filecheck/random.ts";
import { outputOf } from "./attempts.ts";
import { threadBytes } from "./random-kernels.ts";

const helpers = `
define internal i32 @mix(i32 %a, i32 %b) noinline {
  %pair = alloca [2 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  store i32 %a, ptr addrspace(5) %pair
  store i32 %b, ptr addrspace(5) %second
  %bit = and i32 %a, 1
  %chosen = getelementptr i32, ptr addrspace(5) %pair, i32 %bit
  %value = load i32, ptr addrspace(5) %chosen
  %result = call i32 @halve(i32 %value, i32 %b)
  %sum = add i32 %result, %a
  ret i32 %sum
}
define internal i32 @halve(i32 %a, i32 %b) noinline {
  %small = icmp ult i32 %a, 65536
  br i1 %small, label %done, label %again
again:
  %less = lshr i32 %a, 9
  %inner = call i32 @halve(i32 %less, i32 %b)
  %result = xor i32 %inner, %a
  ret i32 %result
done:
  ret i32 %b
}
`;

/** In the form of random-kernels.ts. The first half of its variables start out the same in every thread. */
export async function randomFlow(seed: number): Promise<string> {
  const random = new Random(seed);
  const [variables, blocks] = [random.pick([4, 8, 8, 16, 160]), 2 + random.below(9)];
  const lines: string[] = [];
  const value = (text: string): string => `%v${lines.push(`%v${lines.length + 1} = ${text}`)}`;
  const read = (index: number): string => value(`load i32, ptr %x${index}`);
  const all = Array.from({ length: variables }, (_, index) => index);
  const pickFor = (index: number): number =>
    random.below(index < variables / 2 && random.below(4) > 0 ? variables / 2 : variables);

  lines.push(
    "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
    "%fuel = alloca i32",
    "store i32 24, ptr %fuel",
    "%flag = alloca i1",
    "store i1 true, ptr %flag",
  );
  lines.push(...all.map((index) => `%x${index} = alloca i32`), `%offset = mul i32 %thread, ${threadBytes}`);
  lines.push(
    "%in = getelementptr i8, ptr %all.in, i32 %offset",
    "%out = getelementptr i8, ptr %all.out, i32 %offset",
  );
  lines.push(
    "%shared = ptrtoint ptr %all.in to i32",
    "%one = or i32 %shared, 1",
    "%uniform = and i32 %one, 1",
  );
  for (const index of all) {
    const start =
      index < variables / 2
        ? value(`mul i32 %uniform, ${random.below(1e9)}`)
        : value(`load i32, ptr ${value(`getelementptr i32, ptr %in, i32 ${index}`)}`);
    lines.push(`store i32 ${start}, ptr %x${index}`);
  }
  lines.push("br label %b0");
  for (let block = 0; block < blocks; block++) {
    lines.push(`b${block}:`);
    for (let step = random.below(4); step >= 0; step--) {
      const index = random.below(variables);
      const [left, right] = [read(index), read(pickFor(index))];
      const callee = random.pick([
        "@mix",
        "@halve",
        value(`select i1 ${value(`icmp ult i32 ${left}, ${right}`)}, ptr @mix, ptr @halve`),
      ]);
      const result =
        random.below(8) === 0
          ? `call i32 ${callee}(i32 ${left}, i32 ${right})`
          : `${random.pick(["add", "sub", "xor", "mul"])} i32 ${left}, ${value(`or i32 ${right}, 3`)}`;
      lines.push(`store i32 ${value(result)}, ptr %x${index}`);
    }
    const fuel = value(`sub i32 ${value("load i32, ptr %fuel")}, 1`);
    const [earlier, test] = [
      value("load i1, ptr %flag"),
      value(`trunc i32 ${value(`lshr i32 ${read(pickFor(0))}, ${random.below(12)}`)} to i1`),
    ];
    const forwards = (): string => `label %b${block + 1 + random.below(Math.min(3, blocks - block + 1))}`;
    const condition = random.pick([test, test, earlier]);
    lines.push(`store i32 ${fuel}, ptr %fuel`, `store i1 ${test}, ptr %flag`);
    // Only a branch that has fuel goes backwards.
    if (random.below(3) > 0) lines.push(`br i1 ${condition}, ${forwards()}, ${forwards()}`);
    else
      lines.push(
        `br i1 ${value(`and i1 ${condition}, ${value(`icmp sgt i32 ${fuel}, 0`)}`)}, label %b${random.below(block + 1)}, ${forwards()}`,
      );
  }
  for (const exit of [0, 1]) {
    lines.push(`b${blocks + exit}:`);
    for (const index of all)
      lines.push(
        `store i32 ${read(index)}, ptr ${value(`getelementptr i32, ptr %out, i32 ${index + exit}`)}`,
      );
    lines.push("ret void");
  }
  const kernel = `define ptx_kernel void @kernel(ptr %all.out, ptr %all.in) {\n${lines.join("\n")}\n}\n${helpers}`;
  return (await outputOf(opt, ["-S", "-passes=mem2reg"], kernel)).replace(/^  %thread/m, "%thread");
}
