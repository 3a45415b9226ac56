// A transpose through a padded shared tile.
// launch: grid=1 block=128 u16[128] u16[128]
#include "gpu.h"

SHARED u16 tile[8][17];

KERNEL(u16 *out, const u16 *in) {
  tile[THREAD / 16][THREAD % 16] = in[THREAD];
  barrier();
  out[THREAD] = tile[THREAD % 8][THREAD / 8];
}
