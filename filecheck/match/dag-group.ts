import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { variablesIn } from "../numeric/expression.ts";
import type { Match } from "../regex/index.ts";
import type { Directive } from "../syntax/directive.ts";
import { spellAsRegex, type Pattern } from "../syntax/pattern.ts";
import { RangeIndex } from "./range-index.ts";
import { currentValues, type Searcher } from "./searcher.ts";

/** Whether a match changes what the pattern's next search looks for. */
function feedsItself({ substitutions, captures }: Pattern): boolean {
  return substitutions
    .flatMap((substitution) =>
      substitution.kind === "string" ? substitution.variable : variablesIn(substitution.expression),
    )
    .some((used) => captures.some(({ variable }) => variable === used));
}

/** Consecutive DAG directives. Each takes its first match that overlaps none taken before. */
export class DagGroup {
  private readonly searcher: Searcher;
  private readonly range: Span;
  private readonly index: RangeIndex;
  /** The matches so far, in the order of the input. */
  private readonly taken: Span[] = [];
  /** For each expression, how far its matches are known to be taken. Keeps repeated patterns linear. */
  private readonly exhaustedUpTo = new Map<ByteString, number>();

  constructor(searcher: Searcher, range: Span) {
    this.searcher = searcher;
    this.range = range;
    this.index = new RangeIndex(searcher.input, range);
  }

  /** From the start of the group's first match in the input to the end of its last. */
  get span(): Span {
    return { start: this.taken[0].start, end: this.taken[this.taken.length - 1].end };
  }

  /** Tells whether the directive found a match. */
  add(directive: Directive): boolean {
    const { searcher } = this;
    const match = searcher.settings.allowDagOverlap
      ? this.takeAnyMatch(directive)
      : this.takeFreeMatch(directive);
    if (match && searcher.settings.trace !== "failures")
      searcher.recordMatch(directive, { kind: "matched" }, match);
    return match !== undefined;
  }

  private search(directive: Directive, start: number): Match | undefined {
    const match = this.searcher.find(directive, start, this.range.end, this.index);
    if (!match) this.searcher.recordNoMatch(directive, start, this.range.end);
    return match;
  }

  private takeAnyMatch(directive: Directive): Match | undefined {
    const match = this.search(directive, this.range.start);
    if (!match) return undefined;
    const { start, end } = this.taken.at(0) ?? match;
    this.taken[0] = { start: Math.min(start, match.start), end: Math.max(end, match.end) };
    return match;
  }

  private takeFreeMatch(directive: Directive): Match | undefined {
    const { searcher, taken } = this;
    const tracesDiscards = searcher.settings.trace === "searches";
    let key: ByteString | undefined;
    for (let start = this.range.start; ;) {
      const match = this.search(directive, start);
      if (!match) return undefined;
      const place = this.firstEndingAfter(match.start);
      const overlapped = taken.at(place);
      if (!overlapped || overlapped.start >= match.end) {
        taken.splice(place, 0, match);
        return match;
      }
      if (tracesDiscards) searcher.recordMatch(directive, { kind: "discarded", overlapped }, match);
      else if (start === this.range.start) key = this.keyFor(directive.pattern);

      // If the match starts in free text, a later directive may take that, and the search go another way.
      if (overlapped.start > match.start) key = undefined;
      start = overlapped.end;
      if (key !== undefined) {
        start = Math.max(start, this.exhaustedUpTo.get(key) ?? 0);
        this.exhaustedUpTo.set(key, start);
      }
    }
  }

  private keyFor(pattern: Pattern): ByteString | undefined {
    return feedsItself(pattern) ? undefined : spellAsRegex(pattern, currentValues(pattern));
  }

  private firstEndingAfter(offset: number): number {
    let low = 0;
    let high = this.taken.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.taken[middle].end > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
