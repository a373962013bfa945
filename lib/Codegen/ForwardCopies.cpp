// Makes readers of a copy read its source.
//
//   piton.lanes %n { copy %x to %t }      =>   piton.lanes %n { copy %x to %t }
//   piton.lanes %n { piton.read %t[0] }        piton.lanes %n { piton.read %x[0] }
//
// --piton-remove-dead-writes then removes a copy that has no reader left.

#include "MemoryFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton {
#define GEN_PASS_DEF_FORWARDCOPIESPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

namespace {

/// Bytes of a local buffer that still equal those they were copied from.
struct Copy {
  Touch from, to;
};

class CopyForwarding {
public:
  explicit CopyForwarding(ModuleOp module) : facts(module) {}

  void visit(Block &block, std::vector<Copy> copies) {
    for (Operation &op : block) {
      std::optional<Touches> touches = facts.touchesOf(&op);
      bool isLeaf = op.getNumRegions() == 0 || isa<LanesOp>(op);
      if (touches && isLeaf)
        for (Touch &touch : *touches)
          if (!touch.isWrite && anchorOf(touch.access) == &op)
            forward(touch, *touches, copies);

      llvm::erase_if(copies, [&](const Copy &copy) {
        return !touches || llvm::any_of(*touches, [&](const Touch &touch) {
          return touch.isWrite &&
                 (facts.mayOverlap(touch, copy.from) || facts.mayOverlap(touch, copy.to));
        });
      });
      if (!isLeaf)
        for (Region &region : op.getRegions())
          for (Block &nested : region)
            visit(nested, copies);
      if (touches && isCopy(op, *touches))
        copies.push_back({(*touches)[0], (*touches)[1]});
      if (copies.size() > kMaxCopies)
        copies.erase(copies.begin());
    }
  }

  /// The loops of the copies that some reader now bypasses.
  llvm::SetVector<Operation *> bypassed;

private:
  bool isCopy(Operation &op, MutableArrayRef<Touch> touches) {
    if (!isa<LanesOp>(op) || touches.size() != 2)
      return false;
    auto read = dyn_cast<ReadOp>(*touches[0].access);
    auto write = dyn_cast<WriteOp>(*touches[1].access);
    return read && write && write.getValue() == read && write->getParentOp() == &op &&
           touches[0].isSolid && touches[1].isSolid &&
           !isa<MemRefType>(touches[1].root.getType()) &&
           !facts.mayOverlap(touches[0], touches[1]) &&
           llvm::none_of(
               ValueRange{read.getBuffer(), read.getOffset(), write.getOffset()},
               [&](Value value) { return op.isAncestor(value.getParentBlock()->getParentOp()); });
  }

  bool canForward(Touch &read, ArrayRef<Touch> neighbours, Copy &copy) {
    if (!facts.covers(copy.to, read))
      return false;
    // Bits and plain loads may read to the end of a data block, and loads from the buffer's start.
    auto lanes = dyn_cast<LaneAccess>(*read.access);
    if ((!lanes || lanes.getLaneBits() == 1) &&
        !(copy.from.access.getPadded() && copy.to.access.getPadded()))
      return false;
    if (!lanes && !(facts.coversWholeBuffer(copy.to) && copy.to.size &&
                    copy.to.size->isConstant() && copy.to.size->constant > 0))
      return false;
    return llvm::none_of(neighbours, [&](const Touch &other) {
      Operation *neighbour = other.access;
      bool isAfterInLane = neighbour->getBlock() == read.access->getBlock() &&
                           read.access->isBeforeInBlock(neighbour) &&
                           facts.isSameLanes(other, read);
      return other.isWrite && (facts.mayOverlap(other, copy.from) ||
                               (facts.mayOverlap(other, read) && !isAfterInLane));
    });
  }

  void forward(Touch &read, ArrayRef<Touch> neighbours, MutableArrayRef<Copy> copies) {
    auto *copy =
        llvm::find_if(copies, [&](Copy &copy) { return canForward(read, neighbours, copy); });
    MemoryAccess access = read.access;
    Operation *anchor = anchorOf(access);
    if (copy == copies.end())
      return;
    MemoryAccess from = copy->from.access, to = copy->to.access;
    Emitter e(anchor->isAncestor(access.getOffset().getParentBlock()->getParentOp()) ? access
                                                                                     : anchor);
    access.getOffsetMutable().set(
        e.value(e(from.getOffset()) + (e(access.getOffset()) - e(to.getOffset()))));
    access.getBufferMutable().set(from.getBuffer());
    access.setPadded(access.getPadded() && from.getPadded() && to.getPadded());
    read = facts.touchOf(access);
    bypassed.insert(to->getParentOp());
  }

  static constexpr size_t kMaxCopies = 32;
  MemoryFacts facts;
};

struct ForwardCopies : piton::impl::ForwardCopiesPassBase<ForwardCopies> {
  using Base::Base;

  void runOnOperation() override {
    CopyForwarding forwarding(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (Block &block : function)
        forwarding.visit(block, {});
    if (remarks)
      for (Operation *copy : forwarding.bypassed)
        emitRemark(sourceLine(copy->getLoc()))
            << "fused '" << sourceOpName(copy->getLoc())
            << "' into later ops, which read its source directly";
  }
};

} // namespace
