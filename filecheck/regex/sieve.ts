import type { StartFinder } from "./candidates.ts";
import { buildStates, takesByte, type State } from "./states.ts";
import type { Subject } from "./subject.ts";
import type { Tree } from "./tree.ts";

/** The states that ways under way are waiting in, with where each byte has been found to lead. */
interface Situation {
  readonly waiting: readonly State[];
  readonly accepts: boolean;
  readonly after: (Situation | undefined)[];
}

const mostSituations = 500;

/**
 * Skips text in which no match ends, at one table look-up a byte: a deterministic automaton, built as the
 * text asks for it. It takes every anchor to hold, so what it lets through may still not match.
 */
export class Sieve implements StartFinder {
  private readonly subject: Subject;
  private readonly candidates: StartFinder;
  private readonly stateNumbers = new Map<State, number>();
  private readonly situations = new Map<string, Situation>();
  /** Where a way that starts now waits. */
  private readonly fresh: readonly State[];
  private readonly idle: Situation;
  /** Starts before this place have been let through. */
  private passedUpTo = -1;

  constructor(tree: Tree, subject: Subject, candidates: StartFinder) {
    this.subject = subject;
    this.candidates = candidates;
    const { waiting, accepts } = this.situationOf([buildStates(tree, "forward")]);
    this.fresh = waiting;
    this.idle = this.situationOf([]);
    if (accepts) this.passedUpTo = Infinity;
  }

  next(position: number): number {
    const { text, end } = this.subject;
    for (;;) {
      const start = this.candidates.next(position);
      if (start < this.passedUpTo || start < 0) return start;
      let situation = this.idle;
      position = start;
      do {
        if (position === end) return -1;
        const byte = text.charCodeAt(position++);
        const known = situation.after[byte];
        // Some patterns have too many situations to be worth listing.
        if (!known && this.situations.size > mostSituations) return this.pass(start, Infinity);
        situation = known ?? this.explore(situation, byte);
      } while (!situation.accepts && situation !== this.idle);
      if (situation.accepts) return this.pass(start, position);
    }
  }

  private pass(start: number, end: number): number {
    this.passedUpTo = end;
    return start;
  }

  private explore(situation: Situation, byte: number): Situation {
    const movers = [...situation.waiting, ...this.fresh].filter((state) => takesByte(state, byte));
    return (situation.after[byte] = this.situationOf(movers.map((state) => state.next)));
  }

  private situationOf(states: readonly State[]): Situation {
    const reached = new Set(states);
    const waiting: State[] = [];
    let accepts = false;
    for (const state of reached) {
      if (!this.stateNumbers.has(state)) this.stateNumbers.set(state, this.stateNumbers.size);
      if (state.kind === "accept") accepts = true;
      else if (state.kind === "fork") reached.add(state.next).add(state.other);
      else if (state.kind === "anchor") reached.add(state.next);
      else waiting.push(state);
    }
    const numbers = Int32Array.from(waiting, (state) => this.stateNumbers.get(state) ?? 0);
    const key = numbers.sort().join() + (accepts ? "!" : "");
    const situation = this.situations.get(key) ?? {
      waiting,
      accepts,
      after: Array<undefined>(256).fill(undefined),
    };
    this.situations.set(key, situation);
    return situation;
  }
}
