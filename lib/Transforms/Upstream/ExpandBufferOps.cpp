// Folds subviews into their accesses, and passes between tensors and memrefs. The latter is a copy,
// so a tensor never changes under its readers.

#include "../GuardTensors.h"
#include "Expansions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "llvm/ADT/TypeSwitch.h"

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
    return replace(op, {tensor::CastOp::create(e, op.getResult().getType(), op.getSource())});
  copyInto(e, op.getSource(), op.getDest());
  return replace(op, {});
}

static Outcome expand(bufferization::AllocTensorOp op) {
  Emitter e(op);
  return replace(op, op.getCopy() ? Value(op.getCopy())
                                  : tensor::EmptyOp::create(e, op.getType(), op.getDynamicSizes()));
}

template <typename Access>
static void accessSource(Access op, memref::SubViewOp view) {
  Emitter e(op);
  Exprs place, indices = numbersOf(e, op.getIndices());
  guardIndices(e, indices, shapeOf(e, view));
  const Expr *next = indices.begin();
  for (auto [axis, start, step] : llvm::enumerate(view.getMixedOffsets(), view.getMixedStrides()))
    place.push_back(numberOf(e, start) +
                    (view.getDroppedDims()[axis] ? 0 : *next++) * numberOf(e, step));
  op.getIndicesMutable().assign(indicesOf(e, place));
  op.getMemrefMutable().assign(view.getSource());
}

/// Its other users, such as `linalg` ops, have become such accesses by the last round.
static Outcome expand(memref::SubViewOp view) {
  Outcome outcome = Outcome::Kept;
  for (Operation *user :
       llvm::to_vector(llvm::SetVector<Operation *>(llvm::from_range, view->getUsers()))) {
    if (auto copy = dyn_cast<memref::CopyOp>(user)) {
      Emitter e(copy);
      linalg::CopyOp::create(e, copy.getSource(), copy.getTarget());
      outcome = replace(copy, {});
    } else if (auto dim = dyn_cast<memref::DimOp>(user);
               dim && dim.getConstantIndex() >= 0 && dim.getConstantIndex() < rankOf(view)) {
      Emitter e(dim);
      outcome = replace(dim, e.index(shapeOf(e, view)[*dim.getConstantIndex()]));
    }
  }
  if (!llvm::all_of(view->getUsers(), llvm::IsaPred<memref::LoadOp, memref::StoreOp>))
    return outcome;
  Emitter e(view);
  guardSlice(e, view, view.getSource());
  for (Operation *user : llvm::to_vector(view->getUsers()))
    TypeSwitch<Operation *>(user).Case<memref::LoadOp, memref::StoreOp>(
        [&](auto access) { accessSource(access, view); });
  view.erase();
  return Outcome::Expanded;
}

Outcome expandBufferOp(Operation *op) {
  return TypeSwitch<Operation *, Outcome>(op)
      .Case<bufferization::ToTensorOp, bufferization::ToBufferOp,
            bufferization::MaterializeInDestinationOp, bufferization::AllocTensorOp,
            memref::SubViewOp>([](auto known) { return expand(known); })
      .Default(Outcome::Kept);
}

} // namespace piton::upstream
