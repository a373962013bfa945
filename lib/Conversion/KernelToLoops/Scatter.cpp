// Scatters, which write in place and in order.

#include "KernelContext.h"

namespace piton::kernel {

void emitInOrder(TensorScatterOp op, KernelContext &context) {
  Emitter &e = context.e;
  Value slices = op.getSlices(), indices = op.getIndices(), result = op.getResult();
  int64_t axis = op.getAxisAttr().getInt(), batchAxes = op.getBatchAxesAttr().getInt();
  Type element = memoryType(getElementTypeOrSelf(result)),
       indexType = getElementTypeOrSelf(indices);
  bool startsAsZeros = !op.getBase();

  Exprs shape = context.sizesOf(result);
  Expr planes = countOf(ArrayRef(shape).take_front(axis)), size = shape[axis];
  Expr perBatch = countOf(ArrayRef(shape).slice(batchAxes, axis - batchAxes)),
       inner = countOf(ArrayRef(shape).drop_front(axis + 1));
  Expr count = countOf(ArrayRef(context.sizesOf(indices)).drop_front(batchAxes)),
       stride = inner * bytesOf(element);
  Address from = context.addressOf(slices), list = context.addressOf(indices);
  Address to = context.addressOf(result);

  // A plane is cleared just before it is written, while it is in cache.
  context.forEachItem(
      planes, count * (inner / 4 + 4) + (startsAsZeros ? size * inner / 4 : 0),
      [&](const Expr &plane) {
        Address target = to + plane * size * stride, source = from + plane * count * stride;
        Address own = list + plane / perBatch * count * bytesOf(indexType);
        if (startsAsZeros)
          e.lanes(size * inner, 0, [&] { e.write(e.typed(0, element), target); });
        e.loop(0, count, 1, [&](const Expr &position) {
          Expr index = e.load(indexType, own + position * bytesOf(indexType)).toInt(64);
          e.guard(index.asUnsigned() < size, "bounds",
                  {"has the index {0}, but only {1} places to write to",
                   "keep every index at least 0 and below {1}",
                   {index, size}});
          Address in = source + position * stride, out = target + index * stride;
          auto merge = [&](auto load) {
            return op.getKind() ? combine(*op.getKind(), load(out), load(in)) : load(in);
          };
          if (inner.is(1))
            e.store(merge([&](const Address &at) { return e.load(element, at); }), out);
          else
            e.lanes(inner, 0, [&] {
              e.write(merge([&](const Address &at) { return e.read(element, at); }), out);
            });
        });
      });
}

} // namespace piton::kernel
