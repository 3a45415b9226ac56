import { realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, parse, sep } from "node:path";
import { execPath, pathUnder, sourcePath, type Test } from "../config/suite.ts";

export interface TestPaths {
  readonly source: string;
  /** Where the commands run. */
  readonly cwd: string;
  /** `%t` without its `.tmp`. */
  readonly tempBase: string;
}

const temporaryFolder = "Output";

/** Goes by the last folder's name alone, since the rest of the path may be escaped. */
export function mayUseTemporaries(command: string): boolean {
  return command.includes(`${temporaryFolder}/`);
}

export function pathsOf(test: Test): TestPaths {
  const path = execPath(test);
  const cwd = dirname(path);
  const { tempRoot } = test.suite;
  const home = tempRoot === undefined ? cwd : dirname(pathUnder(tempRoot, test.pathInSuite));
  return { source: sourcePath(test), cwd, tempBase: pathUnder(home, `${temporaryFolder}/${basename(path)}`) };
}

type PathSubstitution = readonly [key: string, value: (paths: TestPaths) => string];

/** Resolves links as far as the path exists. */
function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return join(resolveLinks(dirname(path)), basename(path));
  }
}

function forwardSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

function spellings(letter: string, path: (paths: TestPaths) => string): PathSubstitution[] {
  return [
    [`%${letter}`, path],
    [`%/${letter}`, (paths) => forwardSlashes(path(paths))],
    [`%{${letter}:real}`, (paths) => resolveLinks(path(paths))],
    [`%{/${letter}:real}`, (paths) => forwardSlashes(resolveLinks(path(paths)))],
    [`%{/${letter}:regex_replacement}`, (paths) => forwardSlashes(path(paths)).replace(/[@&]/g, "\\$&")],
    [`%:${letter}`, (paths) => path(paths).slice(1)],
  ];
}

/** The substitutions that every test has. Each value is worked out only when a command uses it. */
export const pathSubstitutions: readonly PathSubstitution[] = [
  ["%{pathsep}", () => delimiter],
  ["%basename_t", ({ tempBase }) => basename(tempBase)],
  ["%{s:basename}", ({ source }) => basename(source)],
  ["%{t:stem}", ({ tempBase }) => basename(tempBase)],
  ["%{fs-src-root}", ({ source }) => parse(source).root],
  ["%{fs-tmp-root}", ({ tempBase }) => parse(tempBase).root],
  ["%{fs-sep}", () => sep],
  ["%/et", ({ tempBase }) => `${tempBase}.tmp`.replaceAll("\\", "\\".repeat(8))],
  ...spellings("s", ({ source }) => source),
  ...spellings("S", ({ source }) => dirname(source)),
  ...spellings("p", ({ source }) => dirname(source)),
  ...spellings("t", ({ tempBase }) => `${tempBase}.tmp`),
];
