/** Sorted, disjoint spans of positions. Each has its start and then its end, which is not in it. */
export class Ranges {
  readonly bounds: number[] = [];

  /** The index of the first bound after the position. It is odd if the position is within a span. */
  private search(position: number): number {
    let low = 0;
    let high = this.bounds.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.bounds[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(start: number, end: number): void {
    const { bounds } = this;
    if (bounds.length === 0 || bounds[bounds.length - 1] < start) return void bounds.push(start, end);
    const first = this.search(start - 1);
    const last = this.search(end);
    const opened = first % 2 === 0 ? [start] : [];
    if (last % 2 === 0) opened.push(end);
    bounds.splice(first, last - first, ...opened);
  }

  has(position: number): boolean {
    return this.search(position) % 2 === 1;
  }

  addAll({ bounds }: Ranges): void {
    for (let index = 0; index < bounds.length; index += 2) this.add(bounds[index], bounds[index + 1]);
  }

  /** Whether a span that the two share passes the test. It takes the time of the one with fewer spans. */
  overlaps(other: Ranges, test?: (start: number, end: number) => boolean): boolean {
    const { bounds } = other;
    if (bounds.length > this.bounds.length) return other.overlaps(this, test);
    for (let index = 0; index < bounds.length; index += 2) {
      for (
        let own = this.search(bounds[index]) & ~1;
        own < this.bounds.length && this.bounds[own] < bounds[index + 1];
        own += 2
      ) {
        if (
          !test ||
          test(Math.max(this.bounds[own], bounds[index]), Math.min(this.bounds[own + 1], bounds[index + 1]))
        )
          return true;
      }
    }
    return false;
  }

  get length(): number {
    return this.bounds.reduce((sum, bound, index) => (index % 2 === 1 ? sum + bound : sum - bound), 0);
  }
}
