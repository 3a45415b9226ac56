// A scaled sum with a bounds check.
// launch: grid=2 block=64 f32[128] f32[128] f32=1.5 i32=100
#include "gpu.h"

KERNEL(f32 *y, const f32 *restrict x, f32 scale, i32 count) {
  i32 i = INDEX;
  if (i < count) y[i] = __builtin_fmaf(scale, x[i], y[i]);
}
