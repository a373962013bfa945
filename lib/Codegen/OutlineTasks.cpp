// Moves the regions that threads run into functions, and has the runtime call them.
//
//   piton.parallel %n work %w {        piton.store %x, %slots[0]
//   ^bb0(%begin, %end):           =>   piton.call "parallel" [](%slots, ...) {function = @f.task}
//     uses %x
//   }                                  func.func private @f.task(%slots, %begin, %end) {
//                                        %x = piton.load %slots[0]
//                                        uses %x
//                                      }

#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Transforms/RegionUtils.h"

namespace piton {
#define GEN_PASS_DEF_OUTLINETASKSPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

bool piton::synchronizes(ModuleOp module) {
  return containsOp(module, [](Operation *op) {
    auto call = dyn_cast<piton::CallOp>(op);
    return call &&
           llvm::is_contained({"sync_all", "poll", "cross_core_wait_flag", "ib_set", "ib_wait"},
                              call.getCallee());
  });
}

/// What cannot pass through a slot, or is better known than loaded, is made again in the region.
static bool isMadeAgain(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() ||
                (isa<MemRefType, VectorType>(value.getType()) && isPure(op)));
}

static SetVector<Value> capturedBy(Region &region) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(region, captured);
  if (llvm::none_of(captured, isMadeAgain))
    return captured;
  for (Value value : llvm::make_filter_range(captured, isMadeAgain))
    replaceAllUsesInRegionWith(value,
                               OpBuilder(region)
                                   .clone(*value.getDefiningOp())
                                   ->getResult(llvm::cast<OpResult>(value).getResultNumber()),
                               region);
  return capturedBy(region);
}

/// `arguments` follow the function and its slots in the call of the runtime.
static void outline(Operation *op, StringRef callee, ArrayRef<Expr> arguments, Emitter &e,
                    SymbolTable &symbols) {
  Region &region = op->getRegion(0);
  SetVector<Value> captured = capturedBy(region);
  auto slotBytes = [](Value value) {
    return isa<VectorType>(value.getType()) ? 8 * cast<VectorType>(value.getType()).getNumElements()
                                            : 8;
  };
  int64_t bytes = 0;
  for (Value value : captured)
    bytes += slotBytes(value);
  Value slots = e.scratch(std::max<int64_t>(bytes, 8)).buffer;
  Value received = region.insertArgument(0U, e.bufferType(), op->getLoc());
  int64_t offset = 0;
  for (Value value : captured) {
    StoreOp::create(e, value, slots, e.value(offset), Value(), Value());
    OpBuilder::InsertionGuard restore(e);
    e.setInsertionPointToStart(&region.front());
    replaceAllUsesInRegionWith(
        value, LoadOp::create(e, value.getType(), received, e.value(offset), Value(), Value()),
        region);
    offset += slotBytes(value);
  }

  auto function = func::FuncOp::create(
      op->getLoc(), (op->getParentOfType<func::FuncOp>().getName() + ".task").str(),
      e.getFunctionType(region.getArgumentTypes(), {}));
  function.setPrivate();
  function.getBody().takeBody(region);
  function.front().back().erase();
  auto atEnd = OpBuilder::atBlockEnd(&function.front());
  func::ReturnOp::create(atEnd, op->getLoc());
  Exprs all = {e(slots)};
  all.append(arguments.begin(), arguments.end());
  e.call(callee, all).setFunction(symbols.insert(function));
  op->erase();
}

namespace {

struct OutlineTasks : piton::impl::OutlineTasksPassBase<OutlineTasks> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) {
      if (isa<ParallelOp, LaunchOp>(op))
        ops.push_back(op);
    });
    if (ops.empty())
      return;
    auto isUnplanned = [](Operation *op) {
      auto buffer = dyn_cast<AllocOp>(op);
      return buffer && !buffer.getScratch();
    };
    if (failed(requireEarlierPass(module, "piton-plan-memory", isUnplanned)))
      return signalPassFailure();
    SymbolTable symbols(module);
    int64_t waits = synchronizes(module) ? 1 : 0;
    for (Operation *op : ops) {
      Emitter e(op);
      if (auto loop = dyn_cast<ParallelOp>(op))
        outline(op, "parallel", {e(loop.getCount()), e(loop.getWork())}, e, symbols);
      else
        outline(op, "launch", {cast<LaunchOp>(op).getBlocks(), waits}, e, symbols);
    }
  }
};

} // namespace
