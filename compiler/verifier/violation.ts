// A rule is a function that throws at the first thing it finds wrong. The messages are LLVM's.
import type { DebugRecord } from "../ir/debug-record.ts";
import type { MetadataOperand } from "../ir/metadata.ts";
import type { Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";

/** Text that is shown as it is, where a plain string would be taken for metadata. */
interface Verbatim {
  readonly text: string;
}

/** What a message is about. Each is shown on a line of its own. */
export type Subject = Value | Type | MetadataOperand | DebugRecord | Verbatim | undefined;

export class Violation extends Error {
  readonly subjects: readonly Subject[];
  /** Bad debug info can be stripped, and then the module is good. */
  readonly inDebugInfo: boolean;

  constructor(message: string, subjects: readonly Subject[], inDebugInfo = false) {
    super(message);
    this.subjects = subjects;
    this.inDebugInfo = inDebugInfo;
  }
}

export function fail(message: string, ...subjects: Subject[]): never {
  throw new Violation(message, subjects);
}

export function check(condition: unknown, message: string, ...subjects: Subject[]): asserts condition {
  if (!condition) throw new Violation(message, subjects);
}

export function checkDebugInfo(
  condition: unknown,
  message: string,
  ...subjects: Subject[]
): asserts condition {
  if (!condition) throw new Violation(message, subjects, true);
}
