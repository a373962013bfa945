// Builders that the expansions and the guards of upstream's ops share.

#include "Expansions.h"

#include "mlir/Dialect/Affine/Utils.h"

namespace piton::upstream {

Outcome replace(Operation *op, ValueRange replacements) {
  op->replaceAllUsesWith(replacements);
  op->erase();
  return Outcome::Expanded;
}

Outcome refuse(Operation *op, const Twine &reason) {
  op->emitOpError(reason);
  return Outcome::Failed;
}

Exprs numbersOf(Emitter &e, ValueRange values) {
  return llvm::map_to_vector<4>(values, [&](Value value) { return e(value); });
}

SmallVector<Value> indicesOf(Emitter &e, ArrayRef<Expr> numbers) {
  return llvm::map_to_vector(numbers, [&](const Expr &number) { return e.index(number); });
}

Value inTypeOf(Emitter &e, Value model, const Expr &number) {
  return model.getType().isIndex() ? e.index(number) : e.value(number, model.getType());
}

Value mapElements(Emitter &e, ValueRange inputs, Value init, function_ref<Value(ValueRange)> body) {
  int64_t rank = rankOf(init);
  return linalg::GenericOp::create(
             e, init.getType(), inputs, init,
             SmallVector<AffineMap>(inputs.size() + 1, e.getMultiDimIdentityMap(rank)),
             SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
             [&](OpBuilder &, Location, ValueRange elements) {
               linalg::YieldOp::create(e, body(elements));
             })
      .getResult(0);
}

Value generate(Emitter &e, Value init, function_ref<Value(ArrayRef<Expr>)> body) {
  return mapElements(e, {}, init, [&](ValueRange) {
    return body(llvm::map_to_vector(llvm::seq(rankOf(init)), [&](int64_t loop) {
      return e(linalg::IndexOp::create(e, loop));
    }));
  });
}

Value extractAt(Emitter &e, Value tensor, ArrayRef<Expr> indices) {
  return tensor::ExtractOp::create(e, tensor, indicesOf(e, indices));
}

Value createAlongAxis(Emitter &e, StringRef name, ValueRange operands, Type type,
                      IntegerAttr axis) {
  return e
      .OpBuilder::create(e.getLoc(), e.getStringAttr(name), operands, type,
                         e.getNamedAttr("axis", axis))
      ->getResult(0);
}

SmallVector<Value> forEachIndex(Emitter &e, ArrayRef<Expr> shape, ValueRange initial,
                                function_ref<SmallVector<Value>(ValueRange, ValueRange)> body) {
  return scf::buildLoopNest(e, e.getLoc(), SmallVector<Value>(shape.size(), e.index(0)),
                            indicesOf(e, shape), SmallVector<Value>(shape.size(), e.index(1)),
                            initial,
                            [&](OpBuilder &, Location, ValueRange indices, ValueRange carried) {
                              return body(indices, carried);
                            })
      .results;
}

Exprs shapeOf(Emitter &e, Value shaped) {
  if (isa<TensorType>(shaped.getType()))
    return sizesOf(e, shaped);
  if (auto view = shaped.getDefiningOp<memref::SubViewOp>()) {
    Exprs sizes;
    for (auto [axis, size] : llvm::enumerate(view.getMixedSizes()))
      if (!view.getDroppedDims()[axis])
        sizes.push_back(numberOf(e, size));
    return sizes;
  }
  return llvm::map_to_vector<4>(llvm::seq(rankOf(shaped)), [&](int64_t axis) {
    return e(e.createOrFold<memref::DimOp>(shaped, axis));
  });
}

static Expr evaluate(Emitter &e, AffineExpr index, ArrayRef<Expr> loops) {
  return e(affine::expandAffineExpr(e, e.getLoc(), index, indicesOf(e, loops), {}));
}

Value inputAt(Emitter &e, linalg::GenericOp op, OpOperand &input, ArrayRef<Expr> loops) {
  if (op.isScalar(&input))
    return input.get();
  return extractAt(
      e, input.get(),
      llvm::map_to_vector(op.getMatchingIndexingMap(&input).getResults(),
                          [&](AffineExpr index) { return evaluate(e, index, loops); }));
}

} // namespace piton::upstream
