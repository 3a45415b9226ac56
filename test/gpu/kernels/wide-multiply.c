// 128-bit products, sums and shifts.
// launch: grid=1 block=64 u64[128] u64[128]
#include "gpu.h"

KERNEL(u64 *out, const u64 *in) {
  unsigned __int128 product = (unsigned __int128)in[INDEX] * in[BLOCK + INDEX];
  product += (__int128)(i64)in[INDEX] * -12345;
  product ^= product >> (2 * THREAD);
  out[2 * INDEX] = product;
  out[2 * INDEX + 1] = product >> 64;
}
