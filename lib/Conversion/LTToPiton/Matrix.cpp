// Lowers `softmax` and `matmul`.

#include "Lowering.h"
#include "piton/Codegen/MatrixProduct.h"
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

/// The left matrix in f32, which is a copy if it is narrower.
static Address widenedLeft(Lowering &lowering) {
  Emitter &e = lowering.e;
  const Access &left = lowering.accesses[1];
  Type element = lowering.laneTypeOf(left);
  Address given = lowering.addressOf(left);
  if (element.isF32())
    return given;
  Address wide = e.alloc(lowering.number("shape", 0) * lowering.number("shape", 2) * 4);
  e.lanes(left.lanes.total, 0, [&] { e.write(e.read(element, given).toFloat(32), wide); });
  return wide;
}

/// Writes a row's sums at `position` of the result, with the bias and with what it accumulates.
static void storeSums(Lowering &lowering, const Address &sums, const Expr &position,
                      const Expr &column, const Expr &count) {
  Emitter &e = lowering.e;
  Type f32 = e.getF32Type();
  auto partOf = [&](const Access &access, const Expr &first) {
    Address start = lowering.addressOf(access);
    return Address{start.buffer, start.offset + first * 4};
  };
  Address to = partOf(lowering.accesses[0], position);
  Address bias = lowering.accesses.size() > 3 ? partOf(lowering.accesses[3], column) : Address();
  e.lanes(count, 0, [&] {
    Expr sum = e.read(f32, sums);
    if (bias.buffer)
      sum = sum + e.read(f32, bias);
    if ((lowering.accesses[0].flags & abi::Reads) != 0)
      sum = sum + e.read(f32, to);
    e.write(sum, to);
  });
}

static void lower(Lowering &lowering, MatmulOp) {
  Emitter &e = lowering.e;
  Type element = lowering.laneTypeOf(lowering.accesses[2]), f32 = e.getF32Type();
  Expr m = lowering.number("shape", 0), n = lowering.number("shape", 1),
       k = lowering.number("shape", 2);
  Address left = widenedLeft(lowering), right = lowering.addressOf(lowering.accesses[2]);
  right.padded = false;
  ProductTiles tiles = lowering.options.plain
                           ? ProductTiles()
                           : ProductTiles::choose(lowering.options.target, f32, m, n);
  MatrixProduct product(e, f32, tiles, {m, m, k});
  e.loop(0, select(m > 0, n, 0), tiles.columns, [&](const Expr &column) {
    Expr columns = (n % tiles.columns).is(0) ? tiles.columns : min(n - column, tiles.columns);
    auto pack = [&](const MatrixProduct::Patch &patch, const Address &panel) {
      e.loop(0, patch.rows, 1, [&](const Expr &step) {
        Address from = right + ((patch.firstRow + step) * n + column) *
                                   (element.getIntOrFloatBitWidth() / 8),
                to = panel + step * product.panelStride();
        e.lanes(columns, 0, [&] { e.write(e.read(element, from).toFloat(32), to); });
      });
    };
    auto finishRow = [&](const Expr &row, const Address &sums) {
      storeSums(lowering, sums, row * n + column, column, columns);
    };
    product.multiply({left, k * 4, 4, m, columns, pack, finishRow});
  });
}

bool lt::lowerMatrixOp(Lowering &lowering) {
  return lowerIfOneOf<SoftmaxOp, MatmulOp>(lowering, [&](auto op) { lower(lowering, op); });
}
