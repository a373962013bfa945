// Rewrites a convolution with constant 3x3 filters to Winograd's form, which multiplies less.
//
//   %y = conv(pad(%x), %f)   =>   %v = piton.winograd input %x
//                                 %u = piton.winograd filter %f
//                                 %m = linalg.generic ins(%v, %u)     a product for each plane
//                                 %y = piton.winograd output %m
//
// KernelToLoops/Winograd.cpp has the transforms, and docs/accuracy.md their error.

#include "Products.h"
#include "piton/TensorOpt/Polynomial.h"

namespace piton::kernel {
namespace {

/// The loops of `y[n, h, w, f] += x[n, h + i, w + j, c] * k[i, j, c, f]`, with the filters' axes in
/// any order.
struct Convolution {
  static std::optional<Convolution> of(linalg::GenericOp op) {
    SmallVector<AffineMap> maps = op.getIndexingMapsArray();
    SmallVector<int64_t> sizes = op.getStaticLoopRanges();
    auto sizeOf = [&](AffineExpr index) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      return loop ? sizes[loop.getPosition()] : 0;
    };
    auto withoutOneGroup = [&](AffineMap map) {
      return llvm::filter_to_vector(map.getResults(), [&](AffineExpr index) {
        return sizeOf(index) != 1 || !llvm::all_of(maps, [&](AffineMap one) {
                 return llvm::is_contained(one.getResults(), index);
               });
      });
    };
    auto x = withoutOneGroup(maps[0]), k = withoutOneGroup(maps[1]), y = withoutOneGroup(maps[2]);
    if (x.size() != 4 || k.size() != 4 || y.size() != 4 || x[0] != y[0] ||
        op.getNumReductionLoops() != 3)
      return std::nullopt;
    auto tapOf = [&](size_t axis) {
      return simplifyAffineExpr(x[axis] - y[axis], op.getNumLoops(), 0);
    };
    Convolution found{{tapOf(1), tapOf(2), x[3], y[3]}};
    for (AffineExpr loop : found.filterLoops)
      if (!isa<AffineDimExpr>(loop) || llvm::count(k, loop) != 1 ||
          llvm::count(found.filterLoops, loop) != 1 ||
          (loop != y[3] && llvm::is_contained(y, loop)))
        return std::nullopt;
    auto axesOf = [](ArrayRef<AffineExpr> all, ArrayRef<AffineExpr> indices) {
      return llvm::map_to_vector<4>(
          indices, [&](AffineExpr index) { return llvm::find(all, index) - all.begin(); });
    };
    found.inputAxes = axesOf(maps[0].getResults(), x);
    found.resultAxes = axesOf(maps[2].getResults(), y);
    return sizeOf(tapOf(1)) == 3 && sizeOf(tapOf(2)) == 3 ? std::optional(found) : std::nullopt;
  }

  /// `i`, `j`, `c` and `f`.
  SmallVector<AffineExpr, 4> filterLoops;
  /// Those that are not for its one group.
  SmallVector<int64_t, 4> inputAxes = {}, resultAxes = {};
};

} // namespace

/// The side of the squares that takes least time, or 0 for none. `result` is NHWC.
static int64_t chooseTile(ArrayRef<Expr> result, int64_t channels) {
  // With fewer rows, a product waits for its weights. Writing and reading an element of a plane
  // takes about as long as so many multiplications, and a small gain is not worth the error.
  constexpr double kFewestRows = 16, kTransformCost = 16, kLeastGain = 1.25;
  constexpr int64_t kTypicalSide = 64;
  auto features = static_cast<double>(*result[3].constant()),
       weights = features * static_cast<double>(channels);
  auto squares = [&](int64_t tile) {
    auto along = [&](size_t axis) {
      return llvm::divideCeilSigned(result[axis].constant().value_or(kTypicalSide), tile);
    };
    return static_cast<double>(result[0].constant().value_or(1)) * static_cast<double>(along(1)) *
           static_cast<double>(along(2));
  };
  auto time = [&](int64_t tile) {
    return static_cast<double>((tile + 2) * (tile + 2)) *
           (std::max(squares(tile), kFewestRows) * weights +
            squares(tile) * kTransformCost * (static_cast<double>(channels) + features));
  };
  int64_t best = time(4) < time(2) ? 4 : 2;
  return time(best) * kLeastGain < 9 * std::max(squares(1), kFewestRows) * weights ? best : 0;
}

/// The transform takes the place of a border of zeros round the spatial axes. `sizes` are NHWC.
static std::pair<Value, SmallVector<int64_t>> withoutPadding(Emitter &e, Value input,
                                                             ArrayRef<Expr> sizes) {
  Value image = reshaped(e, input, sizes);
  auto pad = originOf(input).getDefiningOp<PadOp>();
  Symbols symbols;
  if (!pad || !matchPattern(pad.getBorder(), m_PosZeroFloat()) ||
      symbols.shapeOf(pad) != symbols.shapeOf(image))
    return {image, {0, 0}};
  auto isWhole = [&](size_t axis) {
    return symbols.shapeOf(pad.getSource())[axis] == symbols.shapeOf(pad)[axis];
  };
  if (!isWhole(0) || !isWhole(3))
    return {image, {0, 0}};
  return {pad.getSource(), {pad.getStarts()[1], pad.getStarts()[2]}};
}

static Value filtersInOrder(Emitter &e, linalg::GenericOp op, const Convolution &convolution,
                            ArrayRef<Expr> sizes) {
  SmallVector<AffineExpr> renamed(op.getNumLoops(), e.getAffineConstantExpr(0));
  for (auto [axis, loop] : llvm::enumerate(convolution.filterLoops))
    renamed[cast<AffineDimExpr>(loop).getPosition()] = e.getAffineDimExpr(axis);
  AffineMap map = op.getIndexingMapsArray()[1].replaceDimsAndSymbols(renamed, {}, 4, 0);
  return copied(e, op.getInputs()[1], map, emptyOf(e, e.getF32Type(), sizes));
}

bool useWinograd(linalg::GenericOp op, const Constants &constants) {
  if (!isSumOfProducts(op) || !getElementTypeOrSelf(op.getResult(0)).isF32() ||
      !constants.isWeight(op.getInputs()[1]))
    return false;
  std::optional<Convolution> convolution = Convolution::of(op);
  if (!convolution)
    return false;
  Emitter e(op);
  auto inNhwc = [&](Value tensor, ArrayRef<int64_t> axes) {
    Exprs all = sizesOf(e, tensor);
    return llvm::map_to_vector<4>(axes, [&](int64_t axis) { return all[axis]; });
  };
  // Only the filters are sure to have a static shape.
  auto sizeOf = [&](AffineExpr loop) {
    return op.getShape(
        op.getDpsInputOperand(1))[*op.getIndexingMapsArray()[1].getResultPosition(loop)];
  };
  Exprs in = inNhwc(op.getInputs()[0], convolution->inputAxes),
        out = inNhwc(op.getResult(0), convolution->resultAxes);
  int64_t channels = sizeOf(convolution->filterLoops[2]),
          features = sizeOf(convolution->filterLoops[3]);
  in[3] = channels;
  out[3] = features;
  int64_t tile = chooseTile(out, channels), planes = (tile + 2) * (tile + 2);
  if (tile == 0)
    return false;

  auto transform = [&](WinogradPart part, Value tensor, ArrayRef<Expr> sizes,
                       ArrayRef<int64_t> padding = {0, 0}) {
    Type type = tensorType(e.getF32Type(), sizes);
    return WinogradOp::create(e, type, part, tensor, tile, padding, dynamicSizes(e, type, sizes))
        .getResult();
  };
  Exprs squares = {planes, out[0], ceilDiv(out[1], tile), ceilDiv(out[2], tile), channels};
  auto [image, padding] = withoutPadding(e, op.getInputs()[0], in);
  Value left = transform(WinogradPart::Input, image, squares, padding);
  Value right = transform(WinogradPart::Filter,
                          filtersInOrder(e, op, *convolution, {3, 3, channels, features}),
                          {planes, channels, features});
  auto mapOf = [&](ArrayRef<unsigned> loops) {
    return AffineMap::getMultiDimMapWithTargets(6, loops, e.getContext());
  };
  squares.back() = features;
  linalg::GenericOp product =
      buildGeneric(e, {left, right}, filled(e, uniformValueOf(e, op.getOutputs()[0]), squares),
                   {mapOf({0, 1, 2, 3, 5}), mapOf({0, 5, 4}), mapOf({0, 1, 2, 3, 4})},
                   [](ArrayRef<Expr> elements) { return elements[2] + elements[0] * elements[1]; });
  replace(op, transform(WinogradPart::Output, product.getResult(0), out));
  return true;
}

} // namespace piton::kernel
