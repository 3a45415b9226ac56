// An insertion sort of a private array.
// launch: grid=1 block=64 i16[384] i16[384]
#include "gpu.h"

KERNEL(i16 *out, const i16 *in) {
  i16 sorted[6] = {0};
  for (i32 i = 0; i < 6; i++) {
    i16 value = in[6 * INDEX + i];
    i32 place = i;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  __builtin_memcpy(out + 6 * INDEX, sorted, sizeof sorted);
}
