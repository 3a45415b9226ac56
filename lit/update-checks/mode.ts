import type { ByteString } from "../../support/bytes.ts";
import type { Substitution, TestConfig } from "../config/suite.ts";
import type { CheckRun } from "./capture.ts";
import type { CheckLines } from "./check-lines.ts";
import type { Format, FormatOption } from "./format-options.ts";
import type { Stage } from "./run-lines.ts";
import type { TestFile } from "./test-file.ts";
import type { TestShell } from "./test-shell.ts";

export interface SourceLine {
  readonly text: ByteString;
  /** Counts from 0. */
  readonly index: number;
  readonly format: Format;
}

/** All that a mode is given to write one file. */
export interface Job {
  readonly path: string;
  readonly config: TestConfig;
  readonly source: readonly SourceLine[];
  /** The format at the top of the file. */
  readonly format: Format;
  readonly comment: string;
  readonly note: ByteString;
  readonly runs: readonly CheckRun[];
  /** Recognises the checks of those runs. */
  readonly checks: CheckLines;
  readonly shell: TestShell;
  readonly resetsNames: boolean;
  /** Set for a second try, when the usual checks have failed: correctness then comes before looks. */
  readonly isRepair: boolean;
  warn(message: string): void;
}

/** A kind of output, and the way to check it. */
export interface Mode {
  /** What the NOTE line says wrote the checks. */
  readonly generator: string;
  /** The options that the NOTE line records before the shared ones, in its order. */
  readonly options: readonly FormatOption[];
  /** The tool whose output is checked. Without one, any will do. */
  readonly tool?: RegExp;
  /** Whether a pipeline into FileCheck is one that the mode is made for. By default, its tool comes last. */
  accepts?(stages: readonly Stage[], isTool: (stage: Stage) => boolean): boolean;
  /** Applied after the configuration's. */
  substitutions?(shell: TestShell, lines: readonly ByteString[]): Promise<Substitution[]>;
  comment(path: string, lines: readonly ByteString[]): string;
  /** Whether the output may differ from run to run, so that the tools run again. */
  mayVary?(run: CheckRun): boolean;
  /** The same, for when the tools read the test and its lines have moved. */
  mayFollowFile?(run: CheckRun, file: TestFile): boolean;
  /** Set if the output always follows the file's lines. New checks are then verified on a copy that has them. */
  readonly verifiesOnCopy?: boolean;
  /** The file's new lines. Throws an `UpdateError`. */
  generate(job: Job): ByteString[] | Promise<ByteString[]>;
}
