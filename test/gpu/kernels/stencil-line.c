// A five-point stencil with a halo in shared memory and constant weights.
// launch: grid=2 block=64 f32[128] f32[132]
#include "gpu.h"

CONSTANT f32 weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, -0.0625f};
SHARED f32 window[BLOCK + 4];

KERNEL(f32 *out, const f32 *in) {
  window[THREAD] = in[INDEX];
  if (THREAD < 4) window[BLOCK + THREAD] = in[INDEX + BLOCK];
  barrier();
  f32 sum = 0;
  for (i32 tap = 0; tap < 5; tap++) sum += weights[tap] * window[THREAD + tap];
  out[INDEX] = sum;
}
