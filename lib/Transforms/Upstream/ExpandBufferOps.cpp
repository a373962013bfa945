// Passes between tensors and memrefs. Each is a copy, so a tensor never changes under its readers.

#include "../GuardTensors.h"
#include "Expansions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace piton::upstream {

static void copyInto(Emitter &e, Value tensor, Value memref) {
  forEachIndex(e, sizesOf(e, tensor), {}, [&](ValueRange indices, ValueRange) {
    memref::StoreOp::create(e, tensor::ExtractOp::create(e, tensor, indices), memref, indices);
    return SmallVector<Value>();
  });
}

static Outcome expand(bufferization::ToTensorOp op) {
  Emitter e(op);
  Exprs shape = shapeOf(e, op.getBuffer());
  auto insert = [&](ValueRange indices, ValueRange carried) -> SmallVector<Value> {
    return {tensor::InsertOp::create(e, memref::LoadOp::create(e, op.getBuffer(), indices),
                                     carried[0], indices)};
  };
  return replace(op, forEachIndex(e, shape, createEmpty(e, op.getType(), shape), insert));
}

static Outcome expand(bufferization::ToBufferOp op) {
  Emitter e(op);
  SmallVector<Value> sizes =
      llvm::map_to_vector(dynamicSizes(e, op.getType(), sizesOf(e, op.getTensor())),
                          [&](Value size) { return e.index(e(size)); });
  Value memref = memref::AllocOp::create(e, cast<MemRefType>(op.getType()), sizes);
  copyInto(e, op.getTensor(), memref);
  return replace(op, memref);
}

static Outcome expand(bufferization::MaterializeInDestinationOp op) {
  Emitter e(op);
  guardEqualSizes(e, sizesOf(e, op.getSource()), shapeOf(e, op.getDest()));
  if (op.getResult())
    return replace(op, op.getSource());
  copyInto(e, op.getSource(), op.getDest());
  return replace(op, {});
}

static Outcome expand(bufferization::AllocTensorOp op) {
  Emitter e(op);
  return replace(op, op.getCopy() ? Value(op.getCopy())
                                  : tensor::EmptyOp::create(e, op.getType(), op.getDynamicSizes()));
}

Outcome expandBufferOp(Operation *op) {
  return TypeSwitch<Operation *, Outcome>(op)
      .Case<bufferization::ToTensorOp, bufferization::ToBufferOp,
            bufferization::MaterializeInDestinationOp, bufferization::AllocTensorOp>(
          [](auto known) { return expand(known); })
      .Default(Outcome::Kept);
}

} // namespace piton::upstream
