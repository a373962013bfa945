// Between Python's arrays and the C API's tensors.
#pragma once

#include "DLPack.h"
#include "piton-c/Piton.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <vector>

namespace piton::python {

namespace nb = nanobind;

/// A Python object as a tensor. It is made and destroyed with the GIL, and does not move.
class Borrowed {
public:
  /// `element` is the type that a Python number takes. A read-only `object` is copied if it
  /// `isWritten`.
  Borrowed(nb::handle object, const char *element, bool isWritten);
  ~Borrowed();
  Borrowed(const Borrowed &) = delete;
  Borrowed &operator=(const Borrowed &) = delete;

  DLManagedTensor tensor;
  /// What holds the memory.
  nb::object owner;

private:
  bool borrowBuffer(nb::handle object, bool isWritten);
  bool borrowDLPack(nb::handle object);
  void borrowStrings(nb::handle object);

  Py_buffer buffer = {};
  nb::ndarray<nb::ro> imported;
  std::vector<int64_t> shape, strides;
  std::vector<PitonString> strings;
  std::vector<const PitonString *> pointers;
};

/// Takes the tensor over. `owner`, if given, holds its memory.
nb::object adopt(DLManagedTensor *tensor, nb::handle owner = {});
nb::object copyOf(const DLManagedTensor &tensor);

/// The package's module of conversions that need no speed.
nb::object conversions();

} // namespace piton::python
