// Vector loads, swizzles, arithmetic and a lane chosen at run time.
// launch: grid=1 block=64 f32[256] i32[128] f32[256]
#include "gpu.h"

typedef VECTOR(f32, 4) f32x4;
typedef VECTOR(i32, 2) i32x2;

KERNEL(f32x4 *out, i32x2 *pairs, const f32x4 *in) {
  f32x4 value = in[INDEX] * in[BLOCK - 1 - INDEX].wzyx + 2;
  i32x2 pair = pairs[INDEX];
  value[pair.x & 3] = value[pair.y & 3] * 0.5f;
  out[INDEX] = value;
  pairs[INDEX] = (pair.yx >> 4) + __builtin_convertvector(value.xz, i32x2);
}
