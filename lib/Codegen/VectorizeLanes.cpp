// Turns loops over lanes into loops over vector registers.
//
//   piton.lanes %n {                     scf.for %i = 0 to %whole step 8 {
//     %x = piton.read %in[0] : f32         %x = piton.load %in[%i * 4] -> vector<8xf32>
//     piton.write %x, %out[0] : f32  =>    piton.store %x, %out[%i * 4]
//   }                                    }
//                                        scf.if %has_tail { the same, under a mask }

#include "IntegerFacts.h"
#include "VectorizeTiles.h"
#include "piton/Codegen/Costs.h"
#include "piton/Codegen/Passes.h"
#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Stages.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

namespace piton {
#define GEN_PASS_DEF_VECTORIZELANESPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;
using abi::kDataBlockBytes;

/// The lanes that fill a register with the loop's widest data. Floats are computed in f32; but
/// without AVX-512, two registers of those are cheaper than half-empty loads, blends and stores.
static int64_t chooseWidth(LanesOp loop, const Target &target) {
  unsigned widest = 8;
  bool hasBits = false;
  for (Operation &op : loop.getLane().front()) {
    if (auto access = dyn_cast<LaneAccess>(op)) {
      widest = std::max(widest, access.getLaneBits());
      hasBits |= access.getLaneBits() == 1;
    } else if (isa<MemoryAccess>(op)) {
      Type moved = isa<LoadOp>(op) ? op.getResult(0).getType() : op.getOperand(0).getType();
      widest = std::max({widest, moved.getIntOrFloatBitWidth(), 32U});
    } else if (isa<LaneIndexOp>(op)) {
      widest = std::max(widest, 32U);
    } else if (!isa<arith::BitcastOp>(op) &&
               llvm::any_of(op.getOperandTypes(), llvm::IsaPred<FloatType>)) {
      widest = std::max(widest, target.hasMaskRegisters ? 32U : 16U);
    }
  }
  int64_t width = std::max<int64_t>(target.vectorBits / widest, hasBits ? 8 : 1);
  return loop.usesRepeats() ? std::min<int64_t>(width, loop.getPeriod()) : width;
}

static int64_t costOfBody(LanesOp loop) {
  return llvm::sum_of(llvm::map_range(
      llvm::make_pointer_range(loop.getLane().front().without_terminator()), costOf));
}

namespace {

class Vectorizer {
public:
  Vectorizer(LanesOp loop, const Target &target, bool scalar)
      : loop(loop), e(loop), target(target), width(scalar ? 1 : chooseWidth(loop, target)) {}

  void run() {
    Expr count = e(loop.getCount());
    int64_t cost = costOfBody(loop), unroll = 1;
    // The last, short repeat of a loop is not worth more code.
    if (width > 1 && (count.isLiteral() || !loop.getOneRepeat()))
      unroll = cost <= 32 ? 4 : (cost <= 48 ? 2 : 1);
    while (unroll > 1 && (count < unroll * width).isTrue())
      unroll /= 2;

    // Each unrolled part has its own accumulators, so that they do not wait for each other.
    Exprs sums;
    for (int64_t part = 0; part < unroll; ++part)
      for (OpResult result : loop.getResults())
        sums.push_back(toAccumulate(
            e.identity(loop.getCombiner(result.getResultNumber()), vectorOf(result.getType())),
            result));
    Expr unrolledEnd = count & -(unroll * width), wholeEnd = count & -width;
    sums = emitLoop(0, unrolledEnd, unroll, sums, cost);
    size_t results = loop.getNumResults();
    for (size_t extra = results; extra < sums.size(); ++extra)
      sums[extra % results] =
          e.combine(loop.getCombiner(extra % results), sums[extra % results], sums[extra]);
    sums.truncate(results);
    if (unroll > 1 && !IntegerFacts().isMultipleOf(loop.getCount(), unroll * width))
      sums = emitLoop(unrolledEnd, wholeEnd, 1, sums, cost);
    if (!IntegerFacts().isMultipleOf(loop.getCount(), width))
      sums = e.branch(
          wholeEnd < count,
          [&] { return emitChunk(wholeEnd, 1, e.prefixMask(count - wholeEnd, width), sums); },
          sums);

    for (auto [position, result, sum] : llvm::enumerate(loop.getResults(), sums))
      result.replaceAllUsesWith(e.value(
          e.reduce(loop.getCombiner(position), sum.element() == result.getType() ? sum : sum < 0)));
    loop.erase();
  }

private:
  Type vectorOf(Type element) const { return Emitter::widen(element, width); }

  /// Without mask registers a comparison fills its lane, and LLVM would narrow that at every step.
  Expr toAccumulate(const Expr &lanes, OpResult result) {
    using enum vector::CombiningKind;
    if (!result.getType().isInteger(1) || width == 1 || width * 8 > target.vectorBits ||
        target.hasMaskRegisters ||
        !llvm::is_contained({AND, OR}, loop.getCombiner(result.getResultNumber())))
      return lanes;
    return e.make<arith::ExtSIOp>(vectorOf(e.getIntegerType(target.vectorBits / width)),
                                  e.value(lanes, vectorOf(result.getType())));
  }

  /// On Zen 3, a short loop is then up to an eighth faster than in fours, unless it narrows its
  /// data.
  bool storesInPairs(int64_t cost) {
    auto bits = llvm::map_range(loop.getLane().getOps<LaneAccess>(),
                                [](LaneAccess access) { return access.getLaneBits(); });
    return cost <= 8 && loop.getNumResults() == 0 && !target.hasMaskRegisters &&
           llvm::all_equal(llvm::to_vector(bits));
  }

  Exprs emitLoop(const Expr &from, const Expr &to, int64_t parts, Exprs sums, int64_t cost) {
    auto body = [&](const Expr &first, ArrayRef<Expr> before) {
      if (parts != 4 || !storesInPairs(cost))
        return emitChunk(first, parts, true, before);
      emitChunk(first, 2, true, {});
      return emitChunk(first + 2 * width, 2, true, {});
    };
    // Written out, a repeat's masks are constants, and its idle registers vanish.
    if (width == 1 || !loop.getOneRepeat() ||
        !((to - from) / width * cost <= kMaxWrittenOut).isTrue())
      return e.loop(from, to, parts * width, sums, body);
    for (Expr first = from; (first < to).isTrue(); first = first + parts * width)
      sums = body(first, sums);
    return sums;
  }

  /// Runs `parts` registers of lanes, one op after another.
  Exprs emitChunk(const Expr &first, int64_t parts, const Expr &inRange, ArrayRef<Expr> before) {
    uniform.clear();
    varying.assign(parts, DenseMap<Value, Expr>());
    Exprs firsts;
    for (part = 0; part < parts; ++part)
      firsts.push_back(first + part * width);
    Block &body = loop.getLane().front();
    for (Operation &op : body.without_terminator()) {
      e.setLoc(op.getLoc());
      bool differs = isa<LaneIndexOp, ActiveOp, MemoryAccess, PrefetchOp>(op) ||
                     llvm::any_of(op.getOperands(),
                                  [&](Value operand) { return varying[0].contains(operand); });
      if (!differs) {
        e.clone(op, uniform);
        continue;
      }
      for (part = 0; part < parts; ++part) {
        Expr result = emit(op, firsts[part], inRange);
        if (op.getNumResults() != 0)
          varying[part][op.getResult(0)] = result;
      }
    }
    e.setLoc(loop.getLoc());
    Exprs after;
    for (part = 0; part < parts; ++part) {
      for (OpOperand &yielded : body.getTerminator()->getOpOperands()) {
        const Expr &sum = before[after.size()];
        Expr combined = e.combine(
            loop.getCombiner(yielded.getOperandNumber()), sum,
            toAccumulate(lanesOf(yielded.get()), loop->getResult(yielded.getOperandNumber())));
        after.push_back(select(inRange, combined, sum));
      }
    }
    return after;
  }

  /// A scalar where all lanes agree; true for a null value.
  Expr get(Value value) {
    if (!value)
      return true;
    auto found = varying[part].find(value);
    return found != varying[part].end() ? found->second : e(uniform.lookupOrDefault(value));
  }

  Expr lanesOf(Value value) { return e.typed(get(value), vectorOf(value.getType())); }

  Expr maskOf(Value mask, const Expr &inRange) {
    return knownMask((get(mask).isLiteral() ? get(mask) : lanesOf(mask)) & inRange);
  }

  /// A literal for a constant mask whose lanes all agree.
  static Expr knownMask(const Expr &mask) {
    if (!mask.isVector())
      return mask;
    Value value = mask.emitter().value(mask);
    if (matchPattern(value, m_Zero()))
      return false;
    return matchPattern(value, m_One()) ? true : mask;
  }

  Expr emit(Operation &op, const Expr &first, const Expr &inRange) {
    if (auto index = dyn_cast<LaneIndexOp>(op))
      return e.iota(index.getType(), width) + first.to(index.getType());
    if (auto active = dyn_cast<ActiveOp>(op))
      return emitActive({get(active.getLow()), get(active.getHigh())}, first);
    if (auto ahead = dyn_cast<PrefetchOp>(op)) {
      auto stride = static_cast<int64_t>(ahead.getStride());
      if (part * width * stride % target.cacheLineBytes == 0)
        e.prefetch(
            {uniform.lookupOrDefault(ahead.getBuffer()), get(ahead.getOffset()) + first * stride});
      return {};
    }
    if (auto access = dyn_cast<LaneAccess>(op))
      return emitAccess(access, first, maskOf(access.getMask(), inRange));
    if (auto load = dyn_cast<LoadOp>(op); load && strideOf(load) != 0)
      return emitStridedLoad(load, first, inRange);
    if (auto load = dyn_cast<LoadOp>(op))
      return e.load(vectorOf(load.getType()), addressOf(load), maskOf(load.getMask(), inRange),
                    indicesOf(load.getIndex()));
    if (auto store = dyn_cast<StoreOp>(op)) {
      e.store(lanesOf(store.getValue()), addressOf(store), maskOf(store.getMask(), inRange),
              indicesOf(store.getIndex()));
      return {};
    }
    if (auto choice = dyn_cast<arith::SelectOp>(op);
        choice && get(choice.getCondition()).isLiteral())
      return lanesOf(get(choice.getCondition()).isTrue() ? choice.getTrueValue()
                                                         : choice.getFalseValue());

    auto operands = llvm::map_to_vector(op.getOperands(),
                                        [&](Value operand) { return e.value(lanesOf(operand)); });
    Operation *wide = e.insert(op.cloneWithoutRegions());
    wide->setOperands(operands);
    wide->getResult(0).setType(vectorOf(op.getResult(0).getType()));
    return {e, wide->getResult(0)};
  }

  Address addressOf(MemoryAccess access) {
    return {uniform.lookupOrDefault(access.getBuffer()), get(access.getOffset())};
  }

  Expr indicesOf(Value index) {
    return index ? lanesOf(index) : e.typed(0, vectorOf(e.getI32Type()));
  }

  /// The elements from one lane of a gather to the next, if shuffles do better; otherwise 0.
  int64_t strideOf(LoadOp load) const {
    constexpr int64_t kLongest = 4;
    auto index = load.getIndex() ? load.getIndex().getDefiningOp<arith::MulIOp>() : nullptr;
    if (width == 1 || load.getMask() || !index || !index.getLhs().getDefiningOp<LaneIndexOp>())
      return 0;
    int64_t step = getConstantIntValue(index.getRhs()).value_or(0),
            bytes = load.getType().getIntOrFloatBitWidth() / 8;
    return step % bytes == 0 && step >= -bytes && step <= kLongest * bytes ? step / bytes : 0;
  }

  /// It reads the gaps between the lanes' elements too, but nothing beyond the first and the last.
  Expr emitStridedLoad(LoadOp load, const Expr &first, const Expr &inRange) {
    int64_t stride = strideOf(load), bytes = load.getType().getIntOrFloatBitWidth() / 8;
    Type type = vectorOf(load.getType());
    Address at = addressOf(load) + first * (stride * bytes);
    auto mirror = [&](const Expr &lanes) {
      return lanes.isVector()
                 ? e.shuffle(lanes, lanes, width, [&](int64_t lane) { return width - 1 - lane; })
                 : lanes;
    };
    if (stride < 0)
      return mirror(e.load(type, at + (1 - width) * bytes, mirror(inRange)));
    Expr span = ((inRange.isTrue() ? width : get(loop.getCount()) - first) - 1) * stride + 1;
    int64_t lastStart = (width - 1) * (stride - 1);
    Exprs pieces;
    for (int64_t piece : llvm::seq<int64_t>(llvm::PowerOf2Ceil(stride))) {
      int64_t start = std::min(piece * width, lastStart);
      pieces.push_back(e.load(type, at + start * bytes, e.prefixMask(span - start, width)));
    }
    Expr all = e.concat(pieces);
    return e.shuffle(all, all, width, [&](int64_t lane) {
      return lane * stride < lastStart
                 ? lane * stride
                 : lane * stride - lastStart + (std::ssize(pieces) - 1) * width;
    });
  }

  Expr emitActive(const MaskBits &mask, const Expr &first) {
    auto bitsAt = [&](int64_t lane) { return mask.from(lane) & MaskBits::prefix(width).low; };
    bool isPeriodic = mask.low.isLiteral() && mask.high.isLiteral();
    for (auto lane = width; isPeriodic && std::cmp_less(lane, loop.getPeriod()); lane += width)
      isPeriodic = bitsAt(lane).isSameAs(bitsAt(0));
    return e.maskOfBits(mask.from(isPeriodic ? 0 : first), width);
  }

  /// Accesses one register's lanes, in several pieces where they span data blocks that matter.
  Expr emitAccess(LaneAccess access, const Expr &first, const Expr &mask) {
    if (access.getLaneBits() == 1)
      return emitBitAccess(access, first, mask);
    int64_t bytes = access.getLaneBits() / 8, perBlock = kDataBlockBytes / bytes;
    bool isStrided =
        !access.getStrides().empty() && !get(access.getStrides()[0]).is(kDataBlockBytes);
    bool blends = access.getPadded() && mask.isVector() && !target.hasMaskRegisters;
    int64_t length = isStrided || blends ? std::min(width, perBlock) : width;
    Type type = Emitter::widen(access.getValue().getType(), length);

    Exprs pieces;
    for (int64_t lane = 0; lane < width; lane += length) {
      Expr index = first + lane, pieceMask = knownMask(e.slice(mask, lane, length));
      Address at = addressOf(access) +
                   (isStrided ? (index >> llvm::Log2_64(perBlock)) * get(access.getStrides()[0]) +
                                    (index & (perBlock - 1)) * bytes
                              : index * bytes);
      Expr data = access.isWrite() ? e.slice(lanesOf(access.getValue()), lane, length) : Expr();
      bool isFixed = pieceMask.isVector() && matchPattern(e.value(pieceMask), m_Constant());
      if (pieceMask.isVector() && access.getPadded() && length <= perBlock &&
          (blends || (isFixed && !access.isWrite()))) {
        // A data block with no active lane may not exist, so the buffer's first stands in for it.
        at.offset = isFixed ? at.offset : select(e.any(pieceMask), at.offset, 0);
        data = access.isWrite() ? select(pieceMask, data, e.load(type, at)) : data;
        pieceMask = true;
      }
      if (access.isWrite())
        e.store(data, at, pieceMask);
      else
        pieces.push_back(e.load(type, at, pieceMask));
    }
    return pieces.empty() ? Expr() : e.concat(pieces);
  }

  /// A register's bits lie in a data block that has an active lane, so all of them may be read.
  Expr emitBitAccess(LaneAccess access, const Expr &first, const Expr &mask) {
    Address at = addressOf(access) + (first >> 3);
    Type word = e.getIntegerType(std::max<int64_t>(width, 8));
    Expr shift = width == 1 ? (first & 7).to(word) : 0;
    if (!access.isWrite())
      return e.maskOfBits(e.load(word, at) >> shift, width);
    auto place = [&](const Expr &lanes) {
      return e.typed(e.bitsOfMask(e.typed(lanes, vectorOf(e.getI1Type()))).to(word), word) << shift;
    };
    Expr bits = place(lanesOf(access.getValue()));
    if (width == 1 || !mask.isTrue())
      bits = (e.load(word, at) & ~place(mask)) | (bits & place(mask));
    e.store(bits, at);
    return {};
  }

  static constexpr int64_t kMaxWrittenOut = 128;
  LanesOp loop;
  Emitter e;
  const Target &target;
  int64_t width, part = 0;
  IRMapping uniform;
  SmallVector<DenseMap<Value, Expr>, 4> varying;
};

struct VectorizeLanes : piton::impl::VectorizeLanesPassBase<VectorizeLanes> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto spansRepeats = [](Operation *op) {
      return isa<LanesOp>(op) && cast<LanesOp>(op).spansRepeats();
    };
    if (failed(requireGuards(module)) ||
        failed(requireEarlierPass(module, "piton-tile-lanes", spansRepeats)))
      return signalPassFailure();
    Target target = Target::of(module);
    vectorizeTiles(module, target, scalar);
    module.walk([&](LanesOp loop) { Vectorizer(loop, target, scalar).run(); });
  }
};

} // namespace
