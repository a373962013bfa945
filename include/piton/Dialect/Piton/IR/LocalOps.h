// The ops of LocalOps.td.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/LocalOps.h.inc"

namespace piton {

/// Which elements of a matrix a source of `piton.local_map` stands for.
enum class Role : uint8_t { Each, Row, Column, One };
inline constexpr std::array<StringRef, 4> kRoleNames = {"each", "row", "column", "one"};
SmallVector<Role> rolesOf(LocalMapOp op);

} // namespace piton
