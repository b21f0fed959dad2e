// Large frames, frames that grow, aligned objects, spills and copies of memory.

#include "check.h"

KEEP void fill(unsigned char *bytes, size_t size, int seed) {
  for (size_t at = 0; at < size; at++) bytes[at] = at * seed >> 2;
}

KEEP uint32_t sum(const void *bytes, size_t size) {
  uint32_t all = 0;
  while (size--) all = all * 33 + ((const unsigned char *)bytes)[size];
  return all;
}

KEEP int many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int64_t j, int k) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + (j >> 29) + 11 * k;
}

KEEP void large(int a, int b, int c, int d, int e, int f, int g, int h, int on_stack) {
  unsigned char first[70000], second[2047], third[3000];
  fill(first, sizeof first, a), fill(second, sizeof second, h), fill(third, sizeof third, on_stack);
  first[69999] = second[2046] + third[2048] + b + c + d + e + f + g;
  report(sum(first, sizeof first) ^ sum(second, sizeof second) ^ sum(third, sizeof third));
}

KEEP void growing(int count, int b, int c, int d, int e, int f, int g, int h, int on_stack) {
  unsigned char fixed[40], *kept = __builtin_alloca(count);
  fill(fixed, 40, 3), fill(kept, count, 5);
  for (int size = 1; size < count; size += 7) {
    unsigned char varying[size], *aligned = __builtin_alloca_with_align(size, 8 * 128);
    fill(varying, size, size), fill(aligned, size, 9);
    report(many(size, b, c, d, e, f, g, h, on_stack, (int64_t)size << 33, 1));
    report(sum(varying, size) + sum(aligned, size) + OPAQUE((uintptr_t)aligned) % 128);
  }
  report(sum(fixed, 40) + sum(kept, count));
}

KEEP void aligned(void) {
  _Alignas(64) unsigned char first[10];
  _Alignas(4096) unsigned char second[5];
  fill(first, 10, 11), fill(second, 5, 13);
  report(OPAQUE((uintptr_t)first) % 64 + OPAQUE((uintptr_t)second) % 4096 + sum(first, 10) + sum(second, 5));
}

// More values than registers go round a loop that has a call.
#define TEN(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define ALL(each) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4)
#define DECLARE(n) uint32_t v##n = seed * n;
#define ROTATE(n) next = v##n, v##n = n % 3 ? last : last * n + 1, last = next;
#define REPORT(n) report(v##n);
KEEP void crowded(uint32_t seed, int turns) {
  uint32_t last = 1, next;
  ALL(DECLARE)
  while (turns--) {
    ALL(ROTATE)
    if (turns % 3 == 0) report(last);
  }
  ALL(REPORT)
}

KEEP void copies(size_t size) {
  struct { unsigned char bytes[301]; } a, b;
  struct { short parts[7]; } c = {{1, 2, 3, 4, 5, 6, 7}}, d;
  fill(a.bytes, sizeof a, 7);
  b = a, d = OPAQUE(&c)[0];
  __builtin_memmove(b.bytes + 3, b.bytes, size);
  __builtin_memmove(b.bytes, b.bytes + 1, 5);
  __builtin_memset(a.bytes + 1, size, size);
  report(sum(&a, sizeof a) ^ sum(&b, sizeof b) ^ sum(&d, sizeof d));
}

int main(void) {
  large(OPAQUE(1), 2, 3, 4, 5, 6, 7, 8, OPAQUE(9));
  growing(OPAQUE(30), 2, 3, 4, 5, 6, 7, 8, OPAQUE(9));
  aligned();
  crowded(OPAQUE(12345), OPAQUE(50));
  copies(OPAQUE(200));
  return 0;
}
