// Works out which files each test depends on, without running it.
import { readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { isFolder } from "../../support/file-kinds.ts";
import { isWithin } from "../../support/paths.ts";
import { splitArguments } from "../../support/response-files.ts";
import { isSystemError } from "../../support/system-error.ts";
import { sourcePath, testName, type Test } from "../config/suite.ts";
import { scriptOf } from "../lint/script-of.ts";
import { findProgram } from "../process/find-program.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import { programIndex } from "../shell/prefixes.ts";

export interface PlannedTest {
  readonly name: string;
  readonly source: string;
  /** Itself, its configuration, and the programs and files that its commands name. Some may not exist yet. */
  readonly files: readonly string[];
}

export interface Plan {
  readonly tests: readonly PlannedTest[];
  /** Where a new test or input may appear. */
  readonly folders: readonly string[];
}

const configName = /^(?:tslit\.config\.[cm]?[jt]s|[\w-]+(?:\.site|\.local)?\.cfg(?:\.py)?)$/;
/** A test's own output is nothing to run it again for. */
const writes = /^(?:\d?>+|&>+|-o|touch|tee)$/;

function orNothing<Item>(list: () => Item[]): Item[] {
  try {
    return list();
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

function memoized<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.set(key, result);
    return result;
  };
}

class Planner {
  private readonly sources: ReadonlySet<string>;

  constructor(tests: readonly Test[]) {
    this.sources = new Set(tests.map(sourcePath));
  }

  /** A change of a link's target shows only in the target. */
  private readonly withTarget = memoized((path) => [path, ...orNothing(() => [realpathSync(path)])]);

  private readonly configsAbove: (folder: string) => string[] = memoized((folder) => {
    const names = orNothing(() => readdirSync(folder));
    const configs = names.filter((name) => configName.test(name));
    // A Python configuration may import its neighbours.
    const helpers = configs.some((name) => name.includes(".cfg"))
      ? names.filter((name) => name.endsWith(".py"))
      : [];
    const own = [...configs, ...helpers]
      .map((name) => join(folder, name))
      .filter((path) => !this.sources.has(path));
    return folder === dirname(folder) ? own : [...own, ...this.configsAbove(dirname(folder))];
  });

  plan(test: Test): PlannedTest {
    const { source, cwd } = pathsOf(test);
    const configs = [...this.configsAbove(dirname(source)), ...this.configsAbove(cwd)];
    const files = [source, ...configs, ...this.namedFiles(test)].flatMap(this.withTarget);
    return { name: testName(test), source, files: [...new Set(files)] };
  }

  private namedFiles(test: Test): string[] {
    const { cwd, tempBase } = pathsOf(test);
    const commands = (scriptOf(test) ?? []).flatMap(({ command }) => command.split(/\|&?|&&|;/));
    const named = commands.flatMap((command) => {
      const words = splitArguments(command.replace(/(\d?>+|<)/g, " $1 "));
      const program = words[programIndex(words)];
      const paths = words.flatMap((word, index) =>
        writes.test(words[index - 1] ?? "") ? [] : (/^(?:[-\w]*=|@|-\w)?(\/.*)/.exec(word)?.[1] ?? []),
      );
      return [...(program ? this.programs(program, test, cwd) : []), ...paths];
    });
    return named
      .map((path) => resolve(cwd, path))
      .filter(
        (path) => !isWithin(dirname(tempBase), path) && !/^\/(?:dev|proc)\//.test(path) && !isFolder(path),
      );
  }

  /** A program that is not built yet may turn up anywhere on PATH. */
  private programs(name: string, { config }: Test, cwd: string): string[] {
    if (name.includes("/")) return [name];
    const { PATH = "" } = config.environment;
    const found = findProgram(name, PATH, cwd);
    return found
      ? [found]
      : PATH.split(":")
          .filter(isFolder)
          .map((folder) => join(folder, name));
  }
}

/** An input in a suite's build folder stands for the same place among its sources. */
function foldersOf(inputs: readonly string[], tests: readonly Test[]): string[] {
  const suites = [...new Set(tests.map(({ suite }) => suite))];
  const places = inputs.flatMap((input) => {
    const built = suites.find(({ execRoot }) => isWithin(execRoot, input));
    if (built) return join(built.sourceRoot, relative(built.execRoot, input));
    const below = suites.filter(({ sourceRoot }) => isWithin(input, sourceRoot));
    return below.length > 0 ? below.map(({ sourceRoot }) => sourceRoot) : input;
  });
  const folders = places.map((place) => (isFolder(place) ? place : join(dirname(place), "Inputs")));
  return folders.filter(isFolder).map((folder) => realpathSync(folder));
}

/** `inputs` are the absolute paths that the tests were found from. */
export function planOf(tests: readonly Test[], inputs: readonly string[]): Plan {
  const planner = new Planner(tests);
  return { tests: tests.map((test) => planner.plan(test)), folders: foldersOf(inputs, tests) };
}
