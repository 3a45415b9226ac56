import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import { read } from "./read.ts";

const samples = ["round-trip", "upgrade", "verifier"].flatMap((topic) => {
  const folder = packagePath(`test-suites/ir/${topic}`);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".ll"))
    .map((name) => readFileSync(`${folder}/${name}`, "latin1").replace(/^;.*\n/gm, ""));
});

async function holds(name, property, numRuns) {
  const outcome = await fc.check(property, { seed: 1, numRuns, endOnFailure: true });
  t.equal(fc.defaultReportMessage(outcome), undefined, name);
}

await holds(
  "a damaged module gets a verdict, and what is accepted prints as a fixed point",
  fc.asyncProperty(
    fc.noBias(fc.tuple(fc.constantFrom(...samples), fc.nat(), fc.nat(), fc.nat(2))),
    async ([sample, at, from, damage]) => {
      const pieces = sample.split(/([-\w%@!.]+)/);
      const [place, other] = [at % pieces.length, pieces[from % pieces.length]];
      const first = await read(pieces.with(place, ["", other, `${other} ${pieces[place]}`][damage]).join(""));
      if (first.exitCode !== 0) return first.exitCode === 1 && first.stderr !== "";
      const second = await read(first.stdout);
      return second.exitCode === 0 && (await read(second.stdout)).stdout === second.stdout;
    },
  ),
  1500,
);

const escaped = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex").replace(/../g, "\\$&");
const unescaped = (text: string) =>
  text.replace(/\\(\\|..)/g, (_, code) => (code === "\\" ? code : String.fromCharCode(parseInt(code, 16))));

await holds(
  "integers of any width, and strings of any bytes, keep their values",
  fc.asyncProperty(
    fc.integer({ min: 2, max: 300 }),
    fc.bigInt(),
    fc.uint8Array(),
    async (bits, value, bytes) => {
      const { stdout } = await read(
        `@g = global i${bits} ${BigInt.asUintN(bits, value)}\n!n = !{!0}\n!0 = !{!"${escaped(bytes)}"}`,
      );
      const [, printed] = /^!0 = !\{!"(.*)"\}$/m.exec(stdout) ?? [];
      return (
        stdout.includes(`i${bits} ${BigInt.asIntN(bits, value)}\n`) &&
        unescaped(printed) === Buffer.from(bytes).toString("latin1")
      );
    },
  ),
  200,
);

const clean = await read(samples[0]);
t.equal(clean.exitCode, 0);
t.same(await read(`\xef\xbb\xbf${samples[0]}`), clean, "a byte-order mark changes nothing");
t.same(await read(samples[0].replaceAll("\n", " ; note\r\n")), clean, "nor does CRLF");
t.same(
  await read(samples[0].replaceAll("\n", " ; note\r").trimEnd()),
  clean,
  "nor does CR, with no final newline",
);

const chain = (depth) =>
  Array.from({ length: depth }, (_, level) => `%t${level + 1} = type { %t${level} }\n`).join("");
const nestings = {
  arrays: (depth) => `@g = external global ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)}`,
  "named types": (depth) => `%t0 = type { i8 }\n${chain(depth)}@g = global %t${depth} zeroinitializer`,
  expressions: (depth) =>
    `@g = global ${"ptr getelementptr (i8, ".repeat(depth)}ptr @g${", i8 1)".repeat(depth)}`,
  tuples: (depth) => `!n = !{!0}\n!0 = ${"!{".repeat(depth)}${"}".repeat(depth)}`,
};
for (const [name, nest] of Object.entries(nestings)) {
  t.equal((await read(nest(490))).exitCode, 0, `${name} nest up to the limit`);
  t.match(
    (await read(nest(20_000))).stderr,
    /^opt: <stdin>:\d+:\d+: error: unsupported: .* nested more than 500 deep/,
    `${name} are refused past it`,
  );
}
t.match(
  (await read("@g = global <4000000000 x i8> splat (i8 1)")).stderr,
  /1:31: error: unsupported: a splat/,
);

const links = Array.from({ length: 50_000 }, (_, index) => `!${index} = !{!${index + 1}}\n`).join("");
t.equal(
  (await read(`!n = !{!0}\n${links}!50000 = !{}`)).exitCode,
  0,
  "a chain of numbered nodes has no limit",
);

const loop = await read(
  `; dbg\ndefine void @f() {\nret void, !llvm.loop !0\n}\n${links}!50000 = !DILocation(scope: !{})`,
);
t.match(loop, { exitCode: 0, stdout: /ret void\n/ }, "and can be stripped of its locations");

t.equal(
  (await read("%t = type {%u}\n@g = external global %t\n%u = type {i8}\n@h = global %t zeroinitializer"))
    .exitCode,
  0,
  "a type gains a size when the struct that it holds is defined",
);
