// Matches any pattern, with automata.
import type { ByteString } from "../../support/bytes.ts";
import { Automaton } from "./automaton.ts";
import { Backtracker } from "./backtracker.ts";
import type { Candidates } from "./candidates.ts";
import { Parser } from "./parser.ts";
import type { Piece } from "./pieces.ts";
import { Sieve } from "./sieve.ts";
import type { Match, Subject } from "./subject.ts";
import { addParts, hasBackreference, RegexSyntaxError, sequence, type Group, type Tree } from "./tree.ts";

export interface PatternTree {
  /** One for each piece. */
  readonly items: readonly Tree[];
  readonly captures: readonly Group[];
}

/**
 * Parses the pieces together, because a `\1` in one of them counts the groups of the whole pattern.
 * Returns undefined if that makes it point at a group that is still open: such a pattern never matches.
 */
export function patternTree(
  pieces: readonly Piece[],
  supplied: readonly ByteString[],
  ignoreCase: boolean,
): PatternTree | undefined {
  const parser = new Parser(ignoreCase);
  const captures: Group[] = [];
  let suppliedCount = 0;
  const treeOf = (piece: Piece): Tree => {
    switch (piece.kind) {
      case "literal":
        return parser.literal(piece.text);
      case "supplied":
        return parser.literal(supplied[suppliedCount++]);
      case "regex":
        return piece.isGroup ? parser.parseGroup(piece.regex.source) : parser.parse(piece.regex.source);
      case "capture":
        captures.push(parser.parseGroup(piece.regex.source));
        return captures[captures.length - 1];
      case "backreference":
        return { kind: "backreference", group: captures[piece.capture] };
    }
  };
  try {
    return { items: pieces.map(treeOf), captures };
  } catch (error) {
    if (error instanceof RegexSyntaxError) return undefined;
    throw error;
  }
}

/** Shares a match out among the parts: each takes the most that leaves a match for those after it. */
function partBounds(parts: readonly Tree[], subject: Subject, start: number, end: number): number[] {
  const viableEnds = [[end]];
  for (const part of parts.slice(1).reverse()) {
    viableEnds.push(new Automaton(part, "backward").ends(subject, viableEnds[viableEnds.length - 1], start));
  }
  const bounds = [start];
  for (const [index, part] of parts.entries()) {
    const viable = new Set(viableEnds.pop());
    const reached = new Automaton(part, "forward").ends(subject, [bounds[index]], end);
    bounds.push(reached.findLast((position) => viable.has(position)) ?? end);
  }
  return bounds;
}

function capturesWithin(
  { items, captures }: PatternTree,
  subject: Subject,
  start: number,
  end: number,
): number[] {
  if (captures.length === 0) return [];
  const parts: Tree[] = [];
  const captureBounds: number[] = [];
  for (const item of items) {
    const first = parts.length;
    addParts(item, parts);
    if (item === captures[captureBounds.length / 2]) captureBounds.push(first, parts.length);
  }
  const bounds = partBounds(parts, subject, start, end);
  return captureBounds.map((index) => bounds[index]);
}

export function searchTree(
  pattern: PatternTree,
  subject: Subject,
  candidates: Candidates,
  from: number,
): Match | undefined {
  const tree = sequence(pattern.items);
  const automaton = new Automaton(tree, "forward");
  const sieve = new Sieve(tree, subject, candidates);
  let span = automaton.search(subject, sieve, from);
  if (!span) return undefined;
  if (!hasBackreference(tree)) {
    return { ...span, captures: capturesWithin(pattern, subject, span.start, span.end) };
  }

  const backtracker = new Backtracker(tree, subject);
  for (; span; span = automaton.search(subject, sieve, span.start + 1)) {
    const way = backtracker.longest(span.start, automaton.ends(subject, [span.start], span.end));
    if (!way) continue;
    const captures = pattern.captures.flatMap(({ index }) => way.slots.slice(2 * index, 2 * index + 2));
    return { start: span.start, end: way.position, captures };
  }
  return undefined;
}
