import type { Builtin } from "./builtin.ts";
import { cat } from "./cat.ts";
import { diff } from "./diff.ts";
import { echo } from "./echo.ts";
import { mkdir, rm } from "./files.ts";
import { cd, exportVariable, popd, pushd, ulimit, umask } from "./session.ts";

interface BuiltinEntry {
  readonly prepare: Builtin;
  /** lit starts a process for it, so `env` and `not --crash` may call it. */
  readonly isProgramInLit?: boolean;
}

export const builtins: ReadonlyMap<string, BuiltinEntry> = new Map<string, BuiltinEntry>([
  [":", { prepare: () => () => 0 }],
  ["@echo", { prepare: echo }],
  ["cat", { prepare: cat, isProgramInLit: true }],
  ["cd", { prepare: cd }],
  ["diff", { prepare: diff, isProgramInLit: true }],
  ["echo", { prepare: echo }],
  ["export", { prepare: exportVariable }],
  ["mkdir", { prepare: mkdir }],
  ["popd", { prepare: popd }],
  ["pushd", { prepare: pushd }],
  ["rm", { prepare: rm }],
  ["ulimit", { prepare: ulimit }],
  ["umask", { prepare: umask }],
]);
