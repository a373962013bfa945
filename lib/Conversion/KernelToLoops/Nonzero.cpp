// The positions of a mask's true elements. Its pieces are counted, and then each writes its
// positions where those of the pieces before it end.

#include "KernelContext.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton::kernel {

static constexpr int64_t kWord = 8;

/// Takes one bit for each element of a run, where the run starts, and the number so far.
using RunBody = function_ref<Expr(const Expr &bits, const Expr &first, const Expr &soFar)>;

/// Runs over one piece of a mask, and passes a number from each run to the next.
static Expr foldPiece(KernelContext &context, Value mask, int64_t length, const Expr &piece,
                      const Expr &start, RunBody body) {
  Emitter &e = context.e;
  Address flags = context.addressOf(mask);
  auto runs = [&](int64_t width, const Expr &begin, const Expr &end, const Expr &before) {
    return e.loop(begin, end, width, before, [&](const Expr &first, ArrayRef<Expr> soFar) {
      Expr bits = width == 1 ? (e.load(e.getI8Type(), flags + first) != 0).toInt(64)
                             : e.make<MaskBitsOp>(e.pointer(flags + first));
      return Exprs{body(bits, first, soFar[0])};
    })[0];
  };
  int64_t width = context.isPlain() ? 1 : 64;
  Expr size = context.sizesOf(mask)[0], begin = piece * length, end = min(begin + length, size);
  Expr whole = length % width == 0 && (size % width).is(0) ? end : begin + ((end - begin) & -width);
  return runs(1, whole, end, runs(width, begin, whole, start));
}

void emitInOrder(CountTrueOp op, KernelContext &context) {
  Emitter &e = context.e;
  int64_t length = op.getPieceAttr().getInt();
  Expr pieces = context.sizesOf(op)[0] - 1;
  Address counts = context.addressOf(op);
  auto addBits = [](const Expr &bits, const Expr &, const Expr &count) {
    return count + popCount(bits);
  };
  context.forEachItem(pieces, length / 8, [&](const Expr &piece) {
    e.store(e.typed(foldPiece(context, op.getMask(), length, piece, 0, addBits), e.getI64Type()),
            counts + piece * kWord);
  });
  Expr total = e.loop(0, pieces, 1, Expr(0), [&](const Expr &piece, ArrayRef<Expr> before) {
    Expr count = e.load(e.getI64Type(), counts + piece * kWord);
    e.store(before[0], counts + piece * kWord);
    return Exprs{before[0] + count};
  })[0];
  e.store(total, counts + pieces * kWord);
}

void emitInOrder(NonzeroOp op, KernelContext &context) {
  Emitter &e = context.e;
  int64_t length = op.getPieceAttr().getInt();
  Address counts = context.addressOf(op.getCounts()), to = context.addressOf(op);
  auto writePositions = [&](const Expr &bits, const Expr &first, const Expr &next) {
    return e.loopWhile(
        {bits, next}, [](ArrayRef<Expr> state) { return state[0] != 0; },
        [&](ArrayRef<Expr> state) {
          e.store(first + e.make<math::CountTrailingZerosOp>(e.value(state[0])),
                  to + state[1] * kWord);
          return Exprs{state[0] & (state[0] - 1), state[1] + 1};
        })[1];
  };
  context.forEachItem(context.sizesOf(op.getCounts())[0] - 1, length, [&](const Expr &piece) {
    foldPiece(context, op.getMask(), length, piece, e.load(e.getI64Type(), counts + piece * kWord),
              writePositions);
  });
}

} // namespace piton::kernel
