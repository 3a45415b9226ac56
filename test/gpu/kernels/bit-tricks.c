// Counting, reversing and rotating bits, at 32 and 64 bits.
// launch: grid=1 block=64 u64[256] u64[64]
#include "gpu.h"

KERNEL(u64 *results, const u64 *in) {
  u64 wide = in[INDEX] >> THREAD | 256, *out = results + 4 * INDEX;
  u32 narrow = in[INDEX] | 64;
  out[0] = __builtin_popcountll(wide) + 100 * __builtin_clzll(wide) + 10000 * __builtin_ctz(narrow);
  out[1] = __builtin_bswap32(narrow) ^ (u64)__builtin_bitreverse32(narrow) << 20;
  out[2] = __builtin_rotateleft64(wide, THREAD) + __builtin_rotateright32(narrow, 11);
  out[3] = (narrow >> 5 & 0x3ff) + ((i32)(narrow << 9) >> 20) + ((i64)in[INDEX] >> THREAD);
}
