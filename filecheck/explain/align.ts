// FileCheck stops where matching becomes impossible, which is often well after the change that caused it.
// This lays the checks on the input again, following many paths at once, and keeps the one that has to
// suppose the least about how the input has changed.
import type { Directive } from "../syntax/directive.ts";
import { without, type Bindings } from "./bindings.ts";
import { isAnchored, type Expectation } from "./expectations.ts";
import { findForbidden, Moves } from "./moves.ts";
import { costs, type Move, type Path, type Step } from "./path.ts";
import type { Probe } from "./probe.ts";

/** How many expectations on either side of a failure have their matches doubted. */
const reach = 60;
const mostPaths = { wide: 24, narrow: 2 };
/** A path that costs this much more than the best is given up. */
const margin = 2.3;
const mostDepartures = 40;
/** Past `wide`, few paths are followed. Past `narrow`, none. */
const workLimits = { wide: 3e8, narrow: 5e8, perExpectation: 5000, perByte: 10 };

/** For copying a variable or a match to another path. */
const workPerEntry = 30;
const noBindings: Bindings = new Map();

interface Alignment {
  readonly steps: readonly Step[];
  readonly isComplete: boolean;
}

/** Whether one step's line is missing, and is the very line that another finds in its way. */
export function isMove(probe: Probe, missing: Step, surplus: Step): boolean {
  const found = surplus.departure;
  if (missing.departure?.kind !== "missing" || !found) return false;
  const isOneLine = found.kind === "shadowed" || (found.kind === "inserted" && found.lastLine === found.line);
  return isOneLine && probe.matchLine(missing.expectation, found.line, missing.bindings) !== undefined;
}

function extend(probe: Probe, path: Path, expectation: Expectation, move: Move): Path {
  const { span, departure, cost } = move;
  probe.work += workPerEntry * (path.bindings.size + (path.group?.taken.length ?? 0));
  const last: Step = {
    expectation,
    bindings: departure ? path.bindings : noBindings,
    span,
    departure,
    cost,
    previous: path.last,
  };
  const otherHalf =
    departure &&
    path.departed.slice(-2).find((step) => isMove(probe, step, last) || isMove(probe, last, step));
  const { group } = path;
  const staysAdrift = span === undefined && (path.isAdrift || !isAnchored(expectation));
  return {
    cost: path.cost + (otherHalf ? Math.max(costs.moved - otherHalf.cost, costs.distance) : cost),
    position: group || !span ? path.position : span.end,
    isAdrift: group ? path.isAdrift : staysAdrift,
    bindings: without(move.bindings, expectation.lastUses),
    group: group && span ? { ...group, taken: [...group.taken, span] } : group,
    last,
    departed: departure ? [...path.departed, last] : path.departed,
  };
}

function closeGroup(probe: Probe, path: Path): Path {
  const { group, last, position } = path;
  if (!group || !last || group.taken.length === 0) return { ...path, group: undefined };
  const end = group.taken.reduce((most, span) => Math.max(most, span.end), 0);
  const start = group.taken.reduce((least, span) => Math.min(least, span.start), end);
  const closed = { ...path, group: undefined, position: end, isAdrift: false };
  const departure = findForbidden(probe, group.nots, { start: position, end: start }, path.bindings);
  if (!departure) return closed;
  const cost = costs.forbidden;
  const step = { expectation: last.expectation, bindings: path.bindings, departure, cost, previous: last };
  return { ...closed, cost: path.cost + cost, last: step, departed: [...path.departed, step] };
}

/** Opens or closes a group of DAG directives, as the expectation that comes next requires. */
function approach(probe: Probe, path: Path, { head, members: [{ nots }] }: Expectation): Path {
  const isDag = head.written.kind === "dag";
  const outside = path.group && (!isDag || nots.length > 0) ? closeGroup(probe, path) : path;
  return isDag && !outside.group ? { ...outside, group: { taken: [], nots } } : outside;
}

/** Paths with the same key have the same future. */
function keyOf({ position, isAdrift, bindings, group }: Path): string {
  let key = `${position} ${isAdrift} ${group?.taken.reduce((sum, { start }) => sum + start, 0)}`;
  for (const [{ name }, { value }] of bindings) key += ` ${name}=${value}`;
  return key;
}

/** Of equal paths the earlier stays, and that is the one which agreed with FileCheck for longer. */
function best(paths: Path[], most: number): Path[] {
  if (paths.length === 1) return paths;
  paths.sort((a, b) => a.cost - b.cost);
  const kept = new Map<string, Path>();
  for (const path of paths) {
    if (kept.size === most || path.cost > paths[0].cost + margin) break;
    const key = keyOf(path);
    if (!kept.has(key)) kept.set(key, path);
  }
  return [...kept.values()];
}

function followingLabels(expectations: readonly Expectation[]): (Directive | undefined)[] {
  let label: Directive | undefined;
  const labels = expectations.toReversed().map(({ head }) => {
    const following = label;
    if (head.written.kind === "label") label = head;
    return following;
  });
  return labels.reverse();
}

function stepsOf({ last }: Path): Step[] {
  const steps: Step[] = [];
  for (let step = last; step; step = step.previous) steps.push(step);
  return steps.reverse();
}

/** `failures` are the indexes of the expectations at which FileCheck failed. */
export function align(
  probe: Probe,
  expectations: readonly Expectation[],
  failures: readonly number[],
  bindings: Bindings,
): Alignment {
  const labels = followingLabels(expectations);
  let paths: Path[] = [{ cost: 0, position: 0, isAdrift: false, bindings, departed: [] }];
  for (const [index, expectation] of expectations.entries()) {
    // The way to the first failure is long in a large file, and has an allowance of its own.
    if (index === failures[0] - reach) probe.work = 0;
    const allowance =
      index < failures[0] - reach
        ? workLimits.perExpectation * index + workLimits.perByte * probe.input.text.length
        : 0;
    const isSpent = paths[0].departed.length >= mostDepartures || probe.work > workLimits.narrow + allowance;
    if (isSpent) return { steps: stepsOf(paths[0]), isComplete: false };

    const isWide = probe.work < workLimits.wide;
    const doubts = isWide && failures.some((failure) => Math.abs(failure - index) <= reach);
    const extended = paths.flatMap((earlier) => {
      const path = approach(probe, earlier, expectation);
      const moves = new Moves(probe, path, expectation).list(doubts, labels[index]);
      return moves.map((move) => extend(probe, path, expectation, move));
    });
    paths = best(extended, isWide ? mostPaths.wide : mostPaths.narrow);
  }
  return { steps: stepsOf(paths[0]), isComplete: true };
}
