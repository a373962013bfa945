// Where the right factor of a product lies, and how it is packed into panels.
#pragma once

#include "KernelContext.h"
#include "piton/Codegen/MatrixProduct.h"
#include "piton/TensorOpt/Tiling.h"

namespace piton::kernel {

/// Evenly spaced elements of a tensor.
struct Span {
  Expr size, step;
};
using Spans = SmallVector<Span, 2>;
using Evaluate = function_ref<Expr(const Polynomial &)>;

/// Those that a position has along some loops.
Spans spansOf(const LoopNest &nest, const Polynomial &position, ArrayRef<Loop> loops,
              Evaluate evaluate);
Expr countOf(ArrayRef<Span> spans);
/// Of the element with this row-major number.
Expr offsetIn(ArrayRef<Span> spans, Expr number);

/// Packed, each of its matrices is a row of panels. The last of those is filled up with zeros.
struct RightFactor {
  RightFactor(const LoopNest &nest, ScheduleAttr schedule, Evaluate evaluate);

  /// Those that say all about it, which may be unknown.
  Exprs numbers() const;
  /// Whether it stays within a tensor of this size, as it need not in code that never runs.
  bool liesWithin(int64_t tensorBytes) const;

  Expr packedBytes() const { return countOf(batch) * matrixBytes(); }
  /// The bytes to a matrix as it is given, and to a panel as it is packed.
  Expr offsetOfMatrix(ArrayRef<Expr> indices) const;
  Expr offsetOfPanel(ArrayRef<Expr> indices, const Expr &column) const;

  void pack(Emitter &e, const Target &target, const Address &matrix,
            const MatrixProduct::Patch &patch, const Address &panel) const;
  void packAll(Emitter &e, const Target &target, const Address &tensor,
               const Address &panels) const;

  Type element;
  /// The columns of a panel.
  int64_t width;
  Expr start;
  /// One for each loop of the batch, with a size of 1 if the factor does not change along it.
  Spans batch;
  Spans depth;
  Span columns;

private:
  Expr matrixBytes() const {
    return roundUp(columns.size, width) * countOf(depth) * bytesOf(element);
  }
};

} // namespace piton::kernel
