// Dense, sparse and mixed switches, on narrow and wide values.

#include "check.h"

#define CASE(value) case value: report(__COUNTER__); break;
#define FOUR(value, step) CASE(value) CASE(value + step) CASE(value + 2 * step) CASE(value + 3 * step)
#define SIXTEEN(value, step) FOUR(value, step) FOUR(value + 4 * step, step) FOUR(value + 8 * step, step) FOUR(value + 12 * step, step)

KEEP void dense(int n) {
  switch (n) { SIXTEEN(-5, 1) FOUR(13, 2) default: report(-1); }
}

KEEP void sparse(int n) {
  switch (n) { SIXTEEN(-7000, 1000) CASE(INT32_MIN) CASE(INT32_MAX) }
}

KEEP void mixed(unsigned n) {
  switch (n) {
    SIXTEEN(0, 1) SIXTEEN(1000, 2) CASE(5000) SIXTEEN(0x7ffffff8u, 1) SIXTEEN(0xfffffff0u, 1)
  case 100 ... 130: report(-2); // falls through
  case 200: report(-3); break;
  default: report(-4);
  }
}

KEEP void narrow(signed char n) {
  switch (n) { SIXTEEN(-128, 1) SIXTEEN(112, 1) FOUR(-2, 1) }
}

KEEP void wide(long long n) {
  switch (n) { SIXTEEN(0, 1) SIXTEEN((1ll << 32) - 8, 1) CASE(INT64_MIN) CASE(INT64_MAX) default: report(-5); }
}

// Many cases lead to one phi, and the loop keeps values alive across the table.
KEEP unsigned interpret(const char *code) {
  unsigned a = 1, b = 2, c = 3;
  for (;; code++)
    switch (*code) {
    case 'a': a += b; break;
    case 'b': case 'h': b ^= a << 3; break;
    case 'c': { unsigned old = a; a = b, b = c, c = old; } break;
    case 'd': case 'k': continue;
    case 'e': report(c); // falls through
    case 'f': c *= 5; break;
    case 'g': a = 7; break;
    case 0: return a + 31 * b + 961 * c;
    default: b--;
    }
}

int main(void) {
  static const long long near[] = {0, 16, 100, 128, 200, 1016, 5000, -7000, 8000, INT32_MAX, 1ll << 32, INT64_MIN};
  for (unsigned i = 0; i < COUNT(near); i++)
    for (int by = -18; by <= 18; by++) {
      long long n = (uint64_t)near[i] + by;
      dense(n), sparse(n), mixed(n), narrow(n), wide(n);
    }
  report(interpret(OPAQUE(&"abcdefghijkcabzfe"[0])));
  return 0;
}
