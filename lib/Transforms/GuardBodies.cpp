// Guards the body of a `linalg.generic` from outside, so that it can still be fused and vectorized.
//
//   %y = linalg.generic ins(%i) {            %most = linalg.generic maxui ins(%i)
//     tensor.extract %table[%in]        =>   piton.guard (%most < %size_of_table) "bounds" ...
//   }                                        %y = linalg.generic ins(%i) { ... }
//
// An index whose range shows that it is in bounds needs no guard. A body that branches, or whose
// faults depend on its results so far, is guarded in place, and runs one element at a time.

#include "GuardScalars.h"
#include "GuardTensors.h"
#include "Upstream/Expansions.h"
#include "piton/Dialect/Piton/IR/Ranges.h"

#include "mlir/IR/IRMapping.h"

#include <cmath>

using namespace piton;
using upstream::inTypeOf;

//===--- Ops that saturate ---===//
// Lowerings such as tosa's compute these out of range, and then select another value.

/// Replaces the op's result, for its present users, by what `choose` makes of it.
static void adjustResult(Emitter &e, Operation *op, function_ref<Expr(const Expr &)> choose) {
  Value result = op->getResult(0);
  auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
  e.setInsertionPointAfter(op);
  Value adjusted = inTypeOf(e, result, choose(e(result)));
  for (OpOperand *use : uses)
    use->set(adjusted);
}

static void saturateShift(Operation *op) {
  Emitter e(op);
  Value distance = op->getOperand(1);
  unsigned width = widthOf(distance);
  if (APInt fixed; matchPattern(distance, m_ConstantInt(&fixed)) && fixed.ult(width))
    return;
  Expr isShort = e(distance).asUnsigned() < width;
  op->setOperand(1, inTypeOf(e, distance, select(isShort, e(distance), width - 1)));
  if (!isa<arith::ShRSIOp>(op))
    adjustResult(e, op, [&](const Expr &shifted) { return select(isShort, shifted, 0); });
}

static void saturateConversion(Operation *op) {
  Emitter e(op);
  bool isSigned = isa<arith::FPToSIOp>(op);
  unsigned width = widthOf(op->getResult(0));
  Expr x = e(op->getOperand(0));
  x = x.width() < 32 ? x.toFloat(32) : x;
  double end = std::ldexp(1, static_cast<int>(width) - (isSigned ? 1 : 0)),
         start = isSigned ? -end : 0;
  op->setOperand(0, e.value(select((x >= start) & (x < end), x,
                                   select(x < start, e.typed(start, x.type()), 0))));
  adjustResult(e, op, [&](const Expr &whole) {
    return select(x >= end, isSigned ? llvm::maxIntN(width) : -1, whole);
  });
}

/// Gives whether it is such an op.
static bool saturate(Operation *op) {
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isIntOrIndex())
    return false;
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
    saturateShift(op);
  else if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    saturateConversion(op);
  else
    return false;
  return true;
}

//===--- Ops that fault ---===//

static bool canGuardAhead(linalg::GenericOp op) {
  DenseSet<Value> carried(llvm::from_range, op.getRegionOutputArgs());
  for (Operation &inner : *op.getBody()) {
    if (inner.getNumRegions() != 0 || isa<GuardOp>(inner) ||
        llvm::any_of(inner.getResultTypes(), llvm::IsaPred<VectorType>))
      return false;
    ValueRange risks = isDivision(&inner) ? inner.getOperands().drop_front() : inner.getOperands();
    auto isCarried = [&](Value value) { return carried.contains(value); };
    if ((isDivision(&inner) || isa<tensor::ExtractOp, cf::AssertOp>(inner)) &&
        llvm::any_of(risks, isCarried))
      return false;
    if (llvm::any_of(inner.getOperands(), isCarried))
      carried.insert_range(inner.getResults());
  }
  return true;
}

namespace {

class BodyGuards {
public:
  BodyGuards(Emitter &e, linalg::GenericOp op, Exprs loopSizes)
      : op(op), e(e), loopSizes(std::move(loopSizes)) {}

  /// In the body's order, so that computing what one op needs runs only ops that are guarded.
  void run() {
    for (Operation &inner : llvm::make_early_inc_range(*op.getBody())) {
      e.setLoc(namedLocation(&inner));
      if (auto extract = dyn_cast<tensor::ExtractOp>(inner))
        guard(extract);
      else if (isDivision(&inner))
        guardDivision(&inner);
      noteRanges(inner);
      if (auto assertion = dyn_cast<cf::AssertOp>(inner))
        guard(assertion);
    }
  }

private:
  void guard(tensor::ExtractOp extract) {
    for (auto [axis, index, size] :
         llvm::enumerate(extract.getIndices(), sizesOf(e, extract.getTensor())))
      if (!size.isLiteral() || rangeOf(index).getUnsignedMax().uge(*size.constant()))
        withGreatest(index, [&](const Expr &greatest) { guardIndex(e, greatest, axis, size); });
  }

  void guard(cf::AssertOp assertion) {
    if (rangeOf(assertion.getArg()).getUnsignedMin().isZero()) {
      Emitter inside(assertion);
      withGreatest(inside.value(!inside(assertion.getArg())), [&](const Expr &fails) {
        e.guard(fails == 0, "assertion", failureOf(assertion));
      });
    }
    assertion.erase();
  }

  void guardDivision(Operation *division) {
    Value divisor = division->getOperand(1);
    if (APInt fixed;
        matchPattern(divisor, m_ConstantInt(&fixed)) && !fixed.isZero() && !fixed.isAllOnes())
      return;
    Emitter inside(division);
    Expr a = inside(division->getOperand(0)), b = inside(divisor), isUnsafe = b == 0;
    if (rangeOf(divisor).getUnsignedMin().isZero())
      withGreatest(inside.value(isUnsafe), [&](const Expr &hasZero) {
        e.guard(hasZero == 0, "arithmetic", dividesByZero());
      });
    // A vector has lanes past the last element, and the lowest number over -1 would trap.
    if (isSignedDivision(division))
      isUnsafe = isUnsafe | ((b == -1) & (a == llvm::minIntN(widthOf(divisor))));
    division->setOperand(1, inTypeOf(inside, divisor, select(isUnsafe, 1, b)));
  }

  //===--- What is known ---===//

  llvm::ConstantRange rangeOf(Value value) const {
    if (APInt fixed; matchPattern(value, m_ConstantInt(&fixed)))
      return fixed;
    return ranges.lookup_or(value, llvm::ConstantRange::getFull(widthOf(value)));
  }

  void noteRanges(Operation &inner) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      int64_t size = loopSizes[index.getDim()].constant().value_or(kMostElements);
      ranges.try_emplace(index, APInt(64, 0), APInt(64, std::max<int64_t>(size, 1)));
      return;
    }
    for (Value result : inner.getResults())
      if (result.getType().isSignlessIntOrIndex())
        ranges.try_emplace(result, resultRange(result, [&](Value one) { return rangeOf(one); }));
  }

  //===--- What must be computed ---===//

  /// The ops of the body that a value needs, in order, and the loops that it depends on.
  struct Slice {
    SmallVector<Operation *> ops;
    SmallVector<BlockArgument> inputs;
    SetVector<unsigned> loops;
  };

  Slice sliceOf(Value value) {
    Slice slice;
    DenseSet<Value> needed = {value};
    llvm::SmallBitVector loops(op.getNumLoops());
    for (Operation &inner : llvm::reverse(*op.getBody())) {
      if (llvm::none_of(inner.getResults(), [&](Value result) { return needed.contains(result); }))
        continue;
      slice.ops.insert(slice.ops.begin(), &inner);
      needed.insert_range(inner.getOperands());
      if (auto index = dyn_cast<linalg::IndexOp>(inner))
        loops.set(index.getDim());
    }
    for (BlockArgument input : op.getRegionInputArgs()) {
      if (!needed.contains(input))
        continue;
      slice.inputs.push_back(input);
      loops |= ~getUnusedDimsBitVector(op.getMatchingIndexingMap(op.getMatchingOpOperand(input)));
    }
    slice.loops.insert_range(loops.set_bits());
    return slice;
  }

  /// Builds a value again, as an `i64`, for these indices of its slice's loops.
  Expr recompute(Value value, const Slice &slice, ArrayRef<Expr> indices) {
    Exprs loops(loopSizes.size(), 0);
    for (auto [loop, index] : llvm::zip_equal(slice.loops, indices))
      loops[loop] = index;
    IRMapping copies;
    for (BlockArgument input : slice.inputs)
      copies.map(input, upstream::inputAt(e, op, *op.getMatchingOpOperand(input), loops));
    for (Operation *inner : slice.ops)
      if (auto index = dyn_cast<linalg::IndexOp>(inner))
        copies.map(index.getResult(), e.index(loops[index.getDim()]));
      else
        e.clone(*inner, copies);
    return e(copies.lookupOrDefault(value)).toInt(64);
  }

  Expr greatestOf(Value numbers) {
    int64_t rank = rankOf(numbers);
    Value start = linalg::FillOp::create(
                      e, e.value(0), createEmpty(e, RankedTensorType::get({}, e.getI64Type()), {}))
                      .getResult(0);
    auto reduction = linalg::GenericOp::create(
        e, start.getType(), numbers, start,
        ArrayRef{e.getMultiDimIdentityMap(rank), AffineMap::get(rank, 0, e.getContext())},
        SmallVector<utils::IteratorType>(rank, utils::IteratorType::reduction),
        [&](OpBuilder &, Location, ValueRange in) {
          linalg::YieldOp::create(e, Value(arith::MaxUIOp::create(e, in[1], in[0])));
        });
    return e(upstream::extractAt(e, reduction.getResult(0), {}));
  }

  /// Ahead of the op, and if its body runs at all: calls `use` on the greatest that a value of the
  /// body becomes, where a negative number counts as greater than any other.
  void withGreatest(Value value, function_ref<void(const Expr &)> use) {
    Slice slice = sliceOf(value);
    Expr runs = true;
    for (const Expr &size : loopSizes)
      runs = runs & (size != 0);
    e.when(runs, [&] {
      if (slice.loops.empty())
        return use(recompute(value, slice, {}));
      auto sizes = llvm::map_to_vector(slice.loops, [&](unsigned loop) { return loopSizes[loop]; });
      auto type = RankedTensorType::get(
          llvm::map_to_vector(
              sizes,
              [](const Expr &size) { return size.constant().value_or(ShapedType::kDynamic); }),
          e.getI64Type());
      use(greatestOf(
          upstream::generate(e, createEmpty(e, type, sizes), [&](ArrayRef<Expr> indices) {
            return e.value(recompute(value, slice, indices));
          })));
    });
  }

  linalg::GenericOp op;
  Emitter &e;
  Exprs loopSizes;
  DenseMap<Value, llvm::ConstantRange> ranges;
};

} // namespace

void piton::guardGeneric(linalg::GenericOp op, function_ref<void(Operation *)> guardInPlace) {
  Emitter e(op);
  Exprs loopSizes = guardLoopSizes(e, op);
  SmallVector<Operation *> ops;
  op.getBody()->walk<WalkOrder::PreOrder>([&](Operation *inner) { ops.push_back(inner); });
  llvm::erase_if(ops, saturate);
  if (canGuardAhead(op))
    BodyGuards(e, op, loopSizes).run();
  else
    llvm::for_each(ops, guardInPlace);
}
