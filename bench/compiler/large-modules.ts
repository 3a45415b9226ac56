// Modules of about a given number of instructions, in each of the shapes that tend to make a pass quadratic or
// to overflow its stack.

function repeat(count: number, text: (index: number) => string): string {
  return Array.from({ length: Math.floor(count) }, (_, index) => text(index)).join("");
}

const preamble = `target triple = "x86_64-unknown-linux-gnu"
declare void @use(i32)
declare i32 @next()
declare i32 @personality(...)
`;

/** A function that starts at `b0` and returns the variable `%x`. */
function wrap(body: string, prologue = ""): string {
  return `${preamble}define i32 @f(i32 %a, ptr %p) personality ptr @personality {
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

const step = (index: number): string => update(`v${index}`, `add i32 ${index}`);
const jump = (target: string): string => `  br label %${target}\n`;

/** A block that only chooses between two others. */
function test(name: string, whenTrue: string, whenFalse: string): string {
  return `${name}:\n  %${name}.n = call i32 @next()\n  %${name}.c = icmp slt i32 %${name}.n, %a\n  br i1 %${name}.c, label %${whenTrue}, label %${whenFalse}\n`;
}

type Unit = (index: number, next: string) => string;

/** `count` units, each of which starts at its own `b` block and goes on to the next one's. */
function sequence(count: number, unit: Unit): string {
  return `${repeat(count, (index) => unit(index, `b${index + 1}`))}b${Math.floor(count)}:\n`;
}

/** Units that each do a step unless they go to `other`, and then go to `after`. */
function guardedSteps(size: number, other: Unit, after: Unit): string {
  return sequence(
    size / 7,
    (i, next) => `${test(`b${i}`, `t${i}`, other(i, next))}t${i}:\n${step(i)}${jump(after(i, next))}`,
  );
}

/** Steps from `%e0` through memory, reading and writing on the way. */
function addressChain(size: number): string {
  const link = (i: number): string =>
    `  %e${i + 1} = getelementptr inbounds i8, ptr %e${i}, i64 4\n  %h${i} = load i32, ptr %e${i + 1}\n  store i32 %h${i}, ptr %e${i}\n`;
  return `b0:\n${repeat(size / 3, link)}`;
}

const onwards: Unit = (_, next) => next;
const atExit = `${jump("exit")}exit:\n`;

const straightLines = {
  "one block": (size) =>
    wrap(`b0:\n${repeat(size / 3, (i) => update(`v${i}`, `${i % 2 ? "add" : "xor"} i32 ${i}`))}`),

  "a chain of blocks": (size) =>
    wrap(sequence(size / 2, (i, next) => `b${i}:\n  call void @use(i32 ${i})\n${jump(next)}`)),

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

  "a chain of addresses": (size) =>
    wrap(
      addressChain(size),
      "  %far = load ptr addrspace(1), ptr %p\n  %e0 = addrspacecast ptr addrspace(1) %far to ptr\n",
    ),

  "a chain of addresses in an alloca": (size) => wrap(addressChain(size), `  %e0 = alloca [${size} x i32]\n`),

  "a chain of selects": (size) =>
    wrap(
      `b0:\n${repeat(size / 3, (i) => `  %c${i} = icmp eq i32 %a, ${i}\n  %e${i + 1} = select i1 %c${i}, ptr %e${i}, ptr %other\n  store i32 ${i}, ptr %e${i + 1}\n`)}`,
      "  %e0 = alloca i32\n  %other = alloca i32\n",
    ),

  "a chain of copies": (size) =>
    wrap(
      `b0:\n${repeat(size / 2, (i) => `  call void @llvm.memcpy(ptr %s${i + 1}, ptr %s${i}, i64 8, i1 false)\n`)}  store i32 %a, ptr %s0\n`,
      repeat(size / 2 + 1, (i) => `  %s${i} = alloca { i32, i32 }\n`),
    ),

  "a chain of conditions": (size) =>
    wrap(
      `b0:\n  %c0 = icmp eq i32 %a, -1\n${repeat(size / 2, (i) => `  %is${i} = icmp eq i32 %a, ${3 * i}\n  %c${i + 1} = or i1 %c${i}, %is${i}\n`)}  br i1 %c${Math.floor(size / 2)}, label %then, label %exit\nthen:\n  call void @use(i32 0)\n${atExit}`,
    ),
} satisfies Record<string, Writer>;

const branches = {
  "ifs in a row": (size) => wrap(guardedSteps(size, onwards, onwards)),

  "early exits": (size) => wrap(guardedSteps(size, () => "exit", onwards) + atExit),

  "exits to two places": (size) =>
    wrap(
      `${guardedSteps(size, (i) => (i % 2 ? "fail" : "exit"), onwards)}${jump("fail")}fail:\n  call void @use(i32 0)\n${atExit}`,
    ),

  "nested ifs": (size) => {
    const depth = Math.floor(size / 7);
    const closing = repeat(depth, (i) => `${jump(`e${depth - 1 - i}`)}e${depth - 1 - i}:\n${step(i)}`);
    return wrap(sequence(depth, (i, next) => test(`b${i}`, next, `e${i}`)) + closing);
  },

  "many variables": (size) =>
    wrap(
      `${test("b0", "then", "exit")}then:\n${repeat(size / 5, (i) => `  store i32 ${i}, ptr %s${i}\n`)}${test("again", "then", "exit").replace("again:\n", "")}exit:\n${repeat(size / 5, (i) => `  %h${i} = load i32, ptr %s${i}\n  call void @use(i32 %h${i})\n`)}`,
      repeat(size / 5, (i) => `  %s${i} = alloca i32\n  store i32 %a, ptr %s${i}\n`),
    ),

  "one switch": (size) => {
    const cases = repeat(size / 3, (i) => `    i32 ${i}, label %t${i}\n`);
    const arms = repeat(size / 3, (i) => `t${i}:\n  store i32 ${(i * i) % 1009}, ptr %x\n${jump("exit")}`);
    return wrap(`b0:\n  switch i32 %a, label %exit [\n${cases}  ]\n${arms}exit:\n`);
  },

  "a switch that falls through": (size) => {
    const cases = repeat(size / 4, (i) => `    i32 ${i}, label %b${i + 1}\n`);
    const arms = sequence(size / 4 + 1, (i, next) =>
      i > 0 ? `b${i}:\n${step(i)}${jump(next)}` : `b0:\n  switch i32 %a, label %b1 [\n${cases}  ]\n`,
    );
    return wrap(arms);
  },

  "a chain of else-ifs": (size) =>
    wrap(
      sequence(
        size / 4,
        (i, next) =>
          `b${i}:\n  %c${i} = icmp eq i32 %a, ${i}\n  br i1 %c${i}, label %t${i}, label %${next}\nt${i}:\n  store i32 ${i % 7}, ptr %x\n${jump("exit")}`,
      ) + atExit,
    ),

  "invokes with one pad": (size) =>
    wrap(
      `${sequence(size / 4, (i, next) => `b${i}:\n${step(i)}  invoke void @use(i32 %v${i}) to label %${next} unwind label %pad\n`)}${jump("exit")}pad:\n  %caught = landingpad ptr cleanup\n${atExit}`,
    ),
} satisfies Record<string, Writer>;

const loops = {
  "loops in a row": (size) => wrap(guardedSteps(size, onwards, (i) => `b${i}`)),

  "nested loops": (size) => {
    const depth = Math.floor(size / 7);
    const latch = (level: number): string =>
      test(`l${level}`, `b${level}`, level > 0 ? `l${level - 1}` : "exit");
    const headers = sequence(depth, (i, next) => `b${i}:\n${step(i)}${jump(next)}`);
    return wrap(`${headers}${jump(`l${depth - 1}`)}${repeat(depth, (i) => latch(depth - 1 - i))}exit:\n`);
  },

  "uses beyond nested loops": (size) => {
    const depth = Math.floor(size / 6);
    const latch = (level: number): string =>
      `l${level}:\n  call void @use(i32 %inner)\n${test(`k${level}`, `b${level}`, level > 0 ? `l${level - 1}` : "exit").replace(/.*\n/, "")}`;
    const headers = sequence(depth, (i, next) => `b${i}:\n${jump(next)}`);
    return wrap(
      `${headers}  %inner = call i32 @next()\n${jump(`l${depth - 1}`)}${repeat(depth, (i) => latch(depth - 1 - i))}exit:\n`,
    );
  },

  "a loop with many exits": (size) =>
    wrap(`${guardedSteps(size, () => "exit", onwards)}${jump("b0")}exit:\n`),

  "a loop with many latches": (size) => wrap(guardedSteps(size, () => "b0", onwards)),

  "loops with two entries": (size) =>
    wrap(
      sequence(
        size / 10,
        (i, next) =>
          `${test(`b${i}`, `t${i}`, `u${i}`)}t${i}:\n${step(i)}${jump(`u${i}`)}${test(`u${i}`, `t${i}`, next)}`,
      ),
    ),
} satisfies Record<string, Writer>;

const manyGlobals = {
  "a chain of calls": (size) => {
    const count = Math.floor(size / 3);
    const link = (i: number): string =>
      `define ${i > 0 ? "internal " : ""}i32 @f${i}(i32 %a) {\n  %b = add i32 %a, 1\n  %c = call i32 @f${i + 1}(i32 %b)\n  ret i32 %c\n}\n`;
    return `${preamble}${repeat(count, link)}declare i32 @f${count}(i32)\n`;
  },

  "two equal chains of constants": (size) => {
    const count = Math.floor(size / 2);
    const chain = (name: string): string =>
      `@${name} = global ptr @${name}0\n${repeat(count, (i) => `@${name}${i} = private unnamed_addr constant ptr ${i + 1 < count ? `@${name}${i + 1}` : "null"}\n`)}`;
    return preamble + chain("g") + chain("h");
  },
} satisfies Record<string, Writer>;

type Writer = (size: number) => string;

export const largeModules: Readonly<Record<string, Writer>> = {
  ...straightLines,
  ...branches,
  ...loops,
  ...manyGlobals,
};
