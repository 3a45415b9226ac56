// 64-bit division and remainder, of large and small operands.
// launch: grid=1 block=64 u64[256] u64[64] u64[64]
#include "gpu.h"

KERNEL(u64 *out, const u64 *dividends, const u64 *divisors) {
  u64 dividend = dividends[INDEX] >> (THREAD & 32), divisor = divisors[INDEX] >> THREAD | 2;
  out[4 * INDEX] = dividend / divisor;
  out[4 * INDEX + 1] = dividend % divisor;
  out[4 * INDEX + 2] = (i64)dividend / (i64)divisor;
  out[4 * INDEX + 3] = (i64)dividend % 1000000007;
}
