// What the code for one kernel is built from: its schedule, and the values of its arguments.

#include "KernelContext.h"

namespace piton::kernel {

KernelContext::KernelContext(Emitter &e, const Target &target, Symbols &symbols,
                             FusedKernelOp kernel, ValueRange operands)
    : e(e), target(target), schedule(kernel.getScheduleAttr()), symbols(symbols), kernel(kernel) {
  values.map(kernel.getArguments(), operands);
  for (Operation &op : kernel.front().without_terminator())
    if (!hasTensors(&op))
      e.clone(op, values);
}

Expr KernelContext::evaluate(const Polynomial &number) {
  return symbols.evaluate(number, [&](Value value) { return scalar(value); });
}

Exprs KernelContext::sizesOf(Value tensor) {
  return llvm::map_to_vector<4>(symbols.shapeOf(tensor),
                                [&](const Polynomial &size) { return evaluate(size); });
}

Address KernelContext::addressOf(Value tensor) {
  for (auto [yielded, destination] : llvm::zip_equal(kernel.getYielded(), kernel.getDestinations()))
    if (yielded == tensor)
      return {values.lookup(destination)};
  return {values.lookupOrNull(originOf(tensor))};
}

void KernelContext::parallel(const Expr &count, const Expr &work,
                             function_ref<void(Expr, Expr)> body) {
  if (part)
    body(part->begin * (count / part->rows), part->end * (count / part->rows));
  else if (isPlain())
    body(0, count);
  else
    e.parallel(count, work, body);
}

void KernelContext::forEachItem(const Expr &count, const Expr &work,
                                function_ref<void(Expr)> body) {
  parallel(count, work, [&](const Expr &begin, const Expr &end) { e.loop(begin, end, 1, body); });
}

/// Unsigned division is the cheaper.
std::pair<Expr, Expr> divide(const Expr &number, const Expr &divisor) {
  if (divisor.is(1))
    return {number, 0};
  Expr quotient = (number.asUnsigned() / divisor).asUnsigned(false);
  return {quotient, number - quotient * divisor};
}

Expr multiplyAdd(const Target &target, const Expr &a, const Expr &b, const Expr &c) {
  if (!target.hasFma)
    return a * b + c;
  Emitter &e = a.emitter();
  return e.make<math::FmaOp>(e.value(a), e.value(b, a.type()), e.value(c, a.type()));
}

Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b) {
  using enum vector::CombiningKind;
  if (kind != MAXIMUMF && kind != MINIMUMF)
    return a.emitter().combine(kind, a, b);
  return select(isNan(b), b, select(kind == MAXIMUMF ? b > a : b < a, b, a));
}

} // namespace piton::kernel
