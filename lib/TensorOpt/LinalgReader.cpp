// Decides what kind of op a `linalg` op is, and refuses one whose form it does not know.

#include "LinalgReader.h"
#include "Generics.h"
#include "PrepareResults.h"
#include "piton/Codegen/Costs.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

namespace piton::kernel {

using vector::CombiningKind;

std::optional<Combiner> Combiner::of(linalg::LinalgOp reduction) {
  SmallVector<Operation *> ops;
  Value term = matchReduction(reduction.getRegionOutputArgs(), 0, ops);
  if (!term || ops.size() != 1)
    return std::nullopt;
  std::optional<CombiningKind> kind = linalg::getCombinerOpKind(ops[0]);
  std::optional<TypedAttr> identity = arith::getNeutralElement(ops[0]);
  // The identity of these two is NaN, which loops over lanes do not start from.
  if (!kind || !identity || kind == CombiningKind::MAXNUMF || kind == CombiningKind::MINNUMF)
    return std::nullopt;
  return Combiner{ops[0], *kind, *identity, term};
}

bool Combiner::isIdentity(Value start) const {
  auto fill = start.getDefiningOp<linalg::FillOp>();
  Attribute value;
  return fill && matchPattern(fill.getInputs()[0], m_Constant(&value)) && value == identity;
}

FailureOr<LinalgReader> LinalgReader::of(linalg::LinalgOp op, Symbols &symbols) {
  if (!isa<linalg::GenericOp, linalg::FillOp>(op))
    return op.emitOpError("needs --piton-prepare-linalg first, to become a linalg.generic");
  LinalgReader reader(op, symbols);
  if (StringRef unknown = reader.read(); !unknown.empty())
    return op.emitOpError(unknown) << ", so it needs --piton-prepare-linalg first";
  reader.classify();
  return reader;
}

StringRef LinalgReader::whyUnknown(linalg::GenericOp op) {
  Symbols symbols;
  return LinalgReader(op, symbols).read();
}

StringRef LinalgReader::read() {
  for (auto step : {&LinalgReader::readLoops, &LinalgReader::readBody, &LinalgReader::readResult})
    if (StringRef unknown = (this->*step)(); !unknown.empty())
      return unknown;
  return "";
}

//===--- What it does ---===//

static bool isElement(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (type.isSignlessInteger() &&
          llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type.getIntOrFloatBitWidth()));
}

StringRef LinalgReader::readLoops() {
  auto structured = llvm::cast<linalg::LinalgOp>(op);
  if (!structured.hasPureTensorSemantics() || op->getNumResults() != 1)
    return "does not give exactly one tensor";
  maps = structured.getIndexingMapsArray();
  loopSizes.resize(structured.getNumLoops());
  for (auto [operand, map] : llvm::zip_equal(op->getOperands(), maps)) {
    if (!isa<TensorType>(operand.getType()))
      continue;
    if (!isElement(getElementTypeOrSelf(operand)))
      return "has a tensor of an unknown element type";
    if (!piton::isLinear(map))
      return "has an index that is not linear in its loops";
    takesFlatIndex &= map.isIdentity();
    for (auto [size, index] : llvm::zip_equal(symbols->shapeOf(operand), map.getResults()))
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        loopSizes[loop.getPosition()] = size;
  }
  takesFlatIndex &= !structured.hasIndexSemantics();

  if (!hasPlainResult(structured))
    return "does not have one axis of its result for each parallel loop";
  for (auto [iterator, size] : llvm::zip_equal(structured.getIteratorTypesArray(), loopSizes)) {
    bool reduces = iterator == utils::IteratorType::reduction;
    isReduced.push_back(reduces);
    if (reduces)
      reducedSizes.push_back(size);
    reducesLastAxis = size == 1 ? reducesLastAxis : reduces;
  }
  return "";
}

bool LinalgReader::isLinear(Value value) const {
  return value.getParentBlock() == body ? linearValues.contains(value) : isWord(value);
}

bool LinalgReader::isGather(tensor::ExtractOp extract) const {
  return !llvm::all_of(extract.getIndices(), [&](Value index) { return isLinear(index); });
}

void LinalgReader::noteIfLinear(Operation &scalar) {
  if (!isa<linalg::IndexOp, arith::ConstantOp, arith::IndexCastOp, arith::AddIOp, arith::SubIOp,
           arith::MulIOp>(scalar) ||
      !isWord(scalar.getResult(0)) ||
      !llvm::all_of(scalar.getOperands(), [&](Value operand) { return isLinear(operand); }))
    return;
  int64_t varying = llvm::count_if(scalar.getOperands(),
                                   [&](Value operand) { return linearValues.lookup(operand); });
  if (varying < 2 || !isa<arith::MulIOp>(scalar))
    linearValues[scalar.getResult(0)] = varying > 0 || isa<linalg::IndexOp>(scalar);
}

tensor::ExtractOp conditionalReadIn(Operation *op) {
  auto choice = dyn_cast<scf::IfOp>(op);
  if (!choice || choice.getNumResults() != 1 || choice.thenBlock()->getOperations().size() != 2 ||
      choice.elseBlock()->getOperations().size() != 1)
    return nullptr;
  auto extract = dyn_cast<tensor::ExtractOp>(choice.thenBlock()->front());
  return extract && choice.thenYield().getOperand(0) == extract && isElement(extract.getType())
             ? extract
             : nullptr;
}

static bool isKnownScalarOp(Operation &op) {
  if (op.getNumResults() != 1 || !(isElement(op.getResult(0).getType()) || isWord(op.getResult(0))))
    return false;
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
    return isa<arith::IndexCastOp>(op) && isWord(op.getOperand(0)) && isWord(op.getResult(0));
  // LLVM has no form of it with a vector of exponents.
  if (isa<math::FPowIOp, math::IPowIOp>(op))
    return false;
  return isa<linalg::IndexOp, tensor::ExtractOp, DotOp>(op) || conditionalReadIn(&op) ||
         isa<arith::ArithDialect, math::MathDialect>(op.getDialect());
}

StringRef LinalgReader::readBody() {
  body = &op->getRegion(0).front();
  for (Operation &scalar : body->without_terminator()) {
    if (!isKnownScalarOp(scalar))
      return "has more than scalar arithmetic in its body";
    noteIfLinear(scalar);
    auto extract = dyn_cast<tensor::ExtractOp>(scalar);
    if (extract && !isElement(extract.getType()))
      return "has a tensor of an unknown element type";
    bool isFree = extract ? !isGather(extract)
                          : isa<arith::ConstantOp>(scalar) || isLinear(scalar.getResult(0));
    cost += isFree ? 0 : std::max<int64_t>(costOf(&scalar), 1);
  }
  return "";
}

StringRef LinalgReader::readResult() {
  if (reducedSizes.empty()) {
    term = body->getTerminator()->getOperand(0);
    return body->getArguments().back().use_empty() ? "" : "reads its outs";
  }
  std::optional<Combiner> found = Combiner::of(llvm::cast<linalg::LinalgOp>(op));
  if (!found)
    return "reduces with an unknown combiner";
  term = found->term;
  combiner = found->kind;
  return found->isIdentity(op->getOperands().back()) ? "" : "does not start from its identity";
}

//===--- How it is best computed ---===//

/// Whether it multiplies matrices that are no mere vectors, and has the columns last. The left one
/// may be the windows of a convolution.
bool LinalgReader::findFactors() {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  AffineMap result = maps.back();
  if (!generic || !isSumOfProducts(generic) || result.getNumResults() < 2)
    return false;
  unsigned columns = result.getDimPosition(result.getNumResults() - 1);
  leftFactor = maps[0].isFunctionOfDim(columns) ? 1 : 0;
  AffineMap left = maps[leftFactor], right = maps[1 - leftFactor];
  if (left.isFunctionOfDim(columns) || !right.isFunctionOfDim(columns) || hasWindows(right))
    return false;
  // The two sides of a `piton.dot` differ.
  if (isa<DotOp>(body->front()) && body->front().getOperand(0) != body->getArgument(leftFactor))
    return false;
  for (auto [loop, reduces] : llvm::enumerate(isReduced))
    if (reduces && !(left.isFunctionOfDim(loop) && right.isFunctionOfDim(loop)))
      return false;
  Polynomial rows = 1;
  for (unsigned axis : llvm::seq(result.getNumResults() - 1)) {
    unsigned loop = result.getDimPosition(axis);
    bool isRow = !right.isFunctionOfDim(loop);
    (isRow ? rowAxes : batchAxes).push_back(axis);
    rows = isRow ? rows * loopSizes[loop] : rows;
  }
  // A product with a vector is bound by memory, and gains nothing from tiles.
  return rows != 1 && loopSizes[columns] != 1 && symbols->countOf(this->result()) != 0;
}

void LinalgReader::classify() {
  if (reducedSizes.empty()) {
    kind = cost == 0 ? View : Map;
    auto argument = dyn_cast<BlockArgument>(term);
    bool isInput = argument && argument.getOwner() == body &&
                   isa<TensorType>(op->getOperand(argument.getArgNumber()).getType());
    copiesElements = kind == View && term.getParentBlock() == body &&
                     (isInput || term.getDefiningOp<tensor::ExtractOp>());
    if (op->hasAttr(kWidensFactorAttr) && term.getDefiningOp<arith::ExtFOp>() &&
        body->getOperations().size() == 2)
      std::tie(kind, copiesElements) = std::pair(View, true);
    return;
  }

  // A short reduction is written out, so that vectors run across its results. Along the last axis,
  // that needs loads with a stride.
  std::optional<int64_t> count = productOf(reducedSizes).constant();
  bool hasShortStride = isReduced.back() && reducedSizes.back().constant() <= 4 &&
                        reducedSizes.size() > 1 && !isReduced.end()[-2];
  // Neighbouring windows overlap, so vectors run across them whatever the order of the loops.
  bool isProduct = findFactors(), slides = llvm::any_of(maps, hasWindows);
  reducesLastAxis &= !slides;
  int64_t mostUnrolled = slides && !isProduct ? 49 : (reducesLastAxis ? 4 : 9);
  if (count && *count <= std::max<int64_t>(hasShortStride && !isProduct ? 16 : 0, mostUnrolled)) {
    cost *= std::max<int64_t>(*count, 1);
    return;
  }
  kind = isProduct ? Product : Reduction;
  if (auto generic = dyn_cast<linalg::GenericOp>(op);
      isSumOfProducts(generic) && rankOf(result()) >= 2 && !slides)
    reducesLastAxis = false;
}

} // namespace piton::kernel
