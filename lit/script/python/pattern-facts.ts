// Python and JavaScript backtrack alike, except around empty matches and groups that may not take part.
// These analyses find those corners, so that a pattern which relies on one is refused.
import { ScriptError } from "../script-error.ts";
import { childrenOf, type PatternNode } from "./pattern-tree.ts";

function canBeEmpty(node: PatternNode): boolean {
  switch (node.kind) {
    case "character":
    case "set":
      return false;
    case "choice":
      return node.items.some(canBeEmpty);
    case "repeat":
      return node.min === 0 || canBeEmpty(node.body);
    case "look":
      return true;
    default:
      return childrenOf(node).every(canBeEmpty);
  }
}

function consumesText(node: PatternNode): boolean {
  if (node.kind === "character" || node.kind === "set" || node.kind === "reference") return true;
  return node.kind !== "look" && childrenOf(node).some(consumesText);
}

/** Whether an empty match can be tried before a longer one. */
function prefersEmpty(node: PatternNode): boolean {
  if (node.kind === "look" || !canBeEmpty(node)) return false;
  if (node.kind === "repeat" && node.lazy) return true;
  if (node.kind === "choice" && node.items.slice(node.items.findIndex(canBeEmpty) + 1).some(consumesText))
    return true;
  return childrenOf(node).some(prefersEmpty);
}

function groupsIn(node: PatternNode): number[] {
  const inner = childrenOf(node).flatMap(groupsIn);
  return node.kind === "capture" ? [node.group, ...inner] : inner;
}

/** The groups that take part in every match. */
function certainGroups(node: PatternNode): number[] {
  const optional = node.kind === "choice" || (node.kind === "repeat" && node.min === 0);
  if (optional || (node.kind === "look" && node.negated)) return [];
  const inner = childrenOf(node).flatMap(certainGroups);
  return node.kind === "capture" ? [node.group, ...inner] : inner;
}

/** The groups whose text may differ, because JavaScript forgets captures at each round of a repeat. */
export function unreliableGroups(node: PatternNode, backwards = false): number[] {
  if (node.kind === "look") return unreliableGroups(node.body, node.behind);
  const inner = childrenOf(node).flatMap((child) => unreliableGroups(child, backwards));
  if (node.kind !== "repeat") return inner;
  if (canBeEmpty(node.body) || backwards) return groupsIn(node.body);
  const certain = certainGroups(node.body);
  return node.max === 1
    ? inner
    : [...inner, ...groupsIn(node.body).filter((group) => !certain.includes(group))];
}

function checkNode(node: PatternNode, captured: readonly number[]): void {
  if (node.kind === "reference" && !captured.includes(node.group)) {
    throw new ScriptError("a reference to a group that may not have matched is not supported");
  }
  if (node.kind === "repeat" && prefersEmpty(node.body)) {
    throw new ScriptError("repeating a part that prefers to match nothing is not supported");
  }
  let known = node.kind === "look" && node.behind ? [] : captured;
  for (const child of childrenOf(node)) {
    checkNode(child, known);
    if (node.kind !== "sequence" || childrenOf(child).length === 0) continue;
    const unreliable = unreliableGroups(child);
    known = [...known, ...certainGroups(child).filter((group) => !unreliable.includes(group))];
  }
}

/** Throws unless JavaScript finds the first match that Python does. */
export function checkSameMatch(root: PatternNode): void {
  checkNode(root, []);
}

/** Throws unless JavaScript also finds the later matches: after an empty one, Python tries again in place. */
export function checkSameLaterMatches(root: PatternNode): void {
  if (prefersEmpty(root)) throw new ScriptError("a pattern that prefers to match nothing is not supported");
}

/** The longest text that every match contains. */
export function requiredText(node: PatternNode): string {
  if (node.kind === "capture") return requiredText(node.body);
  if (node.kind !== "sequence") return "";
  let longest = "";
  let run = "";
  for (const item of node.items) {
    run = item.kind === "character" ? run + String.fromCodePoint(item.code) : "";
    const candidate = run || requiredText(item);
    if (candidate.length > longest.length) longest = candidate;
  }
  return longest;
}
