// Running sums, along rows or across them.

#include "KernelContext.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton::kernel {

void emitInOrder(RunningSumOp op, KernelContext &context) {
  Emitter &e = context.e;
  int64_t axis = op.getAxisAttr().getInt(), skipped = op.getExclusive() ? 1 : 0;
  int64_t tileLanes = context.isPlain() ? 1 : context.schedule.getTile()[0];
  bool isReversed = op.getReverse();
  Value x = op.getInput();
  Type element = getElementTypeOrSelf(x.getType());
  int64_t bytes = bytesOf(element);
  Exprs shape = context.sizesOf(x);
  Expr length = shape[axis], inner = countOf(ArrayRef(shape).drop_front(axis + 1)),
       pieces = ceilDiv(inner, tileLanes);
  Address from = context.addressOf(x), to = context.addressOf(op);
  Expr stride = inner * bytes, count = length - skipped;
  context.forEachItem(
      select(length > 0, countOf(ArrayRef(shape).take_front(axis)) * pieces, 0),
      length * min(inner, tileLanes), [&](const Expr &item) {
        Expr column = item % pieces * tileLanes, lanes = min(inner - column, tileLanes);
        Expr start = item / pieces * length * stride + column * bytes;
        // An exclusive sum is the inclusive one, moved on by a place.
        Address source = from + start + (isReversed ? skipped : 0) * stride,
                target = to + start + (isReversed ? 0 : skipped) * stride;
        Address edge = to + start + (isReversed ? length - 1 : 0) * stride;
        if (skipped != 0)
          e.lanes(lanes, 0, [&] { e.write(e.typed(0, element), edge); });
        e.when(
            inner == 1,
            [&] {
              ScanRowOp::create(e, element, e.pointer(source), e.pointer(target), e.value(count),
                                isReversed);
            },
            [&] {
              e.loop(0, count, 1, [&](const Expr &done) {
                Expr offset = (isReversed ? count - 1 - done : done) * stride;
                Address in = source + offset, out = target + offset,
                        before = out + (isReversed ? stride : -stride);
                e.when(
                    done == 0,
                    [&] { e.lanes(lanes, 0, [&] { e.write(e.read(element, in), out); }); },
                    [&] {
                      e.lanes(lanes, 0,
                              [&] { e.write(e.read(element, before) + e.read(element, in), out); });
                    });
              });
            });
      });
}

} // namespace piton::kernel
