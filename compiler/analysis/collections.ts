// The few operations on maps that analyses and passes share.

/** Adds an item to the list that a map holds for a key. */
export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** How often each item occurs. */
export function countsOf<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Numbers items as they come, so that a list of them can be a map's key. */
export function numberIn<Item>(numbers: Map<Item, number>, item: Item): number {
  let number = numbers.get(item);
  if (number === undefined) numbers.set(item, (number = numbers.size));
  return number;
}

/** Where the links from an item end. They are shortened on the way, as in a union-find forest. */
export function followLinks<Item>(links: Map<Item, Item>, start: Item): Item {
  let at = start;
  for (let next = links.get(at); next !== undefined; next = links.get(at)) {
    const further = links.get(next);
    if (further !== undefined) links.set(at, further);
    at = further ?? next;
  }
  return at;
}
