// Inlines calls that are not recursive, within a budget.
//
//   func.func private @twice(%x: f32) -> f32 {...}
//   %y = call @twice(%a)                        =>   %y = arith.addf %a, %a

#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Dialect/ND/Transforms/SeparateSources.h"
#include "piton/Dialect/Piton/IR/Calls.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/Transforms/Passes.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/SCCIterator.h"

namespace piton {
#define GEN_PASS_DEF_INLINEPASS
#include "piton/Transforms/Passes.h.inc"
} // namespace piton

using namespace piton;

/// In ops, over the whole module: a tree of calls can otherwise double the code at every level.
static constexpr int64_t kBudget = 20000, kTapeBudget = 200000;

namespace {

/// Every op that Piton admits may be inlined. It notes the calls that come with a body.
struct AnyOpInliner : InlinerInterface {
  using InlinerInterface::InlinerInterface;

  bool isLegalToInline(Operation *, Operation *, bool) const override { return true; }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override { return true; }
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const override { return true; }
  bool allowSingleBlockOptimization(iterator_range<Region::iterator>) const override {
    return true;
  }
  void processInlinedCallBlocks(Operation *, iterator_range<Region::iterator>) const override {}
  Value handleArgument(OpBuilder &, Operation *, Operation *, Value argument,
                       DictionaryAttr) const override {
    return argument;
  }
  Value handleResult(OpBuilder &, Operation *, Operation *, Value result,
                     DictionaryAttr) const override {
    return result;
  }
  void handleTerminator(Operation *, Block *) const override {
    llvm_unreachable("a function has one block");
  }
  void handleTerminator(Operation *terminator, ValueRange results) const override {
    for (auto [result, returned] : llvm::zip_equal(results, terminator->getOperands()))
      result.replaceAllUsesWith(returned);
  }
  void processInlinedBlocks(iterator_range<Region::iterator> blocks) override {
    for (Block &block : blocks)
      block.walk([&](func::CallOp call) { newCalls.push_back(call); });
  }

  SmallVector<func::CallOp> newCalls;
};

class CallInliner {
public:
  CallInliner(ModuleOp module, InlineScope scope)
      : module(module), symbols(module), scope(scope),
        onTensors(opsThatRun(
            module, [](Operation *op) { return isa<func::FuncOp>(op) && nd::usesTensors(op); })) {}

  LogicalResult run() {
    if (llvm::any_of(onTensors, llvm::IsaPred<func::CallOp>))
      nd::separateSources(module);
    // Callees come first, so a function has its size by the time that its callers ask.
    const CallGraph graph(module);
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
      for (const CallGraphNode *node : *cycle) {
        auto function = node->isExternal()
                            ? nullptr
                            : dyn_cast<func::FuncOp>(node->getCallableRegion()->getParentOp());
        if (!function)
          continue;
        if (failed(inlineInto(function)))
          return failure();
        if (!cycle.hasCycle())
          function.walk([&, &size = sizes[function]](Operation *) { ++size; });
      }
    }
    return success();
  }

private:
  LogicalResult inlineInto(func::FuncOp function) {
    SmallVector<func::CallOp> calls = opsIn<func::CallOp>(function);
    for (size_t next = 0, written = calls.size(); next < calls.size(); ++next) {
      func::CallOp call = calls[next];
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (onTensors.contains(callee) && call->getParentOfType<nd::TapeOp>()) {
        if (failed(chargeTape(call, callee)))
          return failure();
        calls.append(replaceByBody(call, callee));
      } else if (next < written && isWanted(call, callee)) {
        budget -= sizes.at(callee);
        replaceByBody(call, callee);
      }
    }
    return success();
  }

  bool isWanted(func::CallOp call, func::FuncOp callee) const {
    bool isInScope =
        scope == InlineScope::All || (scope == InlineScope::Tensors && onTensors.contains(callee));
    // A launched kernel has registers of its own.
    return isInScope && sizes.lookup_or(callee, INT64_MAX) <= budget &&
           !isa<LaunchOp>(call->getParentOp());
  }

  LogicalResult chargeTape(func::CallOp call, func::FuncOp callee) {
    bool isRecursive = !sizes.contains(callee);
    tapeBudget -= sizes.lookup(callee);
    if (!isRecursive && tapeBudget >= 0)
      return success();
    // The call that closes the cycle is the one to change.
    callee.walk([&](func::CallOp inner) {
      if (isRecursive && !sizes.contains(symbols.lookup(inner.getCallee())))
        call = inner;
    });
    InFlightDiagnostic error = call.emitOpError(
        isRecursive ? "is recursive, which a tape cannot record"
                    : "makes a tape too long: its calls expand to over 200,000 ops");
    error.attachNote() << "use nd.while_loop instead";
    return error;
  }

  /// Gives the calls that the body has.
  static SmallVector<func::CallOp> replaceByBody(func::CallOp call, func::FuncOp callee) {
    // Plain lines, since an op's own name must stay the only one in its location.
    SmallVector<FileLineColLoc> lines = sourceLines(call.getLoc());
    Location caller = lines.pop_back_val();
    for (FileLineColLoc inner : llvm::reverse(lines))
      caller = CallSiteLoc::get(inner, caller);
    call->setLoc(caller);
    AnyOpInliner inliner(call.getContext());
    if (succeeded(inlineCall(inliner, InlinerConfig().getCloneCallback(), call, callee,
                             &callee.getBody())))
      call.erase();
    return std::move(inliner.newCalls);
  }

  ModuleOp module;
  SymbolTable symbols;
  InlineScope scope;
  /// The functions that work on tensors, themselves or through calls, and the ops that run those.
  SetVector<Operation *> onTensors;
  /// In ops, for each function that is not recursive.
  DenseMap<Operation *, int64_t> sizes;
  int64_t budget = kBudget, tapeBudget = kTapeBudget;
};

struct Inline : piton::impl::InlinePassBase<Inline> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(requireGuards(getOperation())) || failed(CallInliner(getOperation(), scope).run()))
      signalPassFailure();
  }
};

} // namespace
