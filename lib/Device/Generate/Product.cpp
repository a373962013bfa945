// One tile of a matrix product.

#include "NestWriter.h"

namespace piton::device {

/// `lt.matmul` takes dense matrices, so the padding of the left one's rows is part of the depth.
void NestWriter::padDepth(Value left, Value right, const Area &leftArea, const Area &rightArea) {
  Expr depth = leftArea.columns, padding = leftArea.pitch - depth;
  e.when(padding != 0, [&] {
    Expr last = leftArea.pitch - writer.alignment;
    Expr mask = ((1 << padding) - 1) << (depth - last);
    e.forEachPiece(leftArea.rows, leftArea.mostRows, lt::kMaxRepeats, "line",
                   [&](const Expr &row, const Expr &rows) {
                     e.op("duplicate",
                          {e.from(left, row * leftArea.pitch + last), e.scalarFor(left, 0)},
                          {{"mask_bits", {mask, 0}},
                           {"repeat", {rows}},
                           {"strides", {1, leftArea.pitch / perDataBlock(left)}}});
                   });
    e.op("duplicate", {e.from(right, depth * rightArea.pitch), e.scalarFor(right, 0)},
         {{"count", {padding * rightArea.pitch}}});
  });
}

Source NestWriter::multiply() {
  const kernel::ProductLoops &own = nest.productLoops;
  // The product has loops of its own, which run over the same positions as the outer ones.
  auto rowLoops = llvm::to_vector(llvm::concat<const Loop>(own.batch, own.rows));
  ArrayRef<Loop> outer = ArrayRef(nest.outerLoops).drop_back();
  if (llvm::equal(rowLoops, outer, [&](Loop a, Loop b) { return nest.sizes[a] == nest.sizes[b]; }))
    for (auto [loop, twin] : llvm::zip_equal(rowLoops, outer))
      indices[loop] = indices[twin];
  else
    setIndices(rowLoops, positionOf(nest.positionIn(outer)));
  indices[own.columns] = indices[layout.across];

  Extent extent = scopes.back().extent;
  Area area = areaOf(extent);
  Run rows = extent.down, columns = extent.across;
  rows.loop = own.rows.back();
  columns.loop = own.columns;
  Type type = nest.product->type, sumType = type.isFloat() ? e.getF32Type() : type;
  Source sums{writer.buffer(sumType, area, "product")};
  LoopList others = own.depth;
  Loop along = others.empty() ? kNoLoop : others.pop_back_val();
  // The device multiplies no matrices of integers, so those take one column and one row at a time.
  int64_t step = type.isFloat() ? std::min(writer.tile.depth, kShortRow) : 1;
  bool isOneStep = type.isFloat() && others.empty() && isWithin(sizeOf(along), 1, step).isTrue();
  if (!isOneStep)
    writer.fill(sums.view, area, 0, sumType);

  writer.forEachPiece(
      countOf(others), sizeOf(along), step, "depth", false,
      [&](const Expr &group, const Expr &start, const Expr &count) {
        setIndices(others, group);
        Run depth = runOf(along, start, count, step);
        inScope({}, extent, [&] {
          auto factor = [&](int side, const Extent &part) {
            Node *node = nest.product->operands[side];
            return load(node->kind == Node::Load ? node : node->operands[0], part, scopes.back());
          };
          if (!type.isFloat()) {
            Value left = factor(0, {{}, rows}).view, right = factor(1, {{}, columns}).view;
            return writer.map([&] { return sums.view; }, area,
                              {sums, {left, Role::Column}, {right, Role::Row}}, type,
                              [](ArrayRef<Expr> in) { return in[0] + in[1] * in[2]; });
          }
          depth.isTight = true;
          Area leftArea = areaOf({rows, depth});
          Value left = factor(0, {rows, depth}).view;
          depth.most = leftArea.mostPitch;
          Value right = factor(1, {depth, columns}).view;
          auto widen = [&](Value &view, const Area &own) {
            if (lt::elementOf(view).isF16())
              view = writer
                         .map("widened", own, Source{view}, sumType,
                              [&](ArrayRef<Expr> in) { return in[0].to(sumType); })
                         .view;
          };
          if (lt::elementOf(left) != lt::elementOf(right)) {
            widen(left, leftArea);
            widen(right, areaOf({depth, columns}));
          }
          padDepth(left, right, leftArea, area);
          e.op("matmul", {sums.view, left, right},
               {{"shape", {area.rows, area.pitch, leftArea.pitch}},
                {"mode", {isOneStep ? "overwrite" : "accumulate"}}});
        });
      });
  if (type == sumType)
    return sums;
  return writer.map("rounded", area, sums, type, [&](ArrayRef<Expr> in) { return in[0].to(type); });
}

} // namespace piton::device
