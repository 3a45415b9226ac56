// Compares one call of FileCheck with LLVM's, and tells the differences that docs/compatibility.md lists from the rest.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ByteString } from "../../support/bytes.ts";
import { firstDifference, runOurs, runReference, type Job, type Outcome } from "../filecheck/runs.ts";
import { scratchFolder } from "../setup.ts";
import { verdictOf, type Verdict } from "./batch.ts";

export interface Call {
  readonly checks: ByteString;
  readonly input: ByteString;
  readonly flags: readonly string[];
}

const checkFile = join(scratchFolder(), "check.txt");

/** The job is good until the next is made. */
export function jobFor({ checks, input, flags }: Call): Job {
  writeFileSync(checkFile, checks, "latin1");
  return { name: "", args: [checkFile, ...flags], input };
}

/** LLVM takes minutes over some back-references. */
export function runReferenceBriefly(job: Job): Outcome {
  return runReference(job, 5);
}

/**
 * Each of these mends one of LLVM's listed faults, by adding a part that cannot match, since no input has a `%`.
 * The pattern means the same, so if LLVM then finds what we did, the fault was LLVM's.
 */
const remedies = {
  // LLVM passes no more anchors at one place than are written, and takes a line's before a word's.
  anchors: (pattern: ByteString): ByteString =>
    `${pattern.replace(/((?:\[\[:[<>]:\]\])+)([$^]+)/g, "$2$1")}{{(%${"^$".repeat(40)})?}}`,
  // LLVM takes a match to start where its automaton was last as it began. With this under way, it never is again.
  // Its group would renumber those that a `\1` counts.
  lateStart: (pattern: ByteString): ByteString =>
    /\\\d/.test(pattern) ? pattern : `{{([[:print:][:space:]]+%)?}}${pattern}`,
};

/** The exit code, and where the matches and captures lie. The guess at an intended match depends on the spelling. */
function findingsOf({ exitCode, stderr }: Outcome): string {
  return [exitCode, ...(stderr.match(/^<stdin>:\S+ note: (?!possible intended).*\n.*\n.*/gm) ?? [])].join(
    "\n",
  );
}

function isListed(call: Call, ours: Outcome, theirs: Outcome): boolean {
  if (ours.exitCode === 2) return false;
  if (theirs.exitCode === 2)
    return theirs.stderr.includes("error: Can't back-reference more than 9 variables");
  const { anchors, lateStart } = remedies;
  const differs = (outcome: Outcome): boolean => findingsOf(outcome) !== findingsOf(ours);
  return (
    differs(theirs) &&
    [anchors, lateStart, (pattern: ByteString) => lateStart(anchors(pattern))].some((remedy) => {
      const checks = call.checks.replace(/(?<=^CHECK: *)\S(?:.*\S)?/, remedy);
      return !differs(runReferenceBriefly(jobFor({ ...call, checks })));
    })
  );
}

export async function compareCall(call: Call): Promise<Verdict> {
  const job = jobFor(call);
  const [ours, theirs] = [await runOurs(job), runReferenceBriefly(job)];
  // LLVM hangs or overflows its stack on some back-references, and then there is nothing to compare with.
  if (theirs.exitCode === null) return "uncompared";
  const difference = firstDifference(ours, theirs);
  return difference !== undefined && isListed(call, ours, theirs) ? "listed" : verdictOf(difference);
}

/** The call with one flag, or one stretch of a file, left out. Long stretches come first. */
function* smallerCalls(call: Call): Generator<Call> {
  for (const index of call.flags.keys()) yield { ...call, flags: call.flags.toSpliced(index, 1) };
  for (const part of ["input", "checks"] as const) {
    const text = call[part];
    // The last line feed stays: without it, LLVM has a listed fault of another kind.
    for (const length of [16, 8, 4, 3, 2, 1]) {
      for (let start = 0; start + length < text.length; start++)
        yield { ...call, [part]: text.slice(0, start) + text.slice(start + length) };
    }
  }
}

/** Compares, and cuts a call with an unlisted difference down to one from which nothing more can be left out. */
export async function isolateDifference(call: Call): Promise<Verdict> {
  const verdict = await compareCall(call);
  if (typeof verdict === "string") return verdict;
  for (const smaller of smallerCalls(call)) {
    if (typeof (await compareCall(smaller)) !== "string") return isolateDifference(smaller);
  }
  return { difference: `cut down to ${JSON.stringify(call)}: ${verdict.difference}` };
}
