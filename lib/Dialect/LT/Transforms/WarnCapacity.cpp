// Warns where buffers of static size overflow the Unified Buffer.

#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"
#include "piton/Dialect/LT/Transforms/Passes.h"

namespace piton::lt {
#define GEN_PASS_DEF_WARNCAPACITYPASS
#include "piton/Dialect/LT/Transforms/Passes.h.inc"
} // namespace piton::lt

using namespace piton;
using namespace piton::lt;

int64_t lt::staticBytesOf(Operation *op) {
  if (!isa<lt::AllocOp, QueueOp>(op))
    return 0;
  auto number = [&](StringRef clause, int64_t otherwise) {
    SmallVector<OpFoldResult> arguments = clauseArguments(cast<KernelOp>(op), clause);
    return arguments.empty() ? otherwise : getConstantIntValue(arguments[0]).value_or(0);
  };
  Value owner = op->getResult(0);
  if (positionOf(owner) == Position::L1)
    return 0;
  int64_t length = std::clamp<int64_t>(number("size", staticLengthOf(owner)), 0, int64_t{1} << 40);
  int64_t buffers = std::clamp<int64_t>(number("buffers", 1), 1, abi::kMaxQueueBuffers);
  return llvm::alignToPowerOf2(length * elementBytesOf(owner), abi::kDataBlockBytes) * buffers;
}

namespace {

class CapacityWalk {
public:
  explicit CapacityWalk(int64_t capacity) : capacity(capacity) {}
  /// Warns at most once.
  void visitEntry(func::FuncOp function) {
    isDone = false;
    visit(function);
  }

private:
  void visit(func::FuncOp function) {
    // A function needs another look only with more memory in use than it has been seen with.
    auto [seen, isNew] = mostSeen.try_emplace(function, used);
    if (isDone || llvm::is_contained(callers, function) || callers.size() > kMaxDepth ||
        (!isNew && seen->second >= used))
      return;
    seen->second = used;
    callers.push_back(function);
    visit(function.getBody());
    callers.pop_back();
  }

  void visit(Region &region) {
    size_t outer = live.size();
    int64_t usedOutside = used;
    for (Operation &op : region.getOps()) {
      if (int64_t bytes = staticBytesOf(&op); bytes > 0) {
        live.push_back(&op);
        used += bytes;
        if (used > capacity && !std::exchange(isDone, true) && warnedAt.insert(&op).second)
          warn(op);
      }
      // What is live after a reset may depend on the run.
      isDone |= isa<ResetPipeOp>(op);
      if (auto call = dyn_cast<func::CallOp>(op))
        visit(symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr()));
      for (Region &nested : op.getRegions())
        visit(nested);
    }
    live.resize(outer);
    used = usedOutside;
  }

  void warn(Operation &op) {
    InFlightDiagnostic warning = emitWarning(op.getLoc());
    warning << "'" << op.getName() << "' takes local memory to " << used
            << " bytes, but the device has " << capacity << " [capacity fault under --check]";
    SmallVector<Operation *> largestFirst = live;
    llvm::stable_sort(largestFirst, [](Operation *a, Operation *b) {
      return staticBytesOf(a) > staticBytesOf(b);
    });
    for (Operation *owner : ArrayRef(largestFirst).take_front(kMaxListed))
      warning.attachNote(owner->getLoc())
          << staticBytesOf(owner) << " bytes: " << owner->getResult(0).getType();
    if (live.size() > kMaxListed)
      warning.attachNote() << "and " << live.size() - kMaxListed << " more, none of them larger";
  }

  static constexpr size_t kMaxDepth = 64, kMaxListed = 32;
  int64_t capacity;
  SymbolTableCollection symbols;
  DenseMap<Operation *, int64_t> mostSeen;
  SmallVector<func::FuncOp> callers;
  SmallVector<Operation *> live;
  int64_t used = 0;
  bool isDone = false;
  DenseSet<Operation *> warnedAt;
};

struct WarnCapacity : lt::impl::WarnCapacityPassBase<WarnCapacity> {
  using Base::Base;

  void runOnOperation() override {
    CapacityWalk walk(localBytes);
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function.isPublic())
        walk.visitEntry(function);
    markAllAnalysesPreserved();
  }
};

} // namespace
