import fc from "fast-check";
import t from "tap";
import { canonicalize } from "../../filecheck/canonical-text.ts";
import { fileCheck } from "../../filecheck/index.ts";
import { editDistance } from "../../support/edit-distance.ts";
import { splitArguments } from "../../support/response-files.ts";
import { checkFiles, inputs } from "./arbitraries.ts";

function holds<Values>(title: string, property: fc.IProperty<Values>, numRuns = 300) {
  t.doesNotThrow(() => fc.assert(property, { seed: 22, numRuns }), title);
}

interface Term {
  text: string;
  value: bigint;
}

const arithmetic: Record<string, (a: bigint, b: bigint) => bigint> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  max: (a, b) => (a > b ? a : b),
  min: (a, b) => (a < b ? a : b),
};

const { term } = fc.letrec<{ term: Term }>((tie) => ({
  term: fc.oneof(
    { maxDepth: 4 },
    fc.bigInt().map((value) => ({ text: `${value}`, value })),
    fc.bigInt({ min: 0n }).map((value) => ({ text: `0x${value.toString(16)}`, value })),
    fc
      .tuple(tie("term"), tie("term"))
      .map(([a, b]) => ({ text: `(${a.text} - ${b.text})`, value: a.value - b.value })),
    fc.tuple(fc.constantFrom(...Object.keys(arithmetic)), tie("term"), tie("term")).map(([name, a, b]) => ({
      text: `${name}(${a.text}, ${b.text})`,
      value: arithmetic[name](a.value, b.value),
    })),
  ),
}));

holds(
  "an expression matches its value and not the next",
  fc.property(term, ({ text, value }) => {
    const checks = `CHECK: <[[#%d,${text}]]>`;
    return fileCheck(`<${value}>`, checks).passed && fileCheck(`<${value + 1n}>`, checks).exitCode === 1;
  }),
);

holds(
  "a number keeps its value from one format to another",
  fc.property(fc.bigInt({ min: 0n }), fc.nat(40), (value, precision) => {
    const hexadecimal = value.toString(16).toUpperCase().padStart(precision, "0");
    return fileCheck(
      `<0x${hexadecimal}>\n<${value}>`,
      `CHECK: <[[#%#.${precision}X,N:]]>\nCHECK: <[[#%u,N]]>`,
    ).passed;
  }),
);

holds(
  "any check file gets a verdict, with an error if it is not a pass",
  fc.property(inputs, checkFiles, (input, checks) => {
    const { passed, diagnostics } = fileCheck(input, checks);
    return passed !== diagnostics.some(({ severity }) => severity === "error");
  }),
  1000,
);

holds(
  "line endings and a byte-order mark change no verdict",
  fc.property(inputs, checkFiles, (input, checks) => {
    const saved = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    return (
      fileCheck(saved(input), saved(checks.replace(/\n$/, ""))).exitCode === fileCheck(input, checks).exitCode
    );
  }),
);

holds(
  "blanks and line endings are made canonical wherever they fall",
  fc.property(
    fc.string({ unit: fc.constantFrom(..."ab  \t\r\n!\b\x89\xa0".split("")), maxLength: 40 }),
    fc.boolean(),
    (text, inPlace) => {
      const canonical = (strict: boolean) => {
        const bytes = Buffer.from(text, "latin1");
        return canonicalize(bytes, inPlace ? bytes : Buffer.alloc(bytes.length), strict).toString("latin1");
      };
      const withLineFeeds = text.replaceAll("\r\n", "\n");
      return canonical(true) === withLineFeeds && canonical(false) === withLineFeeds.replace(/[ \t]+/g, " ");
    },
  ),
  3000,
);

// Groups this large are searched through an index, and repeated patterns skip what is taken.
const numbers = fc.array(fc.nat(150), { minLength: 200, maxLength: 900, size: "max" });
const linesOf = (values: number[]) => values.map((value) => `r0 = Item ${value};\n`).join("");

holds(
  "a large DAG group passes if, and only if, there are enough lines of each kind",
  fc.property(numbers, fc.option(fc.nat(160)), fc.boolean(), (values, extra, ignoreCase) => {
    const wanted = [...values.toSorted((a, b) => b - a), ...(extra === null ? [] : [extra])];
    const checks = wanted.map(
      (value) => `CHECK-DAG: {{^r.}} = ${ignoreCase ? "iTEM" : "Item"} [[#${value}]];\n`,
    );
    return fileCheck(linesOf(values), checks.join(""), { ignoreCase }).passed === (extra === null);
  }),
  40,
);

holds(
  "a large NOT group finds exactly the lines that are there",
  fc.property(numbers, numbers, (values, forbidden) => {
    const checks = forbidden.map(
      (value) => `CHECK-NOT: {{;[[:space:]]|^}}r0 = Item ${value};\nCHECK-NOT: m ${value};\n`,
    );
    const { diagnostics } = fileCheck(linesOf(values), checks.join(""), { dumpInput: "never" });
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    return errors.length === 2 * forbidden.filter((value) => values.includes(value)).length;
  }),
  20,
);

// A large input is searched through a window, whose edge falls near the end of this padding.
const padded = (length: number, input: string) => `${"~".repeat(length)}\n${input}`;

holds(
  "where the lines lie in a large input changes no verdict",
  fc.property(inputs, checkFiles, fc.integer({ min: 59_950, max: 60_010 }), (input, checks, length) => {
    const errors = (text: string) =>
      fileCheck(text, `CHECK: {{^~+$}}\n${checks}`, { dumpInput: "never" }).diagnostics.flatMap(
        ({ severity, location }) => (severity === "error" ? [location?.line] : []),
      );
    return String(errors(padded(length, input))) === String(errors(padded(1, input)));
  }),
  1000,
);

holds(
  "a literal is found at any distance, among texts that nearly match it",
  fc.property(fc.array(fc.tuple(fc.nat(700), fc.constantFrom("ab", "abb", "bab", "c", "abc\n"))), (parts) => {
    const text = `-${parts.map(([gap, word]) => "-".repeat(gap) + word).join("")}`;
    return ["abc", "bab-", "-c", "bb"].every((literal) => {
      const count = text.split(literal).length - 1;
      const exactly = `${`CHECK: ${literal}\n`.repeat(count)}CHECK-NOT: ${literal}`;
      return fileCheck(text, exactly).passed;
    });
  }),
);

const shortText = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 14 });

holds(
  "a limit changes no edit distance within it",
  fc.property(shortText, shortText, fc.nat(10), (from, to, limit) => {
    return Math.min(editDistance(from, to, limit), limit + 1) === Math.min(editDistance(from, to), limit + 1);
  }),
  3000,
);

holds(
  "quoted arguments come back as they were",
  fc.property(fc.array(fc.string({ minLength: 1 })), fc.constantFrom("", "'", '"'), (args, quote) => {
    const text = args.map((argument) => quote + argument.replace(/[\\'" ]/g, "\\$&") + quote).join(" \n");
    return JSON.stringify(splitArguments(text)) === JSON.stringify(args);
  }),
);
