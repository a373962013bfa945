// A kernel's buffers: which one a view is of, and what they take.

#include "Buffers.h"
#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

namespace piton::device {

SmallVector<func::FuncOp> kernelsIn(ModuleOp module) {
  return llvm::filter_to_vector(
      llvm::to_vector(module.getOps<func::FuncOp>()),
      [](func::FuncOp function) { return !function.isExternal() && !nd::usesTensors(function); });
}

/// The values that a view is taken from, or that control flow passes on as it.
static SmallVector<Value> sourcesOf(Value view) {
  Operation *op = view.getDefiningOp();
  if (isa_and_present<lt::SliceOp, lt::ReinterpretCastOp, lt::AllocTensorOp, lt::DequeOp,
                      memref::CastOp>(op))
    return {op->getOperand(0)};
  if (auto choice = dyn_cast_if_present<arith::SelectOp>(op))
    return {choice.getTrueValue(), choice.getFalseValue()};
  SmallVector<Value> sources;
  if (auto flow =
          dyn_cast<RegionBranchOpInterface>(op ? op : view.getParentBlock()->getParentOp())) {
    RegionBranchInverseSuccessorMapping passed;
    flow.getSuccessorInputOperandMapping(passed);
    for (OpOperand *operand : passed.lookup(view))
      sources.push_back(operand->get());
  }
  return sources;
}

SetVector<Value> rootsOf(Value view) {
  SetVector<Value> seen, roots;
  seen.insert(view);
  for (size_t next = 0; next < seen.size(); ++next) {
    SmallVector<Value> sources = sourcesOf(seen[next]);
    if (sources.empty())
      roots.insert(seen[next]);
    seen.insert_range(sources);
  }
  return roots;
}

int64_t localBytesOf(Region &region) {
  int64_t bytes = 0;
  for (Operation &op : region.getOps()) {
    int64_t nested = 0;
    for (Region &branch : op.getRegions())
      nested = std::max(nested, localBytesOf(branch));
    bytes += lt::staticBytesOf(&op) + nested;
  }
  return bytes;
}

bool isTotalReduction(Operation *op) {
  auto reduction = dyn_cast<lt::ReductionOp>(op);
  return reduction && reduction.getReduction().span == lt::Reduction::All;
}

bool isOnlyWorkSpace(Value view) {
  return view.getDefiningOp<lt::AllocOp>() && llvm::all_of(view.getUses(), [](OpOperand &use) {
           return isTotalReduction(use.getOwner()) && use.getOperandNumber() == 2;
         });
}

} // namespace piton::device
