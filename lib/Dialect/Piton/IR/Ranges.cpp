// The arithmetic is LLVM's, since MLIR's own ranges are wrong for some ops, such as `ceildivsi`.

#include "piton/Dialect/Piton/IR/Ranges.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/InstrTypes.h"

using namespace piton;
using llvm::ConstantRange;

static ConstantRange comparisonRange(arith::CmpIPredicate predicate, const ConstantRange &a,
                                     const ConstantRange &b) {
  using Test = llvm::CmpInst;
  // In the order of `arith::CmpIPredicate`.
  constexpr std::array kTests = {Test::ICMP_EQ,  Test::ICMP_NE,  Test::ICMP_SLT, Test::ICMP_SLE,
                                 Test::ICMP_SGT, Test::ICMP_SGE, Test::ICMP_ULT, Test::ICMP_ULE,
                                 Test::ICMP_UGT, Test::ICMP_UGE};
  Test::Predicate test = kTests[static_cast<size_t>(predicate)];
  if (a.icmp(test, b))
    return APInt(1, 1);
  return a.icmp(Test::getInversePredicate(test), b) ? APInt(1, 0) : ConstantRange::getFull(1);
}

ConstantRange piton::resultRange(Value integer, function_ref<ConstantRange(Value)> rangeOf) {
  unsigned width = widthOf(integer);
  ConstantRange any = ConstantRange::getFull(width);
  Operation *op = integer.getDefiningOp();
  if (!op)
    return any;
  auto in = [&](unsigned position) { return rangeOf(op->getOperand(position)); };
  ConstantRange found = TypeSwitch<Operation *, ConstantRange>(op)
                            .Case([&](arith::AddIOp) { return in(0).add(in(1)); })
                            .Case([&](arith::SubIOp) { return in(0).sub(in(1)); })
                            .Case([&](arith::MulIOp) { return in(0).multiply(in(1)); })
                            .Case([&](arith::DivSIOp) { return in(0).sdiv(in(1)); })
                            .Case([&](arith::DivUIOp) { return in(0).udiv(in(1)); })
                            .Case([&](arith::FloorDivSIOp) {
                              ConstantRange a = in(0), b = in(1);
                              return a.isAllNonNegative() && b.isAllNonNegative() ? a.udiv(b) : any;
                            })
                            .Case([&](arith::RemSIOp) { return in(0).srem(in(1)); })
                            .Case([&](arith::RemUIOp) { return in(0).urem(in(1)); })
                            .Case([&](arith::AndIOp) { return in(0).binaryAnd(in(1)); })
                            .Case([&](arith::OrIOp) { return in(0).binaryOr(in(1)); })
                            .Case([&](arith::XOrIOp) { return in(0).binaryXor(in(1)); })
                            .Case([&](arith::ShLIOp) { return in(0).shl(in(1)); })
                            .Case([&](arith::ShRSIOp) { return in(0).ashr(in(1)); })
                            .Case([&](arith::ShRUIOp) { return in(0).lshr(in(1)); })
                            .Case([&](arith::MinSIOp) { return in(0).smin(in(1)); })
                            .Case([&](arith::MaxSIOp) { return in(0).smax(in(1)); })
                            .Case([&](arith::MinUIOp) { return in(0).umin(in(1)); })
                            .Case([&](arith::MaxUIOp) { return in(0).umax(in(1)); })
                            .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
                                [&](Operation *) { return in(0).sextOrTrunc(width); })
                            .Case<arith::ExtUIOp, arith::IndexCastUIOp>(
                                [&](Operation *) { return in(0).zextOrTrunc(width); })
                            .Case([&](arith::CmpIOp test) {
                              return comparisonRange(test.getPredicate(), in(0), in(1));
                            })
                            .Case([&](arith::SelectOp) {
                              ConstantRange condition = in(0);
                              if (const APInt *known = condition.getSingleElement())
                                return in(known->isOne() ? 1 : 2);
                              return in(1).unionWith(in(2), ConstantRange::Signed);
                            })
                            .Default(any);
  // An op that always faults has no value, which would prove anything.
  return found.isEmptySet() ? any : found;
}
