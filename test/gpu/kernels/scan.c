// An inclusive prefix sum with two buffers.
// launch: grid=1 block=128 u32[128] u32[128]
#include "gpu.h"

SHARED u32 buffers[2][BLOCK];

KERNEL(u32 *out, const u32 *in) {
  u32 current = 0;
  buffers[0][THREAD] = in[THREAD];
  barrier();
  for (u32 step = 1; step < BLOCK; step *= 2) {
    u32 before = THREAD >= step ? buffers[current][THREAD - step] : 0;
    buffers[!current][THREAD] = buffers[current][THREAD] + before;
    current = !current;
    barrier();
  }
  out[THREAD] = buffers[current][THREAD];
}
