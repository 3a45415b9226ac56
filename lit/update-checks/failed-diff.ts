// Refreshes the expected side of a failing `diff`, by the rules and in the words of lit 22.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { decodeText, toBytes } from "../../support/bytes.ts";
import { linesWithEndings, withFinalNewline } from "../../support/lines.ts";
import type { Runnable } from "../script/prepare.ts";
import { partMarker } from "../tools/split-file.ts";
import { readRunLine } from "./run-lines.ts";

function withoutOptions(words: readonly string[]): string[] {
  return words.filter((word) => !word.startsWith("-"));
}

/** Where `split-file` has put the test's own parts. */
function splitFolder(testPath: string, { lines, cwd }: Runnable): string | undefined {
  const stages = lines.flatMap((line) => readRunLine(line, testPath, cwd).stages);
  const operands = stages
    .filter(({ tool }) => tool === "split-file")
    .map(({ words }) => withoutOptions(words.slice(1)).map((word) => resolve(cwd, word)));
  return operands.find(([input]) => input === testPath)?.[1];
}

/** A test as its text before the first part, and then each part with its marker line. */
class SplitTest {
  private readonly path: string;
  private readonly folder: string | undefined;
  private readonly lines: string[];

  constructor(path: string, script: Runnable) {
    this.path = path;
    this.folder = splitFolder(path, script);
    this.lines = linesWithEndings(readFileSync(path, "latin1"));
  }

  /** The index of the marker line of the part that a file was made from, or -1. */
  markerOf(file: string): number {
    return this.lines.findIndex((line) => {
      const name = partMarker.exec(line)?.[2];
      return (
        this.folder !== undefined && name !== undefined && resolve(this.folder, decodeText(name)) === file
      );
    });
  }

  replacePart(marker: number, content: string): void {
    const next = this.lines.findIndex((line, index) => index > marker && partMarker.test(line));
    const after = next < 0 ? content : withFinalNewline(content) + this.lines.slice(next).join("");
    writeFileAtomically(
      this.path,
      toBytes(withFinalNewline(this.lines.slice(0, marker + 1).join("")) + after),
    );
  }
}

/** Says what was done, or nothing if the command is not a `diff` of two files. */
export function refreshExpectedFile(
  words: readonly string[],
  testPath: string,
  script: Runnable,
): string | undefined {
  const [command, ...names] = withoutOptions(words);
  if (command !== "diff" || names.length !== 2) return undefined;
  const test = new SplitTest(testPath, script);
  const sides = names.map((name) => {
    const path = resolve(script.cwd, name);
    return { name, path, marker: test.markerOf(path) };
  });
  // The first sign that only one side shows marks it as the expected one.
  const expected = [
    sides.filter(({ marker }) => marker >= 0),
    sides.filter(({ name }) => name.endsWith(".expected")),
    sides.filter(({ name }) => !name.includes(".tmp")),
  ].find((shown) => shown.length === 1)?.[0];
  if (!expected) return `update-diff-test: could not deduce source and target from ${names.join(" and ")}`;

  const actual = sides[1 - sides.indexOf(expected)];
  const content = readFileSync(actual.path);
  if (expected.marker < 0) writeFileAtomically(expected.path, content);
  else test.replacePart(expected.marker, content.toString("latin1"));
  return `update-diff-test: copied ${actual.name} to ${expected.marker < 0 ? expected.name : `slice in ${testPath}`}`;
}
