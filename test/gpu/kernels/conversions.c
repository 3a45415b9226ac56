// Conversions between integers and floating point, and rounding.
// launch: grid=1 block=64 f64[256] i32[256] f32[64] i64[64]
#include "gpu.h"

KERNEL(f64 *reals, i32 *integers, const f32 *floats, const i64 *wides) {
  f32 value = floats[INDEX] * 10;
  i64 wide = wides[INDEX];
  reals[4 * INDEX] = (f64)wide;
  reals[4 * INDEX + 1] = (f32)(u32)wide;
  reals[4 * INDEX + 2] = (f32)(i8)wide + (f32)reals[4 * INDEX + 2];
  reals[4 * INDEX + 3] = __builtin_floorf(value) - __builtin_fminf(value, __builtin_rintf(-value));
  integers[4 * INDEX] = (i32)value;
  integers[4 * INDEX + 1] = (u32)__builtin_fabsf(value);
  integers[4 * INDEX + 2] = (i64)((f64)value * 1e9) >> 8;
  integers[4 * INDEX + 3] = (value < 0) + 2 * (value >= 3.5f);
}
