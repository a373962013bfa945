// Moves buffers out of loops, and lets those that are never live together share memory.
//
//   scf.for ... {                          %a = lt.alloc
//     %a = lt.alloc; use %a         =>     %b = lt.reinterpret_cast %a
//     %b = lt.alloc; use %b                scf.for ... { use %a; use %b }
//   }

#include "Buffers.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/LT/Transforms/Passes.h"

namespace piton::device {

#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "piton/Device/Passes.h.inc"

//===--- Out of loops ---===//

/// Also moves what a number is computed from, if that does not change in the loop.
static bool moveAhead(Value number, Operation *loop) {
  if (!loop->isAncestor(number.getParentBlock()->getParentOp()))
    return true;
  Operation *op = number.getDefiningOp();
  if (!op || !isPure(op) || op->getNumRegions() != 0 ||
      !llvm::all_of(op->getOperands(), [&](Value operand) { return moveAhead(operand, loop); }))
    return false;
  op->moveBefore(loop);
  return true;
}

/// A constant that is at least `size`, or null.
static Value constantBound(Value size) {
  Operation *op = size.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::MinSIOp, arith::MinUIOp>(op))
    for (Value operand : op->getOperands())
      if (Value bound = constantBound(operand))
        return bound;
  return matchPattern(size, m_Constant()) ? size : Value();
}

template <typename... Ops>
static bool contains(Operation *op) {
  return op->walk([](Operation *inner) { return WalkResult(failure(isa<Ops...>(inner))); })
      .wasInterrupted();
}

static LogicalResult moveOutOfLoops(Operation *owner) {
  Operation *loop = nullptr;
  bool isInBranch = false, leavesBranch = false;
  // A reset gives all buffers up, so a loop with one makes them anew.
  for (Operation *outer = owner->getParentOp();
       !isa<func::FuncOp>(outer) && !contains<lt::ResetPipeOp>(outer);
       outer = outer->getParentOp()) {
    if (isa<LoopLikeOpInterface>(outer))
      std::tie(loop, leavesBranch) = std::pair(outer, isInBranch);
    else
      isInBranch = true;
  }
  if (!loop)
    return success();
  for (OpOperand &number : owner->getOpOperands()) {
    Value size = number.get(), bound = constantBound(size), whole = owner->getResult(0);
    if ((!leavesBranch || bound) && moveAhead(size, loop))
      continue;
    if (!bound || isa<lt::QueueOp>(owner))
      return owner->emitOpError(
          "has a size that is known only inside a loop, but the device makes each buffer "
          "only once; make it ahead of the loop, with its greatest size");
    LtBuilder ahead(loop), e(owner->getNextNode());
    number.set(ahead.index(*getConstantIntValue(bound)));
    Operation *part = e.op("slice", whole, {{"offset", {0}}, {"size", {e(size)}}}, whole.getType());
    whole.replaceAllUsesExcept(part->getResult(0), part);
  }
  owner->moveBefore(loop);
  // The kernel's own flags do not order one round's use of it with the next.
  if (auto buffer = dyn_cast<lt::AllocOp>(owner))
    buffer.setManualSync(false);
  return success();
}

/// Where a static buffer belongs. The device does not give a branch's buffers back, so they stay
/// there only if no other branch with buffers can run as well.
static Block *homeOf(Operation *owner) {
  auto hasBuffers = [](Operation &op) {
    return op.getNumRegions() != 0 && contains<lt::AllocOp, lt::QueueOp>(&op);
  };
  Block *home = owner->getBlock();
  for (Operation *outer = owner->getParentOp(); !isa<func::FuncOp>(outer);
       outer = outer->getParentOp())
    home = llvm::count_if(*outer->getBlock(), hasBuffers) > 1 ? outer->getBlock() : home;
  return home;
}

//===--- Sharing ---===//

namespace {

/// In the order of the ops. A use in a loop lasts for all of it, unless the buffer is made there.
struct Life {
  int64_t first = INT64_MAX, last = 0;
};

/// Buffers whose lives do not meet.
struct Place {
  SmallVector<Operation *> owners;
  int64_t bytes, last;
};

} // namespace

static DenseMap<Operation *, Life> findLives(func::FuncOp kernel) {
  DenseMap<Operation *, Life> spans, lives;
  int64_t clock = 0;
  kernel->walk([&](Operation *op, const WalkStage &stage) {
    Life &span = spans[op];
    span = {std::min(span.first, ++clock), clock};
  });
  kernel.walk([&](Operation *op) {
    if (isa<lt::SliceOp, lt::ReinterpretCastOp>(op))
      return;
    for (Value operand : op->getOperands())
      for (Value root :
           isa<lt::LocalTensorType>(operand.getType()) ? rootsOf(operand) : SetVector<Value>())
        if (Operation *owner = root.getDefiningOp()) {
          Operation *user = owner->getBlock()->findAncestorOpInBlock(*op);
          Life &life = lives[owner], span = spans.at(user ? user : kernel.getOperation());
          life = {std::min(life.first, span.first), std::max(life.last, span.last)};
        }
  });
  return lives;
}

/// A reduction's work tensor is small, and stays apart so that it is known to have no other use.
static bool mayShare(Operation *owner) {
  auto buffer = dyn_cast<lt::AllocOp>(owner);
  return buffer && !isOnlyWorkSpace(buffer) && !buffer.getManualSync() &&
         buffer.getClauses().empty() && lt::positionOf(buffer) != lt::Position::L1;
}

static std::vector<Place> findPlaces(SmallVector<Operation *> owners,
                                     const DenseMap<Operation *, Life> &lives) {
  constexpr int64_t kMostWaste = 4, kMostRatio = 32;
  // A buffer that is small beside the largest is not worth its name.
  DenseMap<Block *, int64_t> largest;
  for (Operation *owner : owners)
    largest[owner->getBlock()] =
        std::max(largest.lookup(owner->getBlock()), lt::staticBytesOf(owner));
  llvm::erase_if(owners, [&](Operation *owner) {
    return lt::staticBytesOf(owner) * kMostRatio < largest.at(owner->getBlock());
  });
  llvm::stable_sort(owners, [&](Operation *a, Operation *b) {
    return lives.lookup(a).first < lives.lookup(b).first;
  });
  std::vector<Place> places;
  for (Operation *owner : llvm::make_filter_range(owners, mayShare)) {
    int64_t bytes = lt::staticBytesOf(owner);
    Place *best = nullptr;
    for (Place &place : places) {
      Operation *other = place.owners.front();
      if (place.last < lives.lookup(owner).first && other->getBlock() == owner->getBlock() &&
          lt::positionOf(other->getResult(0)) == lt::positionOf(owner->getResult(0)) &&
          std::max(bytes, place.bytes) <= kMostWaste * std::min(bytes, place.bytes) &&
          (!best || std::abs(place.bytes - bytes) < std::abs(best->bytes - bytes)))
        best = &place;
    }
    best = best ? best : &places.emplace_back(Place{{}, 0, 0});
    best->owners.push_back(owner);
    best->bytes = std::max(best->bytes, bytes);
    best->last = lives.lookup(owner).last;
  }
  return places;
}

static void share(const Place &place) {
  Operation *largest = *llvm::find_if(
      place.owners, [&](Operation *owner) { return lt::staticBytesOf(owner) == place.bytes; });
  for (Operation *owner : llvm::reverse(place.owners)) {
    if (owner == largest)
      continue;
    OpBuilder builder(largest->getNextNode());
    owner->replaceAllUsesWith(lt::ReinterpretCastOp::create(
        builder, owner->getLoc(), owner->getResult(0).getType(), largest->getResult(0)));
    owner->erase();
  }
}

LogicalResult placeBuffers(func::FuncOp kernel, int64_t shareAbove) {
  SmallVector<Operation *> owners;
  kernel.walk([&](Operation *op) {
    if (isa<lt::AllocOp, lt::QueueOp>(op))
      owners.push_back(op);
  });
  DenseMap<Operation *, Life> lives = findLives(kernel);
  for (Operation *owner : owners)
    if (failed(moveOutOfLoops(owner)))
      return failure();
  if (contains<lt::ResetPipeOp>(kernel))
    return success();
  auto homes = llvm::map_to_vector(owners, homeOf);
  for (auto [owner, home] : llvm::reverse(llvm::zip_equal(owners, homes)))
    if (owner->getNumOperands() == 0 && owner != &home->front())
      owner->moveBefore(home, home->begin());
  if (localBytesOf(kernel.getBody()) > shareAbove)
    llvm::for_each(findPlaces(owners, lives), share);
  return success();
}

namespace {

struct PlaceBuffers : impl::PlaceBuffersPassBase<PlaceBuffers> {
  using Base::Base;

  void runOnOperation() override {
    for (func::FuncOp kernel : kernelsIn(getOperation()))
      if (failed(placeBuffers(kernel, shareAbove)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace piton::device
