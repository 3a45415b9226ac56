// Forces between bodies, with division and square roots.
// launch: grid=1 block=64 f32[128] f32[128]
#include "gpu.h"

KERNEL(f32 *forces, const f32 *positions) {
  f32 fx = 0, fy = 0;
  for (u32 other = 0; other < 6; other++) {
    f32 dx = positions[2 * other] - positions[2 * INDEX], dy = positions[2 * other + 1] - positions[2 * INDEX + 1];
    f32 squared = dx * dx + dy * dy + 0.01f, pull = 1 / (squared * __builtin_sqrtf(squared));
    fx += dx * pull;
    fy += dy / squared;
  }
  forces[2 * INDEX] = fx;
  forces[2 * INDEX + 1] = fy;
}
