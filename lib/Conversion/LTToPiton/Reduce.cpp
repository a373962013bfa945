// Lowers reductions. Sums keep their specified order; maxima and minima may take any.

#include "Lowering.h"
#include "piton/Dialect/Piton/IR/Rounding.h"

#include <cmath>

using namespace piton;
using namespace piton::lt;
using vector::CombiningKind;

namespace {

class ReductionLowering {
public:
  ReductionLowering(Lowering &lowering, Reduction reduction)
      : lowering(lowering), e(lowering.e), reduction(reduction), dst(lowering.accesses[0]),
        src(lowering.accesses[1]), element(elementOf(src.view)), period(lanesPerRepeat(element)) {}

  void run() {
    bool isSum = reduction.combiner == Reduction::Sum;
    if (reduction.span == Reduction::All && isSum)
      lowering.has("count") ? sumRepeatsInOrder() : sumRepeatsAsTree();
    else if (reduction.span == Reduction::All)
      findExtremum();
    else if (reduction.span == Reduction::Repeat && !isSum)
      findExtremumOfEachRepeat();
    else
      reduceEachGroup();
  }

private:
  /// On f32 values, which for f16 elements are rounded to f16 after each step.
  Expr combine(const Expr &a, const Expr &b) {
    if (reduction.combiner != Reduction::Sum)
      return reduction.combiner == Reduction::Max ? max(a, b) : min(a, b);
    return convertSaturating(a + b, element, Rounding::NearestEven).toFloat(32);
  }

  /// Combines neighbours, which halves the number of lanes in `registers`.
  Exprs combineNeighbours(ArrayRef<Expr> registers) {
    int64_t width = cast<VectorType>(registers[0].type()).getNumElements();
    if (registers.size() == 1 && width == 2)
      return {combine(e.extract(registers[0], 0), e.extract(registers[0], 1))};
    Exprs results;
    for (size_t first = 0; first < registers.size(); first += 2) {
      const Expr &a = registers[first], &b = registers[std::min(first + 1, registers.size() - 1)];
      int64_t pairs = registers.size() == 1 ? width / 2 : width;
      results.push_back(combine(e.shuffle(a, b, pairs, [](int64_t pair) { return 2 * pair; }),
                                e.shuffle(a, b, pairs, [](int64_t pair) { return 2 * pair + 1; })));
    }
    return results;
  }

  /// Reduces each `group` neighbouring lanes. After each repeat, `use` gets its number, its active
  /// lanes and its results. The lanes pass through a scratch buffer, so the loop can be fused.
  void reduceGroups(int64_t group, function_ref<void(Expr, MaskBits, ArrayRef<Expr>)> use) {
    Address staged = e.scratch(period * 4);
    staged.padded = true;
    LanesOp loop = e.lanes(src.lanes.total, period, [&] {
      e.write(lowering.read(src, e.active(src.lanes.mask)).toFloat(32), staged,
              {abi::kDataBlockBytes, 0});
    });
    e.eachRepeat(loop, [&](const Expr &repeat, const Expr &count) {
      MaskBits active = src.lanes.mask & MaskBits::prefix(count);
      double identity = std::array{0.0, -HUGE_VAL, HUGE_VAL}[reduction.combiner];
      int64_t width = lowering.registerLanes();
      Type type = Emitter::widen(e.getF32Type(), width);
      Exprs registers;
      for (int64_t lane = 0; lane < period; lane += width)
        registers.push_back(e.typed(select(e.maskOfBits(active.from(lane), width),
                                           e.load(type, staged + lane * 4), identity),
                                    type));
      for (int64_t size = 1; size < group; size *= 2)
        registers = combineNeighbours(registers);
      use(repeat, active, registers);
    });
  }

  void reduceEachGroup() {
    int64_t results = dst.lanes.perRepeat.constant().value_or(1);
    reduceGroups(period / results, [&](const Expr &repeat, const MaskBits &active,
                                       ArrayRef<Expr> registers) {
      Expr isWritten =
          results == 1 ? true : e.maskOfBits(active.groups(period / results).low, results);
      e.store(e.concat(registers).to(element), lowering.addressOf(dst) + repeat * dst.repeatStride,
              isWritten);
    });
  }

  void storeResult(const Expr &value, int64_t position = 0) {
    e.store(value, lowering.addressOf(dst) + position * elementBytesOf(dst.view),
            src.lanes.total > 0);
  }

  void sumRepeatsInOrder() {
    Type f32 = e.getF32Type();
    Address total = e.scratch(4);
    e.store(e.typed(-0.0, f32), total);
    reduceGroups(period, [&](const Expr &, const MaskBits &, ArrayRef<Expr> sum) {
      e.store(combine(e.load(f32, total), sum[0]), total);
    });
    storeResult(e.load(f32, total).to(element));
  }

  /// Keeps the sum of a finished subtree for each set bit of the number of repeats so far.
  void sumRepeatsAsTree() {
    Type f32 = e.getF32Type();
    Address subtrees = e.scratch(int64_t{4} * 32);
    reduceGroups(period, [&](const Expr &repeat, const MaskBits &, ArrayRef<Expr> sum) {
      Expr carries = popCount(repeat ^ (repeat + 1)) - 1;
      Exprs merged = e.loop(0, carries, 1, sum, [&](const Expr &level, ArrayRef<Expr> right) {
        return Exprs{combine(e.load(f32, subtrees + level * 4), right[0])};
      });
      e.store(merged[0], subtrees + carries * 4);
    });
    const Expr &repeats = src.lanes.repeats;
    Expr padding = e.typed(select(popCount(repeats) == 1, -0.0, 0.0), f32);
    Exprs total = e.loop(
        0, 64 - leadingZeros(repeats), 1, {padding}, [&](const Expr &level, ArrayRef<Expr> right) {
          return e.branch(
              ((repeats >> level) & 1) != 0,
              [&] { return Exprs{combine(e.load(f32, subtrees + level * 4), right[0])}; }, right);
        });
    storeResult(total[0].to(element));
  }

  /// Compares integers in place of floats, which needs no conversion and no care for NaN and zeros.
  Expr extremumOf(const Access &access) {
    bool isMax = reduction.combiner == Reduction::Max;
    int64_t highest = llvm::maxIntN(access.laneBits), lowest = llvm::minIntN(access.laneBits);
    Expr key = e.reduceLanes(
        access.lanes.total, period, isMax ? CombiningKind::MAXSI : CombiningKind::MINSI, [&] {
          Expr active = e.active(access.lanes.mask);
          return select(active,
                        orderingKey(lowering.read(access, active), isMax ? highest : lowest),
                        isMax ? lowest : highest);
        });
    return (key ^ ((key >> (access.laneBits - 1)) & highest)).bitcast(element);
  }

  Expr indexOf(const Access &access, const Expr &extremum, unsigned indexBits) {
    return e.reduceLanes(access.lanes.total, period, CombiningKind::MINSI, [&] {
      Expr active = e.active(access.lanes.mask), x = lowering.read(access, active);
      return select(active & (isNan(x) | (x == extremum)), e.laneIndex(indexBits),
                    llvm::maxIntN(indexBits));
    });
  }

  void findExtremum() {
    Expr extremum = extremumOf(src);
    if (lowering.keyword("order") == "value_index") {
      bool isShort = lowering.has("count") || (src.lanes.total <= kMaxCount).isTrue();
      storeResult(indexOf(src, extremum, isShort ? 32 : 64).toInt(src.laneBits), 1);
    }
    storeResult(extremum);
  }

  void findExtremumOfEachRepeat() {
    StringRef order = lowering.keyword("order");
    int64_t width = elementBytesOf(dst.view);
    e.loop(0, src.lanes.repeats, 1, [&](const Expr &repeat) {
      Access one = src;
      one.lanes = {period, 1, src.lanes.lengthOfRepeat(repeat), src.lanes.mask};
      one.start = repeat * src.repeatStride;
      Address slot = lowering.addressOf(dst) + repeat * dst.repeatStride;
      Expr extremum = extremumOf(one);
      if (order == "only_value")
        return e.store(extremum, slot);
      Expr index = indexOf(one, extremum, 32);
      if (order == "only_index")
        return e.store(index, slot);
      bool isIndexFirst = order == "index_value";
      e.store(extremum, slot + (isIndexFirst ? width : 0));
      e.store(index.toInt(src.laneBits), slot + (isIndexFirst ? 0 : width));
    });
  }

  Lowering &lowering;
  Emitter &e;
  Reduction reduction;
  const Access &dst, &src;
  Type element;
  int64_t period;
};

} // namespace

bool lt::lowerReduction(Lowering &lowering) {
  auto op = dyn_cast<ReductionOp>(lowering.op.getOperation());
  if (op)
    ReductionLowering(lowering, op.getReduction()).run();
  return static_cast<bool>(op);
}
