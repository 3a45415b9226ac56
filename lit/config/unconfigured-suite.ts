import { basename } from "node:path";
import { findProgram } from "../process/find-program.ts";
import { bundledCompilers } from "../tools/settings.ts";
import { readyConfig, withBundledCompilers } from "./defaults.ts";
import { registeredTargetFeatures } from "./llvm-targets.ts";
import { privateExecRoot } from "./private-folder.ts";
import type { LoadedSuite, Scope } from "./scope.ts";
import type { Session } from "./session.ts";

export interface UnconfiguredSuite extends LoadedSuite {
  /** Says what was assumed, so that nobody tests the wrong compiler unawares. */
  readonly note: string;
}

/** The suite of a folder that has no configuration. Our compilers stand in only for those that PATH lacks. */
export function unconfiguredSuite(sourceRoot: string, session: Session): UnconfiguredSuite {
  const { bundledTools, cwd } = session.options;
  const base = readyConfig(session);
  const compilers = bundledCompilers.map((name) => ({
    name,
    program: bundledTools ? undefined : findProgram(name, base.environment.PATH, cwd),
  }));
  const ours = compilers.flatMap(({ name, program }) => (program ? [] : [name]));
  const choices = compilers.flatMap(({ program }) => program ?? []);
  if (ours.length > 0) choices.push(`the bundled ${ours.join(", ")}`);

  const llc = compilers.find(({ name }) => name === "llc")?.program;
  const features = [...base.features, ...(llc ? registeredTargetFeatures(llc, base.environment) : [])];
  const scope: Scope = { config: withBundledCompilers({ ...base, features }, ours), enter: () => scope };
  return {
    suite: {
      name: basename(sourceRoot) || sourceRoot,
      sourceRoot,
      execRoot: privateExecRoot(session, sourceRoot),
    },
    outerScope: scope,
    locate: (relativePath) => relativePath,
    note: `no configuration found, so every file with a RUN line is a test; using ${choices.join(", ")}`,
  };
}
