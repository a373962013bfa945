// Prints the negated squares of 1 to 8, with two programs from one library.

#include "negate.h"
#include "square.h"

#include <stdio.h>

int main(void) {
  const float x[] = {1, 2, 3, 4, 5, 6, 7, 8}, *squares;
  float y[8];
  int64_t size;
  square_context *first = square_create();
  negate_context *second = negate_create();
  if (square_main(first, x, 8, &squares, &size) || negate_main(second, squares, y))
    return 1;
  for (int64_t at = 0; at < size; ++at)
    printf("%g ", y[at]);
  negate_destroy(second);
  square_destroy(first);
  return 0;
}
