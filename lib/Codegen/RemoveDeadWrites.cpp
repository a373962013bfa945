// Removes writes to local buffers that nothing reads, and then the buffers.
//
//   %t = piton.alloc %bytes
//   piton.lanes %n {               piton.lanes %n {
//     piton.write %v, %t[0]   =>
//     piton.write %v, %y[0]          piton.write %v, %y[0]
//   }                              }

#include "MemoryFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Walks.h"

namespace piton {
#define GEN_PASS_DEF_REMOVEDEADWRITESPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

namespace {

/// Finds which writes to one buffer may reach a read.
class Liveness {
public:
  Liveness(MemoryFacts &facts, AllocOp buffer) : facts(facts), buffer(buffer) {}

  /// Takes the buffer's accesses in program order.
  SmallVector<Operation *> findDeadWrites(ArrayRef<MemoryAccess> accesses) {
    for (MemoryAccess access : accesses) {
      Touch touch = facts.touchOf(access);
      touch.isWrite ? visitWrite(touch) : visitRead(touch);
    }
    SmallVector<Operation *> dead;
    for (Touch &write : llvm::drop_begin(writes, liveCount)) {
      Operation *op = write.access;
      while (op != buffer->getParentOp() && !live.contains(op))
        op = op->getParentOp();
      if (op == buffer->getParentOp())
        dead.push_back(write.access);
    }
    return dead;
  }

private:
  void visitWrite(const Touch &write) {
    // A later lane of the same loop may read it.
    for (const Touch &read : llvm::reverse(reads)) {
      if (!anchorOf(read.access)->isAncestor(write.access))
        break;
      if (anchorOf(write.access) != anchorOf(read.access) || !facts.isSameLanes(read, write))
        live.insert(write.access);
    }
    writes.push_back(write);
  }

  void visitRead(const Touch &read) {
    reads.push_back(read);
    Operation *anchor = anchorOf(read.access);
    // Going round a loop, any write in it may come before the read, unless a write in the same
    // round hides them.
    Block *hiddenAt = markEarlierWrites(read, anchor);
    for (Operation *op = anchor; op->getBlock() != hiddenAt;)
      if (op = op->getParentOp(); isa<LoopLikeOpInterface, LanesOp>(op))
        live.insert(op);
  }

  /// Gives the block of the latest write that hides all before it, or else the buffer's.
  Block *markEarlierWrites(const Touch &read, Operation *anchor) {
    for (size_t next = writes.size(); next-- > 0;) {
      if (writes.size() - next > kMaxScan) {
        liveCount = std::max(liveCount, next + 1);
        break;
      }
      const Touch &write = writes[next];
      if (!facts.mayOverlap(write, read))
        continue;
      live.insert(write.access);
      Operation *writer = anchorOf(write.access);
      if (!writer->isAncestor(anchor) && writer->getBlock()->findAncestorOpInBlock(*anchor) &&
          facts.covers(write, read))
        return writer->getBlock();
    }
    return buffer->getBlock();
  }

  static constexpr size_t kMaxScan = 64;
  MemoryFacts &facts;
  AllocOp buffer;
  SmallVector<Touch> reads, writes;
  /// Writes, and loops whose writes are all live; so are the first `liveCount` writes.
  DenseSet<Operation *> live;
  size_t liveCount = 0;
};

struct RemoveDeadWrites : piton::impl::RemoveDeadWritesPassBase<RemoveDeadWrites> {
  void runOnOperation() override {
    // A dead write may have been the only use of a read, which kept another write alive.
    for (int round = 0; round < 8; ++round) {
      eraseDeadOps(getOperation());
      if (!eraseDeadWrites())
        break;
    }
  }

  bool eraseDeadWrites() {
    MemoryFacts facts(getOperation());
    llvm::MapVector<Operation *, SmallVector<MemoryAccess>> accesses;
    getOperation().walk([&](MemoryAccess access) {
      auto buffer = access.getBuffer().getDefiningOp<AllocOp>();
      if (buffer && !buffer.getScratch() && !facts.escapes(buffer))
        accesses[buffer].push_back(access);
    });
    SmallVector<Operation *> dead;
    for (auto &[buffer, list] : accesses)
      llvm::append_range(dead, Liveness(facts, cast<AllocOp>(buffer)).findDeadWrites(list));
    for (Operation *write : dead)
      write->erase();
    return !dead.empty();
  }
};

} // namespace
