// The product of two square matrices, a tile at a time. `size` is a multiple of TILE.
#include "device.h"

#define TILE 16

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void multiply(global const float *a, global const float *b, global float *product, uint size) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  uint x = local_id(0), y = local_id(1);
  uint column = group_id(0) * TILE + x, row = group_id(1) * TILE + y;
  float sum = 0.0f;
  for (uint start = 0; start < size; start += TILE) {
    a_tile[y][x] = a[row * size + start + x];
    b_tile[y][x] = b[(start + y) * size + column];
    synchronize();
    for (uint k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    synchronize();
  }
  product[row * size + column] = sum;
}
