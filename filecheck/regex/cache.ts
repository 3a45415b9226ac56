import type { ByteString } from "../../support/bytes.ts";

const mostEntries = 1000;

/** Shares what is costly to make among all runs. It starts afresh when it is full. */
export class Cache<Value> {
  private readonly entries = new Map<ByteString, Value>();

  get(key: ByteString, make: (key: ByteString) => Value): Value {
    let value = this.entries.get(key);
    if (value === undefined) {
      if (this.entries.size === mostEntries) this.entries.clear();
      // The key may be a slice, which would keep its whole file in memory.
      const copy = ` ${key}`.slice(1);
      this.entries.set(copy, (value = make(copy)));
    }
    return value;
  }
}
