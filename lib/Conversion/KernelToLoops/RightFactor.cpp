// Where the right factor of a product lies, and how it is packed into panels.

#include "RightFactor.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton::kernel {

Spans spansOf(const LoopNest &nest, const Polynomial &position, ArrayRef<Loop> loops,
              Evaluate evaluate) {
  return llvm::map_to_vector<2>(axesOf(nest, position, loops), [&](const Axis &axis) {
    return Span{evaluate(axis.size), evaluate(axis.step)};
  });
}

Expr countOf(ArrayRef<Span> spans) {
  return piton::countOf(llvm::map_to_vector(spans, [](const Span &span) { return span.size; }));
}

Expr offsetIn(ArrayRef<Span> spans, Expr number) {
  Expr offset = 0;
  for (const Span &span : llvm::reverse(spans)) {
    Expr index = number;
    if (&span != spans.begin())
      std::tie(number, index) = divide(number, max(span.size, 1));
    offset = offset + index * span.step;
  }
  return offset;
}

RightFactor::RightFactor(const LoopNest &nest, ScheduleAttr schedule, Evaluate evaluate)
    : element(nest.product->type),
      width(schedule.getRegisters().empty() ? 1 : schedule.getRegisters()[1]) {
  const Polynomial &position = nest.rightFactor()->position;
  start = evaluate(position.stepOf(kNoLoop));
  for (Loop loop : nest.productLoops.batch)
    batch.push_back(position.stepOf(loop) == 0 ? Span{1, 0}
                                               : spansOf(nest, position, loop, evaluate)[0]);
  depth = spansOf(nest, position, nest.productLoops.depth, evaluate);
  columns = spansOf(nest, position, nest.productLoops.columns, evaluate)[0];
}

Exprs RightFactor::numbers() const {
  Exprs all = {bytesOf(element), width, start, batch.size()};
  for (const Span &span : llvm::concat<const Span>(batch, depth, ArrayRef(columns)))
    all.append({span.size, span.step});
  return all;
}

bool RightFactor::liesWithin(int64_t tensorBytes) const {
  double least = *start.real(), most = least;
  for (const Span &span : llvm::concat<const Span>(batch, depth, ArrayRef(columns)))
    (*span.step.real() < 0 ? least : most) += (*span.size.real() - 1) * *span.step.real();
  return least >= 0 &&
         (most + 1) * static_cast<double>(bytesOf(element)) <= static_cast<double>(tensorBytes);
}

Expr RightFactor::offsetOfMatrix(ArrayRef<Expr> indices) const {
  Expr offset = start;
  for (auto [span, index] : llvm::zip_equal(batch, indices))
    offset = offset + index * span.step;
  return offset * bytesOf(element);
}

Expr RightFactor::offsetOfPanel(ArrayRef<Expr> indices, const Expr &column) const {
  Expr matrix = 0;
  for (auto [span, index] : llvm::zip_equal(batch, indices))
    matrix = span.size.is(1) ? matrix : matrix * span.size + index;
  return matrix * matrixBytes() + column * countOf(depth) * bytesOf(element);
}

void RightFactor::pack(Emitter &e, const Target &target, const Address &matrix,
                       const MatrixProduct::Patch &patch, const Address &panel) const {
  int64_t bytes = bytesOf(element);
  auto rowAt = [&](const Expr &row) {
    return matrix +
           (offsetIn(depth, patch.firstRow + row) + patch.firstColumn * columns.step) * bytes;
  };
  if (depth.size() == 1 && depth[0].step.is(1) && !columns.step.is(1)) {
    TransposeTileOp::create(e, squareOfRegisters(target, element, columns.size, depth[0].size),
                            element, e.pointer(rowAt(0)), e.value(columns.step * bytes),
                            e.pointer(panel), e.value(width * bytes), e.value(patch.columns),
                            e.value(patch.rows));
    return;
  }
  e.loop(0, patch.rows, 1, [&](const Expr &row) {
    Address from = rowAt(row), to = panel + row * (width * bytes);
    e.lanes(patch.columns, 0, [&] {
      e.write(columns.step.is(1)
                  ? e.read(element, from)
                  : e.load(element, from, true, e.laneIndex(64) * (columns.step * bytes)),
              to);
    });
  });
}

void RightFactor::packAll(Emitter &e, const Target &target, const Address &tensor,
                          const Address &panels) const {
  Expr perMatrix = ceilDiv(columns.size, width), rows = countOf(depth);
  e.parallel(countOf(batch) * perMatrix, rows * width / 4, [&](const Expr &begin, const Expr &end) {
    e.loop(begin, end, 1, [&](const Expr &number) {
      auto [matrix, own] = divide(number, perMatrix);
      Expr used = (columns.size % width).is(0) ? width : min(columns.size - own * width, width);
      Address panel = panels + number * rows * (width * bytesOf(element));
      e.when(used < width,
             [&] { e.lanes(rows * width, 0, [&] { e.write(e.typed(0, element), panel); }); });
      pack(e, target, tensor + (start + offsetIn(batch, matrix)) * bytesOf(element),
           {0, rows, own * width, used}, panel);
    });
  });
}

} // namespace piton::kernel
