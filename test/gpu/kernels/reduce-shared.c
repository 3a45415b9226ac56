// A tree reduction in shared memory.
// launch: grid=2 block=128 f32[2] f32[256]
#include "gpu.h"

SHARED f32 partial[BLOCK];

KERNEL(f32 *sums, const f32 *in) {
  partial[THREAD] = in[INDEX];
  barrier();
  for (u32 stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (THREAD < stride) partial[THREAD] += partial[THREAD + stride];
    barrier();
  }
  if (THREAD == 0) sums[GROUP] = partial[0];
}
