// How the API names `lt` ops. Nothing in these headers computes an op: the front end turns each
// call of `op` into one, and the compiler's own rules apply from there.
#pragma once

#include "environment.h"

namespace AscendC {
/// Two lie in a byte.
struct int4b_t {
  int8_t bits;
};
} // namespace AscendC

namespace piton_detail {

/// Stands for the op `lt.NAME`. Its operands come first. Each text then starts a clause, whose
/// arguments follow: numbers, "=keyword", or "=first|second" and the number of the one meant.
/// lib/Frontend/AscendC/Recorded.h lists the names that are no op of their own.
template <typename Result = void, typename... Arguments>
Result op(const char *name, Arguments... arguments);

// Address spaces keep these apart from real pointers, and from each other.
using TensorHandle = __attribute__((address_space(1))) char *;
using LocalView = __attribute__((address_space(2))) char *;
using GlobalView = __attribute__((address_space(3))) char *;
template <int position>
using QueueHandle = __attribute__((address_space(4 + position))) char *;

/// In the order of `lt::Position`.
enum Position { kVecIn, kVecOut, kVecCalc, kL1 };

template <typename T>
constexpr bool kIsInt4 = std::is_same_v<std::remove_cv_t<T>, AscendC::int4b_t>;

template <typename Qualified, typename T = std::remove_cv_t<Qualified>>
constexpr const char *elementName() {
  constexpr const char *kIntegers[2][4] = {{"ui8", "ui16", "ui32", "ui64"},
                                           {"i8", "i16", "i32", "i64"}};
  if constexpr (std::is_same_v<T, bool>)
    return "i1";
  else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8)
    return kIntegers[std::is_signed_v<T>][__builtin_ctz(sizeof(T))];
  else if constexpr (kIsInt4<T>)
    return "i8";
  else if constexpr (std::is_same_v<T, half>)
    return "f16";
  else if constexpr (std::is_same_v<T, bfloat16_t>)
    return "bf16";
  else
    return std::is_same_v<T, float> ? "f32" : "";
}

template <typename T>
constexpr const char *kElement = elementName<T>();

/// A parameter of this type takes no part in deducing `T`, so a scalar converts to it.
template <typename T>
using Scalar = std::enable_if_t<true, T>;

/// On the device, an op's own mask is a count in this mode.
inline bool isInCounterMode = false;

template <bool isSetMask = true, typename... Arguments>
void counted(const char *name, int32_t count, Arguments... arguments) {
  if constexpr (isSetMask) {
    op(name, arguments..., "count", count);
    isInCounterMode = false;
  } else {
    op(name, arguments..., "count", "=current");
  }
}

/// `mask` is a number of lanes, or points to two words of bits.
template <bool isSetMask = true, typename Mask, typename... Arguments>
void masked(const char *name, Mask mask, Arguments... arguments) {
  if constexpr (!isSetMask) {
    op(name, arguments..., "mask", "=current");
  } else if (isInCounterMode) {
    op("set_mask_count");
    if constexpr (std::is_pointer_v<Mask>)
      op("set_vector_mask", "count", mask[0]);
    else
      op("set_vector_mask", "count", static_cast<int64_t>(mask));
    op(name, arguments..., "mask", "=current");
  } else if constexpr (std::is_pointer_v<Mask>) {
    op(name, arguments..., "mask_bits", mask[0], mask[1]);
  } else {
    op(name, arguments..., "mask", static_cast<int64_t>(mask));
  }
}

} // namespace piton_detail
