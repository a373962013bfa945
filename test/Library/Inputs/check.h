// Ends a test program at the first condition that does not hold.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(int holds, const char *condition, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
  exit(1);
}

#define CHECK(condition) check((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
