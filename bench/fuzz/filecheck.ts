// Our FileCheck must give LLVM's exit code and the same bytes on stderr.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { encodeText, type ByteString } from "../../support/bytes.ts";
import * as arbitraries from "../../test/filecheck/arbitraries.ts";
import { numericDefinitions, numericInput, numericPattern } from "../filecheck/generated-numbers.ts";
import { generatedInput, generatedPattern, jumbledPattern } from "../filecheck/generated-patterns.ts";
import { Random } from "../filecheck/random.ts";
import { difference, runOurs, runReference } from "../filecheck/runs.ts";
import { scratchFolder } from "../setup.ts";
import { runTrials, verdictOf, type Batch, type Subject, type Trial } from "./batch.ts";

interface Call {
  readonly checks: ByteString;
  readonly input: ByteString;
  readonly flags: readonly string[];
  /** It holds many patterns, and one that is refused would hide the rest. */
  readonly mustParse?: boolean;
}

type Section = Pick<Call, "checks" | "input">;

const checkFile = join(scratchFolder(), "check.txt");
/** With `-v`, stderr shows where each match and capture lies. */
const tracing = ["-v", "--dump-input=never"];
const matchingFlags = [[], [], [], ["--ignore-case"], ["--match-full-lines"], ["--strict-whitespace"]];
/** Of the inputs that need a run of LLVM's FileCheck each, one in this many gets it. */
const comparedOneIn = 50;

function trialOf({ checks, input, flags, mustParse }: Call, description: string, isCompared: boolean): Trial {
  return {
    description,
    async attempt() {
      writeFileSync(checkFile, checks, "latin1");
      const job = { name: "stderr", args: [checkFile, ...flags], input };
      const expected = isCompared ? runReference(job) : undefined;
      if (mustParse && expected?.exitCode === 2) return { difference: `not well formed: ${expected.stderr}` };
      // LLVM overflows its stack on some back-references, and then there is nothing to compare with.
      if (expected && expected.exitCode !== null) return verdictOf(await difference(job, expected));
      await runOurs(job);
      return "uncompared";
    },
  };
}

function oneByOne(name: string, weight: number, calls: (seed: number, count: number) => Call[]): Subject {
  const trial = (call: Call, index: number): Trial =>
    trialOf(call, JSON.stringify(call), index % comparedOneIn === 0);
  return { name, weight, batchSize: 1000, run: (seed, count) => runTrials(calls(seed, count).map(trial)) };
}

function singlePatterns(pattern: (random: Random) => string): (seed: number, count: number) => Call[] {
  return (seed, count) => {
    const random = new Random(seed);
    return Array.from({ length: count }, () => ({
      checks: `CHECK: ${pattern(random)}\n`,
      input: generatedInput(random),
      flags: [...tracing, ...random.pick(matchingFlags)],
    }));
  };
}

/** A difference is narrowed down by halves, to the sections that have it. */
async function compareSections(sections: readonly Section[], flags: readonly string[]): Promise<Batch> {
  const size = sections.length;
  const joined = (part: keyof Section): ByteString => sections.map((section) => section[part]).join("");
  const call = { checks: joined("checks"), input: joined("input"), flags, mustParse: true };
  const description = `${size} from ${JSON.stringify({ ...sections[0], flags })}`;
  const whole = await runTrials([{ ...trialOf(call, description, true), size }]);
  if (whole.failures.length === 0 || size === 1) return whole;
  const failures: string[] = [];
  for (const half of [sections.slice(0, size >> 1), sections.slice(size >> 1)])
    failures.push(...(await compareSections(half, flags)).failures);
  return failures.length > 0 ? { ...whole, failures } : whole;
}

/** Well-formed patterns share a file, each under a label of its own, so that all are compared. */
function underLabels(
  name: string,
  weight: number,
  makers: Record<"pattern" | "input", (random: Random) => string>,
  definitions: readonly string[] = [],
): Subject {
  const run: Subject["run"] = async (seed, count) => {
    const random = new Random(seed);
    const flags = [...tracing, ...definitions, ...random.pick(matchingFlags)];
    const sections = Array.from({ length: count }, () => ({
      checks: `CHECK: ${makers.pattern(random)}\nCHECK-LABEL: ~\n`,
      input: `${makers.input(random)}\n~`,
    }));
    return compareSections(sections, flags);
  };
  return { name, weight, batchSize: 500, run };
}

export const regexes = underLabels("regexes", 150, {
  pattern: (random) => generatedPattern(random, false),
  input: generatedInput,
});

export const numericExpressions = underLabels(
  "numbers",
  250,
  { pattern: numericPattern, input: numericInput },
  numericDefinitions,
);

export const backreferences = oneByOne(
  "back-references",
  25,
  singlePatterns((random) => generatedPattern(random, true)),
);

export const jumbledRegexes = oneByOne("jumbled-regexes", 75, singlePatterns(jumbledPattern));

export const checkFiles = oneByOne("check-files", 75, (seed, numRuns) =>
  fc
    .sample(fc.tuple(arbitraries.checkFiles, arbitraries.inputs, arbitraries.options), { seed, numRuns })
    .map(([checks, input, flags]) => ({ checks: encodeText(checks), input: encodeText(input), flags })),
);
