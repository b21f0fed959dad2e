// Each program reports numbers, which must be those that it reports on the host.

#include <stddef.h>
#include <stdint.h>

void report(uint64_t number);

// The optimizer cannot see through this.
#define OPAQUE(value) (*(volatile __typeof__(value) *)&(__typeof__(value)[]){value}[0])
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define KEEP __attribute__((noinline))
