// A small interpreter: a dense switch in a loop.
// launch: grid=1 block=64 u32[64] u8[80]
#include "gpu.h"

KERNEL(u32 *accumulators, const u8 *program) {
  u32 value = accumulators[INDEX];
  for (u32 counter = 0; counter < 12; counter++) {
    u8 code = program[THREAD + counter];
    switch (code % 9) {
    case 0: value += code; break;
    case 1: value ^= value << 5; // Falls through.
    case 2: value *= 5; break;
    case 3: value = (i32)value >> (code & 7); break;
    case 4: counter++; break;
    case 6: value = -value; break;
    case 7: if (value & 1) continue; value = ~value; break;
    default: value |= 1u << counter;
    }
  }
  accumulators[INDEX] = value;
}
