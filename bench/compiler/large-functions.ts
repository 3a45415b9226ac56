// One function of about a given number of instructions, in each of the shapes that tend to make a pass quadratic.

function repeat(count: number, text: (index: number) => string): string {
  return Array.from({ length: Math.floor(count) }, (_, index) => text(index)).join("");
}

function wrap(body: string, prologue = ""): string {
  return `target triple = "x86_64-unknown-linux-gnu"
declare void @use(i32)
declare i32 @next()
define i32 @f(i32 %a, ptr %p) {
entry:
  %x = alloca i32
${prologue}  store i32 %a, ptr %x
  br label %b0
${body}  %result = load i32, ptr %x
  ret i32 %result
}
`;
}

function update(name: string, operation: string): string {
  return `  %${name}.old = load i32, ptr %x\n  %${name} = ${operation}, %${name}.old\n  store i32 %${name}, ptr %x\n`;
}

function test(index: number, whenTrue: string, whenFalse: string): string {
  return `b${index}:\n  %n${index} = call i32 @next()\n  %c${index} = icmp slt i32 %n${index}, %a\n  br i1 %c${index}, label %${whenTrue}, label %${whenFalse}\n`;
}

/** `count` units, each of which starts at its own `b` block and goes on to the next one's. */
function sequence(count: number, unit: (index: number, next: string) => string): string {
  return `${repeat(count, (index) => unit(index, `b${index + 1}`))}b${Math.floor(count)}:\n`;
}

const shapes = {
  "one block": (size) =>
    wrap(`b0:\n${repeat(size / 3, (i) => update(`v${i}`, `${i % 2 ? "add" : "xor"} i32 ${i}`))}`),

  "a chain of blocks": (size) =>
    wrap(sequence(size / 2, (i, next) => `b${i}:\n  call void @use(i32 ${i})\n  br label %${next}\n`)),

  "many structs": (size) =>
    wrap(
      `b0:\n${repeat(size / 8, (i) => `  store i64 ${i}, ptr %s${i}\n  %f${i} = getelementptr i8, ptr %s${i}, i64 4\n  %h${i} = load i32, ptr %f${i}\n${update(`v${i}`, `add i32 %h${i}`)}`)}`,
      repeat(size / 8, (i) => `  %s${i} = alloca { i32, i32 }\n`),
    ),

  "one large array": (size) =>
    wrap(
      `b0:\n${repeat(size / 6, (i) => `  %e${i} = getelementptr i32, ptr %array, i64 ${i}\n  store i32 %a, ptr %e${i}\n  %h${i} = load i32, ptr %e${i}\n${update(`v${i}`, `add i32 %h${i}`)}`)}`,
      `  %array = alloca [${size} x i32]\n`,
    ),

  "ifs in a row": (size) =>
    wrap(
      sequence(
        size / 7,
        (i, next) =>
          `${test(i, `t${i}`, next)}t${i}:\n${update(`v${i}`, `add i32 ${i}`)}  br label %${next}\n`,
      ),
    ),

  "loops in a row": (size) =>
    wrap(
      sequence(
        size / 7,
        (i, next) => `${test(i, `t${i}`, next)}t${i}:\n${update(`v${i}`, `add i32 ${i}`)}  br label %b${i}\n`,
      ),
    ),

  "nested ifs": (size) => {
    const depth = Math.floor(size / 7);
    const closing = repeat(
      depth,
      (i) => `  br label %e${depth - 1 - i}\ne${depth - 1 - i}:\n${update(`v${i}`, `add i32 ${i}`)}`,
    );
    return wrap(sequence(depth, (i, next) => test(i, next, `e${i}`)) + closing);
  },

  "early exits": (size) =>
    wrap(
      `${sequence(size / 6, (i, next) => `${test(i, `t${i}`, "exit")}t${i}:\n${update(`v${i}`, `add i32 ${i}`)}  br label %${next}\n`)}  br label %exit\nexit:\n`,
    ),

  "one switch": (size) => {
    const cases = repeat(size / 3, (i) => `    i32 ${i}, label %t${i}\n`);
    const arms = repeat(size / 3, (i) => `t${i}:\n  store i32 ${(i * i) % 1009}, ptr %x\n  br label %exit\n`);
    return wrap(`b0:\n  switch i32 %a, label %exit [\n${cases}  ]\n${arms}exit:\n`);
  },
} satisfies Record<string, (size: number) => string>;

export type Shape = keyof typeof shapes;
export const largeFunctions: Readonly<Record<Shape, (size: number) => string>> = shapes;
