// Arithmetic on sizes and alignments.

/** The alignment that remains at an offset from an aligned address. */
export function alignmentAt(align: number, offset: number): number {
  while (offset % align !== 0) align /= 2;
  return align;
}

/** The least power of two that is no less than the count. */
export function nextPowerOfTwo(count: number): number {
  return count <= 1 ? 1 : 2 ** Math.ceil(Math.log2(count));
}
