import type { Span } from "../../support/diagnostic.ts";
import type { Directive } from "../syntax/directive.ts";
import { without, type Bindings } from "./bindings.ts";
import {
  directivesOf,
  isAnchored,
  variablesBoundBy,
  variablesReadBy,
  type Expectation,
} from "./expectations.ts";
import { costs, type Move, type Path } from "./path.ts";
import { overlaps, type LineHit, type Probe } from "./probe.ts";
import { requiredTexts, Resemblance } from "./resemblance.ts";

const mostMatches = 3;
const mostTries = 30;
const mostEditedLines = 3;
const mostLinesCompared = 8;
const mostLinesRated = 3000;
const leastResemblance = 0.55;
const work = { perLineSifted: 200, perByteSifted: 30, perByteRated: 300 };

interface RatedLine {
  readonly line: number;
  readonly rating: number;
}

function bestRated(lines: readonly RatedLine[], most: number): RatedLine[] {
  return lines.toSorted((a, b) => b.rating - a.rating).slice(0, most);
}

function distanceCost(lines: number): number {
  return costs.distance * Math.log2(1 + Math.max(0, lines));
}

/** The first NOT that matches in the range, as a move would record it. */
export function findForbidden(
  probe: Probe,
  nots: readonly Directive[],
  range: Span,
  bindings: Bindings,
): Move["departure"] {
  for (const directive of nots) {
    if (!variablesReadBy([directive]).every((variable) => bindings.has(variable))) continue;
    const span = probe.find(directive, range, bindings);
    if (span) return { kind: "forbidden", line: probe.input.lineAt(span.start), directive, span };
  }
  return undefined;
}

/** Lists the ways in which a path can go on with an expectation. */
export class Moves {
  private readonly probe: Probe;
  private readonly path: Path;
  private readonly expectation: Expectation;
  private readonly isAnchored: boolean;
  /** The line after the previous match. */
  private readonly nextLine: number;

  constructor(probe: Probe, path: Path, expectation: Expectation) {
    this.probe = probe;
    this.path = path;
    this.expectation = expectation;
    this.isAnchored = isAnchored(expectation) && !path.isAdrift;
    this.nextLine = path.position === 0 ? 1 : probe.input.lineAt(path.position) + 1;
  }

  /** Unless `doubtsMatch`, a match that FileCheck would accept is the only move. */
  list(doubtsMatch: boolean, label: Directive | undefined): Move[] {
    const moves: Move[] = [];
    let first: LineHit | undefined;
    for (const hit of this.freeHits()) {
      first ??= hit;
      if (!hit.isWhole) continue;
      moves.push(this.matching(hit, first));
      if (moves[0].cost === 0 && !doubtsMatch) return moves;
      if (moves.length === mostMatches) break;
    }
    if (this.expectation.head.written.kind === "eof") return moves;
    const lines = this.linesLikeExpected(moves.at(0)?.span, label);
    return [...moves, ...lines.flatMap(({ line, rating }) => this.differing(line, rating)), this.missing()];
  }

  private *freeHits(): Generator<LineHit> {
    const { position, bindings, group } = this.path;
    const taken = this.probe.settings.allowDagOverlap ? [] : (group?.taken ?? []);
    for (const hit of this.probe.hits(this.expectation, position, bindings, mostTries + 2 * taken.length)) {
      this.probe.work += taken.length;
      if (!taken.some((span) => overlaps(span, hit))) yield hit;
    }
  }

  private matching(hit: LineHit, first: LineHit): Move {
    const { probe, nextLine } = this;
    const move = { span: hit, bindings: hit.bindings };
    const line = probe.input.lineAt(hit.start);
    const distance = distanceCost(line - nextLine);
    if (this.isAnchored && line > nextLine) {
      const departure = { kind: "inserted", line: nextLine, lastLine: line - 1 } as const;
      return {
        ...move,
        cost: (line > nextLine + 1 ? costs.insertedMany : costs.inserted) + distance,
        departure,
      };
    }
    if (this.path.isAdrift && isAnchored(this.expectation)) return { ...move, cost: distance };
    if (hit !== first || (this.isAnchored && line < nextLine)) {
      const departure = { kind: "shadowed", line: probe.input.lineAt(first.start) } as const;
      return { ...move, cost: costs.shadowed + distance, departure };
    }
    const departure = this.forbiddenBefore(hit);
    return { ...move, cost: departure ? costs.forbidden : 0, departure };
  }

  private forbiddenBefore({ parts, bindings }: LineHit): Move["departure"] {
    if (this.path.group) return undefined;
    for (const [index, { nots }] of this.expectation.members.entries()) {
      if (index === 0 && this.path.isAdrift) continue;
      const gap = { start: parts[index - 1]?.end ?? this.path.position, end: parts[index].start };
      const found = findForbidden(this.probe, nots, gap, bindings);
      if (found) return found;
    }
    return undefined;
  }

  /** The lines that could be the expected one after an edit. */
  private linesLikeExpected(match: Span | undefined, label: Directive | undefined): RatedLine[] {
    const { probe, nextLine } = this;
    const resemblance = new Resemblance(requiredTexts(this.expectation, this.path.bindings));
    const rate = (line: number): RatedLine => {
      const text = probe.lineText(line);
      probe.work += work.perByteRated * text.length;
      return { line, rating: resemblance.closely(text) - distanceCost(line - nextLine) / 4 };
    };
    if (this.isAnchored) return nextLine <= probe.lineCount ? [rate(nextLine)] : [];

    const sifted = this.freeLines(match, label).map((line) => {
      const text = probe.lineText(line);
      probe.work += work.perLineSifted + work.perByteSifted * text.length;
      return { line, rating: resemblance.roughly(text) };
    });
    const rated = bestRated(sifted, mostLinesCompared).map(({ line }) => rate(line));
    return bestRated(rated, mostEditedLines).filter(({ rating }) => rating >= leastResemblance);
  }

  /** The lines that no DAG has taken, up to the match or else the next label. */
  private freeLines(match: Span | undefined, label: Directive | undefined): number[] {
    const { probe, path, nextLine } = this;
    const rest = { start: path.position, end: probe.input.text.length };
    const end = (match ?? (label && probe.find(label, rest, path.bindings)))?.start ?? rest.end;
    const lastLine = Math.min(probe.input.lineAt(end), probe.lineCount, nextLine + mostLinesRated);
    const taken = new Set(path.group?.taken.map(({ start }) => probe.input.lineAt(start)));
    const lines = Array.from({ length: lastLine - nextLine + 1 }, (_, index) => nextLine + index);
    return lines.filter((line) => !taken.has(line));
  }

  private differing(line: number, rating: number): Move[] {
    const { probe, path, expectation } = this;
    if (probe.matchLine(expectation, line, path.bindings)) return [];
    const edited: Move = {
      cost: costs.edited + (this.isAnchored ? costs.unlikenessInPlace : costs.unlikeness) * (1 - rating),
      span: probe.lineSpan(line),
      bindings: without(path.bindings, variablesBoundBy(expectation)),
      departure: { kind: "edited", line },
    };
    return [edited, ...this.rebinding(line)];
  }

  /** The line would match if one variable had captured something else. */
  private *rebinding(line: number): Generator<Move> {
    const { probe, path, expectation } = this;
    for (const variable of variablesReadBy(directivesOf(expectation))) {
      const binding = path.bindings.get(variable);
      const hit = binding?.origin && probe.matchLine(expectation, line, without(path.bindings, [variable]));
      if (!hit) continue;
      // When the use is a part of the value, the value has probably grown.
      const [standIn = ""] = hit.standIns.values();
      const isLikely = standIn !== "" && String(binding.value).includes(standIn);
      const cost = isLikely ? costs.likelyRebound : costs.rebound;
      yield { cost, span: hit, bindings: hit.bindings, departure: { kind: "rebound", line, variable } };
    }
  }

  private missing(): Move {
    const bindings = without(this.path.bindings, variablesBoundBy(this.expectation));
    const cost = this.expectation.head.written.kind === "label" ? costs.missingLabel : costs.missing;
    return { cost, bindings, departure: { kind: "missing", line: this.nextLine } };
  }
}
