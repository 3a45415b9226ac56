// Arithmetic in half precision, alone and in pairs.
// launch: grid=1 block=64 f16[128] f32[64] f16[128]
#include "gpu.h"

typedef VECTOR(f16, 2) f16x2;

KERNEL(f16x2 *out, f32 *sums, const f16x2 *in) {
  f16x2 product = in[INDEX] * in[BLOCK - 1 - INDEX].yx;
  out[INDEX] += product;
  f16 larger = product.x > product.y ? product.x : product.y;
  sums[INDEX] += (f16)(sums[INDEX] * 0.125f) + (f32)larger;
}
