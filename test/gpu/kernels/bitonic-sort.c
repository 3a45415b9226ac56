// A sorting network in shared memory.
// launch: grid=1 block=64 i32[64]
#include "gpu.h"

SHARED i32 keys[BLOCK];

KERNEL(i32 *data) {
  keys[THREAD] = data[THREAD];
  barrier();
  for (u32 size = 2; size <= BLOCK; size *= 2) {
    for (u32 gap = size / 2; gap > 0; gap /= 2) {
      u32 partner = THREAD ^ gap;
      if (partner > THREAD && (keys[THREAD] > keys[partner]) == ((THREAD & size) == 0)) {
        i32 held = keys[THREAD];
        keys[THREAD] = keys[partner];
        keys[partner] = held;
      }
      barrier();
    }
  }
  data[THREAD] = keys[THREAD];
}
