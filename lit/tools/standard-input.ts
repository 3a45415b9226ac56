import { InconclusiveError } from "../../support/tool.ts";

const prefetchLimit = 64 * 1024 * 1024;

/** A command's standard input, read ahead so that it can be read synchronously too. */
export class StandardInput implements AsyncIterable<Uint8Array> {
  isWaiting = false;
  private buffered: Uint8Array[] = [];
  private hasEnded = false;
  private readonly fetch: () => Promise<IteratorResult<Uint8Array>>;

  constructor(fetch: StandardInput["fetch"]) {
    this.fetch = fetch;
  }

  /** Reads to the end, unless the input is too long for that. */
  async prefetch(): Promise<void> {
    for (let size = 0; size < prefetchLimit && !this.hasEnded;) size += await this.fill();
  }

  readAllNow(): Buffer {
    if (!this.hasEnded) throw this.notReady();
    return Buffer.concat(this.buffered.splice(0));
  }

  /** Fills as much of the target as the next chunk does, and returns that count. */
  readNow(target: Uint8Array): number {
    const chunk = this.buffered.shift();
    if (!chunk && !this.hasEnded) throw this.notReady();
    if (!chunk) return 0;
    const length = Math.min(chunk.length, target.length);
    target.set(chunk.subarray(0, length));
    if (length < chunk.length) this.buffered.unshift(chunk.subarray(length));
    return length;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    while (this.buffered.length > 0 || !this.hasEnded) {
      const chunk = this.buffered.shift();
      if (chunk) yield chunk;
      else await this.fill();
    }
  }

  private async fill(): Promise<number> {
    this.isWaiting = true;
    const result = await this.fetch();
    this.isWaiting = false;
    this.hasEnded = result.done ?? false;
    if (result.done) return 0;
    this.buffered.push(result.value);
    return result.value.length;
  }

  private notReady(): InconclusiveError {
    return new InconclusiveError(
      "error: standard input can be read synchronously only by a `main`, and only up to 64 MiB",
    );
  }
}
