import type { Tool } from "../../support/tool.ts";
import type { ToolModule } from "../config/suite.ts";

export const bundledCompilers = ["opt", "llc", "clspv-opt"] as const;

export type BundledCompiler = (typeof bundledCompilers)[number];

/** Decides which commands run in process. */
export interface ToolSettings {
  /** The caller's own tools, which come before all others. They touch no process state, so need no view of it. */
  readonly overrides?: Readonly<Record<string, Tool>>;
  /** The configuration's tools, which come before ours. */
  readonly configured?: Readonly<Record<string, Tool>>;
  /** Where `configured` came from, so that another process can load them too. */
  readonly configuredIn?: ToolModule;
  /** The compilers whose bare names mean ours. */
  readonly bundled?: readonly BundledCompiler[];
  /** Makes FileCheck, count and split-file the programs on PATH. */
  readonly externalUtilities?: boolean;
  /** Paths that stand for a bare name, as when `lit.llvm` has looked up FileCheck by default. */
  readonly aliases?: Readonly<Record<string, string>>;
}
