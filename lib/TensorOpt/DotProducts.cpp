// Rewrites a product of small numbers to one of words that each hold two or four of them.
//
//   y[m, n] += extsi(a[m, k]) * extsi(b[k, n])
//     =>   A[m, j] = a[m, 2j] and a[m, 2j + 1] in one word, and B likewise
//          y[m, n] += piton.dot i16x2 A[m, j], B[j, n]
//
// The sums stay what they were: integers are exact, and bf16 is checked for what the CPU would
// lose.

#include "LinalgReader.h"
#include "Products.h"
#include "piton/Dialect/Piton/IR/Ranges.h"

namespace piton::kernel {

using llvm::ConstantRange;

/// How many ops back a factor is followed.
static constexpr int kMostSteps = 6;

//===--- What the factors hold ---===//

static ConstantRange rangeOfElements(Value tensor, int steps);

static ConstantRange rangeOf(Value scalar, int steps) {
  if (APInt fixed; matchPattern(scalar, m_ConstantInt(&fixed)))
    return fixed;
  auto range = ConstantRange::getFull(widthOf(scalar));
  if (steps == 0)
    return range;
  auto argument = dyn_cast<BlockArgument>(scalar);
  if (auto op =
          argument ? dyn_cast<linalg::GenericOp>(argument.getOwner()->getParentOp()) : nullptr)
    return op.isScalar(op.getMatchingOpOperand(argument))
               ? range
               : rangeOfElements(op.getMatchingOpOperand(argument)->get(), steps);
  if (auto extract = scalar.getDefiningOp<tensor::ExtractOp>())
    return rangeOfElements(extract.getTensor(), steps);
  return resultRange(scalar, [&](Value one) { return rangeOf(one, steps - 1); });
}

/// What the body gives, if a tensor is made element by element; or null.
static Value elementOf(Value tensor) {
  auto op = originOf(tensor).getDefiningOp<linalg::GenericOp>();
  return isRegular(op) && op.getNumReductionLoops() == 0 ? op.getBody()->back().getOperand(0)
                                                         : Value();
}

static ConstantRange rangeOfElements(Value tensor, int steps) {
  if (auto pad = originOf(tensor).getDefiningOp<PadOp>(); pad && steps > 0)
    return rangeOfElements(pad.getSource(), steps - 1)
        .unionWith(rangeOf(pad.getBorder(), steps - 1), ConstantRange::Signed);
  if (Value element = elementOf(tensor); element && steps > 0)
    return rangeOf(element, steps - 1);
  return ConstantRange::getFull(widthOf(tensor));
}

static bool isWidenedBf16(Value tensor, int steps) {
  if (auto pad = originOf(tensor).getDefiningOp<PadOp>())
    return steps > 0 && matchPattern(pad.getBorder(), m_AnyZeroFloat()) &&
           isWidenedBf16(pad.getSource(), steps - 1);
  Value element = elementOf(tensor);
  if (!element || steps == 0)
    return false;
  if (auto widened = element.getDefiningOp<arith::ExtFOp>())
    return widened.getIn().getType().isBF16();
  auto op = originOf(tensor).getDefiningOp<linalg::GenericOp>();
  return op.getNumDpsInputs() == 1 && element == op.getBody()->getArgument(0) &&
         isa<TensorType>(op.getInputs()[0].getType()) &&
         isWidenedBf16(op.getInputs()[0], steps - 1);
}

namespace {

class DotRewriter {
public:
  DotRewriter(linalg::GenericOp op, unsigned leftFactor, const Target &target)
      : op(op), target(target), e(op), element(getElementTypeOrSelf(op.getResult(0))),
        factors(op.getInputs()), maps(op.getIndexingMapsArray()) {
    if (leftFactor == 1) {
      std::swap(factors[0], factors[1]);
      std::swap(maps[0], maps[1]);
    }
  }

  Value run() {
    if (element.isF32())
      return target.hasBf16Dot && isWidenedBf16(factors[0], kMostSteps) &&
                     isWidenedBf16(factors[1], kMostSteps) && findLoopToPack(2)
                 ? multiplyBf16()
                 : Value();
    if (!element.isInteger(32))
      return {};
    ConstantRange left = rangeOfElements(factors[0], kMostSteps),
                  right = rangeOfElements(factors[1], kMostSteps);
    auto fits = [](const ConstantRange &range, unsigned bits) {
      return range.getSignedMin().isSignedIntN(bits) && range.getSignedMax().isSignedIntN(bits);
    };
    int64_t least = left.getSignedMin().getSExtValue();
    if (target.hasByteDot && maps[1].isProjectedPermutation() &&
        left.getSignedMax().getSExtValue() - least <= UINT8_MAX && fits(right, 8) &&
        findLoopToPack(4))
      return multiplyBytes(left.getUnsignedMax().ule(UINT8_MAX) ? 0 : least);
    if (target.hasShortDot && fits(left, 16) && fits(right, 16) && findLoopToPack(2))
      return multiply(wordsOf(0, 2), wordsOf(1, 2), DotKind::Shorts);
    return {};
  }

private:
  /// One that is reduced, has an axis of its own in both factors, and fills whole words.
  bool findLoopToPack(int64_t ways) {
    for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges())) {
      auto hasOwnAxis = [&](AffineMap map) {
        return llvm::is_contained(map.getResults(), e.getAffineDimExpr(loop)) &&
               llvm::count_if(map.getResults(),
                              [&](AffineExpr index) { return index.isFunctionOfDim(loop); }) == 1;
      };
      if (!maps[2].isFunctionOfDim(loop) && size > 0 && size % ways == 0 && hasOwnAxis(maps[0]) &&
          hasOwnAxis(maps[1])) {
        packedLoop = e.getAffineDimExpr(loop);
        words = size / ways;
        return true;
      }
    }
    return false;
  }

  /// Integers count from `least`.
  Value wordsOf(size_t side, int64_t ways, int64_t least = 0) {
    unsigned axis = *maps[side].getResultPosition(packedLoop);
    Exprs sizes = sizesOf(e, factors[side]);
    sizes[axis] = words;
    AffineMap whole = e.getMultiDimIdentityMap(sizes.size());
    auto reads = llvm::map_to_vector(llvm::seq(ways), [&](int64_t way) {
      return whole.dropResult(axis).insertResult(e.getAffineDimExpr(axis) * ways + way, axis);
    });
    reads.push_back(whole);
    auto join = [&](ArrayRef<Expr> numbers) {
      if (element.isF32())
        return ((numbers[0].bits().asUnsigned() >> 16).asUnsigned(false) | numbers[1].bits())
            .bitcast(element);
      Expr word = 0;
      for (int64_t way : llvm::seq(ways))
        word = word | (((numbers[way] - least) & ((1 << 32 / ways) - 1)) << (32 / ways * way));
      return word;
    };
    return buildGeneric(e, SmallVector(ways, factors[side]), emptyOf(e, element, sizes), reads,
                        join)
        .getResult(0);
  }

  Value zeros(ArrayRef<Expr> sizes) { return filled(e, e.value(0, element), sizes); }

  Value multiply(Value left, Value right, std::optional<DotKind> kind) {
    return buildGeneric(e, {left, right}, zeros(sizesOf(e, op.getResult(0))), maps,
                        [&](ArrayRef<Expr> in) {
                          return in[2] + (kind
                                              ? e.make<DotOp>(*kind, e.value(in[0]), e.value(in[1]))
                                              : in[0] * in[1]);
                        })
        .getResult(0);
  }

  /// The left bytes are unsigned. What they were shifted by is made up for with the columns' sums.
  Value multiplyBytes(int64_t least) {
    Value product = multiply(wordsOf(0, 4, least), wordsOf(1, 4), DotKind::Bytes);
    if (least == 0)
      return product;
    AffineMap own = e.getMultiDimIdentityMap(maps[1].getNumResults());
    auto kept = llvm::filter_to_vector(llvm::seq(own.getNumResults()), [&](unsigned axis) {
      return llvm::is_contained(maps[2].getResults(), maps[1].getResult(axis));
    });
    Exprs sizes = sizesOf(e, factors[1]);
    Value sums =
        buildGeneric(e, factors[1],
                     zeros(llvm::map_to_vector(kept, [&](unsigned axis) { return sizes[axis]; })),
                     {own, own.getSubMap(kept)}, [](ArrayRef<Expr> in) { return in[1] + in[0]; })
            .getResult(0);
    AffineMap all = e.getMultiDimIdentityMap(rankOf(product));
    AffineMap columns = all.getSubMap(llvm::map_to_vector(
        kept, [&](unsigned axis) { return *maps[2].getResultPosition(maps[1].getResult(axis)); }));
    return buildGeneric(e, {product, sums}, emptyLike(e, product), {all, columns, all},
                        [&](ArrayRef<Expr> in) { return in[0] + in[1] * least; })
        .getResult(0);
  }

  static Expr halfOf(const Expr &word, int half) {
    return (half == 0 ? word.bits() << 16 : word.bits() & -(1 << 16)).bitcast(word.element());
  }

  /// Numbers of at least 2^-56 have products that are multiples of 2^-126, and so sums that are
  /// never subnormal.
  Expr hasTinyNumbers(Value packed) {
    AffineMap all = e.getMultiDimIdentityMap(rankOf(packed));
    auto isTiny = [](const Expr &x) { return (abs(x) < 0x1p-56) & (x != 0); };
    Value found =
        buildGeneric(e, packed, filled(e, e.value(false), {}), {all, all.getSubMap({})},
                     [&](ArrayRef<Expr> in) {
                       return (isTiny(halfOf(in[0], 0)) | isTiny(halfOf(in[0], 1))) | in[1];
                     })
            .getResult(0);
    return e.make<tensor::ExtractOp>(found, ValueRange());
  }

  Value multiplyBf16() {
    Value left = wordsOf(0, 2), right = wordsOf(1, 2);
    auto multiplyHalves = [&](int half) {
      auto take = [&](ArrayRef<Expr> in) { return halfOf(in[0], half); };
      Value ofLeft = mapElements(e, left, element, take);
      return multiply(ofLeft, mapElements(e, right, element, take), std::nullopt);
    };
    auto inF32 = [&](OpBuilder &, Location) {
      scf::YieldOp::create(e, mapElements(e, {multiplyHalves(0), multiplyHalves(1)}, element,
                                          [](ArrayRef<Expr> in) { return in[0] + in[1]; }));
    };
    auto inBf16 = [&](OpBuilder &, Location) {
      scf::YieldOp::create(e, multiply(left, right, DotKind::Bf16));
    };
    Expr isLeftTiny = hasTinyNumbers(left);
    Value product = scf::IfOp::create(e, e.value(isLeftTiny | hasTinyNumbers(right)), inF32, inBf16)
                        .getResult(0);
    return reshaped(e, product, sizesOf(e, op.getResult(0)));
  }

  linalg::GenericOp op;
  const Target &target;
  Emitter e;
  Type element;
  /// The left one and the right one; and their maps, followed by the result's.
  SmallVector<Value> factors;
  SmallVector<AffineMap> maps;
  /// The loop that is packed, and its size afterwards.
  AffineExpr packedLoop;
  int64_t words = 0;
};

} // namespace

bool useDotProducts(linalg::GenericOp op, const Target &target) {
  if (!isSumOfProducts(op) || isa<DotOp>(op.getBody()->front()))
    return false;
  Symbols symbols;
  FailureOr<LinalgReader> reader = LinalgReader::of(op, symbols);
  if (failed(reader) || reader->kind != LinalgReader::Product)
    return false;
  Value product = DotRewriter(op, reader->leftFactor, target).run();
  if (product)
    replace(op, product);
  return product != nullptr;
}

} // namespace piton::kernel
