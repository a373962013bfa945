// What the code for one kernel is built from: its schedule, and the values of its arguments.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/TensorOpt/LoopNest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

namespace piton::kernel {

class KernelContext {
public:
  /// `operands` has a buffer for each tensor. It copies the kernel's scalar ops.
  KernelContext(Emitter &e, const Target &target, Symbols &symbols, FusedKernelOp kernel,
                ValueRange operands);

  Expr scalar(Value value) { return e(values.lookup(value)); }
  const IRMapping &scalars() const { return values; }
  Expr evaluate(const Polynomial &number);
  Exprs sizesOf(Value tensor);
  /// Of an input, or of a result. It has no buffer for a result that the kernel does not yield.
  Address addressOf(Value tensor);

  bool isPlain() const { return schedule.getStrategy() == Strategy::Plain; }
  /// `Emitter::parallel`, but on one thread if the schedule is plain.
  void parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body);
  void forEachItem(const Expr &count, const Expr &work, function_ref<void(Expr)> body);

  Emitter &e;
  const Target &target;
  ScheduleAttr schedule;
  /// Whether the buffer of a product's right factor holds its panels instead.
  bool hasPanels = false;

private:
  Symbols &symbols;
  FusedKernelOp kernel;
  IRMapping values;
};

/// As `Emitter::combine`, but either zero may win a tie, which is cheaper.
Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b);

// The kernels of one op that works in order.
void emitInOrder(RunningSumOp op, KernelContext &context);
void emitInOrder(TensorScatterOp op, KernelContext &context);
void emitInOrder(CountTrueOp op, KernelContext &context);
void emitInOrder(NonzeroOp op, KernelContext &context);
void emitInOrder(ArgMaxPoolOp op, KernelContext &context);
void emitInOrder(linalg::GenericOp op, KernelContext &context);

} // namespace piton::kernel
