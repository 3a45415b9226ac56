import { buildStates, takesByte, type State } from "./states.ts";
import { anchorHolds, endOfCopy, type Subject } from "./subject.ts";
import { subtrees, type Tree } from "./tree.ts";

interface Way {
  state: State;
  position: number;
  /** Where each group starts and ends. */
  slots: readonly number[];
}

/** Matches trees with back-references. Ways that meet with the same groups to repeat are followed once. */
export class Backtracker {
  private readonly entry: State;
  private readonly subject: Subject;
  private readonly repeatedSlots: readonly number[];
  private forkCount = 0;

  constructor(tree: Tree, subject: Subject) {
    this.entry = buildStates(tree, "exact");
    this.subject = subject;
    this.repeatedSlots = subtrees(tree).flatMap((part) =>
      part.kind === "backreference" ? [2 * part.group.index, 2 * part.group.index + 1] : [],
    );
  }

  /** The first way from `start` to the furthest of the allowed ends that can be reached. */
  longest(start: number, allowedEnds: readonly number[]): Way | undefined {
    const allowed = new Set(allowedEnds);
    const seen = new Set<string>();
    const ways: Way[] = [{ state: this.entry, position: start, slots: [] }];
    let best: Way | undefined;
    for (let way = ways.pop(); way && best?.position !== allowedEnds.at(-1); way = ways.pop()) {
      const improves = this.follow(way, ways, seen) && way.position > (best?.position ?? -1);
      if (improves && allowed.has(way.position)) best = way;
    }
    return best;
  }

  /** Takes the first choice at each fork and leaves the second in `ways`. Returns whether it matched. */
  private follow(way: Way, ways: Way[], seen: Set<string>): boolean {
    const { subject } = this;
    for (; way.position >= 0; way.state = way.state.next) {
      const { state, position, slots } = way;
      switch (state.kind) {
        case "accept":
          return true;
        case "fork": {
          state.visit ||= ++this.forkCount;
          const key = `${state.visit} ${position} ${this.repeatedSlots.map((slot) => slots[slot]).join()}`;
          if (seen.has(key)) return false;
          seen.add(key);
          ways.push({ state: state.other, position, slots });
          break;
        }
        case "save":
          way.slots = Object.assign([...slots], { [state.value]: position });
          break;
        case "anchor":
          if (!anchorHolds(state.anchor, subject, position)) return false;
          break;
        case "backreference":
          if (slots[state.value + 1] === undefined) return false;
          way.position = endOfCopy(subject, slots[state.value], slots[state.value + 1], position);
          break;
        default:
          if (position === subject.end || !takesByte(state, subject.text.charCodeAt(position))) return false;
          way.position++;
      }
    }
    return false;
  }
}
