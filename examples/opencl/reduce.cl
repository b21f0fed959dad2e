// Each workgroup adds up its part of `values`, by halving in local memory.
#include "device.h"

#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const float *values, global float *sums, uint count) {
  local float partial[GROUP];
  uint lane = local_id(0), index = group_id(0) * GROUP + lane;
  partial[lane] = index < count ? values[index] : 0.0f;
  for (uint half_way = GROUP / 2; half_way > 0; half_way /= 2) {
    synchronize();
    if (lane < half_way)
      partial[lane] += partial[lane + half_way];
  }
  if (lane == 0)
    sums[group_id(0)] = partial[0];
}
