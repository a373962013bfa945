// What the code for one kernel is built from: its schedule, and the values of its arguments.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"
#include "piton/TensorOpt/LoopNest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

namespace piton::kernel {

/// The share of its work that a stage of a chain does at a time: from `begin` to `end` of the
/// chain's `rows`, and at most `most` of them.
struct Part {
  Expr begin, end, rows;
  int64_t most;
};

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
  /// `Emitter::parallel`, but on one thread if the schedule is plain, or if there is a part.
  void parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body);
  void forEachItem(const Expr &count, const Expr &work, function_ref<void(Expr)> body);

  Emitter &e;
  const Target &target;
  ScheduleAttr schedule;
  std::optional<Part> part;
  /// If it has a buffer, a product's right factor lies there in panels.
  Address panels;

private:
  Symbols &symbols;
  FusedKernelOp kernel;
  IRMapping values;
};

/// For numbers of at least 0: their quotient and their remainder.
std::pair<Expr, Expr> divide(const Expr &number, const Expr &divisor);
/// `a * b + c`, which rounds once if the target can.
Expr multiplyAdd(const Target &target, const Expr &a, const Expr &b, const Expr &c);
/// As `Emitter::combine`, but either zero may win a tie, which is cheaper.
Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b);

/// Writes all of the result that the source will not.
void fillBorder(PadOp op, KernelContext &context);

// The kernels of one op that works in order.
void emitInOrder(RunningSumOp op, KernelContext &context);
void emitInOrder(TensorScatterOp op, KernelContext &context);
void emitInOrder(CountTrueOp op, KernelContext &context);
void emitInOrder(NonzeroOp op, KernelContext &context);
void emitInOrder(ArgMaxPoolOp op, KernelContext &context);
void emitInOrder(WinogradOp op, KernelContext &context);
void emitInOrder(linalg::GenericOp op, KernelContext &context);

} // namespace piton::kernel
