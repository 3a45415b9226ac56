/**
 * The fewest insertions, deletions and replacements that turn one text into the other.
 * A distance above `limit` comes back, sooner, as some number above it.
 */
export function editDistance(from: string, to: string, limit = Infinity): number {
  if (Math.abs(from.length - to.length) > limit) return limit + 1;
  const row: number[] = [];
  for (let j = 0; j <= to.length; j++) row.push(j);

  for (let i = 1; i <= from.length; i++) {
    // Cells further than the limit from the diagonal cannot be on a path within it.
    const first = Math.max(1, i - limit);
    const last = Math.min(to.length, i + limit);
    const code = from.charCodeAt(i - 1);
    let diagonal = row[first - 1];
    row[first - 1] = i;
    for (let j = first; j <= last; j++) {
      const replaced = diagonal + (code === to.charCodeAt(j - 1) ? 0 : 1);
      diagonal = row[j];
      row[j] = Math.min(replaced, diagonal + 1, row[j - 1] + 1);
    }
    // Distances never fall along the diagonal that ends in the answer.
    const onFinalDiagonal = i + to.length - from.length;
    if (onFinalDiagonal >= first && row[onFinalDiagonal] > limit) return limit + 1;
  }
  return row[to.length];
}

/** The first of the candidates that are closest to the text. */
export function nearest(text: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Infinity;
  for (const candidate of candidates) {
    const distance = editDistance(text, candidate);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** Whether swapping two neighbouring characters turns one text into the other. */
export function isTransposition(from: string, to: string): boolean {
  if (from.length !== to.length || from === to) return false;
  let at = 0;
  while (from[at] === to[at]) at++;
  return from[at] === to[at + 1] && from[at + 1] === to[at] && from.slice(at + 2) === to.slice(at + 2);
}

/** Whether one slip of the fingers turns one text into the other. */
export function isOneSlipApart(from: string, to: string): boolean {
  return editDistance(from, to, 1) === 1 || isTransposition(from, to);
}

/** The fewest edits that turn `part` into some stretch of `text`. */
export function distanceWithin(part: string, text: string): number {
  const column = Array.from({ length: part.length + 1 }, (_, index) => index);
  let least = part.length;
  for (let at = 0; at < text.length; at++) {
    let diagonal = 0;
    for (let index = 1; index <= part.length; index++) {
      const replaced = diagonal + (part.charCodeAt(index - 1) === text.charCodeAt(at) ? 0 : 1);
      diagonal = column[index];
      column[index] = Math.min(replaced, diagonal + 1, column[index - 1] + 1);
    }
    least = Math.min(least, column[part.length]);
  }
  return least;
}
