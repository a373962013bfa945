// The vector ops for a `piton.local_fold`.

#include "Steps.h"

namespace piton::device {

namespace {

using vector::CombiningKind;

class FoldLowering {
public:
  explicit FoldLowering(LocalFoldOp fold)
      : e(fold), area(Area::of(e, fold)), dst(fold.getDst()), source(fold.getSource()),
        element(lt::elementOf(source)), kind(fold.getKind()), block(perDataBlock(source)),
        repeat(perRepeat(source)) {}

  /// One `lt.reduce_max` leaves a value and an index side by side.
  void findIndices() {
    if ((area.columns <= repeat).isTrue() || area.mostPitch <= repeat)
      return reduceRepeats(source, area.columns, area.pitch, "only_index");
    Value pairs = e.buffer(element, 2 * area.mostRows, "pairs");
    Value work = e.buffer(element, 3 * (area.mostPitch / repeat + 1 + block), "reduce_work");
    forEachRow([&](const Expr &line, Value row) {
      e.op(("reduce_" + binaryOp()).str(), {e.from(pairs, line * 2), row, work},
           {{"order", {"value_index"}}, {"count", {area.columns}}});
    });
    e.op("gather_mask", {dst, e.as(pairs, e.getI32Type())},
         {{"pattern", {2}}, {"count", {area.rows * 2}}}, e.getIndexType());
  }

  void run(bool foldsEachRow) {
    if (binaryOp().empty() || !isVectorElement(element))
      foldInScalars(foldsEachRow);
    else if (!foldsEachRow)
      foldColumns();
    else if (!element.isFloat() || kind == CombiningKind::MUL)
      foldRowsByHalves();
    else
      area.isShort() ? foldShortRows() : foldLongRows();
  }

private:
  StringRef binaryOp() const {
    using enum CombiningKind;
    bool isKnown = llvm::is_contained({ADD, MUL, MINSI, MAXSI, MINIMUMF, MAXIMUMF}, kind);
    return isKnown ? stringifyEnum(kind).take_front(3) : "";
  }

  void clear(Value view, const Expr &count) {
    e.op("duplicate", {view, e.value(e.identity(kind, element), element)}, {{"count", {count}}});
  }

  void forEachRow(function_ref<void(Expr, Value)> body) {
    e.forEach(0, area.rows, 1, kLongRowCounter,
              [&](const Expr &row) { body(row, e.from(source, row * area.pitch)); });
  }

  void foldInScalars(bool foldsEachRow) {
    Expr results = foldsEachRow ? area.rows : area.columns,
         length = foldsEachRow ? area.columns : area.rows;
    e.forEach(0, results, 1, "i", [&](const Expr &result) {
      e.set(dst, result, e.identity(kind, element));
      e.forEach(0, length, 1, "j", [&](const Expr &item) {
        Expr next =
            e.get(source, foldsEachRow ? result * area.pitch + item : item * area.pitch + result);
        e.set(dst, result, e.combine(kind, e.typed(e.get(dst, result), element), next));
      });
    });
  }

  /// With a repeat stride of 0, each repeat adds to what the one before has left.
  void foldColumns() {
    clear(dst, area.columns);
    if (area.isShort())
      return emitByRows(e, binaryOp(), area, {{dst, 0}, {source, area.pitch}, {dst, 0}});
    forEachRow([&](const Expr &, Value row) {
      e.op(binaryOp(), {dst, row, dst}, {{"count", {area.columns}}});
    });
  }

  /// Gives rows of `width` partial results, for a width of up to one repeat.
  Value narrowTo(int64_t width) {
    Value partial = e.buffer(element, area.mostRows * width, "partial");
    clear(partial, area.rows * width);
    if (area.isShort()) {
      emitByRows(e, binaryOp(), area,
                 {{partial, width, 0}, {source, area.pitch}, {partial, width, 0}});
      return partial;
    }
    Expr whole = area.columns / repeat, tail = area.columns % repeat;
    forEachRow([&](const Expr &line, Value row) {
      Value sums = e.from(partial, line * width);
      e.when(whole > 0, [&] {
        emitByRows(e, binaryOp(), {whole, repeat, repeat, area.mostPitch / repeat, repeat},
                   {{sums, 0}, {row, repeat}, {sums, 0}});
      });
      e.when(tail > 0, [&] {
        e.op(binaryOp(), {sums, e.from(row, whole * repeat), sums},
             {{"mask", {tail}}, {"repeat", {1}}});
      });
    });
    return partial;
  }

  /// Reduces the first `lanes` of each row to one element of the destination.
  void reduceRepeats(Value rows, const Expr &lanes, const Expr &pitch,
                     StringRef order = "only_value") {
    bool isSum = kind == CombiningKind::ADD;
    e.forEachPiece(area.rows, area.mostRows, lt::kMaxRepeats, "line",
                   [&](const Expr &first, const Expr &count) {
                     SmallVector<Clause> clauses = {{"order", {order}},
                                                    {"mask", {lanes}},
                                                    {"repeat", {count}},
                                                    {"strides", {1, 1, pitch / block}}};
                     Value to = e.from(e.as(dst, element), first);
                     e.op(isSum ? "whole_reduce_sum" : ("whole_reduce_" + binaryOp()).str(),
                          {to, e.from(rows, first * pitch)},
                          ArrayRef(clauses).drop_front(isSum ? 1 : 0));
                   });
  }

  void foldShortRows() {
    if (area.mostPitch <= repeat || (area.columns <= repeat).isTrue())
      return reduceRepeats(source, area.columns, area.pitch);
    reduceRepeats(narrowTo(repeat), repeat, repeat);
  }

  /// A maximum or minimum must go to an aligned place, so each first gets a data block.
  void foldLongRows() {
    bool isSum = kind == CombiningKind::ADD, isDirect = isSum || area.rows.is(1);
    Value results = isDirect ? dst : e.buffer(element, area.mostRows * block, "partial");
    Value work = e.buffer(element, 2 * llvm::divideCeil(area.mostPitch, repeat), "reduce_work");
    forEachRow([&](const Expr &line, Value row) {
      e.op(isSum ? "reduce_sum" : ("reduce_" + binaryOp()).str(),
           {e.from(results, isDirect ? line : line * block), row, work},
           {{"count", {area.columns}}});
    });
    if (!isDirect)
      reduceRepeats(results, 1, block);
  }

  /// The device has no reduction for these. Halves are combined down to a data block for each row,
  /// and the lanes of those are then gathered in turn.
  void foldRowsByHalves() {
    int64_t width = std::clamp<int64_t>(llvm::PowerOf2Ceil(area.mostPitch), block, repeat);
    Value partial = narrowTo(width);
    for (int64_t half = width / 2; half >= block; half /= 2)
      emitByRows(e, binaryOp(), {area.rows, half, width, area.mostRows, half},
                 {{partial, width}, {partial, width}, {e.from(partial, half), width}});
    int64_t bytes = lt::elementBytesOf(source);
    Clause count{"count", {area.rows}};
    Value offsets = e.buffer(e.getI32Type(), area.mostRows, "offsets");
    e.op("create_vec_index", {offsets, e.scalarFor(offsets, 0)}, count);
    e.op("muls", {offsets, offsets, e.scalarFor(offsets, width * bytes)}, count);
    Value column = e.buffer(element, area.mostRows, "column");
    e.op("gather", {dst, partial, offsets}, count);
    e.forEach(1, block, 1, "lane", [&](const Expr &lane) {
      e.op("gather", {column, partial, offsets}, {{"base", {lane * bytes}}, count});
      e.op(binaryOp(), {dst, dst, column}, count);
    });
  }

  LtBuilder e;
  Area area;
  Value dst, source;
  Type element;
  CombiningKind kind;
  int64_t block, repeat;
};

} // namespace

void lowerFold(LocalFoldOp fold) {
  FoldLowering lowering(fold);
  fold.getIndex() ? lowering.findIndices() : lowering.run(fold.getAxis() == 1);
}

} // namespace piton::device
