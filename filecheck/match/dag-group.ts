import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Match } from "../regex/index.ts";
import type { Directive } from "../syntax/directive.ts";
import { feedsItself, spellAsRegex, type Pattern } from "../syntax/pattern.ts";
import { RangeIndex } from "./range-index.ts";
import { currentValues, type Searcher } from "./searcher.ts";
import { SpanList } from "./span-list.ts";

/** Consecutive DAG directives. Each takes its first match that overlaps none taken before. */
export class DagGroup {
  /** From the start of the group's first match in the input to the end of its last. */
  readonly span: { start: number; end: number };
  private readonly searcher: Searcher;
  private readonly range: Span;
  private readonly index: RangeIndex;
  private readonly taken = new SpanList();
  /** For each expression, how far its matches are known to be taken. Keeps repeated patterns linear. */
  private readonly exhaustedUpTo = new Map<ByteString, number>();

  constructor(searcher: Searcher, range: Span) {
    this.searcher = searcher;
    this.range = range;
    this.span = { start: range.end, end: range.start };
    this.index = new RangeIndex(searcher.input, range);
  }

  /** Tells whether the directive found a match. */
  add(directive: Directive): boolean {
    const { searcher } = this;
    const match = searcher.settings.allowDagOverlap
      ? this.search(directive, this.range.start)
      : this.takeFreeMatch(directive);
    if (!match) return false;
    this.span.start = Math.min(this.span.start, match.start);
    this.span.end = Math.max(this.span.end, match.end);
    if (searcher.settings.trace !== "failures") searcher.recordMatch(directive, { kind: "matched" }, match);
    return true;
  }

  private search(directive: Directive, start: number): Match | undefined {
    const match = this.searcher.find(directive, start, this.range.end, this.index);
    if (!match) this.searcher.recordNoMatch(directive, start, this.range.end);
    return match;
  }

  private takeFreeMatch(directive: Directive): Match | undefined {
    const { searcher, taken } = this;
    const tracesDiscards = searcher.settings.trace === "searches";
    let key: ByteString | undefined;
    for (let start = this.range.start; ;) {
      const match = this.search(directive, start);
      if (!match) return undefined;
      const overlapped = taken.addUnlessOverlapping(match);
      if (!overlapped) return match;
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
}
