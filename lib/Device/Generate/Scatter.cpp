// Scatters. A block builds a window of the result in local memory, and goes through all the indices
// for it in order. So blocks never write the same bytes, and the last write to a place wins.

#include "KernelWriter.h"

namespace piton::device {

namespace {

class ScatterWriter {
public:
  ScatterWriter(KernelWriter &writer, TensorScatterOp op)
      : writer(writer), e(writer.e), op(op), shape(op, writer.symbols), tile(writer.tile),
        element(getElementTypeOrSelf(op.getResult())), result(writer.memrefOf(op.getResult())),
        slices(writer.memrefOf(op.getSlices())), indices(writer.memrefOf(op.getIndices())),
        places(writer.evaluate(shape.rows)), width(writer.evaluate(shape.columns)),
        count(writer.evaluate(shape.indices)), isScalar(width.is(1)) {}

  void run() {
    Expr planes = writer.evaluate(shape.planes);
    writer.forEachPiece(
        width, tile.columns, "column", false, [&](const Expr &column, const Expr &columns) {
          writer.forEachPiece(
              planes, places, isScalar ? tile.columns : tile.rows, "first", true,
              [&](const Expr &plane, const Expr &first, const Expr &length) {
                Area area = isScalar ? writer.areaOf(1, 1, length, tile.columns)
                                     : writer.areaOf(length, length.constant().value_or(tile.rows),
                                                     columns, tile.columns);
                writeWindow({plane, first, length, column, area});
              });
        });
  }

private:
  struct Window {
    Expr plane, first, length, column;
    Area area;
  };

  void writeWindow(const Window &window) {
    GlobalRows rows{result, (window.plane * places + window.first) * width + window.column, width};
    Port port = writer.portFor(op, Port::Out, result, window.area.capacity(),
                               /*isUsedOnce=*/op.getBase() != nullptr);
    Value built = writer.pass(port, [&](Value local) {
      if (op.getBase())
        writer.copyIn(local, rows, window.area);
      else
        clear(local, window.area);
      writer.forEachPiece(count, tile.depth, "start", false,
                          [&](const Expr &start, const Expr &length) {
                            applyIndices(window, local, start, length);
                          });
    });
    writer.copyOut(rows, built, window.area);
    writer.release(port, built);
  }

  void clear(Value local, const Area &area) {
    Value words =
        isVectorElement(element) && !element.isInteger(1) ? local : e.as(local, e.getI16Type());
    Expr lanes = ceilDiv(area.lanes() * lt::elementBytesOf(local), lt::elementBytesOf(words));
    e.op("duplicate", {words, e.scalarFor(words, 0)}, {{"count", {lanes}}});
  }

  std::pair<Port, Value> load(Value memref, const void *key, const Expr &start, const Area &line) {
    Port port = writer.portFor(key, Port::In, memref, line.capacity());
    return {port,
            writer.pass(port, [&](Value local) { writer.copyIn(local, {memref, start}, line); })};
  }

  Expr merge(const Expr &old, const Expr &next) {
    return op.getKind() ? e.combine(*op.getKind(), old, next) : next;
  }

  void applyIndices(const Window &window, Value local, const Expr &start, const Expr &length) {
    Area line = writer.areaOf(1, 1, length, tile.depth);
    Expr batch = window.plane / writer.evaluate(shape.planesPerBatch),
         firstSlice = window.plane * count + start;
    auto [indexPort, list] = load(indices, &indices, batch * count + start, line);
    auto [slicePort, elements] =
        isScalar ? load(slices, &slices, firstSlice, line) : std::pair<Port, Value>();
    e.forEach(0, length, 1, "i", [&, list = list, elements = elements](const Expr &position) {
      Expr index = e.named(e.get(list, position), "index").toInt(64);
      e.require(isWithin(index, 0, places - 1), "bounds",
                {"has the index {0}, but only {1} places to write to",
                 "keep every index at least 0 and below {1}",
                 {index, places}});
      Expr place = e.named(index - window.first, "place");
      e.when(window.length.isSameAs(places) ? true : (place >= 0) & (place < window.length), [&] {
        if (isScalar)
          return e.set(
              local, place,
              merge(op.getKind() ? e.get(local, place) : Expr(), e.get(elements, position)));
        applyRow(e.from(local, place * window.area.pitch),
                 (firstSlice + position) * width + window.column, window.area.row());
      });
    });
    writer.release(slicePort, elements);
    writer.release(indexPort, list);
  }

  void applyRow(Value row, const Expr &start, const Area &line) {
    auto [port, slice] = load(slices, &slices, start, line);
    writer.map([&] { return row; }, line, {{row}, {slice}}, element,
               [&](ArrayRef<Expr> in) { return merge(in[0], in[1]); });
    writer.release(port, slice);
  }

  KernelWriter &writer;
  LtBuilder &e;
  TensorScatterOp op;
  ScatterShape shape;
  const Tile &tile;
  Type element;
  Value result, slices, indices;
  Expr places, width, count;
  /// Whether each index names a single element.
  bool isScalar;
};

} // namespace

void writeScatter(KernelWriter &writer, TensorScatterOp op) { ScatterWriter(writer, op).run(); }

} // namespace piton::device
