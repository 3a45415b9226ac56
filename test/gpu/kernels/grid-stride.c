// A loop in which each thread takes every n-th element.
// launch: grid=2 block=64 i32[300] i32[300] i32=300
#include "gpu.h"

KERNEL(i32 *out, const i32 *in, i32 count) {
  for (i32 i = INDEX; i < count; i += GRID * BLOCK) out[i] = (in[i] >> 3) - (in[count - 1 - i] & 0xfff) * i;
}
