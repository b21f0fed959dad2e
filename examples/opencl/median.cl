// A median filter, with calls, a private array and a struct that is passed and returned.
#include "device.h"

#define WINDOW 9

typedef struct {
  short least, median, greatest;
  double mean;
} Summary;

static __attribute__((noinline)) void insert(private short *sorted, int length, short sample) {
  for (; length > 0 && sorted[length - 1] > sample; length--)
    sorted[length] = sorted[length - 1];
  sorted[length] = sample;
}

static __attribute__((noinline)) Summary summarize(global const short *samples, int length) {
  short sorted[WINDOW];
  int total = 0;
  for (int at = 0; at < length; at++) {
    insert(sorted, at, samples[at]);
    total += samples[at];
  }
  return (Summary){sorted[0], sorted[length / 2], sorted[length - 1], (double)total / length};
}

static __attribute__((noinline)) short choose(Summary summary, uint mode) {
  switch (mode) {
  case 0: return summary.least;
  case 1: return summary.greatest;
  case 2: return (short)summary.mean;
  default: return summary.median;
  }
}

kernel void filter(global const short *samples, global short *filtered, uint count, uint mode) {
  uint index = global_id();
  if (index < count)
    filtered[index] = choose(summarize(samples + index, count - index < WINDOW ? count - index : WINDOW), mode);
}
