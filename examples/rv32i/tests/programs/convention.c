// Both sides of calls. With CALLER or CALLEE it is one side, and clang's object is the other.

#include "check.h"
#include <stdarg.h>

struct Pair { int a, b; };
struct Odd { char bytes[5]; };
struct Large { int64_t parts[3]; };
union Float { float value; uint32_t bits; };
union Double { double value; uint64_t bits; };

signed char narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e, int f, int g, int h, signed char i, unsigned short j);
int64_t straddling(int a, int b, int c, int d, int e, int f, int g, int64_t split, int h, int64_t aligned);
struct Pair small(struct Pair a, struct Odd b, int c, int d, int e, struct Pair split);
struct Large large(struct Large a, int b, struct Large c);
double floats(float a, double b);
uint64_t variadic(const char *kinds, ...);
uint64_t late_variadic(int a, int b, int c, int d, int e, int f, int g, int h, int i, ...);

#ifndef CALLER
signed char narrow(signed char a, unsigned char b, short c, unsigned short d, _Bool e, int f, int g, int h, signed char i, unsigned short j) {
  report(a), report(b), report(c), report(d), report(e), report(i), report(j);
  return a * 3 + f + g + h;
}

int64_t straddling(int a, int b, int c, int d, int e, int f, int g, int64_t split, int h, int64_t aligned) {
  return split * 3 + aligned * 5 + a + b + c + d + e + f + g * h;
}

struct Pair small(struct Pair a, struct Odd b, int c, int d, int e, struct Pair split) {
  return (struct Pair){a.a - split.b + b.bytes[4] + c, a.b * split.a + b.bytes[0] + d + e};
}

struct Large large(struct Large a, int b, struct Large c) {
  a.parts[b] -= c.parts[2];
  return a;
}

double floats(float a, double b) {
  report((union Float){a}.bits);
  return b;
}

static uint64_t gather(const char *kinds, va_list rest) {
  uint64_t all = 0;
  for (; *kinds; kinds++)
    all = all * 1009 + (*kinds == 'i' ? va_arg(rest, int) : *kinds == 'l' ? va_arg(rest, int64_t)
                        : *kinds == 'p' ? va_arg(rest, struct Pair).b : va_arg(rest, struct Large).parts[1]);
  return all;
}

uint64_t variadic(const char *kinds, ...) {
  va_list rest, again;
  va_start(rest, kinds);
  va_copy(again, rest);
  uint64_t all = gather(kinds, rest) + 3 * gather(kinds, again);
  va_end(rest), va_end(again);
  return all;
}

uint64_t late_variadic(int a, int b, int c, int d, int e, int f, int g, int h, int i, ...) {
  va_list rest;
  va_start(rest, i);
  return gather("lil", rest) + a + h + i;
}
#endif

#ifndef CALLEE
int main(void) {
  int64_t wide = OPAQUE(0x123456789abcdef);
  struct Pair pair = {wide, -7};
  struct Large big = {{1, wide, -3}};
  report(narrow(wide, wide, wide, wide, wide, 6, 7, 8, wide >> 8, wide >> 4));
  report(straddling(1, 2, 3, 4, 5, 6, 7, wide, 9, -wide));
  struct Pair result = small((struct Pair){3, 4}, (struct Odd){{1, 2, 3, 4, 5}}, 6, 7, 8, (struct Pair){9, -10});
  report(result.a), report(result.b);
  report(large(big, 1, big).parts[1]), report(big.parts[1]);
  report((union Double){floats(1.5f, -2.25)}.bits);
  report(variadic("lilpLi", wide, 2, -wide, pair, big, 6));
  report(variadic("iiiiiili", 1, 2, 3, 4, 5, 6, wide, 8));
  report(variadic("iiiiiipl", 1, 2, 3, 4, 5, 6, pair, wide));
  report(late_variadic(1, 2, 3, 4, 5, 6, 7, 8, 9, wide, 11, -wide));
  return 0;
}
#endif
