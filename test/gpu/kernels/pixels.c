// Saturating arithmetic on bytes.
// launch: grid=1 block=64 u8[256] u8[256] i32=77
#include "gpu.h"

typedef VECTOR(u8, 4) Pixel;

INLINE u8 saturate(i32 value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

KERNEL(Pixel *out, const Pixel *in, i32 gain) {
  Pixel pixel = in[INDEX], below = out[INDEX];
  i32 grey = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
  Pixel mixed = {saturate(grey + gain), saturate(grey - gain), (i8)pixel.z >> 2, pixel.w};
  out[INDEX] = (mixed ^ below.wzyx) + pixel;
}
