import type { StartFinder } from "./candidates.ts";
import { buildStates, takesByte, type State } from "./states.ts";
import { anchorHolds, type Subject } from "./subject.ts";
import type { Tree } from "./tree.ts";

/** States that wait for a byte, each with the place where its way began. Earlier ways come first. */
class Threads {
  readonly states: State[] = [];
  readonly origins: number[] = [];
  count = 0;
}

/** Follows all ways through a tree at once, so it reads each byte once. */
export class Automaton {
  private readonly entry: State;
  private readonly direction: 1 | -1;
  private readonly pending: State[] = [];
  private threads = new Threads();
  private spareThreads = new Threads();
  /** How far the latest call has read. */
  position = 0;
  private visit = 0;
  /** The earliest origin of a match that ends at this position, or -1. */
  private acceptedOrigin = -1;

  constructor(tree: Tree, reading: "forward" | "backward") {
    this.entry = buildStates(tree, reading);
    this.direction = reading === "forward" ? 1 : -1;
  }

  /** The leftmost match that starts at `from` or later, as long as it can be. */
  search(
    subject: Subject,
    candidates: StartFinder,
    from: number,
  ): { start: number; end: number } | undefined {
    let start = -1;
    let end = -1;
    this.restart(candidates.next(from));
    while (this.position >= 0) {
      if (start < 0) this.addThread(subject, this.entry, this.position);
      if (this.acceptedOrigin >= 0) {
        start = this.acceptedOrigin;
        end = this.position;
      }
      if (this.position === subject.end) break;
      this.advance(subject, start < 0 ? subject.end : start);
      if (this.threads.count > 0 || this.acceptedOrigin >= 0) continue;
      if (start >= 0) break;
      this.restart(candidates.next(this.position));
    }
    return start < 0 ? undefined : { start, end };
  }

  /** Where matches that begin at any of the origins end, up to `limit`. Both lists are in reading order. */
  ends(subject: Subject, origins: readonly number[], limit: number): number[] {
    const ends: number[] = [];
    let started = 0;
    for (this.restart(origins[0]); ; this.advance(subject, 0)) {
      if (started < origins.length && origins[started] === this.position) {
        this.addThread(subject, this.entry, 0);
        started++;
      }
      if (this.acceptedOrigin >= 0) ends.push(this.position);
      if (this.position === limit || (this.threads.count === 0 && started === origins.length)) return ends;
    }
  }

  private restart(position: number): void {
    this.position = position;
    this.threads.count = 0;
    this.acceptedOrigin = -1;
    this.visit++;
  }

  /** Reads one byte, and drops the ways that began after `latestOrigin`. */
  private advance(subject: Subject, latestOrigin: number): void {
    const waiting = this.threads;
    const byte = subject.text.charCodeAt(this.direction > 0 ? this.position : this.position - 1);
    this.threads = this.spareThreads;
    this.spareThreads = waiting;
    this.restart(this.position + this.direction);
    for (let index = 0; index < waiting.count && waiting.origins[index] <= latestOrigin; index++) {
      const state = waiting.states[index];
      if (takesByte(state, byte)) this.addThread(subject, state.next, waiting.origins[index]);
    }
  }

  private addThread(subject: Subject, first: State, origin: number): void {
    const { pending, threads } = this;
    for (let state: State | undefined = first; state; state = pending.pop()) {
      if (state.visit === this.visit) continue;
      state.visit = this.visit;
      if (state.kind === "fork") {
        pending.push(state.other, state.next);
      } else if (state.kind === "anchor") {
        if (anchorHolds(state.anchor, subject, this.position)) pending.push(state.next);
      } else if (state.kind === "accept") {
        this.acceptedOrigin = origin;
      } else {
        threads.states[threads.count] = state;
        threads.origins[threads.count++] = origin;
      }
    }
  }
}
