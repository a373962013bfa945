// Small ways to build and to recognise `linalg.generic`s.

#include "Generics.h"
#include "LinalgReader.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::kernel {

void replace(Operation *op, Value replacement) {
  Value result = op->getResult(0);
  if (result.getType() != replacement.getType()) {
    Emitter e(op);
    replacement = createReshape(e, replacement, result.getType(), sizesOf(e, result));
  }
  result.replaceAllUsesWith(replacement);
  op->erase();
}

//===--- Building ---===//

RankedTensorType tensorType(Type element, ArrayRef<Expr> sizes) {
  auto shape = llvm::map_to_vector(sizes, [](const Expr &size) {
    return size.constant() >= 0 ? *size.constant() : ShapedType::kDynamic;
  });
  return RankedTensorType::get(shape, element);
}

Value emptyOf(Emitter &e, Type element, ArrayRef<Expr> sizes) {
  return createEmpty(e, tensorType(element, sizes), sizes);
}

Value emptyLike(Emitter &e, Value tensor) {
  return createEmpty(e, tensor.getType(), sizesOf(e, tensor));
}

Value filled(Emitter &e, Value scalar, ArrayRef<Expr> sizes) {
  return linalg::FillOp::create(e, scalar, emptyOf(e, scalar.getType(), sizes)).getResult(0);
}

Value reshaped(Emitter &e, Value tensor, ArrayRef<Expr> sizes) {
  return createReshape(e, tensor, tensorType(getElementTypeOrSelf(tensor), sizes), sizes);
}

Value copied(Emitter &e, Value tensor, AffineMap map, Value empty) {
  return buildGeneric(e, tensor, empty, {map, e.getMultiDimIdentityMap(rankOf(empty))},
                      [](ArrayRef<Expr> in) { return in[0]; })
      .getResult(0);
}

Value transposed(Emitter &e, Value tensor, ArrayRef<int64_t> order) {
  SmallVector<Expr> sizes = applyPermutation(ArrayRef(sizesOf(e, tensor)), order);
  if (Value scalar = uniformValueOf(e, tensor))
    return filled(e, scalar, sizes);
  Value empty = emptyOf(e, getElementTypeOrSelf(tensor), sizes);
  if (tensor.getDefiningOp<tensor::EmptyOp>())
    return empty;
  AffineMap map = AffineMap::getPermutationMap(invertPermutationVector(order), e.getContext());
  return copied(e, tensor, map, empty);
}

linalg::GenericOp buildGeneric(Emitter &e, ValueRange inputs, Value init, ArrayRef<AffineMap> maps,
                               ElementBody body) {
  auto iterators = llvm::map_to_vector(llvm::seq(maps.back().getNumDims()), [&](unsigned loop) {
    return maps.back().isFunctionOfDim(loop) ? utils::IteratorType::parallel
                                             : utils::IteratorType::reduction;
  });
  return linalg::GenericOp::create(
      e, init.getType(), inputs, init, maps, iterators,
      [&](OpBuilder &, Location, ValueRange arguments) {
        Exprs elements = llvm::map_to_vector<4>(arguments, [&](Value one) { return e(one); });
        linalg::YieldOp::create(e, e.value(body(elements), getElementTypeOrSelf(init)));
      });
}

Value mapElements(Emitter &e, ValueRange inputs, Type element, ElementBody body) {
  SmallVector<AffineMap> maps(inputs.size() + 1, e.getMultiDimIdentityMap(rankOf(inputs[0])));
  return buildGeneric(e, inputs, emptyOf(e, element, sizesOf(e, inputs[0])), maps, body)
      .getResult(0);
}

//===--- Recognising ---===//

bool isRegular(linalg::GenericOp op) {
  return op && !worksInOrder(op) && LinalgReader::whyUnknown(op).empty();
}

bool hasWindows(AffineMap map) {
  return llvm::any_of(map.getResults(), [&](AffineExpr index) {
    return llvm::count_if(llvm::seq(map.getNumDims()),
                          [&](unsigned loop) { return index.isFunctionOfDim(loop); }) > 1;
  });
}

bool isTranspose(Operation *op) {
  auto generic = dyn_cast_if_present<linalg::GenericOp>(op);
  return generic && generic.getNumOperands() == 2 &&
         generic.getBody()->getOperations().size() == 1 &&
         generic.getBody()->back().getOperand(0) == generic.getBody()->getArgument(0) &&
         llvm::all_of(generic.getIndexingMapsArray(),
                      [](AffineMap map) { return map.isPermutation(); }) &&
         !generic.isScalar(generic.getDpsInputOperand(0)) && isRegular(generic);
}

bool isSumOfProducts(linalg::GenericOp op) {
  Block &body = *op.getBody();
  if (op.getNumReductionLoops() == 0 || op.getNumDpsInputs() != 2 ||
      body.getOperations().size() != 3)
    return false;
  std::optional<Combiner> sum = Combiner::of(op);
  Operation &product = body.front();
  return sum && sum->kind == vector::CombiningKind::ADD && sum->term.getDefiningOp() == &product &&
         !sum->term.getType().isInteger(1) && isa<arith::MulFOp, arith::MulIOp, DotOp>(product) &&
         llvm::all_of(op.getInputs().getTypes(), llvm::IsaPred<TensorType>) &&
         llvm::all_of(op.getRegionInputArgs(), [&](Value input) {
           return llvm::is_contained(product.getOperands(), input);
         });
}

Value uniformValueOf(Emitter &e, Value tensor) {
  Value origin = originOf(tensor);
  Type element = getElementTypeOrSelf(tensor);
  if (SplatElementsAttr splat; matchPattern(origin, m_Constant(&splat)))
    return arith::ConstantOp::materialize(e, splat.getSplatValue<Attribute>(), element, e.getLoc());
  if (auto fill = origin.getDefiningOp<linalg::FillOp>())
    return fill.getInputs()[0].getType() == element ? fill.getInputs()[0] : Value();
  auto op = origin.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumReductionLoops() != 0 || !isRegular(op))
    return {};
  Value yielded = op.getBody()->back().getOperand(0);
  if (yielded.getParentBlock() != op.getBody())
    return yielded;
  return matchPattern(yielded, m_Constant()) ? e.clone(*yielded.getDefiningOp())->getResult(0)
                                             : Value();
}

} // namespace piton::kernel
