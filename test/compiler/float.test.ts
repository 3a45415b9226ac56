import fc from "fast-check";
import t from "tap";
import * as arithmetic from "../../compiler/ir/float-arithmetic.ts";
import { parseFloatLiteral, printFloat } from "../../compiler/ir/float-text.ts";
import { classifyFloat, floatFromNumber, floatToNumber } from "../../compiler/ir/float.ts";

const settings = { seed: 1, numRuns: 3000 };
const edges = fc.constantFrom(0, -0, 1, -1, 0.5, 2.5, 3, Infinity, -Infinity, NaN);
const formats = [
  { kind: "double", numbers: fc.oneof(fc.double(), fc.double({ min: 1, max: 99 }), edges), round: Number },
  { kind: "float", numbers: fc.oneof(fc.float(), fc.float({ min: 1, max: 99 }), edges), round: Math.fround },
] as const;

const operations = [
  [arithmetic.addFloats, (a, b) => a + b],
  [arithmetic.subtractFloats, (a, b) => a - b],
  [arithmetic.multiplyFloats, (a, b) => a * b],
  [arithmetic.divideFloats, (a, b) => a / b],
  [arithmetic.floatRemainder, (a, b) => a % b],
] as const;

for (const { kind, numbers, round } of formats) {
  const bits = (value) => floatFromNumber(value, kind);
  const holds = (property) => !fc.check(fc.property(numbers, numbers, property), settings).failed;

  for (const [ours, hardware] of operations) {
    const agrees = (a, b) =>
      Object.is(floatToNumber(ours(bits(a), bits(b), kind), kind), round(hardware(a, b)));
    t.ok(holds(agrees), `${ours.name} of ${kind} agrees with the hardware`);
  }
  const order = (a, b) => (a < b ? "less" : a > b ? "greater" : a === b ? "equal" : "unordered");
  t.ok(
    holds((a, b) => arithmetic.compareFloats(bits(a), bits(b), kind) === order(a, b)),
    `${kind} compares`,
  );
  t.ok(
    holds((a) => parseFloatLiteral(printFloat(bits(a), kind), kind) === bits(a)),
    `${kind} reads as it prints`,
  );

  for (const [rounding, hardware] of [
    ["down", Math.floor],
    ["up", Math.ceil],
    ["towardZero", Math.trunc],
  ] as const) {
    const agrees = (a) =>
      Object.is(floatToNumber(arithmetic.roundFloatToIntegral(bits(a), kind, rounding), kind), hardware(a));
    t.ok(holds(agrees), `${kind} rounds ${rounding}`);
  }
}

t.test("literals print as LLVM prints them", async (t) => {
  for (const [kind, written, printed] of [
    ["double", "0.1", "1.000000e-01"],
    ["double", "-0.0", "-0.000000e+00"],
    ["double", "1234567.0", "0x4132D68700000000"],
    ["double", "0x1", "4.940660e-324"],
    ["double", "0x0010000000000001", "0x10000000000001"],
    ["float", "0x7FF4000000000000", "0x7FF4000000000000"],
    ["half", "65504.0", "0xH7BFF"],
    ["bfloat", "1.5", "0xR3FC0"],
    ["x86_fp80", "0xK00008000000000000001", "0xK00018000000000000001"],
    ["fp128", "0xL1234", "0xL00000000000000000000000000001234"],
  ] as const)
    t.equal(printFloat(parseFloatLiteral(written, kind)!, kind), printed);
  t.equal(parseFloatLiteral("0.1", "float"), undefined);
  t.equal(parseFloatLiteral("65536.0", "half"), undefined);
  t.equal(parseFloatLiteral("1.0", "fp128"), undefined);
});

t.test("results are rounded once", async (t) => {
  const [tenth, ten, minusOne] = [0.1, 10, -1].map((value) => floatFromNumber(value, "double"));
  t.equal(floatToNumber(arithmetic.fusedMultiplyAdd(tenth, ten, minusOne, "double"), "double"), 2 ** -54);
  t.equal(arithmetic.floatFromInteger(2049n, "half"), 0x6800n);
  t.equal(classifyFloat(arithmetic.floatFromInteger(65520n, "half"), "half"), "infinity");
  t.equal(classifyFloat(0x03ffn, "half"), "subnormal");
  t.equal(classifyFloat(0x0400n, "half"), "normal");
  for (const kind of ["x86_fp80", "fp128", "ppc_fp128"] as const)
    t.equal(
      arithmetic.floatToInteger(arithmetic.floatFromInteger(1n - 2n ** 64n, kind), kind),
      1n - 2n ** 64n,
    );
});
