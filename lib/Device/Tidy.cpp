// Makes generated code read as if it had been written.
//
//   %i = arith.index_cast %row : index to i64
//   %p = arith.muli %i, %c8_i64 : i64              =>   %at = arith.muli %row, %c8 : index
//   %at = arith.index_cast %p : i64 to index

#include "LtBuilder.h"
#include "piton/Dialect/Piton/IR/LocalOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/CSE.h"

namespace piton::device {

static bool isCounting(Operation *op) {
  return isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::DivSIOp, arith::RemSIOp,
             arith::MinSIOp, arith::MaxSIOp, arith::SelectOp, arith::CmpIOp>(op) &&
         op->getOperands().back().getType().isInteger(64);
}

/// The `index` that an `i64` is made from, or null.
static Value indexBehind(Value number) {
  auto cast = number.getDefiningOp<arith::IndexCastOp>();
  return cast && cast.getIn().getType().isIndex() ? cast.getIn() : Value();
}

/// Casts move from an op's operands to its result, and so meet those of its users.
static void countInIndex(Operation *op) {
  if (!isCounting(op) || llvm::none_of(op->getOperands(), indexBehind))
    return;
  LtBuilder e(op);
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isInteger(64))
      operand.set(e.index(e(operand.get())));
  if (isa<arith::CmpIOp>(op))
    return;
  Value result = op->getResult(0);
  result.setType(e.getIndexType());
  e.setInsertionPointAfter(op);
  auto back = arith::IndexCastOp::create(e, e.getI64Type(), result);
  result.replaceAllUsesExcept(back, back);
}

static bool isUnused(Operation *op) {
  if (isa<LocalMapOp, LocalFoldOp>(op))
    return op->getOperand(0).getDefiningOp<lt::AllocOp>() && op->getOperand(0).hasOneUse();
  return isOpTriviallyDead(op) ||
         (isa<lt::AllocOp, lt::SliceOp, lt::ReinterpretCastOp, lt::GetValueOp>(op) &&
          op->use_empty());
}

void tidy(func::FuncOp function) {
  SmallVector<Operation *> ops = opsIn<Operation *>(function);
  llvm::for_each(ops, countInIndex);
  function.walk([&](arith::IndexCastOp cast) {
    if (Value index = indexBehind(cast.getIn()); index && cast.getIn().getType().isInteger(64))
      cast.replaceAllUsesWith(index);
  });
  function.walk([&](arith::ConstantOp constant) { ops.push_back(constant); });
  Block &entry = function.front();
  for (Operation *op : llvm::reverse(ops))
    if (isa<arith::ConstantOp>(op) && op != &entry.front())
      op->moveBefore(&entry, entry.begin());
  IRRewriter rewriter(function.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  function.getBody().walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isUnused(op))
      op->erase();
  });
}

} // namespace piton::device
