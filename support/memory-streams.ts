import type { Input, Output } from "./tool.ts";

export function memoryInput(data: string | Uint8Array): Input {
  const bytes = Buffer.isBuffer(data) ? data : Buffer.from(data);
  return {
    readAll: () => Promise.resolve(bytes),
    async *[Symbol.asyncIterator]() {
      if (bytes.length > 0) yield bytes;
    },
  };
}

export class MemoryOutput implements Output {
  private readonly chunks: Uint8Array[] = [];

  write(data: string | Uint8Array): void {
    this.chunks.push(Buffer.from(data));
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}
