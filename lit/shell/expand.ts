import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { escapeRegex } from "../../support/escape-regex.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { pathFrom } from "../../support/tool-files.ts";
import { ShellError } from "./state.ts";
import type { Word } from "./syntax.ts";

const wildcard = /\*+|\?|\[(!?)(\]?[^\]]*)\]|[^]/gu;

/** One path segment as Python's `fnmatch` reads it: no braces, no extended globs, no escapes. */
function segmentPattern(segment: string): RegExp {
  const source = segment.replace(wildcard, (piece, negation?: string, members?: string) => {
    if (piece.startsWith("*")) return ".*";
    if (piece === "?") return ".";
    if (members) return `[${negation ? "^" : ""}${members.replace(/[\\\]^[]/g, "\\$&")}]`;
    return escapeRegex(piece);
  });
  return new RegExp(`^${segment.startsWith(".") ? "" : "(?!\\.)"}${source}$`, "su");
}

/** The paths that extend `prefix` by one segment. What cannot be read or compiled matches nothing. */
function matchesIn(prefix: string, segment: string): string[] {
  try {
    if (!/[*?[]/.test(segment))
      return lstatSync(prefix + segment, { throwIfNoEntry: false }) ? [prefix + segment] : [];
    const pattern = segmentPattern(segment);
    return readdirSync(prefix).flatMap((name) => (pattern.test(name) ? [prefix + name] : []));
  } catch {
    return [];
  }
}

/** A glob gives sorted absolute paths, as in lit, or itself when nothing matches. */
export function expandGlob({ text, isGlob }: Word, cwd: string): string[] {
  if (!isGlob) return [text];
  let paths = [text.startsWith("/") ? "" : cwd.replace(/\/$/, "")];
  for (const segment of text.replace(/^\//, "").split("/")) {
    paths = paths.flatMap((path) => matchesIn(`${path}/`, segment));
  }
  return paths.length > 0 ? paths.sort() : [text];
}

function readForSubstitution(path: string): string {
  try {
    return readFileSync(path, "utf8").replace(/\r\n?/g, "\n");
  } catch (error) {
    const reason = describeSystemError(error);
    throw new ShellError(
      reason.startsWith("No such file")
        ? `File specified in readfile substitution does not exist: ${path}`
        : `File specified in readfile substitution cannot be read: ${path}: ${reason}`,
    );
  }
}

export const readFileSubstitution = /%\{readfile:([^}]*)\}/g;

/** Replaces `%{readfile:PATH}`, the one substitution that waits until its command runs. */
export function expandReadFile(text: string, cwd: string): string {
  if (!text.includes("%{readfile:")) return text;
  return text.replace(readFileSubstitution, (_, path: string) => readForSubstitution(pathFrom(cwd, path)));
}
