// Calls through pointers, and globals whose initializers have addresses.

#include "check.h"

typedef int64_t Operation(int64_t, int);

static int64_t add(int64_t a, int b) { return a + b; }
static int64_t divide(int64_t a, int b) { return a / b; }
int64_t remainder_of(int64_t a, int b) { return a % b; }
extern Operation other_name __attribute__((alias("remainder_of")));
extern Operation absent __attribute__((weak));
__attribute__((weak)) int replaceable = 5;

static Operation *const table[] = {add, divide, other_name};
Operation *chosen = divide;

struct Node { const struct Node *next; char tag; int64_t wide; const char *text; short last[3]; };
extern const struct Node nodes[3];
const struct Node nodes[3] = {{nodes + 2, 1, -2, "first" + 1, {3, 4, 5}}, {0}, {&nodes[1], 'x', 1ll << 40, "a\"\n\\b"}};
int mostly_zeros[2000] = {[1] = 1, [1500] = 2}, zeros[5000];
int *inside = &mostly_zeros[1500];
struct __attribute__((packed)) { char a; int *b; int64_t c; } packed = {1, mostly_zeros + 1, 0x1122334455667788};
_Alignas(256) char aligned[3] = {7};
__attribute__((section(".mine"))) int in_own_section;

__attribute__((constructor)) static void later(void) { report(2); }
__attribute__((constructor(200))) static void earlier(void) { report(1); }

KEEP int64_t fold(Operation *operation, int count, int64_t all) {
  for (int n = 2; n < count; n++) all = operation(all, n) * 3 - n;
  return all;
}

int main(void) {
  for (unsigned n = 0; n < COUNT(table); n++) report(fold(table[OPAQUE(n)], 9, -123456789012345));
  report(chosen(1000, 7));
  report(OPAQUE(&absent) == 0);
  for (const struct Node *node = OPAQUE(&nodes[0]); node; node = node->next) {
    report(node->tag + node->wide + node->last[2]);
    for (const char *letter = node->text; letter && *letter; letter++) report(*letter);
  }
  zeros[4999] += *inside + *packed.b + replaceable + in_own_section++;
  report(zeros[OPAQUE(4999)] + mostly_zeros[1999] + packed.c);
  report(OPAQUE((uintptr_t)aligned) % 256 + aligned[0]);
  // At -O0 the back end gets these questions. Each answer that C allows gives the same report.
  int *unknown = OPAQUE(inside);
  report(__builtin_constant_p(*unknown));
  report(__builtin_object_size(unknown, 0) == SIZE_MAX && __builtin_object_size(unknown, 2) == 0);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return 0;
}
