// Lowers copies to loops over lanes, so that they fuse like any other op.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

using namespace piton;
using namespace piton::lt;

/// Calls `copyRow` with the two ends and the length of each row, or once if the rows are adjacent.
static void forEachRow(Lowering &lowering, function_ref<void(Address, Address, Expr)> copyRow) {
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  Address to = lowering.addressOf(dst), from = lowering.addressOf(src);
  if (isa<DataCopyOp>(lowering.op))
    from.padded = true;
  if (lowering.flow != abi::Flow::Pad && dst.isDense() && src.isDense())
    return copyRow(to, from, src.lanes.total);
  lowering.e.loop(0, src.lanes.repeats, 1, [&](const Expr &row) {
    copyRow(to + row * dst.repeatStride, from + row * src.repeatStride, src.lanes.perRepeat);
  });
}

static void copyLanes(Emitter &e, Type type, const Address &to, const Address &from,
                      const Expr &count) {
  e.lanes(count, 0, [&] { e.write(e.read(type, from), to); });
}

static void lowerPaddedCopy(Lowering &lowering, Type type, Value fill) {
  Emitter &e = lowering.e;
  const Expr &left = lowering.parameters[0];
  int64_t width = type.getIntOrFloatBitWidth() / 8;
  forEachRow(lowering, [&](const Address &slot, const Address &from, const Expr &count) {
    Address data{slot.buffer, slot.offset + left, left.is(0)};
    copyLanes(e, type, data, from, count);
    e.when((lowering.parameters[1] != 0) & (count > 0), [&] {
      Address after{slot.buffer, data.offset + count * width};
      Expr rest = lowering.accesses[0].lanes.perRepeat - left / width - count;
      e.lanes(left / width, 0, [&] { e.write(e(fill), slot); });
      e.lanes(rest, 0, [&] { e.write(e(fill), after); });
    });
  });
}

/// One lock for the whole copy keeps it vector code, which an atomic for each element would not.
static void lowerAtomicCopy(Lowering &lowering, Type type, const Expr &mode) {
  Emitter &e = lowering.e;
  e.call("lock_global", {});
  forEachRow(lowering, [&](const Address &to, const Address &from, const Expr &count) {
    e.lanes(count, 0, [&] {
      Expr x = e.read(type, from), g = e.read(type, to);
      e.write(select(mode == abi::AtomicAdd, g + x,
                     select(mode == abi::AtomicMax, max(g, x), min(g, x))),
              to);
    });
  });
  e.call("unlock_global", {});
}

bool lt::lowerCopy(Lowering &lowering) {
  if ((lowering.flags & abi::IsCopy) == 0)
    return false;
  Type type = lowering.laneTypeOf(lowering.accesses[0]);
  if (lowering.flow == abi::Flow::Pad) {
    lowerPaddedCopy(lowering, type, cast<DataCopyPadOp>(lowering.op).getFill());
    return true;
  }
  Expr mode =
      lowering.accesses[0].isGlobal() ? lowering.getRegister(abi::AtomicMode) : abi::NoAtomic;
  auto copy = [&] {
    forEachRow(lowering, [&](const Address &to, const Address &from, const Expr &count) {
      copyLanes(lowering.e, type, to, from, count);
    });
  };
  lowering.e.when(mode == abi::NoAtomic, copy, [&] { lowerAtomicCopy(lowering, type, mode); });
  return true;
}
