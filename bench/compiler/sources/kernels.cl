// Address spaces, images, barriers, atomics and vectors.

typedef struct { float3 position; float weight; } Particle;
constant int primes[4][17] = {{2, 3, 5}, {7}};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;

static float energy(Particle p) { return dot(p.position, p.position) * p.weight; }

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void reduce(global const Particle *particles, global float *sums, volatile global int *finished) {
  local float partial[64];
  size_t lane = get_local_id(0);
  partial[lane] = energy(particles[get_global_id(0)]) + primes[lane & 3][lane % 17];
  for (size_t step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step) partial[lane] += partial[lane + step];
  }
  if (lane == 0) sums[atomic_inc(finished)] = partial[0];
}

kernel void tint(read_only image2d_t from, write_only image2d_t to, uchar4 colour) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 pixel = read_imagef(from, nearest, at).zyxw * convert_float4(colour);
  write_imagef(to, at, clamp(pixel, 0.0f, 1.0f));
  printf("%v4hlf\n", pixel);
}
