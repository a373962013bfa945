// Lowers `mrg_sort`: sorted lists merge in vectors, and any others one record at a time.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/SortOps.h"

using namespace piton;
using namespace piton::lt;
using vector::CombiningKind;

static constexpr int64_t kCountBits = 16;

static Expr rankOfRecord(const Expr &record, Type score) {
  return rankKey(record.toInt(score.getIntOrFloatBitWidth()).bitcast(score));
}

namespace {

/// Records or keys, 8 bytes each.
struct List {
  Address start;
  Expr length;

  Address at(const Expr &position) const { return start + position * kRecordBytes; }
};

/// Merges keys that hold a record's rank above its place in all the lists, so no two are equal.
/// They are positive f64, for which CPUs have a vector maximum, and zeros end each list of them.
class KeyMerge {
public:
  KeyMerge(Emitter &e, Type score, ArrayRef<List> lists, const Expr &total)
      : e(e), key(e.getF64Type()), keys(Emitter::widen(key, kWidth)) {
    // The records, and their keys before, between and after two rounds of merging.
    records = {e.alloc((4 * total + 7 * kWidth) * kRecordBytes), total};
    unused = records.at(total);
    Expr first = 0;
    for (const List &list : lists) {
      List run = runs.emplace_back(reserve(list.length));
      e.lanes(list.length, 0, [&] {
        Expr record = e.read(e.getI64Type(), list.start);
        Expr rank = rankOfRecord(record, score).toInt(64);
        e.write(record, records.at(first));
        e.write((rank << kCountBits) + (kMiddleKey + kPlaces - first) - e.laneIndex(64), run.start);
      });
      first = first + list.length;
    }
  }

  Expr areAllSorted() {
    Expr rises = 0;
    for (const List &run : runs)
      rises = max(rises, e.reduceLanes(run.length, 0, CombiningKind::MAXSI, [&] {
        return e.typed(select(e.read(key, run.start) < e.read(key, run.at(1)), 1, 0),
                       e.getI64Type());
      }));
    return rises == 0;
  }

  /// How many records each list gives before the first is used up.
  Exprs countsUntilExhausted() {
    Expr last = e.typed(0, key);
    for (const List &run : runs)
      last = greater(last, e.load(key, run.at(max(run.length - 1, 0))));
    Exprs counts;
    for (const List &run : runs)
      counts.push_back(e.reduceLanes(run.length, 0, CombiningKind::ADD, [&] {
        return e.typed(select(e.read(key, run.start) >= last, 1, 0), e.getI64Type());
      }));
    return counts;
  }

  void storeFirst(const List &dst) {
    for (size_t next = 0; next + 1 < runs.size(); next += 2)
      runs.push_back(merge(runs[next], runs[next + 1]));
    e.loop(0, dst.length, 1, [&](const Expr &position) {
      Expr place = ~e.load(e.getI64Type(), runs.back().at(position)) & kPlaces;
      e.store(e.load(e.getI64Type(), records.at(place)), dst.at(position));
    });
  }

private:
  static constexpr int64_t kWidth = 8, kPlaces = (1 << kCountBits) - 1,
                           kMiddleKey = int64_t{1} << 62;

  static Expr greater(const Expr &a, const Expr &b) { return select(a > b, a, b); }
  static Expr lesser(const Expr &a, const Expr &b) { return select(a < b, a, b); }

  List reserve(const Expr &length) {
    List list{unused, length};
    e.store(e.typed(0, keys), list.at(length));
    unused = list.at(length + kWidth);
    return list;
  }

  /// Sorts a vector that falls and then rises, or the reverse.
  Expr sortBitonic(Expr x) {
    for (int64_t distance = kWidth / 2; distance > 0; distance /= 2) {
      Expr partner = e.shuffle(x, x, kWidth, [&](int64_t lane) { return lane ^ distance; });
      x = e.shuffle(greater(x, partner), lesser(x, partner), kWidth,
                    [&](int64_t lane) { return (lane & distance) != 0 ? kWidth + lane : lane; });
    }
    return x;
  }

  /// Each step takes a vector from the list with the better head, and keeps the worse half of that
  /// and of what it kept before.
  List merge(const List &a, const List &b) {
    List merged = reserve(a.length + b.length);
    e.loop(0, merged.length, kWidth, {e.load(keys, a.start), min(a.length, kWidth), 0},
           [&](const Expr &position, ArrayRef<Expr> state) {
             const Expr &kept = state[0], &inA = state[1], &inB = state[2];
             Expr takesA = e.load(key, a.at(inA)) > e.load(key, b.at(inB));
             Expr next = e.load(
                 keys, {records.start.buffer, select(takesA, a.at(inA).offset, b.at(inB).offset)});
             next = e.shuffle(next, next, kWidth, [](int64_t lane) { return kWidth - 1 - lane; });
             e.store(sortBitonic(greater(kept, next)), merged.at(position));
             Expr stepInA = select(takesA, kWidth, 0);
             return Exprs{sortBitonic(lesser(kept, next)), min(inA + stepInA, a.length),
                          min(inB + kWidth - stepInA, b.length)};
           });
    return merged;
  }

  Emitter &e;
  Type key, keys;
  List records;
  Address unused;
  SmallVector<List> runs;
};

} // namespace

static Expr sumOf(ArrayRef<Expr> numbers) { return llvm::accumulate(numbers, Expr(0)); }

/// Moves the best head, and gives the heads after that.
static Exprs moveOneRecord(Emitter &e, Type score, const List &dst, ArrayRef<List> lists,
                           ArrayRef<Expr> heads) {
  Expr best, bestKey, bestList = 0;
  for (auto [position, list] : llvm::enumerate(lists)) {
    Expr hasHead = heads[position] < list.length;
    // An empty list reads the start of its buffer instead, which always exists.
    Expr record = e.load(e.getI64Type(),
                         {list.start.buffer, select(hasHead, list.at(heads[position]).offset, 0)});
    Expr key = select(hasHead, rankOfRecord(record, score), INT32_MIN);
    key = e.typed(key, e.getI32Type());
    Expr wins = position == 0 ? true : key > bestKey;
    best = select(wins, record, best);
    bestKey = select(wins, key, bestKey);
    bestList = select(wins, position, bestList);
  }
  e.store(best, dst.at(sumOf(heads)));
  Exprs next;
  for (auto [position, head] : llvm::enumerate(heads))
    next.push_back(select(bestList == position, head + 1, head));
  return next;
}

/// Gives how many records each list gave.
static Exprs mergeLists(Lowering &lowering, const List &dst, ArrayRef<List> lists) {
  Emitter &e = lowering.e;
  Type score = elementOf(lowering.accesses[0].view);
  bool stopsEarly = lowering.has("until");
  Exprs heads(lists.size(), 0);
  if (!lowering.options.plain) {
    KeyMerge merge(e, score, lists, dst.length);
    auto mergeAll = [&] {
      Exprs counts = stopsEarly ? merge.countsUntilExhausted()
                                : llvm::map_to_vector<4>(lists, std::mem_fn(&List::length));
      merge.storeFirst({dst.start, sumOf(counts)});
      return counts;
    };
    heads = e.branch(merge.areAllSorted(), mergeAll, heads);
  }
  auto goesOn = [&](ArrayRef<Expr> given) {
    Expr holds = sumOf(given) < dst.length;
    for (auto [count, list] : llvm::zip_equal(given, lists))
      holds = stopsEarly ? holds & ((count < list.length) | (list.length == 0)) : holds;
    return holds;
  };
  return e.loopWhile(heads, goesOn, [&](ArrayRef<Expr> given) {
    return moveOneRecord(e, score, dst, lists, given);
  });
}

static void lower(Lowering &lowering, MrgSortOp) {
  const Access &dst = lowering.accesses[0];
  lowering.e.loop(0, dst.lanes.repeats, 1, [&](const Expr &repeat) {
    SmallVector<List> lists = llvm::map_to_vector(lowering.accesses, [&](const Access &access) {
      Address start = lowering.addressOf(access) + repeat * dst.repeatStride;
      return List{{start.buffer, start.offset}, access.lanes.perRepeat};
    });
    Exprs counts = mergeLists(lowering, lists[0], ArrayRef(lists).drop_front());
    if (!lowering.has("until"))
      return;
    Expr packed = 0, moved = sumOf(counts);
    for (auto [position, count] : llvm::enumerate(counts))
      packed = packed | (count << (kCountBits * position));
    lowering.e.setRegister(abi::MergeCounts, packed);
    lowering.notify("undefine",
                    {lowering.viewOf(dst.view).tag, lowering.pointerTo(lists[0].at(moved)),
                     (lists[0].length - moved) * kRecordBytes});
  });
}

static void lower(Lowering &lowering, GetMrgSortResultOp) {
  lowering.returns(
      (lowering.getRegister(abi::MergeCounts) >> (lowering.number("at") * kCountBits)) &
      ((1 << kCountBits) - 1));
}

bool lt::lowerMerge(Lowering &lowering) {
  return lowerIfOneOf<MrgSortOp, GetMrgSortResultOp>(lowering,
                                                     [&](auto op) { lower(lowering, op); });
}
