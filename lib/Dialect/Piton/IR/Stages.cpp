// How a pass refuses a program that an earlier pass has not seen.

#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace piton;

LogicalResult piton::requireEarlierPass(Operation *root, StringRef pass,
                                        function_ref<bool(Operation *)> isEarly) {
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
    if (!isEarly(op))
      return WalkResult::advance();
    return op->emitOpError("needs --")
           << pass << " first; --piton-cpu-pipeline runs all the passes";
  });
  return failure(result.wasInterrupted());
}

LogicalResult piton::requireGuards(ModuleOp module) {
  if (module->hasAttr(kGuardedAttr))
    return success();
  return requireEarlierPass(module, "piton-guard-program", llvm::IsaPred<ModuleOp>);
}

static bool usesTensors(func::FuncOp function) {
  auto isTensor = llvm::IsaPred<TensorType>;
  return llvm::any_of(
             llvm::concat<const Type>(function.getArgumentTypes(), function.getResultTypes()),
             isTensor) ||
         containsOp(function,
                    [&](Operation *op) { return llvm::any_of(op->getResultTypes(), isTensor); });
}

LogicalResult piton::requireDenseTensors(Operation *root) {
  WalkResult result = root->walk([](Operation *op) -> WalkResult {
    auto constant = dyn_cast<arith::ConstantOp>(op);
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && !function.getBody().hasOneBlock() && usesTensors(function))
      return op->emitOpError(
          "has tensors, so it needs a body of one block; define it, and use scf ops");
    if (llvm::any_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
                     llvm::IsaPred<UnrankedTensorType>))
      return op->emitOpError("has a tensor without a rank; write its sizes, as in tensor<?x?xf32>");
    if (constant && isa<TensorType>(constant.getType()) &&
        !isa<DenseElementsAttr, DenseResourceElementsAttr>(constant.getValue()))
      return op->emitOpError(
          "has contents that are not written as 'dense<...>' or 'dense_resource<...>'");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
