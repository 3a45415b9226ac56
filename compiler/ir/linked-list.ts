interface Linked<Item> {
  previous: Item | undefined;
  next: Item | undefined;
}

class ListIterator<Item extends Linked<Item>> implements IterableIterator<Item> {
  private upcoming: Item | undefined;
  private readonly forwards: boolean;

  constructor(start: Item | undefined, forwards: boolean) {
    this.upcoming = start;
    this.forwards = forwards;
  }

  next(): IteratorResult<Item> {
    const value = this.upcoming;
    if (!value) return { done: true, value };
    this.upcoming = this.forwards ? value.next : value.previous;
    return { done: false, value };
  }

  [Symbol.iterator](): this {
    return this;
  }
}

/** Walks from `start` onwards. The current item may be removed on the way; the one after it may not. */
export function walkFrom<Item extends Linked<Item>>(start: Item | undefined): IterableIterator<Item> {
  return new ListIterator(start, true);
}

/** An intrusive list. Its items add and remove themselves, through methods that keep names right. */
export class LinkedList<Item extends Linked<Item>> implements Iterable<Item> {
  first: Item | undefined = undefined;
  last: Item | undefined = undefined;
  size = 0;

  [Symbol.iterator](): IterableIterator<Item> {
    return walkFrom(this.first);
  }

  reversed(): IterableIterator<Item> {
    return new ListIterator(this.last, false);
  }

  /** Links the item before `next`, or at the end. */
  link(item: Item, next?: Item): void {
    const previous = next ? next.previous : this.last;
    item.previous = previous;
    item.next = next;
    if (previous) previous.next = item;
    else this.first = item;
    if (next) next.previous = item;
    else this.last = item;
    this.size++;
  }

  unlink(item: Item): void {
    const { previous, next } = item;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    item.previous = item.next = undefined;
    this.size--;
  }
}
