// Lowers `sort32` and `mrg_sort`.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/RearrangeOps.h"

using namespace piton;
using namespace piton::lt;

static constexpr int64_t kRecordBytes = 8;

/// An i32 above its type's minimum that is greater for a score that ranks earlier.
static Expr rankKey(const Expr &score) {
  Expr key = orderingKey(score, llvm::maxIntN(score.width())).toInt(32);
  return select(key == -1, 0, key); // The two zeros tie.
}

/// Finds each record's place by counting those that rank before it, for all 32 at once.
static void lower(Lowering &lowering, Sort32Op) {
  Emitter &e = lowering.e;
  constexpr int64_t kRun = 32;
  Type word = e.getI32Type(), words = Emitter::widen(word, kRun);
  Address keyTable = e.scratch(4 * kRun);
  e.loop(0, lowering.accesses[0].lanes.repeats, 1, [&](const Expr &repeat) {
    auto runOf = [&](const Access &access) {
      return lowering.addressOf(access) + repeat * access.repeatStride;
    };
    const Access &scoreAccess = lowering.accesses[1];
    Expr scores =
        e.load(Emitter::widen(lowering.laneTypeOf(scoreAccess), kRun), runOf(scoreAccess));
    Expr indices = e.load(words, runOf(lowering.accesses[2]));
    Expr keys = rankKey(scores);
    e.store(keys, keyTable);
    Expr places =
        e.loop(0, kRun, 1, {e.typed(0, words)}, [&](const Expr &rival, ArrayRef<Expr> before) {
          Expr toBeat = select(rival.toInt(32) < e.iota(word, kRun), keys - 1, keys);
          return Exprs{
              select(e.load(word, keyTable + rival * 4) > toBeat, before[0] + 1, before[0])};
        })[0];
    Expr records = scores.bits().asUnsigned().toInt(64) | (indices.toInt(64) << 32);
    e.store(records, runOf(lowering.accesses[0]), true, places * kRecordBytes);
  });
}

/// Merges without branches: every step reads each list's head, and takes the best.
static void lower(Lowering &lowering, MrgSortOp) {
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0];
  ArrayRef<Access> lists = ArrayRef(lowering.accesses).drop_front();
  Type score = lowering.laneTypeOf(dst);
  e.loop(0, dst.lanes.repeats, 1, [&](const Expr &repeat) {
    Expr start = repeat * dst.repeatStride;
    e.loop(0, dst.lanes.perRepeat, 1, Exprs(lists.size(), 0),
           [&](const Expr &step, ArrayRef<Expr> heads) {
             Expr best, bestKey, bestList = 0;
             for (auto [position, list] : llvm::enumerate(lists)) {
               Expr hasHead = heads[position] < list.lanes.perRepeat;
               Address head = lowering.addressOf(list) + (start + heads[position] * kRecordBytes);
               // An empty list reads the start of its buffer instead, which always exists.
               Expr record = e.load(e.getI64Type(), {head.buffer, select(hasHead, head.offset, 0)});
               Expr key = select(
                   hasHead, rankKey(record.toInt(score.getIntOrFloatBitWidth()).bitcast(score)),
                   INT32_MIN);
               key = e.typed(key, e.getI32Type());
               Expr wins = position == 0 ? true : key > bestKey;
               best = select(wins, record, best);
               bestKey = select(wins, key, bestKey);
               bestList = select(wins, position, bestList);
             }
             e.store(best, lowering.addressOf(dst) + (start + step * kRecordBytes));
             Exprs next;
             for (auto [position, head] : llvm::enumerate(heads))
               next.push_back(select(bestList == position, head + 1, head));
             return next;
           });
  });
}

bool lt::lowerSort(Lowering &lowering) {
  return lowerIfOneOf<Sort32Op, MrgSortOp>(lowering, [&](auto op) { lower(lowering, op); });
}
