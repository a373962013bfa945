// Replaces queues whose use is static by plain buffers.

#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"
#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include <deque>

namespace piton::lt {
#define GEN_PASS_DEF_RESOLVEQUEUESPASS
#include "piton/Dialect/LT/Transforms/Passes.h.inc"
} // namespace piton::lt

using namespace piton;
using namespace piton::lt;

namespace {

/// Plays one queue's ops through in program order, with each `alloc_tensor` standing for a buffer.
class QueueSimulation {
public:
  explicit QueueSimulation(QueueOp queue) : queue(queue) {}

  /// Why the queue's use is not static, or an empty string.
  StringRef run() {
    buffers = getConstantIntValue(clauseArguments(queue, "buffers")[0]).value_or(1);
    for (Operation *user : queue->getUsers()) {
      if (!isa<AllocTensorOp, EnqueOp, EnqueBetweenOp, DequeOp, FreeTensorOp>(user))
        return "it passes through a call or control flow";
      for (Operation *op = user; op != queue->getParentOp(); op = op->getParentOp())
        steps[op->getBlock()].insert(op);
    }
    return play(*queue->getBlock());
  }

  void rewrite() {
    OpBuilder builder(queue->getNextNode());
    SmallVector<Attribute> size;
    SmallVector<Value> numbers;
    for (OpFoldResult length : clauseArguments(queue, "size")) {
      size.push_back(queue.getClauses()[1]);
      if (auto number = dyn_cast<Value>(length))
        numbers.push_back(number);
    }

    DenseMap<Value, Value> allocations;
    for (auto [tensor, origin] : origins) {
      Value &allocation = allocations[origin];
      if (!allocation)
        allocation =
            lt::AllocOp::create(builder, namedLocation(queue), queue.getType().getTensorType(),
                                UnitAttr(), numbers, builder.getArrayAttr(size));
      Value lent = allocation;
      if (Operation *take = tensor.getDefiningOp(); tensor.getType() != allocation.getType()) {
        OpBuilder atTake(take);
        lent = ReinterpretCastOp::create(atTake, namedLocation(take), tensor.getType(), allocation);
      }
      tensor.replaceAllUsesWith(lent);
    }
    for (Operation *user : llvm::to_vector(queue->getUsers()))
      user->erase();
  }

private:
  StringRef play(Block &block) {
    SmallVector<Operation *> ordered(steps[&block].getArrayRef());
    llvm::sort(ordered, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
    for (Operation *op : ordered)
      if (StringRef obstacle = op->getNumRegions() == 0 ? step(op) : enter(op); !obstacle.empty())
        return obstacle;
    return {};
  }

  /// A region may run any number of times, so it must leave the queue as it found it.
  StringRef enter(Operation *op) {
    auto heldBefore = held;
    auto queuedBefore = queued;
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        if (StringRef obstacle = play(block); !obstacle.empty())
          return obstacle;
        if (held != heldBefore || queued != queuedBefore)
          return "a loop or branch leaves it in another state than it found it in";
      }
    }
    return {};
  }

  StringRef step(Operation *op) {
    if (auto take = dyn_cast<AllocTensorOp>(op)) {
      held.insert(take);
      origins[take] = take;
      return std::ssize(queued) + held.size() > buffers ? "it may run out of free buffers" : "";
    }
    if (auto take = dyn_cast<DequeOp>(op)) {
      if (queued.empty())
        return "it may be empty at an lt.deque";
      held.insert(origins[take] = queued.front());
      queued.pop_front();
      return {};
    }
    Value origin = originOf(op->getOperand(1));
    if (!origin || !held.erase(origin))
      return "it is given a tensor that is not known to be held";
    if (!isa<FreeTensorOp>(op))
      queued.push_back(origin);
    return {};
  }

  Value originOf(Value view) {
    while (isa_and_present<SliceOp, ReinterpretCastOp>(view.getDefiningOp()))
      view = view.getDefiningOp()->getOperand(0);
    return origins.lookup(view);
  }

  QueueOp queue;
  int64_t buffers = 1;
  /// The queue's users, and the ops that enclose them, by block.
  DenseMap<Block *, llvm::SetVector<Operation *>> steps;
  /// The `alloc_tensor` that each of the queue's tensors comes from.
  llvm::MapVector<Value, Value> origins;
  llvm::SmallDenseSet<Value> held;
  std::deque<Value> queued;
};

struct ResolveQueues : lt::impl::ResolveQueuesPassBase<ResolveQueues> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<QueueOp> queues = opsIn<QueueOp>(getOperation());
    bool usesAddresses = containsOp(getOperation(), llvm::IsaPred<FromPhyAddrOp>);
    for (QueueOp queue : queues) {
      QueueSimulation simulation(queue);
      StringRef obstacle =
          usesAddresses ? "lt.from_phy_addr may name any of its buffers" : simulation.run();
      if (obstacle.empty())
        simulation.rewrite();
      else if (remarks)
        emitRemark(queue.getLoc())
            << "this queue is kept at run time, which stops fusion through it: " << obstacle;
    }
  }
};

} // namespace
