// Local and global tensors.
#pragma once

#include "recording.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  TSCM,
  MAX,
};
using QuePosition = TPosition;

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode { READ = 1, WRITE, RW };

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

/// No op here reads a tensor's shape, so none is kept, and `GetShapeInfo` is missing.
struct ShapeInfo {
  constexpr ShapeInfo() = default;
  constexpr ShapeInfo(uint8_t, const uint32_t *, DataFormat = DataFormat::ND) {}
  constexpr ShapeInfo(uint8_t, const uint32_t *, uint8_t, const uint32_t *, DataFormat) {}
};

template <typename T>
using PrimT = T;

/// Its size is what `GetSize` gives. As on the device, only its buffer limits what an op may touch.
template <typename T>
class LocalTensor {
public:
  using PrimType = T;

  constexpr LocalTensor() = default;
  LocalTensor(piton_detail::TensorHandle buffer, int64_t offset, int64_t bytes)
      : buffer(buffer), offset(offset), bytes(bytes) {}
  // The front end must see each copy of the handle, so these two may not become a memcpy.
  LocalTensor(const LocalTensor &other)
      : buffer(other.buffer), offset(other.offset), bytes(other.bytes) {}
  LocalTensor &operator=(const LocalTensor &other) {
    buffer = other.buffer;
    offset = other.offset;
    bytes = other.bytes;
    return *this;
  }

  /// Computes `a + b` and its kin; see operators.h.
  template <typename Pending, typename = typename Pending::IsPendingOp>
  const LocalTensor &operator=(const Pending &pending) const {
    pending.computeInto(*this);
    return *this;
  }

  LocalTensor operator[](uint32_t first) const {
    int64_t skipped = bytesOf(first);
    return {buffer, offset + skipped, bytes - skipped};
  }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return {buffer, offset, bytes};
  }

  T GetValue(uint32_t index) const { return piton_detail::op<T>("get_value", view(), "at", index); }
  template <typename S>
  void SetValue(uint32_t index, S value) const {
    piton_detail::op("set_value", view(), static_cast<T>(value), "at", index);
  }
  T &operator()(uint32_t index) const { return start()[index]; }

  uint32_t GetSize() const { return piton_detail::kIsInt4<T> ? bytes * 2 : bytes / sizeof(T); }
  void SetSize(uint32_t size) { bytes = bytesOf(size); }
  uint32_t GetLength() const { return bytes; }
  void SetBufferLen(uint32_t length) { bytes = length; }
  void SetShapeInfo(const ShapeInfo &) {}

  uint64_t GetPhyAddr() const { return reinterpret_cast<uint64_t>(start()); }
  uint64_t GetPhyAddr(uint32_t first) const { return (*this)[first].GetPhyAddr(); }

  // The rest is Piton's own.
  piton_detail::LocalView view() const {
    return piton_detail::op<piton_detail::LocalView>("view", buffer, offset,
                                                     piton_detail::kElement<T>);
  }
  /// For an operand that holds a bit for each lane.
  piton_detail::LocalView bits() const { return ReinterpretCast<uint8_t>().view(); }

  piton_detail::TensorHandle buffer = nullptr;
  int64_t offset = 0, bytes = 0;

private:
  /// An index that has wrapped below 0 stays negative.
  static int64_t bytesOf(int32_t elements) {
    return piton_detail::kIsInt4<T> ? elements / 2 : elements * int64_t{sizeof(T)};
  }
  T *start() const {
    return reinterpret_cast<T *>(piton_detail::op<char *>("pointer", buffer) + offset);
  }
};

/// Its size is what `GetSize` gives. Only the array behind it limits what an op may touch.
template <typename T>
class GlobalTensor {
public:
  using PrimType = T;

  void SetGlobalBuffer(__gm__ T *buffer, uint64_t bufferSize = 0) {
    address = buffer;
    size = bufferSize;
  }

  GlobalTensor operator[](uint64_t first) const {
    GlobalTensor rest;
    rest.address = address + static_cast<int64_t>(piton_detail::kIsInt4<T> ? first / 2 : first);
    rest.size = size == 0 ? 0 : size - first;
    return rest;
  }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    uint64_t bytes = piton_detail::kIsInt4<T> ? size / 2 : size * sizeof(T);
    other.SetGlobalBuffer(reinterpret_cast<U *>(address),
                          piton_detail::kIsInt4<U> ? bytes * 2 : bytes / sizeof(U));
    return other;
  }

  std::remove_cv_t<T> GetValue(uint64_t index) const {
    return piton_detail::op<std::remove_cv_t<T>>("get_value", view(), "at", index);
  }
  void SetValue(uint64_t index, T value) const {
    piton_detail::op("set_value", view(), value, "at", index);
  }
  __gm__ T &operator()(uint64_t index) const { return address[index]; }

  uint64_t GetSize() const { return size; }
  __gm__ T *GetPhyAddr(uint64_t first = 0) const { return (*this)[first].address; }
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) {}
  void SetShapeInfo(const ShapeInfo &) {}

  // The rest is Piton's own.
  piton_detail::GlobalView view() const {
    return piton_detail::op<piton_detail::GlobalView>("view", address, piton_detail::kElement<T>);
  }

private:
  __gm__ T *address = nullptr;
  uint64_t size = 0;
};

template <typename A, typename B>
using IsSameType = std::is_same<A, B>;

template <bool condition, typename A, typename B>
using Conditional = std::conditional<condition, A, B>;

template <typename T, typename... Choices>
constexpr bool SupportType() {
  return (std::is_same_v<T, Choices> || ...);
}

namespace Std {
using ::max;
using ::min;
using std::conditional;
using std::conditional_t;
using std::enable_if;
using std::enable_if_t;
using std::false_type;
using std::integral_constant;
using std::is_base_of;
using std::is_convertible;
using std::is_integral;
using std::is_same;
using std::is_same_v;
using std::true_type;
} // namespace Std

} // namespace AscendC
