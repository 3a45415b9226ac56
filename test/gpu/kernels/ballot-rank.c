// Each lane's rank among the lanes that hold an odd number.
// launch: grid=1 block=64 u32[64] u32[64]
#include "gpu.h"

KERNEL(u32 *ranks, const u32 *in) {
  u32 odd = ballot32(in[INDEX] & 1);
  ranks[INDEX] = __builtin_popcount(odd & ((1u << (THREAD & 31)) - 1));
}
