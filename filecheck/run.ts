import { constants } from "node:buffer";
import { withoutByteOrderMark, type ByteString } from "../support/bytes.ts";
import { Source } from "../support/source.ts";
import { canonicalText, describeUtf16, isUtf16 } from "./canonical-text.ts";
import { verify, type Verdict } from "./match/verify.ts";
import type { Settings } from "./settings.ts";
import { SetupError, setupError, type Problem } from "./setup-error.ts";
import { CheckFile } from "./syntax/check-file.ts";
import { rejectIncompleteDefinitions } from "./syntax/definitions.ts";
import { choosePrefixes } from "./syntax/prefixes.ts";

export interface NamedFile {
  readonly name: ByteString;
  /** Gives the content when it is needed, or throws a `SetupError`. */
  readonly read: () => Uint8Array;
}

/** A run that waits for its input. */
export interface Prepared {
  readonly checks: CheckFile;
  readonly settings: Settings;
  readonly problems: readonly Problem[];
}

/** The result of matching, with all that a report needs to explain it. */
export interface Comparison extends Verdict {
  readonly checks: CheckFile;
  readonly input: Source;
  readonly settings: Settings;
}

export interface FileCheckRun {
  readonly exitCode: 0 | 1 | 2;
  readonly problems: readonly Problem[];
  /** Undefined if a problem kept the run from getting that far. */
  readonly comparison?: Comparison;
}

const byteOrderMark = "\xef\xbb\xbf";

function readText(file: NamedFile, { strictWhitespace }: Settings): ByteString {
  const data = file.read();
  if (data.length > constants.MAX_STRING_LENGTH) {
    throw setupError(`FileCheck error: '${file.name}' is larger than ${constants.MAX_STRING_LENGTH} bytes.`);
  }
  return canonicalText(data, strictWhitespace);
}

/** A byte-order mark is not part of the input's first line, unless the checks look for one. */
function withoutIncidentalMark(text: ByteString, { source }: CheckFile, settings: Settings): ByteString {
  if (!text.startsWith(byteOrderMark)) return text;
  const patterns = [withoutByteOrderMark(source.text), ...settings.implicitCheckNot, ...settings.definitions];
  return patterns.some((pattern) => pattern.includes(byteOrderMark)) ? text : withoutByteOrderMark(text);
}

function readInput(file: NamedFile, checks: CheckFile, settings: Settings, commandLine?: ByteString): Source {
  try {
    const text = withoutIncidentalMark(readText(file, settings), checks, settings);
    if (text !== "" || settings.allowEmpty) return new Source(file.name, text);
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
    const source = new Source(checkFile.name, readText(checkFile, settings));
    if (isUtf16(source.text)) throw setupError(`FileCheck error: ${describeUtf16(source.name)}`);
    return { checks: new CheckFile(source, prefixes, settings, problems), settings, problems };
  } catch (error) {
    return endedBy(error, problems);
  }
}

/** The second half. `commandLine` is quoted if the input is empty. */
export function compare(
  { checks, settings, problems }: Prepared,
  inputFile: NamedFile,
  commandLine?: ByteString,
): FileCheckRun {
  try {
    const input = readInput(inputFile, checks, settings, commandLine);
    const { passed, events } = verify(checks, input.text, settings);
    return { exitCode: passed ? 0 : 1, problems, comparison: { passed, events, checks, input, settings } };
  } catch (error) {
    return endedBy(error, problems);
  }
}
