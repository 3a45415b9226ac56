// A call through a pointer that differs between blocks.
// launch: grid=2 block=64 u32[128] u32[128]
#include "gpu.h"

DEVICE u32 rotate(u32 value, u32 amount) { return value << (amount & 31) | value >> (-amount & 31); }

DEVICE u32 spread(u32 value, u32 amount) { return value * 33 + amount; }

KERNEL(u32 *out, const u32 *in) {
  u32 (*volatile step)(u32, u32) = GROUP & 1 ? rotate : spread;
  out[INDEX] = step(in[INDEX], THREAD);
}
