// DLPack's header, and what older releases of it lack.
#pragma once

#include <dlpack/dlpack.h>

namespace piton {

/// `kDLBool`, which came with DLPack 0.8.
inline constexpr auto kBoolCode = static_cast<DLDataTypeCode>(6);
inline constexpr DLDevice kCpuDevice = {kDLCPU, 0};

constexpr DLDataType dataType(unsigned code, unsigned bits) {
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(bits), 1};
}

} // namespace piton
