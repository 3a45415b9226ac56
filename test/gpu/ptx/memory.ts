// Memory for the interpreter. An access outside what was allocated, or one that is not aligned, is an error.

const memorySize = 1 << 16;
const guardBytes = 16;

export class Memory {
  readonly bytes: Buffer;
  /** The next free address. Address 0 is never given out. */
  top = guardBytes;
  private readonly allocated: Uint8Array;

  constructor(size = memorySize) {
    this.bytes = Buffer.alloc(size, 0xa5);
    this.allocated = new Uint8Array(size);
  }

  allocate(size: number, align: number): number {
    const start = Math.ceil(this.top / align) * align;
    this.top = start + size + guardBytes;
    if (this.top > this.bytes.length) throw new Error("the interpreter is out of memory");
    this.allocated.fill(1, start, start + size);
    return start;
  }

  /** Frees everything that was allocated since `top` had this value. */
  release(top: number): void {
    this.allocated.fill(0, top, this.top);
    this.top = top;
  }

  check(address: number, size: number): void {
    if (address % size !== 0) throw new Error(`an access of ${size} bytes at ${address} is not aligned`);
    if (!this.allocated[address] || !this.allocated[address + size - 1])
      throw new Error(`an access of ${size} bytes at ${address} is out of bounds`);
  }

  read(address: number, size: number): bigint {
    return size === 8 ? this.bytes.readBigUInt64LE(address) : BigInt(this.bytes.readUIntLE(address, size));
  }

  write(address: number, size: number, value: bigint): void {
    if (size === 8) this.bytes.writeBigUInt64LE(BigInt.asUintN(64, value), address);
    else this.bytes.writeUIntLE(Number(BigInt.asUintN(8 * size, value)), address, size);
  }
}

/** Where each space's window starts among generic addresses. Global and constant memory are their own window. */
export const windows: Readonly<Record<string, bigint | undefined>> = {
  global: 0n,
  const: 0n,
  shared: 1n << 40n,
  local: 2n << 40n,
  param: 2n << 40n,
};
