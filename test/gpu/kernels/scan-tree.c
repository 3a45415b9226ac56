// An exclusive prefix sum by an upward and a downward sweep.
// launch: grid=1 block=64 u64[128]
#include "gpu.h"

SHARED u64 tree[2 * BLOCK];

KERNEL(u64 *data) {
  tree[2 * THREAD] = data[2 * THREAD];
  tree[2 * THREAD + 1] = data[2 * THREAD + 1];
  u32 gap = 1;
  for (u32 active = BLOCK; active > 0; active >>= 1, gap <<= 1) {
    barrier();
    if (THREAD < active) tree[gap * (2 * THREAD + 2) - 1] += tree[gap * (2 * THREAD + 1) - 1];
  }
  if (THREAD == 0) tree[2 * BLOCK - 1] = 0;
  for (u32 active = 1; active <= BLOCK; active <<= 1) {
    gap >>= 1;
    barrier();
    if (THREAD < active) {
      u32 low = gap * (2 * THREAD + 1) - 1, high = low + gap;
      u64 carried = tree[low];
      tree[low] = tree[high];
      tree[high] += carried;
    }
  }
  barrier();
  data[2 * THREAD] = tree[2 * THREAD];
  data[2 * THREAD + 1] = tree[2 * THREAD + 1];
}
