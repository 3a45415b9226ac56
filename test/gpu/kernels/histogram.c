// A histogram with shared and global atomics.
// launch: grid=2 block=64 u32[16] u8[400] u32=400
#include "gpu.h"

SHARED u32 counts[16];

KERNEL(u32 *totals, const u8 *bytes, u32 length) {
  if (THREAD < 16) counts[THREAD] = 0;
  barrier();
  for (u32 i = INDEX; i < length; i += GRID * BLOCK) atomic(add, &counts[bytes[i] >> 4], 1);
  barrier();
  if (THREAD < 16) atomic(add, &totals[THREAD], counts[THREAD]);
}
