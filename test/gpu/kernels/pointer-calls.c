// Device functions that write through pointers into private, shared and global memory.
// launch: grid=1 block=64 u32[64] u32[64]
#include "gpu.h"

SHARED u32 staged[BLOCK];

DEVICE void mix(u32 *cell, u32 salt) { *cell = (*cell ^ salt) * 0x9e3779b1u + (*cell >> 7); }

KERNEL(u32 *out, const u32 *in) {
  u32 own = in[INDEX];
  staged[THREAD] = ~own;
  mix(&own, 1);
  mix((u32 *)&staged[THREAD], own);
  barrier();
  mix(&out[INDEX], staged[THREAD ^ 5]);
}
