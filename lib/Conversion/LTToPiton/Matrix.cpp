// Lowers `softmax` and `matmul`.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/ReduceOps.h"

using namespace piton;
using namespace piton::lt;
using vector::CombiningKind;

static void lower(Lowering &lowering, SoftmaxOp) {
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  Type element = lowering.laneTypeOf(dst), f32 = e.getF32Type();
  const Expr &columns = dst.lanes.perRepeat;
  Address wideRow = element.isF32() ? Address() : e.alloc(min(dst.lanes.repeats, 1) * columns * 4);
  wideRow.padded = true;
  e.loop(0, dst.lanes.repeats, 1, [&](const Expr &row) {
    Address from = lowering.addressOf(src) + row * src.repeatStride;
    Address to = lowering.addressOf(dst) + row * dst.repeatStride;
    Address powers = element.isF32() ? to : wideRow;
    // A NaN need not win here: it reaches every result through the sum.
    Expr peak = e.reduceLanes(columns, 0, CombiningKind::MAXNUMF,
                              [&] { return e.read(element, from).toFloat(32); });
    Expr sum = e.reduceLanes(columns, 0, CombiningKind::ADD, [&] {
      Expr power = exp(e.read(element, from).toFloat(32) - peak);
      e.write(power, powers);
      // The bound for f16 does not grow with the row's length, as an f32 sum's error does.
      return element.isF32() ? power : power.toFloat(64);
    });
    Expr scale = 1 / sum.toFloat(32);
    e.lanes(columns, 0, [&] { e.write((e.read(f32, powers) * scale).to(element), to); });
  });
}

namespace {

/// Copies a panel of B's columns into f32 rows of whole registers, and then runs a tile of C that
/// fills the register file down the panel.
class MatmulLowering {
public:
  explicit MatmulLowering(Lowering &lowering)
      : lowering(lowering), e(lowering.e), f32(e.getF32Type()), m(lowering.number("shape", 0)),
        n(lowering.number("shape", 1)), k(lowering.number("shape", 2)) {
    if (lowering.options.plain)
      return;
    width = lowering.registerLanes();
    int64_t needed =
        (std::clamp<int64_t>(n.constant().value_or(4095), 1, 4095) + width - 1) / width;
    tileRegisters = std::min(needed, lowering.options.target.vectorRegisters / 8);
    tileRows = std::clamp<int64_t>(m.constant().value_or(6), 1, 6);
  }

  void run() {
    Type element = lowering.laneTypeOf(lowering.accesses[1]);
    a = lowering.addressOf(lowering.accesses[1]);
    if (!element.isF32()) {
      Address narrow = std::exchange(a, e.alloc(m * k * 4));
      e.lanes(lowering.accesses[1].lanes.total, 0,
              [&] { e.write(e.read(element, narrow).toFloat(32), a); });
    }
    int64_t panelColumns = tileRegisters * width;
    panel = e.alloc(k * panelColumns * 4);
    e.loop(0, select(m > 0, n, 0), panelColumns, [&](const Expr &column) {
      Expr columns = (n % panelColumns).is(0) ? panelColumns : min(n - column, panelColumns);
      packPanel(element, column, columns);
      e.loop(0, m, tileRows, [&](const Expr &row) { multiplyTile(row, column, columns); });
    });
  }

private:
  Address panelRow(const Expr &step) { return panel + step * (tileRegisters * width * 4); }

  void packPanel(Type element, const Expr &column, const Expr &columns) {
    Address b = lowering.addressOf(lowering.accesses[2]);
    b.padded = false;
    e.loop(0, k, 1, [&](const Expr &step) {
      Address from = b + (step * n + column) * (element.getIntOrFloatBitWidth() / 8);
      // Left-over bytes could be subnormal numbers, which are slow to multiply.
      e.when(columns < tileRegisters * width, [&] {
        e.lanes(tileRegisters * width, 0, [&] { e.write(e.typed(0, f32), panelRow(step)); });
      });
      e.lanes(columns, 0, [&] { e.write(e.read(element, from).toFloat(32), panelRow(step)); });
    });
  }

  Expr multiplyAdd(const Expr &x, const Expr &y, const Expr &sum) {
    if (!lowering.options.target.hasFma)
      return x * y + sum;
    return e.make<math::FmaOp>(e.value(x, sum.type()), e.value(y), e.value(sum));
  }

  void multiplyTile(const Expr &firstRow, const Expr &column, const Expr &columns) {
    Type type = Emitter::widen(f32, width);
    bool isRagged = !(m % tileRows).is(0);
    // Rows past the last repeat it, and are not stored.
    Exprs rowStarts;
    for (int64_t row : llvm::seq(tileRows))
      rowStarts.push_back((isRagged ? min(firstRow + row, m - 1) : firstRow + row) * k * 4);

    Exprs zeros(tileRows * tileRegisters, e.typed(0, type));
    Exprs sums = e.loop(0, k, 1, zeros, [&](const Expr &step, ArrayRef<Expr> before) {
      Exprs right, after;
      for (int64_t part : llvm::seq(tileRegisters))
        right.push_back(e.load(type, panelRow(step) + part * width * 4));
      for (const Expr &rowStart : rowStarts) {
        Expr left = e.load(f32, a + (rowStart + step * 4));
        for (const Expr &part : right)
          after.push_back(multiplyAdd(left, part, before[after.size()]));
      }
      return after;
    });

    for (int64_t row : llvm::seq(tileRows))
      e.when(isRagged && row > 0 ? firstRow + row < m : true, [&] {
        for (int64_t part : llvm::seq(tileRegisters))
          finish(sums[row * tileRegisters + part], firstRow + row, column + part * width,
                 e.prefixMask(columns - part * width, width));
      });
  }

  void finish(Expr sum, const Expr &row, const Expr &column, const Expr &mask) {
    const Access &c = lowering.accesses[0];
    Address to = lowering.addressOf(c) + (row * n + column) * 4;
    if (lowering.accesses.size() > 3)
      sum = sum + e.load(sum.type(), lowering.addressOf(lowering.accesses[3]) + column * 4, mask);
    if ((c.flags & abi::Reads) != 0)
      sum = sum + e.load(sum.type(), to, mask);
    e.store(sum, to, mask);
  }

  Lowering &lowering;
  Emitter &e;
  Type f32;
  Expr m, n, k;
  int64_t width = 1, tileRegisters = 1, tileRows = 1;
  Address a, panel;
};

} // namespace

static void lower(Lowering &lowering, MatmulOp) { MatmulLowering(lowering).run(); }

bool lt::lowerMatrixOp(Lowering &lowering) {
  return lowerIfOneOf<SoftmaxOp, MatmulOp>(lowering, [&](auto op) { lower(lowering, op); });
}
