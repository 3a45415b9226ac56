import { ScriptError } from "../script-error.ts";
import { unreliableGroups } from "./pattern-facts.ts";
import { controlEscapes, type PatternTree } from "./pattern-tree.ts";

/** Text, and the numbers of the groups that go between it. */
export type Template = readonly (string | number)[];

const escapeSequence = /(\\(?:g<[^>]*>|0[0-7]{0,2}|[0-7]{3}|\d\d?|[^]|$))/;

/** Parses the replacement of Python's `re.sub`. */
export function parseTemplate(source: string, tree: PatternTree): Template {
  return source
    .split(escapeSequence)
    .map((part, index) => (index % 2 === 0 ? part : parseEscape(part.slice(1), tree)));
}

function parseEscape(escape: string, tree: PatternTree): string | number {
  if (escape.startsWith("g<")) return groupNumber(escape.slice(2, -1), tree);
  if (/^0|^[0-3]\d\d/.test(escape)) return String.fromCharCode(parseInt(escape, 8));
  if (/^\d/.test(escape)) return groupNumber(escape, tree);
  if (escape === "\\") return escape;
  if (escape in controlEscapes) return controlEscapes[escape];
  if (/^[a-zA-Z]?$/.test(escape)) throw new ScriptError(`bad escape \\${escape} in the replacement`);
  return `\\${escape}`;
}

function groupNumber(name: string, { root, groupCount, groupNames }: PatternTree): number {
  const group = /^\d+$/.test(name) ? Number(name) : groupNames.get(name);
  if (group === undefined || group > groupCount) {
    throw new ScriptError(`invalid group reference ${name} in the replacement`);
  }
  if (unreliableGroups(root).includes(group)) {
    throw new ScriptError(`using group ${name}, which a round of a repeat may leave empty, is not supported`);
  }
  return group;
}
