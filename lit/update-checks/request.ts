// What the command asks of a worker, and what it gets back. All of it survives JSON.
import type { Programs } from "./adapt-command.ts";
import type { FormatChoice } from "./format-options.ts";

export const modeNames = ["opt", "llc", "mir", "analyze", "mc", "cc", "mlir", "generic"] as const;

export type ModeName = (typeof modeNames)[number];

export interface UpdateRequest {
  /** By default, each file's own. */
  readonly mode?: ModeName;
  /** A file's own options come after these, and win. */
  readonly choices?: readonly FormatChoice[];
  /** What to run in place of some tools, by their names. */
  readonly programs?: Programs;
  /** A folder for drafts, which its owner removes. By default, the system's. */
  readonly scratch?: string;
  readonly updateOnly?: boolean;
  readonly forceUpdate?: boolean;
  readonly resetsNames?: boolean;
  /** Changes no file. */
  readonly isDryRun?: boolean;
  readonly wantsDiff?: boolean;
}

export interface UpdateResult {
  /** In a dry run, "changed" means that the file is out of date. */
  readonly status: "unchanged" | "changed" | "skipped" | "failed";
  /** Why the file was skipped or has failed. */
  readonly reason?: string;
  readonly line?: number;
  readonly warnings?: readonly string[];
  /** The hunks of a unified diff, as bytes. */
  readonly diff?: string;
}
