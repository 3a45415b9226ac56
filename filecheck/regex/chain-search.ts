// Matches a chain of steps by backtracking.
//
// Where runs are the only steps whose length varies, two ways through the chain that cross can swap tails.
// So the first match that greedy runs find is also the longest, and no run need try an end twice: the
// search is linear. Other steps spoil that. With them every way is tried, within a budget.
import type { Candidates } from "./candidates.ts";
import type { Chain } from "./chain.ts";
import { spansLines, unlimited, type Step } from "./steps.ts";
import { anchorHolds, endOfCopy, type Match, type Subject } from "./subject.ts";

/** What the search knows about one step. */
class Frame {
  /** Where the step starts on the way that is being tried. */
  position = 0;
  /** The choice being tried, or the last end that a run may fall back to. */
  fallback = 0;
  /** The start of the attempt that last came to this run. */
  attempt = 0;
  /** Ends up to this one have failed in earlier attempts. */
  floor = 0;
  /** Ends past this one have failed in this attempt. */
  ceiling = 0;
  furthest = 0;
  /** The ends of a complex step that are still to try, the next one last. */
  ends: number[] = [];
}

// Searches never overlap, so they can share their frames.
const frames: Frame[] = [];

/** How much work may be spent for each byte reached, before automata are the better choice. */
const budgetPerByte = { choices: 1, backreferences: 1024 };
const workInAdvance = 8192;
const workPerAutomatonByte = 4;

export class ChainSearch {
  /** Where the automaton must take over, if the budget ran out. */
  abandonedAt = -1;
  private readonly chain: Chain;
  private readonly subject: Subject;
  private readonly exhaustive: boolean;
  private work = 0;
  private reach = 0;

  constructor(chain: Chain, subject: Subject) {
    this.chain = chain;
    this.subject = subject;
    this.exhaustive = chain.hasChoices || chain.hasBackreferences;
    while (frames.length <= chain.steps.length) frames.push(new Frame());
    for (let index = 0; index < chain.steps.length; index++)
      frames[index].attempt = frames[index].furthest = -1;
  }

  find(candidates: Candidates): Match | undefined {
    // A later start within an opening run would only try the same ends again.
    const opensWithRun = this.chain.steps[0]?.max === unlimited && !this.chain.hasBackreferences;
    for (let start = candidates.next(this.subject.start); start >= 0; start = candidates.next(start + 1)) {
      if (this.chain.hasBackreferences) this.work = this.reach = 0;
      const match = this.attempt(start);
      if (match || this.abandonedAt >= 0) return match;
      if (opensWithRun) start = Math.max(start, frames[0].furthest);
    }
    return undefined;
  }

  private attempt(start: number): Match | undefined {
    const { steps } = this.chain;
    let best: Match | undefined;
    for (let index = 0, position = start; ; index++) {
      frames[index].position = position;
      if (index < steps.length) {
        position = this.enter(index, position);
      } else {
        if (!best || position > best.end) best = this.currentMatch();
        if (!this.exhaustive || this.isFurthestEnd(position)) return best;
        position = -1;
      }
      if (this.exhaustive && this.overspends(start, position)) {
        this.abandonedAt = start;
        return undefined;
      }
      while (position < 0) {
        if (--index < 0) return best;
        position = this.retry(index);
      }
    }
  }

  private isFurthestEnd(position: number): boolean {
    if (position === this.subject.end) return true;
    return anchorHolds("lineEnd", this.subject, position) && !this.chain.steps.some(spansLines);
  }

  private charge(work: number, reach: number): void {
    this.work += work;
    this.reach = Math.max(this.reach, reach);
  }

  /** Automata read the text once, but with back-references once for each start, and far more slowly. */
  private overspends(start: number, position: number): boolean {
    this.charge(1, Math.max(start, position));
    const budget = this.chain.hasBackreferences
      ? budgetPerByte.backreferences * (this.reach - start)
      : budgetPerByte.choices * (this.reach - this.subject.start);
    return this.work > budget + workInAdvance;
  }

  private currentMatch(): Match {
    const { steps, captureBounds } = this.chain;
    const captures = captureBounds.map((index) => frames[index].position);
    return { start: frames[0].position, end: frames[steps.length].position, captures };
  }

  /** The first end to try for a step, or -1. */
  private enter(index: number, position: number): number {
    const step = this.chain.steps[index];
    switch (step.kind) {
      case "literal":
        return this.endOfLiteral(step.text, position);
      case "run":
        return this.enterRun(index, position);
      case "anchor":
        return anchorHolds(step.anchor, this.subject, position) ? position : -1;
      case "choice":
        return this.nextChoice(step, frames[index], 0);
      case "complex":
        return this.enterComplex(step, frames[index]);
      case "backreference": {
        const bounds = this.chain.captureBounds;
        const from = frames[bounds[2 * step.capture]].position;
        return endOfCopy(this.subject, from, frames[bounds[2 * step.capture + 1]].position, position);
      }
    }
  }

  /** The next end to try for a step, or -1. */
  private retry(index: number): number {
    const step = this.chain.steps[index];
    if (step.kind === "run") return this.usefulEnd(index, frames[index + 1].position - 1);
    if (step.kind === "complex") return frames[index].ends.pop() ?? -1;
    return step.kind === "choice" ? this.nextChoice(step, frames[index], frames[index].fallback + 1) : -1;
  }

  private endOfLiteral(literal: string, position: number): number {
    const end = position + literal.length;
    return end <= this.subject.end && this.subject.text.startsWith(literal, position) ? end : -1;
  }

  private nextChoice(step: Step, frame: Frame, first: number): number {
    const choices = this.chain.hasBackreferences ? step.choices : step.longestFirst;
    for (frame.fallback = first; frame.fallback < choices.length; frame.fallback++) {
      const end = this.endOfLiteral(choices[frame.fallback], frame.position);
      if (end >= 0) return end;
    }
    return -1;
  }

  private enterComplex({ automaton }: Step, frame: Frame): number {
    if (!automaton) return -1;
    frame.ends = automaton.ends(this.subject, [frame.position], this.subject.end);
    this.charge(workPerAutomatonByte * (automaton.position - frame.position), automaton.position);
    return frame.ends.pop() ?? -1;
  }

  private enterRun(index: number, position: number): number {
    const { set, min, max } = this.chain.steps[index];
    const { text, end: subjectEnd } = this.subject;
    const frame = frames[index];
    if (this.exhaustive || frame.attempt !== frames[0].position) {
      frame.attempt = frames[0].position;
      frame.floor = this.exhaustive ? -1 : frame.furthest;
      frame.ceiling = unlimited;
    }
    const limit = Math.min(position + Math.min(max, subjectEnd - position), frame.ceiling);
    let end = Math.max(position, frame.floor);
    while (end < limit && set[text.charCodeAt(end)] === 1) end++;
    if (this.exhaustive) this.charge(end - position, end);

    frame.furthest = Math.max(frame.furthest, end);
    frame.fallback = Math.max(position + min, frame.floor + 1);
    frame.ceiling = frame.fallback - 1;
    return this.usefulEnd(index, Math.min(end, limit));
  }

  /** The last end of a run, up to `end`, that a literal after the run does not rule out at once; or -1. */
  private usefulEnd(index: number, end: number): number {
    const { steps } = this.chain;
    const { fallback } = frames[index];
    if (index + 1 < steps.length && steps[index + 1].kind === "literal") {
      const { text } = this.subject;
      const first = steps[index + 1].text.charCodeAt(0);
      end = Math.min(end, this.subject.end - steps[index + 1].min);
      while (end >= fallback && text.charCodeAt(end) !== first) end--;
    }
    return end >= fallback ? end : -1;
  }
}
