// Finds the words in which a line departs from the directives that should match it.
import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { Matcher, parseRegex, RegexSyntaxError } from "../regex/index.ts";
import { findBlocks } from "../syntax/blocks.ts";
import type { Directive } from "../syntax/directive.ts";
import { valueOf, type Bindings } from "./bindings.ts";
import { overlaps } from "./probe.ts";

/** A word or a block of a pattern. Its span is in the check file. */
interface Element extends Span {
  /** What it matches, if that is fixed. */
  readonly text?: ByteString;
  readonly regex?: ByteString;
  /** Whether the line may have anything before it. */
  readonly startsDirective?: boolean;
}

interface WordMarks {
  /** In the check file. */
  readonly expected: readonly Span[];
  /** In the line. */
  readonly actual: readonly Span[];
}

const token = /[\w\x80-\xff]+|[^]/g;
const wordByte = /[\w\x80-\xff]/;
const largestTable = 60_000;
/** What it costs to leave a byte of the line unpaired, or an element and each byte of it. */
const costs = { strayByte: 0.2, element: 0.5, elementByte: 0.4 };
/** What a regular expression is taken to match. */
const usualLength = 2;

function wordsIn(text: ByteString, offset: number): Element[] {
  return [...text.matchAll(token)].map(({ 0: word, index }) => ({
    start: offset + index,
    end: offset + index + word.length,
    text: word,
  }));
}

function elementsOf({ written, pattern }: Directive, bindings: Bindings): Element[] {
  const { offset } = written;
  const text = written.source.text.slice(offset, written.end).trimEnd();
  const elements: Element[] = [];
  let done = 0;
  for (const { start, end, regex } of written.isLiteral ? [] : findBlocks(text)) {
    const span = { start: offset + start, end: offset + end };
    const used = pattern.substitutions.find((block) => block.offset > span.start && block.offset < span.end);
    elements.push(...wordsIn(text.slice(done, start), offset + done), {
      ...span,
      text: used && valueOf(used, bindings),
      regex: regex ? text.slice(regex.start, regex.end) : "[^ ]*",
    });
    done = end;
  }
  elements.push(...wordsIn(text.slice(done), offset + done));
  return elements.map((element, index) => ({ ...element, startsDirective: index === 0 }));
}

function matcherFor(regex: ByteString): Matcher {
  try {
    return new Matcher([{ kind: "regex", regex: parseRegex(regex) }]);
  } catch (error) {
    if (!(error instanceof RegexSyntaxError)) throw error;
    return matcherFor(".*");
  }
}

/** Gives the function that tells where a match of the element that starts at a column can end. */
function endsOf({ text, regex = "" }: Element, line: ByteString): (column: number) => number[] {
  if (text !== undefined) return (column) => (line.startsWith(text, column) ? [column + text.length] : []);
  const matcher = matcherFor(regex);
  const shortest = matcher.find("", 0, 0) ? 0 : 1;
  return (column) => {
    const match = matcher.find(line, column, line.length);
    if (match?.start !== column) return [];
    return Array.from({ length: match.end - column - shortest + 1 }, (_, extra) => column + shortest + extra);
  };
}

/** An element with the text that it matches, an element that matches nothing, or a byte that nothing matches. */
interface Pairing {
  readonly element?: Element;
  readonly span?: Span;
  readonly earlier?: Pairing;
}

interface Cell {
  readonly cost: number;
  readonly last?: Pairing;
}

function after({ cost, last }: Cell, extraCost: number, pairing: Pairing): Cell {
  return { cost: cost + extraCost, last: { ...pairing, earlier: last } };
}

/** From the cheapest ways to reach each column before an element, gives those after it. */
function advance(row: Cell[], element: Element, line: ByteString): Cell[] {
  for (let column = 1; column <= line.length; column++) {
    const before = row[column - 1];
    const skipped = element.startsDirective
      ? before
      : after(before, costs.strayByte, { span: { start: column - 1, end: column } });
    if (skipped.cost < row[column].cost) row[column] = skipped;
  }
  const skipCost = costs.element + costs.elementByte * (element.text?.length ?? usualLength);
  const next = row.map((cell) => after(cell, skipCost, { element }));
  const ends = endsOf(element, line);
  for (const [start, cell] of row.entries()) {
    for (const end of ends(start)) {
      if (cell.cost < next[end].cost) next[end] = after(cell, 0, { element, span: { start, end } });
    }
  }
  return next;
}

function pair(elements: readonly Element[], line: ByteString): Pairing[] {
  let row: Cell[] = Array.from({ length: line.length + 1 }, () => ({ cost: 0 }));
  for (const element of elements) row = advance(row, element, line);
  const pairings: Pairing[] = [];
  const best = row.reduce((least, cell) => (cell.cost < least.cost ? cell : least));
  for (let pairing = best.last; pairing; pairing = pairing.earlier) pairings.push(pairing);
  return pairings.reverse();
}

function wholeWord(line: ByteString, { start, end }: Span): Span {
  while (wordByte.test(line[start]) && start > 0 && wordByte.test(line[start - 1])) start--;
  while (wordByte.test(line[end - 1]) && end < line.length && wordByte.test(line[end])) end++;
  return { start, end };
}

/** Text around a match is free, so what stands in place of its first or last word is in no pairing. */
function edgesOf(pairings: readonly Pairing[], line: ByteString): Span[] {
  const spans = pairings.flatMap(({ span }) => span ?? []);
  if (spans.length === 0) return [{ start: 0, end: line.length }];
  const [{ start }, { end }] = [spans[0], spans[spans.length - 1]];
  return [
    ...(!pairings[0].span && start > 0 ? [{ start: start - 1, end: start }] : []),
    ...(!pairings[pairings.length - 1].span && end < line.length ? [{ start: end, end: end + 1 }] : []),
  ];
}

export function markWords(directives: readonly Directive[], line: ByteString, bindings: Bindings): WordMarks {
  const elements = directives.flatMap((directive) => elementsOf(directive, bindings));
  if (elements.length * line.length > largestTable) return { expected: [], actual: [] };

  const pairings = pair(elements, line);
  const strays = pairings.flatMap(({ element, span }) => (span && !element ? span : []));
  const actual = [...strays, ...edgesOf(pairings, line)].map((span) => wholeWord(line, span));
  const isInMarkedWord = (span: Span): boolean => actual.some((mark) => overlaps(mark, span));
  const expected = pairings.flatMap(({ element, span }) =>
    element && (!span || (element.text !== undefined && isInMarkedWord(span))) ? element : [],
  );
  return { expected, actual };
}
