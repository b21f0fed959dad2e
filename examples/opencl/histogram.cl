// Counts bytes in local memory, then adds each workgroup's counts to the totals.
#include "device.h"

#define BINS 256

kernel void histogram(global const uchar *bytes, global uint *totals, ulong count, uint stride) {
  local uint counts[BINS];
  for (uint bin = local_id(0); bin < BINS; bin += group_size())
    counts[bin] = 0;
  synchronize();
  for (ulong index = global_id(); index < count; index += stride)
    __atomic_fetch_add(&counts[bytes[index]], 1, __ATOMIC_RELAXED);
  synchronize();
  for (uint bin = local_id(0); bin < BINS; bin += group_size())
    if (counts[bin] != 0)
      __atomic_fetch_add(&totals[bin], counts[bin], __ATOMIC_RELAXED);
}
