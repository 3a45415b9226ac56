// RUN lines and boolean expressions, each compared with what lit's own parser makes of it.
import { execa } from "execa";
import { evaluate, parseExpression } from "../../lit/script/expression.ts";
import { ScriptError } from "../../lit/script/script-error.ts";
import { parseLine } from "../../lit/shell/parser.ts";
import { ShellSyntaxError, type Command, type Dialect, type Sequence } from "../../lit/shell/syntax.ts";
import { Random } from "../filecheck/random.ts";
import { llvmTool } from "../setup.ts";
import { runTrials, verdictOf, type Batch, type Subject } from "./batch.ts";

const features = ["a", "b.c", "target=x86-linux"];

const shellReference = `
from lit.ShUtil import ShParser
def word(w): return [w, False] if isinstance(w, str) else [w.pattern, True]
def commands(node):
    if hasattr(node, "lhs"): return commands(node.lhs) + [node.op] + commands(node.rhs)
    return [[list(map(word, c.args)), [[*op, *word(w)] for op, w in c.redirects]] for c in node.commands]
def answer(line):
    # lit has another name for <>, which neither shell runs. What lit refuses, we may accept.
    try: return None if "<>" in line else commands(ShParser(line).parse())
    except Exception: return None`;

const booleanReference = `
from lit.BooleanExpression import BooleanExpression
def answer(text):
    try: return BooleanExpression.evaluate(text, set(${JSON.stringify(features)}))
    except ValueError as error: return str(error)
    except Exception: return None`;

/** `reference` is Python that defines `answer`, which gives None if there is nothing to compare with. */
async function compareWithLit(
  texts: readonly string[],
  reference: string,
  ours: (text: string) => unknown,
): Promise<Batch> {
  const program = `import json, sys\n${reference}\nprint(json.dumps(list(map(answer, json.load(sys.stdin.buffer)))))`;
  const env = { PYTHONPATH: llvmTool("../utils/lit") };
  const { stdout } = await execa("python3", ["-B", "-c", program], { input: JSON.stringify(texts), env });
  const answers: unknown[] = JSON.parse(stdout);
  return runTrials(
    texts.map((text, index) => ({
      description: JSON.stringify(text),
      attempt() {
        const [actual, expected] = [JSON.stringify(ours(text)), JSON.stringify(answers[index])];
        if (expected === "null") return "uncompared";
        return verdictOf(actual === expected ? undefined : `${actual}, not ${expected}`);
      },
    })),
  );
}

function parsed(line: string, dialect: Dialect): Sequence | undefined {
  try {
    return parseLine(line, dialect);
  } catch (error) {
    if (error instanceof ShellSyntaxError) return undefined;
    throw error;
  }
}

function describeCommand({ words, redirects }: Command): unknown[] {
  return [
    words.map(({ text, isGlob }) => [text, isGlob]),
    redirects.map(({ operator, descriptor, target }) => [
      operator,
      ...(descriptor === undefined ? [] : [descriptor]),
      target.text,
      target.isGlob,
    ]),
  ];
}

function describeLine(line: string): unknown[] | undefined {
  parsed(line, "bash");
  return parsed(line, "lit")
    ?.flatMap(({ connector, pipeline }) => [connector, ...pipeline.map(describeCommand)])
    .slice(1);
}

const shellPieces = [
  ..."aabb2é   \t'\"\\|;<>*?$=)[]#!".split(""),
  "&&",
  "||",
  "2>&1",
  " >> ",
  " &> ",
  " not ",
  "x(",
];

export const shellLines: Subject = {
  name: "shell",
  weight: 200,
  batchSize: 20_000,
  run(seed, count) {
    const random = new Random(seed);
    const line = (): string => `a ${random.some(14, () => random.pick(shellPieces)).join("")}`;
    return compareWithLit(Array.from({ length: count }, line), shellReference, describeLine);
  },
};

const names = "a b b.c true false A target=x86-linux target={{.*}}-linux {{a|b}} {{[^a]\\.?}}c x+y_1".split(
  " ",
);
const strays = "! ( ) && || & | , * {{ }} {{}} é ' \" \\ \t".split(" ");

function booleanExpression(random: Random, depth: number): string {
  const operand = (): string => booleanExpression(random, depth - 1);
  const blank = random.pick(["", " ", " "]);
  if (random.below(25) === 0) return random.pick(strays) + random.pick([operand, () => blank])();
  if (depth <= 0) return random.pick(names);
  return random.pick([
    operand,
    () => `!${blank}${operand()}`,
    () => `(${operand()}${blank})`,
    () => `${operand()}${blank}&&${blank}${operand()}`,
    () => `${operand()}${blank}||${blank}${operand()}`,
  ])();
}

function valueOrMessage(text: string): boolean | string {
  try {
    return evaluate(parseExpression(text), features);
  } catch (error) {
    if (error instanceof ScriptError) return error.message;
    throw error;
  }
}

export const booleanExpressions: Subject = {
  name: "booleans",
  weight: 200,
  batchSize: 20_000,
  run(seed, count) {
    const random = new Random(seed);
    const texts = Array.from({ length: count }, () => booleanExpression(random, 2 + random.below(3)));
    return compareWithLit(texts, booleanReference, valueOrMessage);
  },
};
