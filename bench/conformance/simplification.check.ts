// Every integer rule of instsimplify, and each pass on small functions, against an evaluator of their own.
// A rule's pattern is written out for every width, constant and predicate, and then in seeded variations.
// Each function in which a rule fires is run on every input, poison included.
import { dominatorsOf } from "../../compiler/analysis/control-flow.ts";
import {
  parsePattern,
  type OperationShape,
  type Shape,
} from "../../compiler/analysis/values/pattern-syntax.ts";
import { queryAt } from "../../compiler/analysis/values/query.ts";
import { termOfInstruction } from "../../compiler/analysis/values/term.ts";
import type { IrFunction } from "../../compiler/ir/function.ts";
import { parseModule } from "../../compiler/ir/parser/parse-module.ts";
import { printFunction } from "../../compiler/ir/printer/print-module.ts";
import type { Value } from "../../compiler/ir/value.ts";
import instsimplify from "../../compiler/passes/instsimplify/instsimplify.ts";
import { applyRule, shapesOf, type Rule } from "../../compiler/passes/instsimplify/rule.ts";
import { integerRules } from "../../compiler/passes/instsimplify/rules.ts";
import { scopeFor } from "../../compiler/passes/instsimplify/simplify.ts";
import bdce from "../../compiler/passes/redundancy/bdce.ts";
import { removeRedundancy } from "../../compiler/passes/redundancy/early-cse.ts";
import sccp from "../../compiler/passes/sccp/sccp.ts";
import { Source } from "../../support/source.ts";
import {
  evaluate,
  findCounterexample,
  forEachChoice,
  widthOf,
  type Choose,
} from "../compiler/small-integers/evaluate.ts";
import { examples } from "../compiler/small-integers/examples.ts";
import { vectorised, writeInstance } from "../compiler/small-integers/instances.ts";
import type { Check } from "../conformance.ts";
import { Random } from "../filecheck/random.ts";

const passes: Record<string, (fn: IrFunction) => void> = {
  instsimplify,
  sccp,
  bdce,
  "early-cse": (fn) => removeRedundancy(fn, { usesAliasing: false, retainsKnowledge: false }),
};

const parse = (text: string): IrFunction => parseModule(new Source("instance", text)).definitions[0];
const inputCount = (fn: IrFunction): number =>
  fn.args.reduce((count, { type }) => count * (2 ** widthOf(type) + 1), 1);

class Checker {
  readonly fired = new Set<Rule>();
  readonly faults = new Map<Rule | string, string>();
  private readonly shapes = new Map(integerRules.map((rule) => [rule, shapesOf(rule)]));
  private readonly seen = new Set<string>();

  /** Tries each rule by itself, so that none can hide behind an earlier one. */
  checkRules(text: string, rules: readonly Rule[]): void {
    const fn = parse(text);
    const root = fn.blocks.last!.terminator.previous!;
    const [term, scope] = [termOfInstruction(root), scopeFor(queryAt(root, dominatorsOf(fn)))];
    const verdicts = new Map<Value, string | undefined>();
    for (const rule of rules) {
      for (const shape of this.shapes.get(rule)!) {
        const result = shape.operator === term.operator ? applyRule(rule, shape, term, scope) : undefined;
        if (!result) continue;
        this.fired.add(rule);
        if (!verdicts.has(result))
          verdicts.set(
            result,
            findCounterexample(
              fn,
              (inputs, choose) => evaluate(fn, inputs, choose),
              (inputs, choose) => evaluate(fn, inputs, choose, [root, result]),
            ),
          );
        this.note(rule, verdicts.get(result), text);
      }
    }
  }

  checkVariation(text: string | undefined, inputLimit: number): void {
    if (!text || this.seen.has(text) || text.split(/ undef|freeze/).length > 3) return;
    this.seen.add(text);
    const fn = parse(text);
    // Each use of a result that comes from undef may differ, which the evaluator does not model.
    const reusesUndef = text.includes(" undef") && fn.instructions.some(({ users }) => users.length > 1);
    if (reusesUndef || inputCount(fn) > inputLimit) return;
    this.checkRules(text, integerRules);
    const original = printFunction(fn);
    for (const [name, pass] of Object.entries(passes)) {
      const changed = parse(text);
      pass(changed);
      if (printFunction(changed) === original) continue;
      this.note(
        name,
        findCounterexample(
          fn,
          (inputs, choose) => evaluate(fn, inputs, choose),
          (inputs, choose) => evaluate(changed, inputs, choose),
        ),
        text,
      );
    }
  }

  private note(culprit: Rule | string, fault: string | undefined, text: string): void {
    const shortest = this.faults.get(culprit);
    const report = `${typeof culprit === "string" ? culprit : culprit.name}: ${fault}\n${text}`;
    if (fault && (!shortest || report.length < shortest.length)) this.faults.set(culprit, report);
  }
}

/** In CI, a sample of each pattern's functions stands for them all. */
function forEachInstance(
  shape: OperationShape,
  test: Shape | undefined,
  sample: Choose | undefined,
  visit: (text: string) => void,
): void {
  const write = (choose: Choose): void => {
    const text = writeInstance(
      shape,
      choose,
      { widths: sample ? [1, 2, 3] : [1, 2, 3, 4], embellishes: false },
      test,
    );
    if (text) visit(text);
  };
  if (sample) for (let count = 0; count < 6; count++) write(sample);
  else forEachChoice(write);
}

const check: Check = async function* ({ sample }) {
  const checker = new Checker();
  const generator = new Random(Number(process.env.SEED ?? 1));
  const random: Choose = (count) => generator.below(count);
  const variations = Number(process.env.VARIATIONS ?? (sample ? 8 : 240));
  const vary = (shapes: readonly OperationShape[], test?: Shape): void => {
    for (let count = 0; count < variations; count++) {
      const shape = shapes[random(shapes.length)];
      if (shape.operator === "llvm.bswap") continue;
      const text = writeInstance(shape, random, { widths: [1, 2, 3, 4], embellishes: count % 4 !== 3 }, test);
      checker.checkVariation(count % 2 === 1 ? text && vectorised(text, random) : text, sample ? 300 : 1500);
    }
  };
  for (const rule of integerRules) {
    const shapes = shapesOf(rule).filter(({ operator }) => operator !== "fcmp");
    const chosen = sample
      ? shapes.filter((shape, index) => index === 0 && shape.operator !== "llvm.bswap")
      : shapes;
    for (const shape of chosen)
      forEachInstance(shape, undefined, sample ? random : undefined, (text) =>
        checker.checkRules(text, [rule]),
      );
    vary(shapes);
  }
  for (const example of examples) {
    const [[shape], [test] = []] = example.split(" after ").map(parsePattern) as OperationShape[][];
    forEachInstance(shape, test, sample ? random : undefined, (text) =>
      checker.checkRules(text, integerRules),
    );
    vary([shape], test);
  }

  const total = integerRules.length;
  const faultsOf = (culprits: readonly (Rule | string)[]): string[] =>
    culprits.flatMap((culprit) => checker.faults.get(culprit) ?? []);
  const idle = integerRules.filter((rule) => !checker.fired.has(rule)).map((rule) => rule.name);
  // Which rules a small sample misses changes whenever one is added.
  yield sample
    ? {
        name: "three in four integer rules fire",
        total: 1,
        failures: idle.length > total / 4 ? [idle.join("\n")] : [],
      }
    : { name: "integer rules that fire", total, failures: idle };
  yield { name: "integer rules that are never wrong", total, failures: faultsOf(integerRules) };
  yield {
    name: "passes that are never wrong on small functions",
    total: Object.keys(passes).length,
    failures: faultsOf(Object.keys(passes)),
  };
};

export default check;
