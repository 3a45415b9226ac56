import type { Span } from "../../support/diagnostic.ts";
import type { Settings } from "../settings.ts";
import type { CheckFile } from "../syntax/check-file.ts";
import type { Directive, DirectiveKind } from "../syntax/directive.ts";
import { feedsItself } from "../syntax/pattern.ts";
import { DagGroup } from "./dag-group.ts";
import type { MatchEvent } from "./event.ts";
import type { InputText } from "./input-text.ts";
import { nextLineStart } from "./line-breaks.ts";
import { Searcher } from "./searcher.ts";

export interface Verdict {
  readonly passed: boolean;
  /** The searches in the order they were made, as many of them as the settings trace. */
  readonly events: readonly MatchEvent[];
}

/** Whether a match that follows the gap is on the line that its directive asks for. */
function isOnRightLine(kind: DirectiveKind, input: InputText, gapStart: number, gapEnd: number): boolean {
  if (kind !== "next" && kind !== "empty" && kind !== "same") return true;
  const gap = input.slice(gapStart, gapEnd);
  const secondLine = nextLineStart(gap, 0, gap.length);
  if (kind === "same") return secondLine < 0;
  return secondLine >= 0 && nextLineStart(gap, secondLine, gap.length) < 0;
}

/** Matches a run of directives against one part of the input, and stops at the first that fails. */
class Section {
  private readonly searcher: Searcher;
  private readonly implicitNots: readonly Directive[];
  private readonly end: number;
  private position: number;
  /** The NOT directives that wait for the next match, which ends their range. */
  private pendingNots: Directive[] = [];
  private implicitNotsArePending = true;
  private group: DagGroup | undefined;

  constructor(searcher: Searcher, implicitNots: readonly Directive[], { start, end }: Span) {
    this.searcher = searcher;
    this.implicitNots = implicitNots;
    this.position = start;
    this.end = end;
  }

  /** Takes the directives up to and including the label, or else all that are left. */
  matches(checks: CheckFile, label: Directive | undefined): boolean {
    let holds = true;
    for (let directive = checks.next(); directive; directive = checks.next()) {
      holds &&= this.add(directive);
      if (directive === label) break;
    }
    return holds;
  }

  /** Tells whether all holds so far. */
  private add(directive: Directive): boolean {
    const { kind } = directive.written;
    if (kind === "dag") {
      this.group ??= new DagGroup(this.searcher, { start: this.position, end: this.end });
      return this.group.add(directive);
    }
    if (this.group && !this.closeGroup(this.group)) return false;
    if (kind !== "not") return this.matchInOrder(directive);
    this.pendingNots.push(directive);
    return true;
  }

  private closeGroup({ span }: DagGroup): boolean {
    this.group = undefined;
    return this.advanceOver(span.start, span.end);
  }

  private matchInOrder(directive: Directive): boolean {
    const { searcher } = this;
    const { kind, count } = directive.written;
    const first = searcher.require(directive, this.position, this.end);
    let last = first;
    for (let repetition = 2; last && repetition <= count; repetition++) {
      const from: number = last.end;
      last = searcher.require(directive, from, this.end, repetition);
      // Each further search would find the same empty match.
      if (last?.end === from && searcher.settings.trace === "failures" && !feedsItself(directive.pattern))
        break;
    }
    if (!first || !last) return false;

    if (!isOnRightLine(kind, searcher.input, this.position, first.start)) {
      searcher.rejectLine(directive, first, { start: this.position, end: first.start });
      return false;
    }
    const holds = this.advanceOver(first.start, last.end);
    this.implicitNotsArePending = true;
    return holds;
  }

  /** Moves past matched text, and tells whether the pending NOT directives hold up to it. */
  private advanceOver(start: number, end: number): boolean {
    const { searcher, position } = this;
    let holds = !this.implicitNotsArePending || searcher.forbid(this.implicitNots, position, start);
    if (this.pendingNots.length > 0) {
      holds = searcher.forbid(this.pendingNots, position, start) && holds;
      this.pendingNots = [];
    }
    this.implicitNotsArePending = false;
    this.position = end;
    return holds;
  }
}

/** Labels cut the input into sections, each ending with its label. A failure ends only its own section. */
export function verify(checks: CheckFile, input: InputText, settings: Settings): Verdict {
  const searcher = new Searcher(input, checks.variables, settings);
  let passed = true;
  let previous: Span | undefined;
  let label: Directive | undefined;
  do {
    label = checks.comingLabel();
    const start = previous?.end ?? 0;
    const end = label ? searcher.require(label, start, input.length)?.end : input.length;
    if (end === undefined) {
      passed = false;
      break;
    }
    // The first section comes before any label, and keeps the definitions from the command line.
    if (settings.enableVarScope && previous) checks.variables.clearLocals();
    previous = { start, end };
    if (!new Section(searcher, checks.implicitNots, previous).matches(checks, label)) passed = false;
  } while (label);
  checks.finish();
  return { passed, events: searcher.events };
}
