// A tiled product of 16 by 16 matrices.
// launch: grid=4 block=64 f32[256] f32[256] f32[256] i32=16
#include "gpu.h"

#define TILE 8
SHARED f32 left[TILE][TILE];
SHARED f32 right[TILE][TILE];

KERNEL(f32 *product, const f32 *a, const f32 *b, i32 size) {
  i32 x = THREAD % TILE, y = THREAD / TILE;
  i32 row = GROUP / 2 * TILE + y, column = GROUP % 2 * TILE + x;
  f32 sum = 0;
  for (i32 start = 0; start < size; start += TILE) {
    left[y][x] = a[row * size + start + x];
    right[y][x] = b[(start + y) * size + column];
    barrier();
    for (i32 k = 0; k < TILE; k++) sum = __builtin_fmaf(left[y][k], right[k][x], sum);
    barrier();
  }
  product[row * size + column] = sum;
}
