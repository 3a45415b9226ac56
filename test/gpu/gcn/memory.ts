/** What memory holds before it is written, so that relying on zeros shows. */
export const garbage = 0xa5;

export function slice(space: string, bytes: Buffer, offset: number, size: number): Buffer {
  if (!Number.isInteger(offset) || offset < 0 || offset + size > bytes.length)
    throw new Error(`${size} bytes at ${offset} are outside the ${bytes.length} of ${space} memory`);
  return bytes.subarray(offset, offset + size);
}

export class GlobalMemory {
  private readonly regions: { address: number; bytes: Buffer }[] = [];

  /** By default a region straddles a multiple of 4 GiB, so that a lost carry shows. */
  map(bytes: Buffer, address = (this.regions.length + 16) * 2 ** 33 - 64): number {
    this.regions.push({ address, bytes });
    return address;
  }

  at(address: number, size: number): Buffer {
    const region = this.regions.findLast((candidate) => candidate.address <= address) ?? this.regions[0];
    return slice("global", region.bytes, address - region.address, size);
  }
}
