// The positions of a mask's true elements.

#include "Storage.h"

namespace piton::nd {

/// Pieces are counted, and then each writes its positions where those before it end.
void emitLoops(CoreNonzeroOp op, Storage &storage) {
  constexpr int64_t kPiece = 16384, kWord = 8;
  Emitter &e = storage.e;
  Type word = e.getI64Type();
  Value x = op.getInputs()[0], result = op.getResult(0);
  Expr size = storage.sizesOf(x)[0], pieces = ceilDiv(size, kPiece);
  Address flags = storage.addressOf(x), starts = storage.temporary(pieces * kWord);
  // Gives `body` one bit for each element of a run, and where the run starts.
  auto foldRuns = [&](const Expr &piece, const Expr &start,
                      function_ref<Expr(Expr, Expr, Expr)> body) {
    auto runs = [&](int64_t width, const Expr &begin, const Expr &end, const Expr &before) {
      return e.loop(begin, end, width, before, [&](const Expr &first, ArrayRef<Expr> soFar) {
        Expr bits = e.bitsOfMask(e.load(Emitter::widen(e.getI8Type(), width), flags + first) != 0);
        return Exprs{body(bits.asUnsigned().toInt(64).asUnsigned(false), first, soFar[0])};
      })[0];
    };
    int64_t width = storage.plain ? 1 : 64;
    Expr end = min((piece + 1) * kPiece, size), whole = (size % width).is(0) ? end : end & -width;
    return runs(1, whole, end, runs(width, piece * kPiece, whole, start));
  };

  storage.forEachItem(pieces, kPiece / 8, [&](const Expr &piece) {
    e.store(foldRuns(piece, 0,
                     [](const Expr &bits, const Expr &, const Expr &count) {
                       return count + popCount(bits);
                     }),
            starts + piece * kWord);
  });
  Expr total = e.loop(0, pieces, 1, Expr(0), [&](const Expr &piece, ArrayRef<Expr> before) {
    Expr count = e.load(word, starts + piece * kWord);
    e.store(before[0], starts + piece * kWord);
    return Exprs{before[0] + count};
  })[0];
  storage.define(result, {}, false, total);
  Address to = storage.allocate(result);
  storage.forEachItem(pieces, kPiece, [&](const Expr &piece) {
    foldRuns(piece, e.load(word, starts + piece * kWord),
             [&](const Expr &bits, const Expr &first, const Expr &next) {
               return e.loopWhile(
                   {bits, next}, [](ArrayRef<Expr> state) { return state[0] != 0; },
                   [&](ArrayRef<Expr> state) {
                     e.store(first + e.make<math::CountTrailingZerosOp>(e.value(state[0])),
                             to + state[1] * kWord);
                     return Exprs{state[0] & (state[0] - 1), state[1] + 1};
                   })[1];
             });
  });
}

} // namespace piton::nd
