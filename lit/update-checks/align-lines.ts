type Pair = readonly [left: number, right: number];

/** Pairs of equal lines. Rare lines come first, and common ones only while the count stays linear. */
function candidates(left: readonly string[], right: readonly string[]): Pair[] {
  const places = new Map<string, { left: number[]; right: number[] }>();
  for (const [index, line] of left.entries()) {
    if (!places.has(line)) places.set(line, { left: [], right: [] });
    places.get(line)?.left.push(index);
  }
  for (const [index, line] of right.entries()) places.get(line)?.right.push(index);

  const groups = [...places.values()].map((group) => ({
    ...group,
    size: group.left.length * group.right.length,
  }));
  const pairs: Pair[] = [];
  for (const group of groups.sort((a, b) => a.size - b.size)) {
    if (pairs.length + group.size > 2 * (left.length + right.length)) break;
    for (const a of group.left) for (const b of group.right) pairs.push([a, b]);
  }
  return pairs;
}

interface Chain {
  readonly last: Pair;
  readonly rest: Chain | undefined;
}

/** A long list of pairs of equal lines, rising on both sides: the unchanged lines of a diff. */
export function alignLines(left: readonly string[], right: readonly string[]): Pair[] {
  // Patience sorting: `best[n]` is the chain of n + 1 pairs that ends earliest on the right.
  const best: Chain[] = [];
  for (const pair of candidates(left, right).sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    let low = 0;
    for (let high = best.length; low < high;) {
      const middle = (low + high) >> 1;
      if (best[middle].last[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    best[low] = { last: pair, rest: best[low - 1] };
  }
  const pairs: Pair[] = [];
  for (let chain = best.at(-1); chain; chain = chain.rest) pairs.push(chain.last);
  return pairs.reverse();
}

/** The lines that are equal to those at the same place on the other side. */
export function pairInOrder(left: readonly string[], right: readonly string[]): Pair[] {
  return left.flatMap((line, index): Pair[] => (line === right[index] ? [[index, index]] : []));
}
