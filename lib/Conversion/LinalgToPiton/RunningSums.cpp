// Running sums, along rows or across them.

#include "Storage.h"

namespace piton::nd {

/// Within a register, log2(width) shifted additions give the running sums.
static void scanRow(Storage &storage, Type element, const Address &from, const Address &to,
                    const Expr &length, bool isReversed) {
  Emitter &e = storage.e;
  int64_t bytes = bytesOf(element);
  auto scan = [&](int64_t width, const Expr &begin, const Expr &end, const Expr &start) {
    Type type = Emitter::widen(element, width);
    Expr nothing = e.typed(isa<FloatType>(element) ? Expr(-0.0) : Expr(0), type);
    Expr last = e.loop(
        begin, end, width, e.typed(start, type), [&](const Expr &done, ArrayRef<Expr> carry) {
          Expr offset = (isReversed ? length - width - done : done) * bytes,
               sums = e.load(type, from + offset);
          for (int64_t distance = 1; distance < width; distance *= 2)
            sums = sums + e.shuffle(sums, nothing, width, [&](int64_t lane) {
              int64_t other = isReversed ? lane + distance : lane - distance;
              return other >= 0 && other < width ? other : width + (other + width) % width;
            });
          e.store(sums + carry[0], to + offset);
          // Only this addition waits for the register before.
          return Exprs{carry[0] + (width == 1 ? sums : e.shuffle(sums, sums, width, [&](int64_t) {
                         return isReversed ? 0 : width - 1;
                       }))};
        })[0];
    return e.extract(last, 0);
  };
  int64_t width = storage.lanesOf(element);
  Expr whole = length & -width;
  Expr carry = scan(width, 0, whole, isa<FloatType>(element) ? Expr(-0.0) : Expr(0));
  if (width > 1)
    scan(1, whole, length, carry);
}

void emitLoops(CoreCumsumOp op, Storage &storage) {
  constexpr int64_t kLanes = 1024;
  Emitter &e = storage.e;
  ArrayRef<int64_t> numbers = op.getStaticNumbers();
  int64_t axis = numbers[0], skipped = numbers[1];
  bool isReversed = numbers[2] != 0;
  Value x = op.getInputs()[0];
  Type element = elementOf(x.getType());
  int64_t bytes = bytesOf(element);
  Exprs shape = storage.sizesOf(x);
  Expr length = shape[axis], inner = countOf(ArrayRef(shape).drop_front(axis + 1)),
       pieces = ceilDiv(inner, kLanes);
  Address from = storage.addressOf(x), to = storage.allocate(op.getResult(0));
  Expr stride = inner * bytes, count = length - skipped;
  storage.forEachItem(
      select(length > 0, countOf(ArrayRef(shape).take_front(axis)) * pieces, 0),
      length * min(inner, kLanes), [&](const Expr &item) {
        Expr column = item % pieces * kLanes, lanes = min(inner - column, kLanes);
        Expr start = item / pieces * length * stride + column * bytes;
        // An exclusive sum is the inclusive one, moved on by a place.
        Address source = from + start + (isReversed ? skipped : 0) * stride,
                target = to + start + (isReversed ? 0 : skipped) * stride;
        Address edge = to + start + (isReversed ? length - 1 : 0) * stride;
        if (skipped != 0)
          e.lanes(lanes, 0, [&] { e.write(e.typed(0, element), edge); });
        e.when(
            inner == 1, [&] { scanRow(storage, element, source, target, count, isReversed); },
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

} // namespace piton::nd
