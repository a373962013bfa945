// Max pooling, with the places of the winners.

#include "KernelContext.h"

namespace piton::kernel {

namespace {

/// A window's places outside the plane repeat its edge, which changes neither the first of the
/// greatest nor the last NaN.
class PoolEmitter {
public:
  PoolEmitter(ArgMaxPoolOp op, KernelContext &context)
      : op(op), context(context), e(context.e),
        element(getElementTypeOrSelf(op.getValues().getType())),
        indexType(getElementTypeOrSelf(op.getIndices().getType())), bytes(bytesOf(element)),
        window(op.getWindow()), stride(op.getStride()), padding(op.getPadding()),
        in(context.sizesOf(op.getInput())), out(context.sizesOf(op.getValues())) {}

  void run() {
    constexpr int64_t kMostUnrolled = 25;
    Address source = context.addressOf(op.getInput()), values = context.addressOf(op.getValues());
    Address indices = context.addressOf(op.getIndices());
    Expr reach = (out[2] - 1) * stride[1] + window[1];
    isPadded = padding[1] != 0 || !(reach <= in[2]).isTrue();
    rowLength = isPadded ? max(reach, in[2] + padding[1]) : in[2];
    int64_t places = window[0] * window[1];
    context.parallel(in[0], out[1] * out[2] * std::min(places, kMostUnrolled),
                     [&](const Expr &begin, const Expr &end) {
                       Address padded =
                           isPadded ? e.temporary(in[1] * rowLength * bytes) : Address();
                       e.loop(begin, end, 1, [&](const Expr &number) {
                         plane = source + number * in[1] * in[2] * bytes;
                         if (isPadded)
                           pad(std::exchange(plane, padded));
                         e.loop(0, out[1], 1, [&](const Expr &row) {
                           Expr first = (number * out[1] + row) * out[2];
                           best = values + first * bytes;
                           winners =
                               indices.buffer ? indices + first * bytesOf(indexType) : indices;
                           compare(row, 0, places <= kMostUnrolled ? places : 1, true);
                           e.loop(1, places <= kMostUnrolled ? 1 : places, 1,
                                  [&](const Expr &place) { compare(row, place, 1, false); });
                         });
                       });
                     });
  }

private:
  void pad(const Address &source) {
    e.loop(0, in[1], 1, [&](const Expr &row) {
      Address from = source + row * in[2] * bytes, to = plane + row * rowLength * bytes,
              inside = to + padding[1] * bytes;
      e.lanes(in[2], 0, [&] { e.write(e.read(element, from), inside); });
      e.loop(0, padding[1], 1,
             [&](const Expr &column) { e.store(e.load(element, from), to + column * bytes); });
      e.loop(in[2] + padding[1], rowLength, 1, [&](const Expr &column) {
        e.store(e.load(element, from + (in[2] - 1) * bytes), to + column * bytes);
      });
    });
  }

  /// Compares some places of every window in a row, in row-major order.
  void compare(const Expr &row, const Expr &firstPlace, int64_t places, bool isFirst) {
    Exprs rows, columns;
    SmallVector<Address> starts;
    for (int64_t offset : llvm::seq(places)) {
      rows.push_back(
          max(min(row * stride[0] - padding[0] + (firstPlace + offset) / window[1], in[1] - 1), 0));
      columns.push_back((firstPlace + offset) % window[1]);
      starts.push_back(plane + (rows.back() * rowLength + columns.back()) * bytes);
    }
    unsigned width = (rowLength * bytes <= INT32_MAX).isTrue() || stride[1] <= 4 ? 32 : 64;
    unsigned indexWidth =
        (in[1] * rowLength <= INT32_MAX).isTrue() ? 32 : indexType.getIntOrFloatBitWidth();
    e.lanes(out[2], 0, [&] {
      Expr value = isFirst ? Expr() : e.read(element, best);
      Expr winner =
          isFirst || !winners.buffer ? Expr() : e.read(indexType, winners).toInt(indexWidth);
      for (auto [start, y, x] : llvm::zip_equal(starts, rows, columns)) {
        Expr next = stride[1] == 1
                        ? e.read(element, start)
                        : e.load(element, start, true, e.laneIndex(width) * (stride[1] * bytes));
        Expr wins =
            value.isUnknown() ? true : (next > value) | (next.isFloat() ? isNan(next) : false);
        value = select(wins, next, value);
        if (!winners.buffer)
          continue;
        Expr column = e.laneIndex(indexWidth) * stride[1] + (x - padding[1]).toInt(indexWidth);
        column = isPadded ? max(min(column, (in[2] - 1).toInt(indexWidth)), 0) : column;
        winner = select(wins, column + (y * in[2]).toInt(indexWidth), winner);
      }
      e.write(value, best);
      if (winners.buffer)
        e.write(winner.to(indexType), winners);
    });
  }

  ArgMaxPoolOp op;
  KernelContext &context;
  Emitter &e;
  Type element, indexType;
  int64_t bytes;
  ArrayRef<int64_t> window, stride, padding;
  Exprs in, out;
  bool isPadded = false;
  Expr rowLength;
  Address plane, best, winners;
};

} // namespace

void emitInOrder(ArgMaxPoolOp op, KernelContext &context) { PoolEmitter(op, context).run(); }

} // namespace piton::kernel
