// What can be proved about the bytes that accesses touch.

#include "MemoryFacts.h"

using namespace piton;
using abi::kDataBlockBytes;

MemoryFacts::MemoryFacts(ModuleOp module) {
  // What a launch may write has memory of its own, as an entry point's arguments do.
  module.walk([&](func::CallOp call) {
    if (!isa<LaunchOp>(call->getParentOp()))
      calledFunctions.insert(call.getCallee());
  });
}

Operation *piton::anchorOf(MemoryAccess access) {
  auto loop = dyn_cast<LanesOp>(access->getParentOp());
  return loop && access->getParentRegion() == &loop.getLane() ? loop : access.getOperation();
}

Linear MemoryFacts::countOf(LanesOp loop) {
  // Guards have bounded the bytes, so dividing them by an element's size is exact.
  if (auto division = loop.getCount().getDefiningOp<arith::DivSIOp>())
    if (int64_t width = getConstantIntValue(division.getRhs()).value_or(0); width > 0 && width <= 8)
      if (std::optional<Linear> elements = linear(division.getLhs()).dividedBy(width))
        return *elements;
  return linear(loop.getCount());
}

namespace {

/// A strided access whose numbers are all known.
struct Grid {
  int64_t blockStride, repeatStride, repeatExtent;
};

} // namespace

static std::optional<Grid> gridOf(LaneAccess access) {
  std::optional<int64_t> block = getConstantIntValue(access.getStrides()[0]);
  std::optional<int64_t> repeat = getConstantIntValue(access.getStrides()[1]);
  if (!block || !repeat || !llvm::isUInt<24>(*block) || !llvm::isUInt<24>(*repeat))
    return std::nullopt;
  auto period = static_cast<int64_t>(cast<LanesOp>(access->getParentOp()).getPeriod());
  int64_t blocks = llvm::divideCeilSigned(period * access.getLaneBits(), 8 * kDataBlockBytes);
  return Grid{*block, *repeat, (blocks - 1) * *block + kDataBlockBytes};
}

static int64_t bytesTouchedBy(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = getElementTypeOrSelf(type);
  return (vector ? vector.getNumElements() : 1) *
         (element.isIntOrFloat() ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8) : 8);
}

Touch MemoryFacts::touchOf(MemoryAccess access) {
  Value buffer = access.getBuffer();
  if (auto readable = buffer.getDefiningOp<ReadableOp>())
    buffer = readable.getBuffer();
  auto address = buffer.getDefiningOp<AddressOp>();
  Touch touch{access, address ? address.getMemref() : buffer, linear(access.getOffset()),
              std::nullopt};
  touch.isWrite = access.isWrite();
  if (auto load = dyn_cast<LoadOp>(*access); load && !load.getIndex())
    touch.size = Linear{bytesTouchedBy(load.getType())};
  if (auto store = dyn_cast<StoreOp>(*access); store && !store.getIndex()) {
    touch.size = Linear{bytesTouchedBy(store.getValue().getType())};
    touch.isSolid = !store.getMask();
  }
  auto lanes = dyn_cast<LaneAccess>(*access);
  if (!lanes)
    return touch;
  auto loop = cast<LanesOp>(access->getParentOp());
  Linear count = countOf(loop);
  if (lanes.getStrides().empty()) {
    touch.size = lanes.getLaneBits() == 1 ? count.dividedBy(8) : count * (lanes.getLaneBits() / 8);
    touch.isSolid = touch.size && !lanes.getMask();
  } else if (std::optional<Grid> grid = gridOf(lanes);
             grid && count.isConstant() && llvm::isUInt<38>(count.constant - 1)) {
    int64_t lastRepeat = (count.constant - 1) / static_cast<int64_t>(loop.getPeriod());
    touch.size = Linear{lastRepeat * grid->repeatStride + grid->repeatExtent};
  }
  return touch;
}

std::optional<Touches> MemoryFacts::touchesOf(Operation *op) {
  Touches touches;
  WalkResult result = op->walk([&](Operation *nested) {
    if (auto access = dyn_cast<MemoryAccess>(nested)) {
      touches.push_back(touchOf(access));
      return WalkResult::advance();
    }
    auto call = dyn_cast<piton::CallOp>(nested);
    bool isHarmless = isa<GuardOp, GetRegisterOp, SetRegisterOp, AllocOp>(nested) ||
                      (call && call.getBookkeeping()) ||
                      nested->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                      isMemoryEffectFree(nested);
    return isHarmless ? WalkResult::advance() : WalkResult::interrupt();
  });
  return result.wasInterrupted() ? std::nullopt : std::optional(std::move(touches));
}

bool MemoryFacts::escapes(AllocOp buffer) {
  auto [known, isNew] = escaping.try_emplace(buffer);
  if (isNew)
    known->second = llvm::any_of(buffer->getUses(), [](OpOperand &use) {
      auto access = dyn_cast<MemoryAccess>(use.getOwner());
      return !access || &access.getBufferMutable() != &use;
    });
  return known->second;
}

/// The two values that `arith.select` chooses from, or else the value itself.
static SmallVector<Value, 2> choicesOf(Value root) {
  if (auto choice = root.getDefiningOp<arith::SelectOp>())
    return {choice.getTrueValue(), choice.getFalseValue()};
  return {root};
}

bool MemoryFacts::mayAlias(Value a, Value b) {
  auto firstGlobal = a.getDefiningOp<memref::GetGlobalOp>(),
       secondGlobal = b.getDefiningOp<memref::GetGlobalOp>();
  if (firstGlobal && secondGlobal)
    return firstGlobal.getName() == secondGlobal.getName();
  // An entry point's arguments never overlap.
  auto isOwnMemory = [&](Value root) {
    auto function = isa<BlockArgument>(root)
                        ? dyn_cast<func::FuncOp>(root.getParentBlock()->getParentOp())
                        : nullptr;
    return isa<MemRefType>(root.getType()) &&
           (root.getDefiningOp<memref::GetGlobalOp>() ||
            (function && !calledFunctions.contains(function.getName())));
  };
  auto mayBe = [&](Value unknown, Value other) {
    if (unknown.getDefiningOp<AllocOp>() || isOwnMemory(unknown))
      return false;
    if (auto buffer = other.getDefiningOp<AllocOp>())
      return escapes(buffer);
    // Global memory crosses control flow as a memref, never as a bare buffer.
    return !isOwnMemory(other) || isa<MemRefType>(unknown.getType());
  };
  return mayBe(a, b) || mayBe(b, a);
}

bool MemoryFacts::mayOverlap(const Touch &a, const Touch &b) {
  if (a.root != b.root)
    return llvm::any_of(choicesOf(a.root), [&](Value first) {
      return llvm::any_of(choicesOf(b.root),
                          [&](Value second) { return first == second || mayAlias(first, second); });
    });
  auto endsBefore = [&](const Touch &first, const Touch &second) {
    return first.size && second.size && isNeverNegative(second.begin - first.begin - *first.size);
  };
  return !endsBefore(a, b) && !endsBefore(b, a);
}

bool MemoryFacts::coversWholeBuffer(const Touch &touch) {
  auto buffer = touch.root.getDefiningOp<AllocOp>();
  return touch.isSolid && buffer && touch.begin == Linear() &&
         touch.size == linear(buffer.getBytes());
}

bool MemoryFacts::covers(const Touch &outer, const Touch &inner) {
  if (!outer.isSolid || !outer.size || outer.root != inner.root)
    return false;
  return coversWholeBuffer(outer) ||
         (inner.size && isNeverNegative(inner.begin - outer.begin) &&
          isNeverNegative(outer.begin + *outer.size - inner.begin - *inner.size));
}

bool MemoryFacts::isSameLanes(const Touch &a, const Touch &b) {
  auto first = dyn_cast<LaneAccess>(MemoryAccess(a.access).getOperation());
  auto second = dyn_cast<LaneAccess>(MemoryAccess(b.access).getOperation());
  if (!first || !second || a.root != b.root || !(a.begin == b.begin) ||
      first.getLaneBits() != second.getLaneBits() ||
      first.getStrides().size() != second.getStrides().size())
    return false;
  if (first.getStrides().empty())
    return true;
  std::optional<Grid> x = gridOf(first), y = gridOf(second);
  return x && y && x->blockStride == y->blockStride && x->repeatStride == y->repeatStride &&
         x->repeatExtent == y->repeatExtent && x->blockStride >= kDataBlockBytes &&
         x->repeatStride >= x->repeatExtent;
}
