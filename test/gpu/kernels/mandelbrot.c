// A divergent floating-point loop with an early exit.
// launch: grid=1 block=64 u8[64] f32=0.3125
#include "gpu.h"

KERNEL(u8 *depths, f32 scale) {
  f32 cx = (f32)(THREAD % 8) * scale - 1.75f, cy = (f32)((i32)THREAD / 8 - 4) * scale, x = 0, y = 0;
  u8 depth = 0;
  for (; depth < 24; depth++) {
    if (x * x + y * y > 4) break;
    f32 next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  depths[INDEX] = depth;
}
