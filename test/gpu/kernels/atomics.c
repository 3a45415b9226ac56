// Atomics whose results do not depend on their order, one of them a compare-and-swap loop.
// launch: grid=1 block=64 i32[8] u64[2] i32[64]
#include "gpu.h"

KERNEL(i32 *cells, u64 *wide, const i32 *in) {
  i32 value = in[INDEX];
  atomic(max, &cells[0], value);
  atomic(min, (u32 *)&cells[1], value);
  atomic(xor, &cells[2], value);
  atomic(or, &cells[3], 1 << (value & 15));
  atomic(sub, &cells[4], value);
  atomic(add, &wide[0], (u64)value << 8);
  u32 *product = (u32 *)&cells[5], seen = __atomic_load_n(product, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(product, &seen, seen * (value | 1), 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
