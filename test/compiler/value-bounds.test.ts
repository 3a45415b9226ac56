import fc from "fast-check";
import t from "tap";
import { operate } from "../../bench/compiler/small-integers/evaluate.ts";
import { knownBitsOfOperation } from "../../compiler/analysis/values/known-bits-arithmetic.ts";
import { KnownBits } from "../../compiler/analysis/values/known-bits.ts";
import { rangeOfOperation } from "../../compiler/analysis/values/range-arithmetic.ts";
import { Range } from "../../compiler/analysis/values/range.ts";
import { integerPredicates, opcodes } from "../../compiler/ir/opcodes.ts";

const bits = 4;
const everyValue = Array.from({ length: 2 ** bits }, (_, value) => value);
const settings = { seed: 1, numRuns: Number(process.env.RUNS ?? 150) };

const takesFlag = ["llvm.abs", "llvm.ctlz", "llvm.cttz"];
const resultBits = { trunc: 2, zext: 6, sext: 6 };
const operators = [
  ..."add sub mul udiv sdiv urem srem shl lshr ashr and or xor trunc zext sext".split(" "),
  ..."umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat ctpop ucmp scmp"
    .split(" ")
    .map((name) => `llvm.${name}`),
  ...takesFlag,
];

const number = fc.bigInt(0n, 15n);
const range = fc
  .tuple(number, fc.oneof(fc.constant(0n), number))
  .map(([first, more]) => Range.between(bits, first, first + more));
const knownBits = fc
  .tuple(number, number)
  .map(([known, value]) => new KnownBits(bits, known & ~value, known & value));

const inRange = (set, value) => set.has(BigInt(value));
const fitsBits = (known, value) => (BigInt(value) & known.zero) === 0n && (~BigInt(value) & known.one) === 0n;

/** Checks that a transfer function's answer holds every result that is not poison. */
function checkTransfer(operator, sets, flagSet, transfer, holds) {
  const property = fc.property(sets, sets, fc.nat(255), (left, other, anyFlags) => {
    const right = takesFlag.includes(operator) ? flagSet(BigInt(anyFlags & 1)) : other;
    const flags = anyFlags & (opcodes[operator]?.flags ?? 0);
    const width = resultBits[operator] ?? bits;
    const answer = transfer(operator, operator === "llvm.ctpop" ? [left] : [left, right], flags, width);
    const [firsts, seconds] = [left, right].map((set) =>
      everyValue.filter((value) => value < 2 ** set.bits && holds(set, value)),
    );
    const results = firsts.flatMap((a) => seconds.map((b) => operate(operator, [a, b], flags, bits, width)));
    return results.every((result) => result < 0 || holds(answer, result));
  });
  t.doesNotThrow(() => fc.assert(property, settings), `${transfer.name} of ${operator}`);
}

for (const operator of operators) {
  checkTransfer(operator, range, (flag) => Range.single(1, flag), rangeOfOperation, inRange);
  checkTransfer(operator, knownBits, (flag) => KnownBits.constant(1, flag), knownBitsOfOperation, fitsBits);
}

t.test("unions, intersections and comparisons agree with the members", async (t) => {
  const property = fc.property(range, range, fc.constantFrom(...integerPredicates), (a, b, predicate) => {
    const [inA, inB] = [a, b].map((set) => everyValue.filter((value) => inRange(set, value)));
    const verdicts = new Set(
      inA.flatMap((x) => inB.map((y) => operate(predicate, [x, y], 0, bits, 1) === 1)),
    );
    return (
      [...inA, ...inB].every((value) => inRange(a.union(b), value)) &&
      inA.every((value) => !inB.includes(value) || inRange(a.intersect(b), value)) &&
      a.contains(b) === inB.every((value) => inA.includes(value)) &&
      a.compare(predicate, b) === (verdicts.size === 1 ? [...verdicts][0] : undefined)
    );
  });
  t.doesNotThrow(() => fc.assert(property, { ...settings, numRuns: 10 * settings.numRuns }));
});
