// A sparse matrix times a vector, with rows of different lengths.
// launch: grid=1 block=64 f32[64] u8[64] u8[512] f32[512] f32[256]
#include "gpu.h"

KERNEL(f32 *restrict out, const u8 *restrict lengths, const u8 *restrict columns, const f32 *restrict values,
       const f32 *restrict vector) {
  f32 sum = 0;
  for (u32 at = 8 * INDEX, end = at + lengths[INDEX] % 9; at < end; at++) sum += values[at] * vector[columns[at]];
  out[INDEX] = sum;
}
