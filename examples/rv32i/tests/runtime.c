// What the programs need around them. clang compiles this, so each call of it crosses the convention.

#include <stddef.h>
#include <stdint.h>

#ifdef __riscv
static void system_call(long number, long a, long b, long c) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
}

static void write(int stream, const char *text, size_t length) { system_call(64, stream, (long)text, length); }

extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
int main(void);

void _start(void) {
  for (void (**constructor)(void) = __init_array_start; constructor < __init_array_end; constructor++)
    (*constructor)();
  system_call(93, main(), 0, 0);
}

void *memset(void *to, int byte, size_t size) {
  while (size--) ((volatile char *)to)[size] = byte;
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t done = 0; done < size; done++) {
    size_t at = to < from ? done : size - 1 - done;
    ((volatile char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

uint64_t __udivdi3(uint64_t a, uint64_t b) {
  uint64_t quotient = 0;
  for (int bit = 63; bit >= 0; bit--)
    if (a >> bit >= b) a -= b << bit, quotient |= 1ull << bit;
  return quotient;
}

static uint64_t magnitude(int64_t a) { return a < 0 ? -(uint64_t)a : a; }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return a - __udivdi3(a, b) * b; }
uint64_t __divdi3(int64_t a, int64_t b) { return __udivdi3(magnitude(a), magnitude(b)) * ((a ^ b) < 0 ? -1 : 1); }
uint64_t __moddi3(int64_t a, int64_t b) { return a - __divdi3(a, b) * b; }

// The runtime itself has the M extension.
uint64_t __muldi3(uint64_t a, uint64_t b) { return a * b; }
uint32_t __mulsi3(uint32_t a, uint32_t b) { return a * b; }
uint32_t __udivsi3(uint32_t a, uint32_t b) { return a / b; }
uint32_t __umodsi3(uint32_t a, uint32_t b) { return a % b; }
int32_t __divsi3(int32_t a, int32_t b) { return a / b; }
int32_t __modsi3(int32_t a, int32_t b) { return a % b; }
#else
#include <unistd.h>
#endif

void report(uint64_t number) {
  char text[17];
  for (int at = 0; at < 16; at++) text[at] = "0123456789abcdef"[number >> (60 - 4 * at) & 15];
  text[16] = '\n';
  write(1, text, 17);
}
