// Adds the flags and barriers that order the accesses to each buffer.
//
//   %t = lt.alloc                    %t = lt.alloc {manual_sync}
//   lt.data_copy %t, %x              lt.data_copy %t, %x
//                                    %id = lt.fetch_event_id pipes(mte2, v)
//                             =>     lt.set_flag pipes(mte2, v) id(%id)
//                                    lt.wait_flag pipes(mte2, v) id(%id)
//   lt.exp %t, %t                    lt.exp %t, %t
//                                    lt.pipe_barrier pipe(v)
//   lt.abs %t, %t                    lt.abs %t, %t

#include "Buffers.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/LT/IR/SyncOps.h"

#include <set>

namespace piton::device {

#define GEN_PASS_DEF_INSERTSYNCPASS
#include "piton/Device/Passes.h.inc"

namespace {

struct Touch {
  Value root;
  abi::Pipe pipe;
  bool isWrite;
  /// Whether the kernel's own queues or flags order it with other such touches.
  bool isOrderedByHand;
  /// If it stays within a row that each round of its loop has to itself, that row's offset.
  Value ownRow = {};

  bool operator==(const Touch &) const = default;
};

/// A touch that may not have finished, as far as `observer` knows.
struct Pending {
  Touch touch;
  abi::Pipe observer;
  bool isOfEarlierRound = false;

  bool operator==(const Pending &) const = default;
};

using State = SmallVector<Pending, 0>;

constexpr std::array kPipes = {abi::ScalarPipe, abi::VectorPipe, abi::LoadPipe, abi::StorePipe};

abi::Pipe pipeThatRuns(Operation *op) {
  if (isa<lt::GetValueOp, lt::SetValueOp, lt::DumpTensorOp, memref::LoadOp, memref::StoreOp>(op))
    return abi::ScalarPipe;
  if (isa<MemRefType>(op->getOperand(0).getType()))
    return abi::StorePipe;
  bool isCopy = isa<lt::DataCopyOp, lt::DataCopyPadOp>(op);
  return isCopy && isa<MemRefType>(op->getOperand(1).getType()) ? abi::LoadPipe : abi::VectorPipe;
}

bool isPlainBuffer(Value root) {
  auto buffer = root.getDefiningOp<lt::AllocOp>();
  return buffer && !buffer.getManualSync();
}

/// The offset `counter * pitch` of a view, if an op takes at most `pitch` neighbouring elements.
Value ownRowOf(Operation *op, Value view) {
  auto slice = view.getDefiningOp<lt::SliceOp>();
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  if (!slice || !loop || !isa<lt::LanewiseOp>(op) || slice.getNumbers().size() != 1 ||
      !isa_and_present<lt::AllocOp, lt::AllocTensorOp, lt::DequeOp>(
          slice.getSource().getDefiningOp()) ||
      !loop.isDefinedOutsideOfLoop(slice.getSource()))
    return {};
  auto offset = slice.getNumbers()[0].getDefiningOp<arith::MulIOp>();
  SmallVector<OpFoldResult> count = lt::clauseArguments(cast<lt::KernelOp>(op), "count");
  if (!offset || offset.getLhs() != loop.getInductionVar() || offset->getParentOp() != loop ||
      count.empty() || lt::clauseArguments(slice, "offset")[0] != OpFoldResult(offset.getResult()))
    return {};
  std::optional<int64_t> length = getConstantIntValue(count[0]),
                         pitch = getConstantIntValue(offset.getRhs());
  return length && pitch && length <= pitch ? offset.getResult() : Value();
}

SmallVector<Touch> touchesOf(Operation *op) {
  SmallVector<Touch> touches;
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto described = dyn_cast<MemoryEffectOpInterface>(op))
    described.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects)
    if (effect.getValue() && isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
      for (Value root : rootsOf(effect.getValue()))
        touches.push_back({root, pipeThatRuns(op), isa<MemoryEffects::Write>(effect.getEffect()),
                           !isPlainBuffer(root), ownRowOf(op, effect.getValue())});
  // The global side of a copy is ordered as its local side is.
  if (llvm::any_of(touches, [](const Touch &touch) { return !touch.isOrderedByHand; }))
    for (Touch &touch : touches)
      touch.isOrderedByHand &= !isa<MemRefType>(touch.root.getType());
  return touches;
}

bool conflict(const Touch &earlier, const Touch &later) {
  if (earlier.root != later.root || !(earlier.isWrite || later.isWrite))
    return false;
  if (earlier.pipe == abi::ScalarPipe || later.pipe == abi::ScalarPipe)
    return earlier.pipe != later.pipe;
  bool areVectorOps = earlier.pipe == abi::VectorPipe && later.pipe == abi::VectorPipe;
  return areVectorOps || !earlier.isOrderedByHand || !later.isOrderedByHand;
}

/// Whether a flag is waited for as soon as it is set.
bool isWaitedForAtOnce(Operation *set) {
  Operation *wait = set ? set->getNextNode() : nullptr;
  return isa_and_present<lt::SetFlagOp>(set) && isa_and_present<lt::WaitFlagOp>(wait) &&
         set->getAttrDictionary() == wait->getAttrDictionary() &&
         llvm::equal(set->getOperands(), wait->getOperands());
}

/// Whether each of a queue's tensors is freed before the next is taken.
bool holdsOneAtATime(Value queue) {
  static constexpr std::array<StringRef, 4> kRound = {"alloc_tensor", "enque", "deque",
                                                      "free_tensor"};
  SmallVector<Operation *> uses;
  queue.getParentRegion()->walk([&](Operation *op) {
    if (llvm::is_contained(op->getOperands(), queue))
      uses.push_back(op);
  });
  return llvm::all_of(llvm::seq(uses.size()), [&](size_t position) {
    return uses[position]->getName().stripDialect() == kRound[position % 4] &&
           uses[position]->getBlock() == uses[position / 4 * 4]->getBlock();
  });
}

bool merge(State &into, const State &other) {
  size_t before = into.size();
  for (const Pending &pending : other)
    if (!llvm::is_contained(into, pending))
      into.push_back(pending);
  return into.size() != before;
}

class Synchronizer {
public:
  explicit Synchronizer(func::FuncOp kernel) {
    kernel.walk([&](lt::SetFlagOp flag) {
      if (!isWaitedForAtOnce(flag))
        ownFlags.insert({lt::pipeOf(flag, "pipes", 0), lt::pipeOf(flag, "pipes", 1)});
    });
    State state;
    visit(kernel.getBody(), state);
  }

private:
  void visit(Region &region, State &state) {
    for (Operation &op : region.getOps()) {
      if (isa<LoopLikeOpInterface>(op))
        visitLoop(&op, state);
      else if (op.getNumRegions() != 0)
        visitBranches(&op, state);
      else
        visit(&op, state);
    }
  }

  /// A later round finds what an earlier one has inserted, and adds only what is still missing.
  void visitLoop(Operation *loop, State &state) {
    // What comes from ahead of the loop is waited for there, and only once.
    loop->walk([&](Operation *inner) { waitForConflicts(loop, touchesOf(inner), state); });
    for (bool isGrowing = true; isGrowing;) {
      isGrowing = false;
      State round = state;
      for (Region &region : loop->getRegions()) {
        visit(region, round);
        for (Pending &pending : round)
          pending.isOfEarlierRound |=
              pending.touch.ownRow && loop->isAncestor(pending.touch.ownRow.getDefiningOp());
        isGrowing |= merge(state, round);
      }
    }
    for (Pending &pending : state)
      if (pending.isOfEarlierRound && loop->isAncestor(pending.touch.ownRow.getDefiningOp())) {
        pending.touch.ownRow = {};
        pending.isOfEarlierRound = false;
      }
  }

  void visitBranches(Operation *choice, State &state) {
    State before = std::exchange(state, {});
    for (Region &region : choice->getRegions()) {
      State own = before;
      visit(region, own);
      merge(state, own);
    }
  }

  void visit(Operation *op, State &state) {
    if (isa<lt::SyncAllOp, lt::ResetPipeOp>(op))
      return state.clear();
    if (auto barrier = dyn_cast<lt::PipeBarrierOp>(op))
      return order(lt::pipeOf(barrier, "pipe"), lt::pipeOf(barrier, "pipe"), state);
    if (auto wait = dyn_cast<lt::WaitFlagOp>(op); wait && isWaitedForAtOnce(op->getPrevNode()))
      return order(lt::pipeOf(wait, "pipes", 0), lt::pipeOf(wait, "pipes", 1), state);
    if (auto freed = dyn_cast<lt::FreeTensorOp>(op); freed && holdsOneAtATime(freed.getQueue()))
      return forgetTensor(freed.getQueue(), state);

    SmallVector<Touch> touches = touchesOf(op);
    waitForConflicts(op, touches, state);
    // A scalar read is over at once.
    for (const Touch &touch : touches)
      if (touch.isWrite || touch.pipe != abi::ScalarPipe)
        for (abi::Pipe observer : kPipes)
          merge(state, {{touch, observer}});
    // Other blocks must see what was written ahead of a signal to them.
    if (isa<lt::CrossCoreSetFlagOp, lt::IbSetOp>(op) &&
        llvm::any_of(state, [](const Pending &pending) { return !pending.touch.isOrderedByHand; }))
      insertWait(op, abi::AllPipes, abi::AllPipes, state);
  }

  void waitForConflicts(Operation *op, ArrayRef<Touch> touches, State &state) {
    for (abi::Pipe other : kPipes)
      for (const Touch &touch : touches)
        if (llvm::any_of(state, [&](const Pending &pending) {
              bool isOtherRow =
                  pending.isOfEarlierRound && touch.ownRow && touch.ownRow == pending.touch.ownRow;
              return pending.touch.pipe == other && pending.observer == touch.pipe && !isOtherRow &&
                     conflict(pending.touch, touch);
            }))
          insertWait(op, other, touch.pipe, state);
  }

  /// A queue orders the vector ops on a buffer ahead of its next use. What is copied out has been
  /// waited for.
  static void forgetTensor(Value queue, State &state) {
    bool goesOut = lt::positionOf(queue) == lt::Position::VecOut;
    llvm::erase_if(state, [&](const Pending &pending) {
      abi::Pipe pipe = pending.touch.pipe;
      return pending.touch.root == queue &&
             (pipe == abi::ScalarPipe ? goesOut
                                      : pipe == abi::VectorPipe && pending.observer == pipe);
    });
  }

  /// A wait also brings what the other pipe has waited for. The scalar pipe issues every op, so all
  /// pipes wait with it.
  static void order(abi::Pipe from, abi::Pipe to, State &state) {
    State before = state;
    llvm::erase_if(state, [&](const Pending &pending) {
      bool isKnown = pending.touch.pipe == from ||
                     (from != to && llvm::none_of(before, [&](const Pending &other) {
                        return other.touch == pending.touch && other.observer == from;
                      }));
      return from == abi::AllPipes ||
             (isKnown && (pending.observer == to || to == abi::ScalarPipe));
    });
  }

  void insertWait(Operation *op, abi::Pipe from, abi::Pipe to, State &state) {
    // The kernel's own flags may have any id, so a pair of pipes that has some gets no more.
    if (ownFlags.contains({from, to}))
      from = to = abi::AllPipes;
    LtBuilder e(op);
    if (from == to) {
      e.op("pipe_barrier", {}, {{"pipe", {StringRef(abi::kPipeNames[from])}}});
    } else {
      Clause pipes{"pipes", {StringRef(abi::kPipeNames[from]), StringRef(abi::kPipeNames[to])}};
      Value id =
          e.named(e.op("fetch_event_id", {}, pipes, e.getIndexType())->getResult(0), "event");
      for (StringRef mnemonic : {"set_flag", "wait_flag"})
        e.op(mnemonic, {}, {pipes, {"id", {Expr(e, id)}}});
    }
    order(from, to, state);
  }

  std::set<std::pair<abi::Pipe, abi::Pipe>> ownFlags;
};

struct InsertSync : impl::InsertSyncPassBase<InsertSync> {
  void runOnOperation() override {
    for (func::FuncOp kernel : kernelsIn(getOperation())) {
      Synchronizer synchronizer(kernel);
      kernel.walk([](lt::AllocOp buffer) { buffer.setManualSync(true); });
    }
  }
};

} // namespace
} // namespace piton::device
