// 32-bit and narrower division, by variables and by constants.
// launch: grid=1 block=64 i32[512] i32[64] i32[64]
#include "gpu.h"

KERNEL(i32 *results, const i32 *dividends, const i32 *divisors) {
  i32 dividend = dividends[INDEX], divisor = divisors[INDEX] >> (THREAD & 31) & ~1 | 2;
  i32 *out = results + 8 * INDEX;
  out[0] = dividend / divisor;
  out[1] = dividend % divisor;
  out[2] = (u32)dividend / (u32)divisor;
  out[3] = (u32)dividend % 7;
  out[4] = dividend / -10;
  out[5] = dividend / 16 + dividend % 8;
  out[6] = (u8)dividend / 3 + (i16)dividend % 100;
  out[7] = (u32)dividend / 1000;
}
