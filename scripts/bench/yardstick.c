/* The textbook bitmask counter: recursive, one thread, and no symmetry but the mirror.
 * Its time at n = 16 is the unit Y of the speed targets. Do not tune it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t count_below(uint32_t full, uint32_t taken, uint32_t rising, uint32_t falling) {
  if (taken == full) return 1;
  uint64_t found = 0;
  for (uint32_t squares = full & ~(taken | rising | falling); squares; squares &= squares - 1) {
    uint32_t square = squares & -squares;
    found += count_below(full, taken | square, (rising | square) << 1, (falling | square) >> 1);
  }
  return found;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 0;
  if (n < 1 || n > 31) return 2;
  uint64_t found = 0;
  for (int first = 0; first < (n + 1) / 2; first++) {
    uint32_t square = 1u << first;
    uint64_t below = count_below((1u << n) - 1, square, square << 1, square >> 1);
    found += first == n - 1 - first ? below : 2 * below;
  }
  printf("%llu\n", (unsigned long long)found);
  return 0;
}
