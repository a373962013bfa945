// Packs a function's buffers into one allocation.
//
//   %a = piton.alloc %c1024   =>   %frame = piton.call "allocate" [](%c2048)
//   %b = piton.alloc %c1024        %a = piton.advance %frame[0]
//                                  %b = piton.advance %frame[1024]
//                                  piton.call "release" [](%frame)
//
// Buffers that are never in use at the same time may share their bytes.

#include "MemoryFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton {
#define GEN_PASS_DEF_PLANMEMORYPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// A frame is taken even if its buffers' branches never run, so large buffers stay out of it. The
/// maker of a confined buffer has weighed that already.
static constexpr int64_t kMaxFrameBytes = int64_t{16} << 20;

namespace {

struct Placement {
  AllocOp buffer;
  int64_t bytes;
  /// When it is in use, as positions in program order.
  int64_t first, last;
  int64_t offset = -1;
};

class FramePlan {
public:
  FramePlan(func::FuncOp function, MemoryFacts &facts) {
    int64_t position = 0;
    function.walk([&](Operation *op, const WalkStage &stage) {
      if (stage.isBeforeAllRegions())
        spans[op].first = position++;
      spans[op].second = position++;
    });
    function.walk([&](AllocOp buffer) {
      int64_t bytes = getConstantIntValue(buffer.getBytes()).value_or(-1);
      // Each thread or block needs its own of what its region allocates.
      bool isShared = buffer->getParentOfType<ParallelOp>() || buffer->getParentOfType<LaunchOp>();
      if (bytes >= 0 && bytes <= limitFor(buffer) && !isShared)
        placements.push_back(lifeOf(buffer, std::max<int64_t>(bytes, 1),
                                    !buffer.getConfined() && facts.escapes(buffer)));
    });
    llvm::stable_sort(placements, [](auto &a, auto &b) { return a.first < b.first; });
    for (Placement &placement : placements)
      if (!placement.buffer.getScratch())
        place(placement);
  }

  SmallVector<Placement> placements;
  int64_t frameBytes = 0;

private:
  static int64_t limitFor(AllocOp buffer) {
    return buffer.getConfined() ? 2 * abi::kMaxBufferBytes : kMaxFrameBytes;
  }

  Placement lifeOf(AllocOp buffer, int64_t bytes, bool escapes) {
    Block *block = buffer->getBlock();
    Placement life{buffer, (bytes + abi::kBufferAlignment - 1) & -abi::kBufferAlignment,
                   spans[&block->back()].second, 0};
    SmallVector<Operation *> users(buffer->getUsers());
    if (escapes)
      users = {buffer, &block->back()};
    for (size_t next = 0; next < users.size(); ++next) {
      Operation *user = users[next];
      if (isa<AdvanceOp>(user))
        llvm::append_range(users, user->getUsers());
      auto [first, last] = spans[block->findAncestorOpInBlock(*user)];
      life.first = std::min(life.first, first);
      life.last = std::max(life.last, last);
    }
    return life;
  }

  /// Takes the first gap that fits among the buffers still in use.
  void place(Placement &placement) {
    llvm::erase_if(inUse, [&](Placement *other) { return other->last < placement.first; });
    int64_t offset = 0;
    auto *next = inUse.begin();
    for (; next != inUse.end() && (*next)->offset < offset + placement.bytes; ++next)
      offset = (*next)->offset + (*next)->bytes;
    if (offset + placement.bytes > limitFor(placement.buffer))
      return;
    placement.offset = offset;
    inUse.insert(next, &placement);
    frameBytes = std::max(frameBytes, offset + placement.bytes);
  }

  DenseMap<Operation *, std::pair<int64_t, int64_t>> spans;
  /// By rising offset.
  SmallVector<Placement *> inUse;
};

/// Without this, a long kernel's scratch buffers would add up to more than a stack.
void shareScratch(func::FuncOp function, const FramePlan &plan) {
  SmallVector<Placement> kept;
  for (Placement placement : plan.placements) {
    if (!placement.buffer.getScratch())
      continue;
    auto *idle = llvm::find_if(kept, [&](const Placement &other) {
      return other.bytes == placement.bytes && other.last < placement.first;
    });
    if (idle == kept.end()) {
      Emitter e(placement.buffer);
      e.setInsertionPointToStart(&function.front());
      idle = &kept.emplace_back(placement);
      idle->buffer = e.scratch(placement.bytes).buffer.getDefiningOp<AllocOp>();
    }
    idle->last = placement.last;
    placement.buffer.replaceAllUsesWith(idle->buffer.getResult());
    placement.buffer.erase();
  }
}

void packIntoFrame(func::FuncOp function, FramePlan &plan) {
  if (plan.frameBytes == 0)
    return;
  Emitter e(llvm::find_if(plan.placements, [](auto &one) { return one.offset >= 0; })->buffer);
  e.setInsertionPointToStart(&function.front());
  Value frame = e.alloc(plan.frameBytes).buffer;
  for (Placement &placement : plan.placements) {
    if (placement.offset < 0)
      continue;
    e.setInsertionPoint(placement.buffer);
    placement.buffer.replaceAllUsesWith(e.pointer({frame, placement.offset}));
    placement.buffer.erase();
  }
}

/// The arena is a stack, so releasing a block's first buffer releases its others too.
void takeFromArena(Block *block) {
  bool isFirst = true;
  for (AllocOp buffer : llvm::make_early_inc_range(block->getOps<AllocOp>())) {
    if (buffer.getScratch())
      continue;
    Emitter e(buffer);
    Value taken = e.call("allocate", {e(buffer.getBytes())}, {}, e.bufferType()).getResult();
    e.setInsertionPoint(block->getTerminator());
    if (std::exchange(isFirst, false))
      e.call("release", {e(taken)});
    buffer.replaceAllUsesWith(taken);
    buffer.erase();
  }
}

void copyIfTooShort(ReadableOp op, int64_t number) {
  Emitter e(op);
  Expr buffer = e(op.getBuffer()), bytes = e(op.getBytes()), existing = e(op.getExisting());
  auto copy = [&] {
    Exprs arguments = {buffer, e(op.getOffset()), bytes, existing, number};
    return Exprs{e(e.call("padded_copy", arguments, {}, e.bufferType()).getResult())};
  };
  op.replaceAllUsesWith(e.value(e.branch(bytes > existing, copy, buffer)[0]));
  op.erase();
}

struct PlanMemory : piton::impl::PlanMemoryPassBase<PlanMemory> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    MemoryFacts facts(module);
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!function.getBody().hasOneBlock())
        continue;
      FramePlan plan(function, facts);
      shareScratch(function, plan);
      packIntoFrame(function, plan);
    }
    module.walk(takeFromArena);
    int64_t copies = 0;
    module.walk([&](ReadableOp op) { copyIfTooShort(op, copies++); });
  }
};

} // namespace
