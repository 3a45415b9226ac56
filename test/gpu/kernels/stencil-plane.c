// A Jacobi step in double precision with clamped edges.
// launch: grid=2 block=64 f64[120] f64[120] i32=12 i32=10
#include "gpu.h"

INLINE i32 clamp(i32 value, i32 limit) { return value < 0 ? 0 : value >= limit ? limit - 1 : value; }

KERNEL(f64 *out, const f64 *in, i32 width, i32 height) {
  i32 x = (i32)INDEX % width, y = (i32)INDEX / width;
  if (y >= height) return;
  f64 across = in[y * width + clamp(x - 1, width)] + in[y * width + clamp(x + 1, width)];
  f64 down = in[clamp(y - 1, height) * width + x] + in[clamp(y + 1, height) * width + x];
  out[y * width + x] = (across + down) * 0.25 - in[y * width + x];
}
