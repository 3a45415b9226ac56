// Programs made of what csmith never writes: switches, chains of comparisons, and memory that is accessed as many types.
import type { Random } from "../filecheck/random.ts";

const variables = ["%x", "%y", "%z"];

/** The text of one function, with fresh names for its values. */
class Body {
  text = "";
  private count = 0;

  line(instruction: string): void {
    this.text += `  ${instruction}\n`;
  }

  value(instruction: string): string {
    const name = `%v${this.count++}`;
    this.line(`${name} = ${instruction}`);
    return name;
  }
}

function statement(body: Body, random: Random): void {
  const read = (): string => body.value(`load i32, ptr ${random.pick(variables)}`);
  const place = random.pick([...variables, "%z", "%z", "@global"]);
  const kind = random.below(6);
  if (kind < 3) body.line(`store i32 ${random.below(9) - 2}, ptr ${place}`);
  else if (kind === 3) body.line(`call void @note(i32 ${read()})`);
  else {
    const result = body.value(
      `${random.pick(["add", "xor", "and", "udiv"])} i32 ${read()}, ${1 + random.below(3)}`,
    );
    body.line(`store i32 ${result}, ptr ${place}`);
  }
}

function condition(body: Body, random: Random, subject: string, depth = 2): string {
  if (depth === 0 || random.below(3) > 0)
    return body.value(
      `icmp ${random.pick(["eq", "eq", "ne", "ult", "sgt"])} i32 ${subject}, ${random.below(8)}`,
    );
  const [left, right] = [0, 1].map(() => condition(body, random, subject, depth - 1));
  return body.value(`${random.pick(["and", "or"])} i1 ${left}, ${right}`);
}

function branch(body: Body, random: Random, target: () => string): void {
  const kind = random.below(7);
  if (kind < 3) return body.line(`br label ${target()}`);
  const subject = body.value(`load i32, ptr ${random.pick(["%x", "%x", "%y", "%z"])}`);
  if (kind < 6)
    return body.line(`br i1 ${condition(body, random, subject)}, label ${target()}, label ${target()}`);
  multiway(body, random, subject, target);
}

function multiway(body: Body, random: Random, subject: string, target: () => string): void {
  const [first, step] = [random.below(6) - 3, random.pick([1, 1, 1, 2, 4])];
  const values = Array.from({ length: 1 + random.below(8) }, (_, index) => first + index * step).filter(
    () => random.below(6) > 0,
  );
  const masked =
    random.below(3) === 0 ? body.value(`and i32 ${subject}, ${random.pick([3, 6, 7])}`) : subject;
  body.line(
    `switch i32 ${masked}, label ${target()} [ ${values.map((value) => `i32 ${value}, label ${target()}`).join(" ")} ]`,
  );
}

const prologue = `${variables.map((name) => `  ${name} = alloca i32\n`).join("")}  store i32 %a, ptr %x
  store i32 %b, ptr %y
  store i32 0, ptr %z
`;
const epilogue = "  %result = load i32, ptr %z\n  ret i32 %result\n";

/** Edges go forwards, or back to a dominator for as long as there is fuel. */
function flowGraph(random: Random): string {
  const body = new Body();
  const last = 3 + random.below(10);
  const dominators: number[][] = [[0]];
  for (let block = 0; block < last; block++) {
    const own = dominators[block];
    if (!own) continue;
    const forwards = (): string => {
      const next = Math.min(last, block + 1 + random.below(4));
      dominators[next] = [...own.filter((above) => dominators[next]?.includes(above) ?? true), next];
      return `%b${next}`;
    };
    body.text += `b${block}:\n`;
    for (let count = random.pick([0, 0, 1, 1, 2]); count > 0; count--) statement(body, random);
    if (random.below(8) > 0) branch(body, random, forwards);
    else
      body.line(
        `br i1 ${body.value("call i1 @has_fuel()")}, label %b${random.pick(own)}, label ${forwards()}`,
      );
  }
  return `${prologue}  br label %b0\n${body.text}b${last}:\n${epilogue}`;
}

/** A switch whose arms only choose a constant. */
function lookup(random: Random): string {
  const body = new Body();
  const arms: string[] = [];
  const type = random.pick(["i8", "i32"]);
  const [slope, spread] = [random.below(4) - 1, random.pick([1, 1, 2, 200])];
  multiway(body, random, "%a", () => {
    const effect = arms.length === 0 && random.below(3) === 0 ? "  call void @note(i32 %b)\n" : "";
    const value = slope * arms.length + random.below(spread);
    return `%b${arms.push(`b${arms.length}:\n${effect}  store ${type} ${value % 100}, ptr %cell\n  br label %exit\n`) - 1}`;
  });
  return `  %cell = alloca ${type}\n${body.text}${arms.join("")}exit:\n  %chosen = load ${type}, ptr %cell\n  %result = sext ${type} %chosen to i64\n  %low = trunc i64 %result to i32\n  ret i32 %low\n`;
}

const bufferSize = 32;
const bufferTypes = [
  "[32 x i8]",
  "{ i64, i32, i16, i16, double, float, float }",
  "<8 x i32>",
  "[2 x <4 x float>]",
  "i256",
];
const accessTypes = Object.entries({
  i8: 1,
  i16: 2,
  i24: 3,
  i32: 4,
  i64: 8,
  i128: 16,
  double: 8,
  "<2 x i32>": 8,
  "<4 x i16>": 8,
  "<4 x i32>": 16,
  "<8 x i32>": 32,
  "{ i32, i32 }": 8,
});

function memoryAccess(body: Body, random: Random): void {
  const [type, size] = random.pick(accessTypes);
  const within = (base: string): string => {
    const step = random.pick([size, size, size, 4, 1]);
    return body.value(
      `getelementptr inbounds i8, ptr ${base}, i64 ${step * random.below(Math.floor((bufferSize - size) / step) + 1)}`,
    );
  };
  const local = (): string => {
    const own = within(random.pick(["%first", "%second"]));
    return random.below(8) > 0
      ? own
      : body.value(`select i1 %odd, ptr ${own}, ptr ${within(random.pick(["%first", "@buffer"]))}`);
  };
  const [to, from] = [0, 1].map(() => (random.below(3) > 0 ? local() : within("@buffer")));
  const kind = random.below(6);
  if (kind === 0)
    body.line(
      `call void @llvm.memset.p0.i64(ptr ${to}, i8 ${random.pick(["%byte", "7"])}, i64 ${size}, i1 false)`,
    );
  else if (kind === 1)
    body.line(`call void @llvm.memmove.p0.p0.i64(ptr ${to}, ptr ${from}, i64 ${size}, i1 false)`);
  else body.line(`store ${type} ${body.value(`load ${type}, ptr ${from}, align 1`)}, ptr ${to}, align 1`);
}

function buffers(random: Random): string {
  const body = new Body();
  const copy = (to: string, from: string): void =>
    body.line(`call void @llvm.memcpy.p0.p0.i64(ptr ${to}, ptr ${from}, i64 ${bufferSize}, i1 false)`);
  for (const name of ["%first", "%second"]) body.line(`${name} = alloca ${random.pick(bufferTypes)}`);
  body.line("%odd = trunc i32 %a to i1\n  %byte = trunc i32 %b to i8");
  for (const name of ["%first", "%second"]) copy(name, "@pattern");
  for (let count = 1 + random.below(6); count > 0; count--) memoryAccess(body, random);
  body.line("call void @note_buffer()");
  copy("@buffer", random.pick(["%first", "%second"]));
  return `${body.text}  call void @note_buffer()\n  ret i32 0\n`;
}

const runtime = `target triple = "x86_64-unknown-linux-gnu"
@hash = global i32 0
@global = global i32 0
@fuel = global i32 0
@buffer = global [32 x i8] zeroinitializer
@pattern = global [32 x i8] c"0123456789abcdefghijklmnopqrstuv"
@format = constant [7 x i8] c"%d %x\\0A\\00"
declare i32 @printf(ptr, ...)

define void @note(i32 %value) {
  %old = load i32, ptr @hash
  %scaled = mul i32 %old, 31
  %new = add i32 %scaled, %value
  store i32 %new, ptr @hash
  ret void
}

define void @note_buffer() {
  %words = load <8 x i32>, ptr @buffer, align 1
  %weighted = mul <8 x i32> %words, <i32 3, i32 5, i32 7, i32 11, i32 13, i32 17, i32 19, i32 23>
  %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %weighted)
  call void @note(i32 %sum)
  ret void
}

define i1 @has_fuel() {
  %old = atomicrmw sub ptr @fuel, i32 1 monotonic
  %some = icmp sgt i32 %old, 0
  ret i1 %some
}

define void @exercise(i32 %number, ptr %function) {
entry:
  store i32 0, ptr @hash
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %high = lshr i32 %round, 3
  %a = sub i32 %high, 4
  %b = and i32 %round, 7
  store i32 3, ptr @fuel
  %result = call i32 %function(i32 %a, i32 %b)
  call void @note(i32 %result)
  %left = atomicrmw xchg ptr @global, i32 0 monotonic
  call void @note(i32 %left)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 320
  br i1 %more, label %loop, label %exit
exit:
  %hash = load i32, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i32 %number, i32 %hash)
  ret void
}
`;

/** It prints one line for each function: its number, and a hash of all that it did on many arguments. */
export function randomFunctions(random: Random, count: number): string {
  const numbers = Array.from({ length: count }, (_, number) => number);
  const functions = numbers.map(
    (number) =>
      `define i32 @f${number}(i32 %a, i32 %b) {\n${random.pick([flowGraph, flowGraph, lookup, buffers])(random)}}\n`,
  );
  const calls = numbers.map((number) => `  call void @exercise(i32 ${number}, ptr @f${number})\n`);
  return `${runtime}${functions.join("")}define i32 @main() {\n${calls.join("")}  ret i32 0\n}\n`;
}
