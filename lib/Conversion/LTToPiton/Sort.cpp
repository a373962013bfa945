// Lowers `sort32`, `extract` and `top_k`.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/SortOps.h"

using namespace piton;
using namespace piton::lt;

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

static void lower(Lowering &lowering, lt::ExtractOp) {
  ArrayRef<Access> accesses = lowering.accesses;
  lowering.e.lanes(accesses[2].lanes.total, 0, [&] {
    Expr record = lowering.read(accesses[2], true);
    lowering.write(accesses[0],
                   record.toInt(accesses[0].laneBits).bitcast(elementOf(accesses[0].view)), true);
    lowering.write(accesses[1], (record >> 32).toInt(32), true);
  });
}

namespace {

/// Keeps the best key of each group of a row, so that a pick looks at those and at one group.
class Tournament {
public:
  explicit Tournament(Emitter &e)
      : e(e), keys(e.scratch(4 * (kMostKeys + kGroup))), leaders(e.scratch(4 * kMostKeys / kGroup)),
        word(e.getI32Type()), words(Emitter::widen(word, kGroup)) {}

  /// `keyOfLane` runs in a loop over lanes.
  void enter(const Expr &count, function_ref<Expr()> keyOfLane) {
    e.lanes(count, 0, [&] { e.write(keyOfLane(), keys); });
    e.store(e.typed(INT32_MIN, words), keys + count * 4);
    groups = ceilDiv(count, kGroup);
    e.loop(0, groups, 1, [&](const Expr &group) { lead(group, e.load(words, keysOf(group))); });
  }

  /// Removes the first of the greatest keys, and gives its position.
  Expr takeBest() {
    Expr best =
        e.reduceLanes(groups, 0, CombiningKind::MAXSI, [&] { return e.read(word, leaders); });
    Expr group = e.reduceLanes(groups, 0, CombiningKind::MINSI, [&] {
                    return select(e.read(word, leaders) == best, e.laneIndex(32), kMostKeys);
                  }).toInt(64);
    Expr members = e.load(words, keysOf(group)), places = e.iota(word, kGroup);
    Expr place = e.reduce(CombiningKind::MINSI, select(members == best, places, kGroup));
    members = select(places == place, INT32_MIN, members);
    e.store(members, keysOf(group));
    lead(group, members);
    return group * kGroup + place.toInt(64);
  }

private:
  using CombiningKind = vector::CombiningKind;
  static constexpr int64_t kMostKeys = 4096, kGroup = 32;

  Address keysOf(const Expr &group) const { return keys + group * (4 * kGroup); }
  void lead(const Expr &group, const Expr &members) {
    e.store(e.reduce(CombiningKind::MAXSI, members), leaders + group * 4);
  }

  Emitter &e;
  Address keys, leaders;
  Type word, words;
  Expr groups;
};

} // namespace

static void lower(Lowering &lowering, TopKOp) {
  Emitter &e = lowering.e;
  ArrayRef<Access> accesses = lowering.accesses;
  const Access &values = accesses[0], &indices = accesses[1], &src = accesses[2];
  Type score = lowering.laneTypeOf(src), word = e.getI32Type();
  int64_t width = elementBytesOf(src.view);
  Tournament tournament(e);
  e.loop(0, src.lanes.repeats, 1, [&](const Expr &row) {
    auto rowOf = [&](const Access &access) {
      return lowering.addressOf(access) + row * access.repeatStride;
    };
    tournament.enter(src.lanes.perRepeat, [&] {
      Expr key = rankKey(e.read(score, rowOf(src)));
      return lowering.keyword("order") == "smallest" ? -key : key;
    });
    e.loop(0, values.lanes.perRepeat, 1, [&](const Expr &rank) {
      Expr column = tournament.takeBest(), index = column.toInt(32);
      for (const Access &extra : accesses.drop_front(3))
        index = extra.laneBits == 32 ? e.load(word, rowOf(extra) + column * 4)
                                     : select(e.load(e.getI8Type(), rowOf(extra)) != 0,
                                              src.lanes.perRepeat.toInt(32), index);
      e.store(e.load(score, rowOf(src) + column * width), rowOf(values) + rank * width);
      e.store(index, rowOf(indices) + rank * 4);
    });
  });
}

bool lt::lowerSort(Lowering &lowering) {
  return lowerIfOneOf<Sort32Op, lt::ExtractOp, TopKOp>(lowering,
                                                       [&](auto op) { lower(lowering, op); });
}
