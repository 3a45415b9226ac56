// A divergent loop with a branch inside it.
// launch: grid=1 block=64 u32[64] u32[64]
#include "gpu.h"

KERNEL(u32 *steps, const u32 *starts) {
  u64 value = starts[INDEX] % 200 + 1;
  u32 count = 0;
  for (; value != 1 && count < 40; count++) value = value & 1 ? 3 * value + 1 : value / 2;
  steps[INDEX] = count + (value << 8);
}
