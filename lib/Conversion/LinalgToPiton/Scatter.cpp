// Scatters, which write in place and in order.

#include "Storage.h"

namespace piton::nd {

using vector::CombiningKind;

void emitLoops(CoreScatterOp op, Storage &storage) {
  Emitter &e = storage.e;
  Value slices = op.getInputs()[0], indices = op.getInputs()[1], result = op.getResult(0);
  int64_t axis = op.getStaticNumbers()[0], batchAxes = op.getStaticNumbers()[1];
  Type element = memoryType(elementOf(result.getType())), indexType = elementOf(indices.getType());
  bool isFloat = isa<FloatType>(element), startsAsZeros = op.getInputs().size() == 2;
  Combiner combiner = combinerNamed(op.getKind());
  std::array kinds = {CombiningKind::ADD, CombiningKind::MUL,
                      isFloat ? CombiningKind::MAXIMUMF : CombiningKind::MAXSI,
                      isFloat ? CombiningKind::MINIMUMF : CombiningKind::MINSI};

  Exprs shape = storage.sizesOf(result);
  Expr planes = countOf(ArrayRef(shape).take_front(axis)), size = shape[axis];
  Expr perBatch = countOf(ArrayRef(shape).slice(batchAxes, axis - batchAxes)),
       inner = countOf(ArrayRef(shape).drop_front(axis + 1));
  Expr count = countOf(ArrayRef(storage.sizesOf(indices)).drop_front(batchAxes)),
       stride = inner * bytesOf(element);
  storage.scope->borrowed = {originOf(slices), originOf(indices)};
  Address from = storage.addressOf(slices), list = storage.addressOf(indices);
  Address to =
      startsAsZeros ? storage.allocate(result) : storage.takeOver(result, op.getInputs()[2]);

  // A plane is cleared just before it is written, while it is in cache.
  storage.forEachItem(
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
            return combiner == Combiner::Last
                       ? load(in)
                       : combine(kinds[static_cast<size_t>(combiner)], load(out), load(in));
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

} // namespace piton::nd
