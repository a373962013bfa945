// Writes a convolution, or any other sum of products, as a product of matrices.
//
//   y[n, f, h, w] += x[n, c, h + i, w + j] * k[f, c, i, j]
//     =>   windows[n, c, i, j, h, w] = x[n, c, h + i, w + j]
//          y[n, f, hw] += k[f, cij] * windows[n, cij, hw]
//
// The result keeps its layout: its last axes are the columns, those before them the rows, and all
// others the batch. With the channels last, the windows are the left factor, and need no copy.

#include "LinalgReader.h"
#include "Products.h"
#include "mlir/IR/IRMapping.h"

namespace piton::kernel {
namespace {

using Loops = SmallVector<unsigned>;

/// An operand of the multiplication: one input, and the ops that convert its elements.
struct Factor {
  static std::optional<Factor> of(linalg::GenericOp op, Value value) {
    Factor factor{.value = value};
    DenseSet<Value> needed = {value};
    for (Operation &inner : llvm::reverse(op.getBody()->without_terminator())) {
      if (!needed.contains(inner.getResult(0)))
        continue;
      if (isa<linalg::IndexOp, tensor::ExtractOp, scf::IfOp>(inner))
        return std::nullopt;
      factor.conversions.insert(factor.conversions.begin(), &inner);
      needed.insert_range(inner.getOperands());
    }
    auto inputs = llvm::filter_to_vector(op.getRegionInputArgs(),
                                         [&](Value one) { return needed.contains(one); });
    if (inputs.size() != 1)
      return std::nullopt;
    factor.element = inputs[0];
    factor.tensor = op.getMatchingOpOperand(inputs[0])->get();
    factor.map = op.getMatchingIndexingMap(op.getMatchingOpOperand(inputs[0]));
    return factor;
  }

  bool uses(unsigned loop) const { return map.isFunctionOfDim(loop); }

  Value value, element = {}, tensor = {};
  AffineMap map = {};
  SmallVector<Operation *> conversions = {};
};

class ProductRewriter {
public:
  explicit ProductRewriter(linalg::GenericOp op)
      : op(op), e(op), fixedSizes(op.getStaticLoopRanges()) {}

  /// The new product, or null.
  Value run() {
    if (!findFactors() || !groupLoops() || !pays())
      return nullptr;
    if (canBeReadInPlace())
      return isSumOfProducts(op) ? nullptr : convertAhead();
    bool canCopy = !rows.empty() && copiedElements() <= kMostCopied &&
                   llvm::all_of(factors, [&](const Factor &one) { return canUnfold(one); });
    return canCopy ? copyAhead() : nullptr;
  }

private:
  /// Below this size the tiles gain nothing, and above that count the windows take too much memory.
  static constexpr double kSmallest = 4, kMostCopied = 1 << 28;

  Value multiply(ValueRange matrices, ArrayRef<Expr> shape, ArrayRef<AffineMap> maps) {
    return buildGeneric(e, matrices, filled(e, uniformValueOf(e, op.getOutputs()[0]), shape), maps,
                        [](ArrayRef<Expr> in) { return in[2] + in[0] * in[1]; })
        .getResult(0);
  }

  Value convertAhead() {
    auto converted = llvm::map_to_vector(factors, [&](const Factor &factor) {
      return convert(factor, e.getMultiDimIdentityMap(rankOf(factor.tensor)),
                     sizesOf(e, factor.tensor));
    });
    return multiply(converted, sizesOf(e, op.getResult(0)),
                    {factors[0].map, factors[1].map, op.getIndexingMapsArray().back()});
  }

  Value copyAhead() {
    findSizes();
    SmallVector<AffineMap> maps;
    Value left = matrixOf(factors[0], rows, depth, maps),
          right = matrixOf(factors[1], depth, columns, maps);
    SmallVector<Loops> axes = llvm::map_to_vector(batch, [](unsigned loop) { return Loops{loop}; });
    axes.append({rows, columns});
    maps.push_back(mapOf(axes));
    return multiply({left, right}, sizesOfGroups(axes), maps);
  }

  bool findFactors() {
    std::optional<Combiner> sum = Combiner::of(op);
    Operation *product = sum ? sum->term.getDefiningOp() : nullptr;
    if (!product || sum->kind != vector::CombiningKind::ADD ||
        product->getBlock() != op.getBody() || !isa<arith::MulFOp, arith::MulIOp>(product) ||
        sum->term.getType().isInteger(1))
      return false;
    for (Value operand : product->getOperands())
      if (std::optional<Factor> factor = Factor::of(op, operand))
        factors.push_back(*factor);
    return factors.size() == 2;
  }

  bool groupLoops() {
    AffineMap result = op.getIndexingMapsArray().back();
    for (unsigned axis : llvm::seq(result.getNumResults()))
      batch.push_back(result.getDimPosition(axis));
    if (!batch.empty() && factors[0].uses(batch.back()))
      std::swap(factors[0], factors[1]);
    auto takeOwnLoops = [&](const Factor &own, const Factor &other, Loops &into) {
      while (!batch.empty() && own.uses(batch.back()) && !other.uses(batch.back()))
        into.insert(into.begin(), batch.pop_back_val());
    };
    takeOwnLoops(factors[1], factors[0], columns);
    takeOwnLoops(factors[0], factors[1], rows);

    // In the order of the filters' axes, so that those need no copy.
    op.getReductionDims(depth);
    AffineMap filters = factors[factors[1].map.isProjectedPermutation() ? 1 : 0].map;
    llvm::stable_sort(depth, [&](unsigned a, unsigned b) {
      return filters.getResultPosition(e.getAffineDimExpr(a)) <
             filters.getResultPosition(e.getAffineDimExpr(b));
    });
    return !columns.empty() && llvm::all_of(depth, [&](unsigned loop) {
      return factors[0].uses(loop) && factors[1].uses(loop);
    });
  }

  /// Its windows are known to be in bounds only if no loop is empty, and the copy has only its own.
  bool canUnfold(const Factor &factor) const {
    return factor.map.isProjectedPermutation() ||
           llvm::all_of(llvm::enumerate(fixedSizes),
                        [&](auto loop) { return factor.uses(loop.index()) || loop.value() > 0; });
  }

  double count(const Loops &loops) const {
    double product = 1;
    for (unsigned loop : loops)
      product *= ShapedType::isDynamic(fixedSizes[loop]) ? kSmallest
                                                         : static_cast<double>(fixedSizes[loop]);
    return product;
  }

  bool pays() const {
    Loops allRows =
        llvm::filter_to_vector(batch, [&](unsigned loop) { return !factors[1].uses(loop); });
    allRows.append(rows);
    return std::min({count(canBeReadInPlace() ? allRows : rows), count(columns), count(depth)}) >=
           kSmallest;
  }

  /// Short runs along the depth are slow, but so is a copy of all the windows.
  bool canBeReadInPlace() const {
    return columns.size() == 1 && !hasWindows(factors[1].map) &&
           (depth.size() == 1 || hasWindows(factors[0].map));
  }

  double copiedElements() const {
    return count(batch) * count(depth) * std::max(count(rows), count(columns));
  }

  void findSizes() {
    sizes.assign(fixedSizes.begin(), fixedSizes.end());
    for (auto [loop, size] : llvm::enumerate(sizes)) {
      Value operand;
      unsigned axis = 0;
      if (ShapedType::isDynamic(fixedSizes[loop]) &&
          succeeded(op.mapIterationSpaceDimToOperandDim(loop, operand, axis)))
        size = sizesOf(e, operand)[axis];
    }
  }

  /// Each group of loops is one axis.
  Exprs sizesOfGroups(ArrayRef<Loops> groups) const {
    return llvm::map_to_vector<4>(groups, [&](const Loops &group) {
      return countOf(llvm::map_to_vector(group, [&](unsigned loop) { return sizes[loop]; }));
    });
  }

  /// In the loops of the new product: the batch, its rows, its columns and its depth.
  AffineMap mapOf(ArrayRef<Loops> groups) {
    SmallVector<Loops> all = llvm::map_to_vector(batch, [](unsigned loop) { return Loops{loop}; });
    all.append({rows, columns, depth});
    auto positions = llvm::map_to_vector(groups, [&](const Loops &group) {
      return static_cast<unsigned>(llvm::find(all, group) - all.begin());
    });
    return AffineMap::getMultiDimMapWithTargets(all.size(), positions, e.getContext());
  }

  /// A factor with an axis for each of these loops.
  Value unfold(const Factor &factor, const Loops &loops) {
    SmallVector<AffineExpr> renamed(sizes.size(), e.getAffineConstantExpr(0));
    for (auto [position, loop] : llvm::enumerate(loops))
      renamed[loop] = e.getAffineDimExpr(position);
    AffineMap map = factor.map.replaceDimsAndSymbols(renamed, {}, loops.size(), 0);
    return convert(factor, map,
                   llvm::map_to_vector(loops, [&](unsigned loop) { return sizes[loop]; }));
  }

  Value convert(const Factor &factor, AffineMap map, ArrayRef<Expr> shape) {
    if (map.isIdentity() && factor.conversions.empty())
      return factor.tensor;
    return buildGeneric(e, factor.tensor, emptyOf(e, factor.value.getType(), shape),
                        {map, e.getMultiDimIdentityMap(shape.size())},
                        [&](ArrayRef<Expr> in) {
                          IRMapping copies;
                          copies.map(factor.element, e.value(in[0]));
                          for (Operation *conversion : factor.conversions)
                            e.clone(*conversion, copies);
                          return e(copies.lookup(factor.value));
                        })
        .getResult(0);
  }

  Value matrixOf(const Factor &factor, const Loops &down, const Loops &across,
                 SmallVector<AffineMap> &maps) {
    SmallVector<Loops> axes;
    for (unsigned loop : batch)
      if (factor.uses(loop))
        axes.push_back({loop});
    axes.append({down, across});
    maps.push_back(mapOf(axes));
    Loops loops;
    for (const Loops &group : axes)
      loops.append(group);
    return reshaped(e, unfold(factor, loops), sizesOfGroups(axes));
  }

  linalg::GenericOp op;
  Emitter e;
  /// By the op's loops.
  SmallVector<int64_t> fixedSizes;
  Exprs sizes;
  /// The left one, which has the rows, and the right one.
  SmallVector<Factor, 2> factors;
  Loops batch, rows, columns, depth;
};

} // namespace

bool unfoldProduct(linalg::GenericOp op) {
  Value product = ProductRewriter(op).run();
  if (product)
    replace(op, product);
  return product != nullptr;
}

} // namespace piton::kernel
