// Turns the check file and the input into the text that is matched.
import { byteOrderMark, withoutByteOrderMark, type ByteString } from "../support/bytes.ts";
import { largestFile } from "../support/read-whole.ts";
import { Source } from "../support/source.ts";
import { carriageReturn } from "./ascii.ts";
import { canonicalize } from "./canonical-text.ts";
import { InputText } from "./match/input-text.ts";
import type { Settings } from "./settings.ts";
import { setupError } from "./setup-error.ts";

export interface NamedFile {
  readonly name: ByteString;
  /** Gives the content when it is needed, or throws a `SetupError`. */
  readonly read: () => Buffer;
  /** Whether the content may be overwritten, which saves a copy. */
  readonly isDisposable?: boolean;
}

function readCanonical({ name, read, isDisposable }: NamedFile, { strictWhitespace }: Settings): Buffer {
  const data = read();
  if (data.length > largestFile)
    throw setupError(`FileCheck error: '${name}' is larger than ${largestFile} bytes.`);
  if (strictWhitespace && !data.includes(carriageReturn)) return data;
  return canonicalize(data, isDisposable ? data : Buffer.allocUnsafe(data.length), strictWhitespace);
}

export function readChecks(file: NamedFile, settings: Settings): Source {
  return new Source(file.name, readCanonical(file, settings).toString("latin1"));
}

function looksForMark(checks: Source, { implicitCheckNot, definitions }: Settings): boolean {
  const patterns = [withoutByteOrderMark(checks.text), ...implicitCheckNot, ...definitions];
  return patterns.some((pattern) => pattern.includes(byteOrderMark));
}

/** A byte-order mark is not part of the input's first line, unless the checks look for one. */
export function readInput(file: NamedFile, checks: Source, settings: Settings): InputText {
  const bytes = readCanonical(file, settings);
  const hasMark = bytes.toString("latin1", 0, byteOrderMark.length) === byteOrderMark;
  return new InputText(
    hasMark && !looksForMark(checks, settings) ? bytes.subarray(byteOrderMark.length) : bytes,
  );
}
