// The layout of DLPack's tensors, which has not changed since its version 0.6.
//
// It is spelled out here so that building Piton needs no further package. A test compares it with
// DLPack's own header.
#pragma once

#include <cstdint>

struct DLManagedTensor {
  enum Code : uint8_t {
    Signed = 0,
    Unsigned = 1,
    Float = 2,
    Handle = 3,
    BFloat = 4,
    Complex = 5,
    Bool = 6
  };
  struct Element {
    uint8_t code, bits;
    uint16_t lanes = 1;

    bool operator==(const Element &) const = default;
  };
  static constexpr int32_t kCpu = 1;

  void *data = nullptr;
  int32_t device = kCpu, deviceNumber = 0;
  int32_t rank = 0;
  Element element = {};
  int64_t *shape = nullptr;
  /// In elements; null for a dense tensor in row-major order.
  int64_t *strides = nullptr;
  uint64_t byteOffset = 0;
  void *owner = nullptr;
  void (*deleter)(DLManagedTensor *) = nullptr;
};
