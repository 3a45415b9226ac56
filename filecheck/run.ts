import type { ByteString } from "../support/bytes.ts";
import { Source } from "../support/source.ts";
import { readChecks, readInput, type NamedFile } from "./files.ts";
import type { InputText } from "./match/input-text.ts";
import { verify, type Verdict } from "./match/verify.ts";
import type { Settings } from "./settings.ts";
import { SetupError, setupError, type Problem } from "./setup-error.ts";
import { CheckFile } from "./syntax/check-file.ts";
import { rejectIncompleteDefinitions } from "./syntax/definitions.ts";
import { choosePrefixes } from "./syntax/prefixes.ts";

/** A run that waits for its input. */
interface Prepared {
  readonly checks: CheckFile;
  readonly settings: Settings;
  readonly problems: readonly Problem[];
}

/** The result of matching, with all that a report needs to explain it. */
export interface Comparison extends Verdict {
  readonly checks: CheckFile;
  /** Made on demand, since a run that passes seldom needs its input as one string. */
  readonly input: () => Source;
  readonly settings: Settings;
}

export interface FileCheckRun {
  readonly exitCode: 0 | 1 | 2;
  readonly problems: readonly Problem[];
  /** Undefined if a problem kept the run from getting that far. */
  readonly comparison?: Comparison;
}

function readUsableInput(
  file: NamedFile,
  { checks, settings }: Prepared,
  commandLine?: ByteString,
): InputText {
  try {
    const input = readInput(file, checks.source, settings);
    if (input.length > 0 || settings.allowEmpty) return input;
    const quoted = commandLine === undefined ? "" : `\nFileCheck command line:  ${commandLine}`;
    throw setupError(`FileCheck error: '${file.name}' is empty.${quoted}`);
  } catch (error) {
    // An error in the check file takes precedence.
    checks.finish();
    throw error;
  }
}

function endedBy(error: unknown, earlier: readonly Problem[]): FileCheckRun {
  if (!(error instanceof SetupError)) throw error;
  return { exitCode: error.exitCode, problems: [...earlier, ...error.problems] };
}

/** The first half of a run. It needs no input, so a bad check file is reported without waiting for one. */
export function prepare(checkFile: NamedFile, settings: Settings): Prepared | FileCheckRun {
  const problems: Problem[] = [];
  try {
    rejectIncompleteDefinitions(settings.definitions);
    const prefixes = choosePrefixes(settings);
    const source = readChecks(checkFile, settings);
    return { checks: new CheckFile(source, prefixes, settings, problems), settings, problems };
  } catch (error) {
    return endedBy(error, problems);
  }
}

/** The second half. `commandLine` is quoted if the input is empty. */
export function compare(prepared: Prepared, inputFile: NamedFile, commandLine?: ByteString): FileCheckRun {
  const { checks, settings, problems } = prepared;
  try {
    const text = readUsableInput(inputFile, prepared, commandLine);
    const { passed, events } = verify(checks, text, settings);
    let source: Source | undefined;
    const input = (): Source => (source ??= new Source(inputFile.name, text.whole()));
    return { exitCode: passed ? 0 : 1, problems, comparison: { passed, events, checks, input, settings } };
  } catch (error) {
    return endedBy(error, problems);
  }
}
