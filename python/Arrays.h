// Between Python's arrays and the C API's tensors.
#pragma once

#include "DLPack.h"
#include "Exit.h"
#include "piton-c/Piton.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <string_view>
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

  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the constructor names the device.
  DLManagedTensor managed = {};
  /// Whether a DLPack tensor that may not be written has been replaced.
  bool isCopy = false;

private:
  bool borrowNumber(nb::handle object, std::string_view element);
  bool borrowBuffer(nb::handle object, bool isWritten);
  bool borrowDLPack(nb::handle capsule, bool isWritten);
  void replaceByCopy();
  void borrowStrings(nb::handle object);

  nb::object owner;
  Py_buffer buffer = {};
  int64_t number = 0;

  std::vector<int64_t> shape, strides;
  std::vector<PitonString> strings;
  std::vector<const PitonString *> pointers;
};

/// Takes the tensor over, and the input whose memory it shares, if any.
nb::object adopt(DLManagedTensor *tensor, std::unique_ptr<Borrowed> input = nullptr);
nb::object copyOf(const DLTensor &tensor);

/// The package's module of conversions that need no speed.
nb::handle conversions();

/// Calls one of its functions.
template <typename... Arguments>
nb::object convert(const char *function, Arguments &&...arguments) {
  return invoke(nb::getattr(conversions(), function), std::forward<Arguments>(arguments)...);
}

} // namespace piton::python
