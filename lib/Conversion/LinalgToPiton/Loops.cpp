// The core ops that work in place or in order: running sums, scatters, compression and pooling.

#include "Storage.h"

namespace piton::nd {

using vector::CombiningKind;

static void forEachItem(Storage &storage, const Expr &count, const Expr &work,
                        function_ref<void(Expr)> body) {
  storage.parallel(count, work, [&](const Expr &begin, const Expr &end) {
    storage.e.loop(begin, end, 1, body);
  });
}

//===--- Running sums ---===//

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

static void emit(CoreCumsumOp op, Storage &storage) {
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
  forEachItem(storage, select(length > 0, countOf(ArrayRef(shape).take_front(axis)) * pieces, 0),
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
                    inner == 1,
                    [&] { scanRow(storage, element, source, target, count, isReversed); },
                    [&] {
                      e.loop(0, count, 1, [&](const Expr &done) {
                        Expr offset = (isReversed ? count - 1 - done : done) * stride;
                        Address in = source + offset, out = target + offset,
                                before = out + (isReversed ? stride : -stride);
                        e.when(
                            done == 0,
                            [&] { e.lanes(lanes, 0, [&] { e.write(e.read(element, in), out); }); },
                            [&] {
                              e.lanes(lanes, 0, [&] {
                                e.write(e.read(element, before) + e.read(element, in), out);
                              });
                            });
                      });
                    });
              });
}

//===--- Scatters ---===//

static void emit(CoreScatterOp op, Storage &storage) {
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
  forEachItem(storage, planes, count * (inner / 4 + 4) + (startsAsZeros ? size * inner / 4 : 0),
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

//===--- Compression ---===//

/// Pieces are counted, and then each writes its positions where those before it end.
static void emit(CoreNonzeroOp op, Storage &storage) {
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

  forEachItem(storage, pieces, kPiece / 8, [&](const Expr &piece) {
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
  forEachItem(storage, pieces, kPiece, [&](const Expr &piece) {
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

//===--- Pooling ---===//

namespace {

/// A window's places outside the plane repeat its edge, which changes neither the first of the
/// greatest nor the last NaN.
class PoolEmitter {
public:
  PoolEmitter(CorePoolOp op, Storage &storage)
      : op(op), storage(storage), e(storage.e), element(elementOf(op.getResult(0).getType())),
        indexType(elementOf(op.getResult(1).getType())), bytes(bytesOf(element)),
        window(op.getStaticNumbers().take_front(2)), stride(op.getStaticNumbers().slice(2, 2)),
        padding(op.getStaticNumbers().take_back(2)), in(storage.sizesOf(op.getInputs()[0])),
        out(storage.sizesOf(op.getResult(0))) {}

  void run() {
    constexpr int64_t kMostUnrolled = 25;
    Address source = storage.addressOf(op.getInputs()[0]),
            values = storage.allocate(op.getResult(0));
    Address indices = op.getResult(1).use_empty() ? Address() : storage.allocate(op.getResult(1));
    Expr reach = (out[2] - 1) * stride[1] + window[1];
    isPadded = padding[1] != 0 || !(reach <= in[2]).isTrue();
    rowLength = isPadded ? max(reach, in[2] + padding[1]) : in[2];
    int64_t places = window[0] * window[1];
    storage.parallel(in[0], out[1] * out[2] * std::min(places, kMostUnrolled),
                     [&](const Expr &begin, const Expr &end) {
                       Address padded =
                           isPadded ? storage.temporary(in[1] * rowLength * bytes) : Address();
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

  CorePoolOp op;
  Storage &storage;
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

static void emit(CorePoolOp op, Storage &storage) { PoolEmitter(op, storage).run(); }

bool emitLoops(CoreOp op, Storage &storage) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<CoreCumsumOp, CoreScatterOp, CoreNonzeroOp, CorePoolOp>(
          [&](auto known) { return emit(known, storage), true; })
      .Default(false);
}

} // namespace piton::nd
