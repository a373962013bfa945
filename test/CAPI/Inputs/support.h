// What the tests of the C API share.
#pragma once

#include "../../Library/Inputs/check.h"
#include "piton-c/Piton.h"

#include <dlpack/dlpack.h>

/// Compiles a file, which messages then call "program.mlir".
static inline PitonModule *compileFile(const char *path) {
  static char source[1 << 14];
  FILE *file = fopen(path, "rb");
  CHECK(file);
  size_t size = fread(source, 1, sizeof source, file);
  fclose(file);
  PitonModule *module = pitonCompile(source, size, &(PitonOptions){.fileName = "program.mlir"});
  fputs(pitonDiagnostics(), stderr);
  CHECK(module);
  return module;
}

static inline DLManagedTensor tensorOf(void *data, int code, int bits, int rank, int64_t *shape) {
  return (DLManagedTensor){.dl_tensor = {.data = data,
                                         .device = {kDLCPU, 0},
                                         .ndim = rank,
                                         .dtype = {code, bits, 1},
                                         .shape = shape}};
}

#define FLOATS(data, ...)                                                                          \
  tensorOf(data, kDLFloat, 32, sizeof((int64_t[]){__VA_ARGS__}) / 8, (int64_t[]){__VA_ARGS__})

static inline int said(const char *text) { return strstr(pitonDiagnostics(), text) != NULL; }

/// Calls a function of one output on up to two inputs. Gives null if that fails.
static inline DLManagedTensor *call(PitonModule *module, const char *name, DLManagedTensor *first,
                                    DLManagedTensor *second) {
  DLManagedTensor *inputs[] = {first, second}, *output = NULL;
  PitonStatus status =
      pitonCall(pitonFindFunction(module, name), inputs, !!first + !!second, &output, NULL);
  CHECK((status == PitonSucceeded) == (output != NULL));
  return output;
}

static inline int sameBytes(const void *a, const void *b, size_t bytes) {
  return !memcmp(a, b, bytes);
}

/// Whether the tensor has just these bytes. It is deleted.
static inline int holds(DLManagedTensor *tensor, const void *expected, size_t bytes) {
  if (!tensor)
    return fputs(pitonDiagnostics(), stderr), 0;
  size_t size = tensor->dl_tensor.dtype.bits / 8;
  for (int axis = 0; axis < tensor->dl_tensor.ndim; ++axis)
    size *= tensor->dl_tensor.shape[axis];
  int isEqual = size == bytes && sameBytes(tensor->dl_tensor.data, expected, bytes);
  tensor->deleter(tensor);
  return isEqual;
}

#define HOLDS(tensor, ...) holds(tensor, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))
