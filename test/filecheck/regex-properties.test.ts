// Compares the matcher with POSIX's rules applied by brute force, on a syntax that JavaScript shares.
import fc from "fast-check";
import t from "tap";
import { Matcher, parseRegex, RegexSyntaxError, type Piece } from "../../filecheck/regex/index.ts";

const atom = fc.constantFrom("a", "b", "a", "b", " ", ".", "[ab]", "[a-c]", "[\n ]", "B");
const quantifier = fc.constantFrom("", "", "*", "+", "?");
const run = fc.tuple(atom, fc.oneof(quantifier, fc.constantFrom("{2}", "{0,2}", "{1,3}", "{2,}")));
const simplePart = fc.oneof(
  { arbitrary: run.map((pair) => pair.join("")), weight: 9 },
  fc.constantFrom("^", "$"),
);
const word = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: 3 });

function groupOf(branch: fc.Arbitrary<string>) {
  const branches = fc.array(branch, { minLength: 2, maxLength: 3 });
  return fc.tuple(branches, quantifier).map(([items, suffix]) => `(${items.join("|")})${suffix}`);
}

function branchOf(part: fc.Arbitrary<string>) {
  return fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
}

const anyPart = fc.oneof(simplePart, groupOf(branchOf(fc.oneof(simplePart, groupOf(word)))));
const line = fc.string({ unit: fc.constantFrom(..."aaabbb Ac\n".split("")), maxLength: 14, size: "max" });

/** Every end of a match of the source at `start`, longest first. */
function endsOf(source: string, text: string, start: number, ignoreCase: boolean) {
  const ends = [];
  for (let end = text.length; end >= start; end--) {
    const regex = new RegExp(`(?:${source})(?=[^]{${text.length - end}}(?![^]))`, ignoreCase ? "imy" : "my");
    regex.lastIndex = start;
    if (regex.test(text)) ends.push(end);
  }
  return ends;
}

/** A number stands for a back-reference to the part with that index. */
type Part = string | number;

/** The bounds of the parts in every match, those with longer early parts first. */
function allWays(parts: Part[], text: string, bounds: number[], ignoreCase: boolean): number[][] {
  const part = parts[bounds.length - 1];
  const position = bounds[bounds.length - 1];
  if (part === undefined) return [bounds];
  const copy = typeof part === "number" ? text.slice(bounds[part], bounds[part + 1]) : "";
  const copyEnds = text.startsWith(copy, position) ? [position + copy.length] : [];
  const ends = typeof part === "number" ? copyEnds : endsOf(part, text, position, ignoreCase);
  return ends.flatMap((end) => allWays(parts, text, [...bounds, end], ignoreCase));
}

function expectedMatch(parts: Part[], text: string, offset: number, ignoreCase: boolean) {
  for (let start = 0; start <= text.length; start++) {
    const [best] = allWays(parts, text, [start], ignoreCase).sort(
      (a, b) => b[parts.length] - a[parts.length],
    );
    if (!best) continue;
    const bounds = best.map((bound) => bound + offset);
    const captures = parts.flatMap((part, index) =>
      typeof part === "string" ? bounds.slice(index, index + 2) : [],
    );
    return { start: bounds[0], end: bounds[parts.length], captures };
  }
  return undefined;
}

function agreesWithBruteForce(patterns: fc.Arbitrary<Part[]>) {
  const property = fc.property(
    patterns,
    line,
    line,
    line,
    fc.boolean(),
    (parts, before, text, after, ignoreCase) => {
      const pieces = parts.map((part): Piece =>
        typeof part === "number"
          ? { kind: "backreference", capture: part }
          : { kind: "capture", regex: parseRegex(part) },
      );
      const found = new Matcher(pieces, ignoreCase).find(
        before + text + after,
        before.length,
        (before + text).length,
      );
      return JSON.stringify(found) === JSON.stringify(expectedMatch(parts, text, before.length, ignoreCase));
    },
  );
  return fc.defaultReportMessage(fc.check(property, { seed: 1, numRuns: 2000 }));
}

const partsFrom = (part: fc.Arbitrary<Part>) => fc.array(part, { minLength: 1, maxLength: 5 });

t.equal(agreesWithBruteForce(partsFrom(simplePart)), undefined, "runs and anchors");
t.equal(agreesWithBruteForce(partsFrom(fc.oneof(simplePart, groupOf(word)))), undefined, "choices of words");
t.equal(agreesWithBruteForce(partsFrom(anyPart)), undefined, "nested groups");

const repeatedRun = fc
  .tuple(run, partsFrom(fc.oneof(simplePart, fc.constantFrom(0, "(c|cc)+"))))
  .map(([first, rest]) => [first.join(""), ...rest, 0]);
t.equal(agreesWithBruteForce(repeatedRun), undefined, "back-references");

t.test("any source is either refused as invalid or can be matched", async (t) => {
  const source = fc.string({ unit: fc.constantFrom(..."ab()[]{}|*+?^$\\.,-:=12\xff".split("")) });
  const property = fc.property(source, line, (regexSource, text) => {
    try {
      const found = new Matcher([{ kind: "capture", regex: parseRegex(regexSource) }]).find(
        text,
        0,
        text.length,
      );
      return !found || (found.captures[0] === found.start && found.captures[1] === found.end);
    } catch (error) {
      return error instanceof RegexSyntaxError;
    }
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 5000 }));
});
