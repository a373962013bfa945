// Calls each function of names.mlir by the name that it should have in C.

#include "names.h"
#include "check.h"

int main(void) {
  typedef int Function(lib_2_a_b_context *, int32_t *);
  Function *functions[] = {lib_2_a_b_a_b_2,         lib_2_a_b_a_b,       lib_2_a_b_a_b_3,
                           lib_2_a_b_create_2,      lib_2_a_b_context_2, lib_2_a_b_H_2,
                           lib_2_a_b_int,           lib_2_a_b_error_x,   lib_2_a_b_function,
                           lib_2_a_b_lib_2_a_b_int, lib_2_a_b_malloc,    lib_2_a_b_cast};
  lib_2_a_b_context *context = lib_2_a_b_create();
  for (int32_t position = 0, number; position < 12; ++position)
    CHECK(!functions[position](context, &number) && number == position);
  lib_2_a_b_destroy(context);
  return 0;
}
