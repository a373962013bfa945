// A matrix in local memory, and the types that its elements are held in.
#pragma once

#include "../LtBuilder.h"
#include "piton/Dialect/Piton/IR/LocalOps.h"

namespace piton::device {

/// Rows of up to so many elements are worked on many at a time, and longer ones in turn.
inline constexpr int64_t kShortRow = 256;

struct Area {
  Expr rows, columns, pitch;
  int64_t mostRows, mostPitch;

  static Area line(const Expr &length, int64_t most) { return {1, length, length, 1, most}; }
  template <typename LocalOp>
  static Area of(LtBuilder &e, LocalOp op) {
    return {e(op.getRows()), e(op.getColumns()), e(op.getPitch()), op.getMostRowsAttr().getInt(),
            op.getMostPitchAttr().getInt()};
  }

  Area row() const { return line(columns, mostPitch); }
  Area column() const { return line(rows, mostRows); }
  bool isShort() const { return mostPitch <= kShortRow; }
  int64_t capacity() const { return mostRows * mostPitch; }
  /// The lanes of an op on all of it, which take in the padding of its rows.
  Expr lanes() const { return rows.is(1) ? columns : rows * pitch; }
};

/// The vector pipe has no arithmetic on `bf16`, and a truth is held as 0 or 1.
inline Type heldType(Type element) {
  return element.isBF16() || element.isInteger(1) ? Float32Type::get(element.getContext())
                                                  : element;
}

inline bool isVectorElement(Type element) {
  return isa<Float16Type, BFloat16Type, Float32Type>(element) || element.isSignlessInteger(1) ||
         element.isSignlessInteger(32);
}

/// Whether the vector pipe can do a scalar op for all lanes.
bool hasVectorForm(Operation *scalar);

/// What `--lt-choose-ops` does to one kernel.
LogicalResult chooseOps(func::FuncOp kernel);

} // namespace piton::device
