import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { packagePath } from "../../support/package-path.ts";
import { isWithin } from "../../support/paths.ts";
import { execPath, sourcePath, type Test } from "../config/suite.ts";
import { findProgram } from "../process/find-program.ts";
import type { RunOptions } from "../run/options.ts";

function program({ env = process.env, cwd = process.cwd() }: RunOptions): string[] {
  const ours = packagePath("dist/tslit.js");
  const found = findProgram("tslit", env.PATH, cwd);
  if (!found || realpathSync(found) !== realpathSync(ours)) return ["node", ours];
  // npm has put the folder on PATH, and the user's shell has not.
  return found.includes("/node_modules/.bin/") && env.npm_command ? ["npx", "tslit"] : ["tslit"];
}

/** A suite that was reached through its build folder has to be reached that way again. */
function pathOf(test: Test, { paths, cwd = process.cwd() }: RunOptions): string {
  const inputs = paths.map((input) => resolve(cwd, input));
  const [source, built] = [sourcePath(test), execPath(test)];
  const isNamed = (path: string): boolean => inputs.some((input) => isWithin(input, path));
  const path = isNamed(built) && !isNamed(source) ? built : source;
  return isWithin(cwd, path) ? relative(cwd, path).replace(/^[-@]/, "./$&") : path;
}

/** The words of a command that runs one test as this run did. */
export function repeatCommand(test: Test, options: RunOptions): string[] {
  const { params = {}, extraPath = [], configPrefix, timeout, bundledTools, externalUtilities } = options;
  return [
    ...program(options),
    ...Object.entries(params).map(([name, value]) => `-D${name}=${value}`),
    ...extraPath.map((folder) => `--path=${folder}`),
    ...(configPrefix === undefined ? [] : [`--config-prefix=${configPrefix}`]),
    ...(timeout ? [`--timeout=${timeout}`] : []),
    ...(bundledTools ? ["--bundled-tools"] : []),
    ...(externalUtilities ? ["--external-utilities"] : []),
    "-v",
    pathOf(test, options),
  ];
}
