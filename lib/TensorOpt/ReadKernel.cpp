// Reads a `piton.kernel` as a loop nest.

#include "NestBuilder.h"

namespace piton::kernel {

/// Such a reshape only states the sizes of an argument, which has none of its own.
static bool statesSizes(TensorReshapeOp reshape) {
  return isa<BlockArgument>(reshape.getInput()) && !reshape.getInput().getType().hasStaticShape();
}

static LogicalResult refuse(Operation *op) {
  return op->emitOpError("does not fit into the loops of its kernel; give it a kernel of its own");
}

static LogicalResult addOp(NestBuilder &builder, linalg::LinalgOp op, FusedKernelOp kernel,
                           bool isPlain) {
  FailureOr<LinalgReader> reader = LinalgReader::of(op, builder.nest->symbols);
  if (failed(reader))
    return failure();
  if (op == rootOf(kernel)) {
    if (isPlain && reader->kind == LinalgReader::Product)
      reader->kind = LinalgReader::Reduction;
    builder.start(*reader);
  } else if (llvm::is_contained(kernel.getYielded(), reader->result())) {
    Node *read = builder.placeToStore(*reader);
    if (!read)
      return refuse(op);
    builder.store(*reader, *read);
  } else {
    for (Node *read : builder.readsOf(reader->result())) {
      if (!builder.canCompute(*reader, *read))
        return refuse(op);
      builder.compute(*reader, *read);
    }
  }
  return success();
}

static LogicalResult verifyMemory(FusedKernelOp kernel, const LoopNest &nest, bool mayWiden) {
  if (nest.product && !mayWiden && llvm::any_of(nest.product->operands, [](Node *factor) {
        return factor->kind == Node::Apply;
      }))
    return kernel.emitOpError(
        "widens a factor as only a device can, so it needs --lt-choose-tiles");
  auto isInput = [&](Value tensor) {
    return isa<BlockArgument>(tensor) && !llvm::is_contained(kernel.getDestinations(), tensor);
  };
  if (!llvm::all_of(nest.order,
                    [&](Node *node) { return node->kind != Node::Load || isInput(node->source); }))
    return kernel.emitOpError("can gather from its inputs, and multiply them, but no other tensor");
  if (nest.stores.size() != kernel.getNumResults())
    return kernel.emitOpError(
        "must yield distinct results of linalg ops, with that of its last op first");
  Operation *root = rootOf(kernel);
  if (isUpdate(root) && originOf(root->getOperand(1)) != kernel.getDestinations()[0])
    return root->emitOpError("must update its kernel's first destination");
  return success();
}

static LogicalResult addOps(NestBuilder &builder, FusedKernelOp kernel, bool isPlain) {
  Operation *root = rootOf(kernel);
  if (!root || (!isUpdate(root) && !isa<linalg::LinalgOp>(root)))
    return kernel.emitOpError("must yield the result of a linalg op or of an update first");
  for (Operation &op : llvm::reverse(kernel.front().without_terminator())) {
    if (op.getNumRegions() != 0 && !isa<linalg::LinalgOp>(op))
      return refuse(&op);
    if (!hasTensors(&op) || isa<tensor::EmptyOp>(op))
      continue;
    if (root->isBeforeInBlock(&op))
      return refuse(&op);
    if (auto reshape = dyn_cast<TensorReshapeOp>(op)) {
      if (!statesSizes(reshape))
        builder.seeThrough(reshape);
    } else if (&op == root && isUpdate(root)) {
      builder.startUpdate(root);
    } else if (!isa<linalg::LinalgOp>(op)) {
      return refuse(&op);
    } else if (failed(addOp(builder, llvm::cast<linalg::LinalgOp>(op), kernel, isPlain))) {
      return failure();
    }
  }
  return success();
}

std::unique_ptr<LoopNest> readLoopNest(FusedKernelOp kernel, Symbols &symbols, bool isPlain,
                                       bool mayWiden) {
  NestBuilder builder(symbols);
  if (failed(addOps(builder, kernel, isPlain)))
    return nullptr;
  builder.nest->finish();
  return failed(verifyMemory(kernel, *builder.nest, mayWiden)) ? nullptr : std::move(builder.nest);
}

} // namespace piton::kernel
