// Lowers buffers, views, and accesses to single elements.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

using namespace piton;
using namespace piton::lt;

/// The length of the op's result: its type's, if that is static.
static Expr resultLength(Lowering &lowering, const Expr &otherwise) {
  int64_t length = staticLengthOf(lowering.op->getResult(0));
  return ShapedType::isDynamic(length) ? otherwise : length;
}

static void lower(Lowering &lowering, lt::AllocOp op) {
  Expr length = resultLength(lowering, lowering.number("size"));
  Expr bytes = length * elementBytesOf(op);
  Address buffer = lowering.e.alloc(bytes);
  Expr tag =
      lowering.notify("alloc", {lowering.e(buffer.buffer), bytes, op.getManualSync() ? 1 : 0},
                      {typeName(op.getType())});
  lowering.notifyAtEndOfLife(buffer, tag);
  lowering.returns(View{buffer, length, tag});
}

static void lower(Lowering &lowering, SliceOp op) {
  View source = lowering.viewOf(op.getSource());
  Expr offset = lowering.number("offset");
  lowering.returns(View{source.start + offset * elementBytesOf(op),
                        resultLength(lowering, source.length - offset), source.tag});
}

static void lower(Lowering &lowering, ReinterpretCastOp op) {
  View source = lowering.viewOf(op.getSource());
  Expr fitting = source.length * elementBytesOf(op.getSource()) / elementBytesOf(op);
  lowering.returns(View{source.start, resultLength(lowering, fitting), source.tag});
}

static void lower(Lowering &lowering, GetSizeOp op) {
  lowering.returns(lowering.lengthOf(op.getSource()));
}

static void lower(Lowering &lowering, GetValueOp op) {
  lowering.returns(lowering.e.load(op.getType(), lowering.addressOf(lowering.accesses[0])));
}

static void lower(Lowering &lowering, SetValueOp op) {
  lowering.e.store(lowering.e(op.getValue()), lowering.addressOf(lowering.accesses[0]));
}

bool lt::lowerView(Lowering &lowering) {
  return lowerIfOneOf<lt::AllocOp, SliceOp, ReinterpretCastOp, GetSizeOp, GetValueOp, SetValueOp>(
      lowering, [&](auto op) { lower(lowering, op); });
}
