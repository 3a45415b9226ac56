// A reduction over 32 lanes by exchanging registers.
// launch: grid=1 block=128 u32[128] u32[128]
#include "gpu.h"

KERNEL(u32 *out, const u32 *in) {
  u32 sum = in[INDEX];
  for (u32 mask = 16; mask > 0; mask >>= 1) sum += exchange(sum, mask);
  out[INDEX] = sum;
}
