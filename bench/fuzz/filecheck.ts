// Our FileCheck must give LLVM's exit code and the same bytes on stderr.
import fc from "fast-check";
import { encodeText, type ByteString } from "../../support/bytes.ts";
import * as arbitraries from "../../test/filecheck/arbitraries.ts";
import { numericDefinitions, numericInput, numericPattern } from "../filecheck/generated-numbers.ts";
import { generatedInput, generatedPattern, jumbledPattern } from "../filecheck/generated-patterns.ts";
import { Random } from "../filecheck/random.ts";
import { firstDifference, runOurs } from "../filecheck/runs.ts";
import { runTrials, sumOf, verdictOf, type Batch, type Subject, type Trial, type Verdict } from "./batch.ts";
import { isolateDifference, jobFor, runReferenceBriefly, type Call } from "./filecheck-calls.ts";

type Section = Pick<Call, "checks" | "input">;

/** With `-v`, stderr shows where each match and capture lies. */
const tracing = ["-v", "--dump-input=never"];
const matchingFlags = [[], [], [], ["--ignore-case"], ["--match-full-lines"], ["--strict-whitespace"]];
/** Of the inputs that need a run of LLVM's FileCheck each, one in this many gets it. */
const comparedOneIn = 25;

function comparing(call: Call): Trial {
  return { description: JSON.stringify(call), attempt: () => isolateDifference(call) };
}

function onlyRunning(call: Call): Trial {
  return { description: JSON.stringify(call), attempt: () => runOurs(jobFor(call)).then(() => "uncompared") };
}

function oneByOne(name: string, weight: number, calls: (seed: number, count: number) => Call[]): Subject {
  const trial = (call: Call, index: number): Trial =>
    (index % comparedOneIn === 0 ? comparing : onlyRunning)(call);
  return { name, weight, batchSize: 1000, run: (seed, count) => runTrials(calls(seed, count).map(trial)) };
}

function jumbledCalls(seed: number, count: number): Call[] {
  const random = new Random(seed);
  return Array.from({ length: count }, () => ({
    checks: `CHECK: ${jumbledPattern(random)}\n`,
    input: generatedInput(random),
    flags: [...tracing, ...random.pick(matchingFlags)],
  }));
}

/** Anything but agreement on all of them is narrowed down by halves, to the sections that cause it. */
async function compareSections(sections: readonly Section[], flags: readonly string[]): Promise<Batch> {
  const size = sections.length;
  if (size === 1) return runTrials([comparing({ ...sections[0], flags })]);

  const joined = (part: keyof Section): ByteString => sections.map((section) => section[part]).join("");
  const attempt = async (): Promise<Verdict> => {
    const job = jobFor({ checks: joined("checks"), input: joined("input"), flags });
    const expected = runReferenceBriefly(job);
    // A pattern that is refused would hide the rest.
    const isUsable = expected.exitCode === 0 || expected.exitCode === 1;
    return isUsable ? verdictOf(firstDifference(await runOurs(job), expected)) : "uncompared";
  };
  const description = `${size} from ${JSON.stringify({ ...sections[0], flags })}`;
  const whole = await runTrials([{ description, size, attempt }]);
  if (whole.compared === size && whole.failures.length === 0) return whole;

  const halves = sumOf([
    await compareSections(sections.slice(0, size >> 1), flags),
    await compareSections(sections.slice(size >> 1), flags),
  ]);
  const isExplained = whole.failures.length === 0 || halves.listed + halves.failures.length > 0;
  return isExplained ? halves : whole;
}

/** Well-formed patterns share a file, each under a label of its own, so that all are compared. */
function underLabels(
  name: string,
  weight: number,
  makers: Record<"pattern" | "input", (random: Random) => string>,
  { definitions = [], batchSize = 500 }: { definitions?: readonly string[]; batchSize?: number } = {},
): Subject {
  const run: Subject["run"] = async (seed, count) => {
    const random = new Random(seed);
    const flags = [...tracing, ...definitions, ...random.pick(matchingFlags)];
    // A label that must fill its line cannot have the next section's text after it.
    const opening = flags.includes("--match-full-lines") ? "\n" : "";
    const sections = Array.from({ length: count }, () => ({
      checks: `CHECK: ${makers.pattern(random)}\nCHECK-LABEL: ~\n`,
      input: `${opening}${makers.input(random)}\n~`,
    }));
    return compareSections(sections, flags);
  };
  return { name, weight, batchSize, run };
}

export const regexes = underLabels("regexes", 150, {
  pattern: (random) => generatedPattern(random, false),
  input: generatedInput,
});

export const numericExpressions = underLabels(
  "numbers",
  250,
  { pattern: numericPattern, input: numericInput },
  { definitions: numericDefinitions },
);

export const backreferences = underLabels(
  "back-references",
  25,
  { pattern: (random) => generatedPattern(random, true), input: generatedInput },
  { batchSize: 50 },
);

export const jumbledRegexes = oneByOne("jumbled-regexes", 75, jumbledCalls);

export const checkFiles = oneByOne("check-files", 75, (seed, numRuns) =>
  fc
    .sample(fc.tuple(arbitraries.checkFiles, arbitraries.inputs, arbitraries.options), { seed, numRuns })
    .map(([checks, input, flags]) => ({ checks: encodeText(checks), input: encodeText(input), flags })),
);
