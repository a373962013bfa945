// Max pooling. The part of a plane under a tile's windows is copied in once, and each place of the
// windows is gathered from there. Places outside the plane repeat its edge, which changes neither
// the first of the greatest nor the last NaN.

#include "KernelWriter.h"

namespace piton::device {

namespace {

/// What one tile covers along one axis of a plane.
struct Stretch {
  /// Where the first window starts; and the first and last elements that any window takes.
  Expr origin, first, last;
  int64_t stride, mostElements;
};

class PoolWriter {
public:
  PoolWriter(KernelWriter &writer, ArgMaxPoolOp op)
      : writer(writer), e(writer.e), op(op), i32(e.getI32Type()),
        element(getElementTypeOrSelf(op.getInput())), in(sizesOf(op.getInput())),
        out(sizesOf(op.getValues())) {}

  void run() {
    const Tile &tile = writer.tile;
    e.require(in[1] * in[2] <= INT32_MAX, "limit",
              {"has planes of {0} elements, over the limit of 2^31", "", {in[1] * in[2]}});
    writer.forEachPiece(
        out[2], tile.columns, "column", false, [&](const Expr &column, const Expr &columns) {
          writer.forEachPiece(out[0], out[1], tile.rows, "row", true,
                              [&](const Expr &plane, const Expr &row, const Expr &rows) {
                                writeTile(plane, row, column,
                                          writer.areaOf(rows, rows.constant().value_or(tile.rows),
                                                        columns, tile.columns));
                              });
        });
  }

private:
  Exprs sizesOf(Value tensor) {
    return llvm::map_to_vector<4>(writer.symbols.shapeOf(tensor),
                                  [&](const Polynomial &size) { return writer.evaluate(size); });
  }

  Stretch stretchOf(size_t axis, const Expr &start, const Expr &count, int64_t most) {
    int64_t stride = op.getStride()[axis], window = op.getWindow()[axis];
    Expr origin = start * stride - op.getPadding()[axis];
    return {origin, max(origin, 0), min(origin + (count - 1) * stride + window, in[axis + 1]) - 1,
            stride,
            std::min((most - 1) * stride + window, in[axis + 1].constant().value_or(INT32_MAX))};
  }

  /// The coordinate of one place of each window along an axis.
  Source coordinates(const Stretch &stretch, const Area &line, const Expr &place, StringRef name) {
    auto narrow = [&](const Expr &number) { return e.typed(number.toInt(32), i32); };
    Expr origin = narrow(stretch.origin + place), first = narrow(stretch.first),
         last = narrow(stretch.last);
    return writer.map(name, line, writer.countUp(line, 0, "windows"), i32, [&](ArrayRef<Expr> x) {
      return min(max(x[0] * stretch.stride + origin, first), last);
    });
  }

  void writeTile(const Expr &plane, const Expr &row, const Expr &column, const Area &area) {
    Stretch down = stretchOf(0, row, area.rows, area.mostRows);
    Stretch across =
        stretchOf(1, column, area.columns, area.columns.constant().value_or(writer.tile.columns));
    Area under = writer.areaOf(down.last - down.first + 1, down.mostElements,
                               across.last - across.first + 1, across.mostElements);
    Value input = writer.memrefOf(op.getInput());
    Port port = writer.portFor(op, Port::In, input, under.capacity());
    Value staged = writer.pass(port, [&](Value local) {
      writer.copyIn(local, {input, (plane * in[1] + down.first) * in[2] + across.first, in[2]},
                    under);
    });

    // Every lane needs an offset to gather from, those of the padding too.
    Area padded = area;
    padded.columns = area.pitch;
    Source best{writer.buffer(element, area, "best"), Role::Each, element}, winners;
    if (writer.memrefOf(op.getIndices()))
      winners = {writer.buffer(i32, area, "winners")};
    Expr width = e.typed(in[2].toInt(32), i32),
         corner = e.typed((down.first * under.pitch + across.first).toInt(32), i32);
    auto visit = [&](const Expr &place, bool isFirst) {
      Source y = coordinates(down, area.column(), place / op.getWindow()[1], "y");
      Source x = coordinates(across, padded.row(), place % op.getWindow()[1], "x");
      std::tie(y.role, x.role) = std::pair(Role::Column, Role::Row);
      Source offsets = writer.map("offsets", padded, {y, x}, i32, [&](ArrayRef<Expr> at) {
        return (at[0] * under.mostPitch + at[1] - corner) * bytesOf(element);
      });
      Value picked = e.buffer(element, area.capacity(), "picked");
      e.op("gather", {picked, staged, offsets.view}, {{"count", {area.lanes()}}});
      Source next = writer.hold(picked, area);
      auto wins = [&](ArrayRef<Expr> v) {
        return isFirst ? true : (v[0] > v[1]) | (element.isFloat() ? isNan(v[0]) : false);
      };
      if (winners.view)
        writer.map([&] { return winners.view; }, area, {next, best, winners, y, x}, i32,
                   [&](ArrayRef<Expr> v) { return select(wins(v), v[3] * width + v[4], v[2]); });
      writer.map([&] { return best.view; }, area, {next, best}, element,
                 [&](ArrayRef<Expr> v) { return select(wins(v), v[0], v[1]); });
    };
    visit(0, true);
    e.forEach(1, op.getWindow()[0] * op.getWindow()[1], 1, "place",
              [&](const Expr &place) { visit(place, false); });
    writer.release(port, staged);

    Expr start = (plane * out[1] + row) * out[2] + column;
    store(op.getValues(), best, start, area);
    if (winners.view)
      store(op.getIndices(), winners, start, area);
  }

  void store(Value tensor, const Source &source, const Expr &start, const Area &area) {
    Value memref = writer.memrefOf(tensor);
    Type type = lt::elementOf(memref);
    Port port = writer.portFor(tensor.getImpl(), Port::Out, memref, area.capacity());
    Value local = writer.pass(port, [&](Value dst) {
      writer.map([&] { return dst; }, area, source, type,
                 [&](ArrayRef<Expr> v) { return v[0].to(type); });
    });
    writer.copyOut({memref, start, out[2]}, local, area);
    writer.release(port, local);
  }

  KernelWriter &writer;
  LtBuilder &e;
  ArgMaxPoolOp op;
  Type i32, element;
  /// Planes, rows and columns.
  Exprs in, out;
};

} // namespace

void writePool(KernelWriter &writer, ArgMaxPoolOp op) { PoolWriter(writer, op).run(); }

} // namespace piton::device
