// A bitonic sort of each workgroup's keys.
#include "device.h"

#define GROUP 128

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sort(global long *keys) {
  local long shared[GROUP];
  uint lane = local_id(0);
  keys += group_id(0) * GROUP;
  shared[lane] = keys[lane];
  for (uint run = 2; run <= GROUP; run *= 2)
    for (uint distance = run / 2; distance > 0; distance /= 2) {
      synchronize();
      uint partner = lane ^ distance;
      bool ascends = (lane & run) == 0;
      if (partner > lane && (shared[lane] > shared[partner]) == ascends) {
        long own = shared[lane];
        shared[lane] = shared[partner];
        shared[partner] = own;
      }
    }
  synchronize();
  keys[lane] = shared[lane];
}
