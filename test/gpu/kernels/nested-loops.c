// Nested divergent loops with continue, break and return, whose values change places.
// launch: grid=1 block=64 u32[64] u32[64]
#include "gpu.h"

KERNEL(u32 *out, const u32 *in) {
  u32 a = in[INDEX], b = THREAD, rounds = a % 5;
  for (u32 i = 0; i < rounds; i++) {
    if ((a >> i & 3) == 0) continue;
    for (u32 j = 0; j <= (THREAD & 3); j++) {
      u32 held = a;
      a = b;
      b = held;
      if (a % 11 == j) break;
      if (b % 37 == 0) return;
    }
    b += i * a;
  }
  out[INDEX] = a - 3 * b;
}
