/** A stack without duplicates, from which any item can be withdrawn in constant time. */
export class Worklist<Item> {
  private readonly stack: Item[] = [];
  private readonly positions = new Map<Item, number>();

  get isEmpty(): boolean {
    return this.positions.size === 0;
  }

  push(item: Item): void {
    if (!this.positions.has(item)) this.positions.set(item, this.stack.push(item) - 1);
  }

  withdraw(item: Item): void {
    this.positions.delete(item);
  }

  pop(): Item | undefined {
    for (let item = this.stack.pop(); item !== undefined; item = this.stack.pop()) {
      if (this.positions.get(item) === this.stack.length && this.positions.delete(item)) return item;
    }
    return undefined;
  }
}
