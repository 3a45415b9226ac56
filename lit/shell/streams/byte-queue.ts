const smallestBlock = 1024;
const largestBlock = 1024 * 1024;

/** Bytes in order, packed into blocks so that many small writes take no more room than one large one. */
export class ByteQueue {
  size = 0;
  private blocks: Buffer[] = [];
  private tail: Buffer | undefined;
  private tailSize = 0;

  push(data: string | Uint8Array): void {
    const length = Buffer.byteLength(data);
    if (length === 0) return;
    if (!this.tail || this.tailSize + length > this.tail.length) {
      this.sealTail();
      this.tail = Buffer.allocUnsafe(Math.max(length, smallestBlock, Math.min(this.size, largestBlock)));
    }
    if (typeof data === "string") this.tail.write(data, this.tailSize);
    else this.tail.set(data, this.tailSize);
    this.tailSize += length;
    this.size += length;
  }

  /** Removes and returns the first block. */
  shift(): Buffer | undefined {
    if (this.blocks.length === 0) this.sealTail();
    const block = this.blocks.shift();
    this.size -= block?.length ?? 0;
    return block;
  }

  takeAll(): Buffer {
    this.sealTail();
    const { blocks } = this;
    this.blocks = [];
    this.size = 0;
    return joinChunks(blocks);
  }

  private sealTail(): void {
    if (this.tail) this.blocks.push(this.tail.subarray(0, this.tailSize));
    this.tail = undefined;
    this.tailSize = 0;
  }
}

export const noBytes = Buffer.alloc(0);

export function joinChunks(chunks: readonly Buffer[]): Buffer {
  return chunks.length > 1 ? Buffer.concat(chunks) : (chunks[0] ?? noBytes);
}
