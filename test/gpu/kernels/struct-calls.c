// Device functions that take and return structs.
// launch: grid=1 block=64 f32[192] i32[64] f32[192]
#include "gpu.h"

typedef struct {
  f32 x, y, z;
} Point;

typedef struct {
  u8 tag;
  i16 weight;
  Point where;
  i64 key;
} Particle;

DEVICE Point cross(Point a, Point b) {
  return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

DEVICE Particle advance(Particle particle, Point field, i8 step) {
  particle.where = cross(particle.where, field);
  particle.tag += step;
  particle.key = particle.key * particle.weight + particle.tag;
  return particle;
}

KERNEL(Point *out, i32 *keys, const Point *in) {
  Particle start = {keys[INDEX], keys[INDEX] >> 20, in[INDEX], keys[INDEX]};
  Particle end = advance(advance(start, in[BLOCK - 1 - INDEX], -3), in[0], INDEX);
  out[INDEX] = end.where;
  keys[INDEX] = end.key ^ (end.key >> 32) ^ start.tag;
}
