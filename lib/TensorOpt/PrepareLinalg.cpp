// Brings `linalg` and `tensor` ops into the few forms that kernels are made of.
//
//   %y = linalg.matmul ins(%a, %b) outs(%c)   =>   %zeros = linalg.fill ins(%zero) outs(%empty)
//                                                  %ab = linalg.generic ins(%a, %b) outs(%zeros)
//                                                  %y = linalg.generic add ins(%c, %ab) ...

#include "Generics.h"
#include "LinalgReader.h"
#include "PrepareResults.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Passes.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/IRMapping.h"

namespace piton {
#define GEN_PASS_DEF_PREPARELINALGPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

//===--- Shapes ---===//

static Exprs numbersOf(Emitter &e, ArrayRef<OpFoldResult> numbers) {
  return llvm::map_to_vector<4>(numbers, [&](OpFoldResult number) { return numberOf(e, number); });
}

static void replaceByReshape(Emitter &e, Operation *op, ArrayRef<Expr> sizes) {
  replace(op, createReshape(e, op->getOperand(0), op->getResult(0).getType(), sizes));
}

static void prepareReshape(Operation *op) {
  Emitter e(op);
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    replaceByReshape(e, op, numbersOf(e, expand.getMixedOutputShape()));
  } else if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    Exprs sizes = sizesOf(e, collapse.getSrc());
    replaceByReshape(
        e, op, llvm::map_to_vector(collapse.getReassociationIndices(), [&](ArrayRef<int64_t> axes) {
          return countOf(ArrayRef(sizes).slice(axes.front(), axes.size()));
        }));
  } else {
    replaceByReshape(e, op, sizesOf(e, op->getOperand(0)));
  }
}

/// A slice is a view, which fuses into whatever reads it.
static linalg::GenericOp readAsView(tensor::ExtractSliceOp slice) {
  Emitter e(slice);
  Exprs indices = numbersOf(e, slice.getMixedOffsets()),
        steps = numbersOf(e, slice.getMixedStrides()), sizes;
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  for (auto [axis, size] : llvm::enumerate(numbersOf(e, slice.getMixedSizes())))
    if (!dropped[axis])
      sizes.push_back(size);
  auto view = linalg::GenericOp::create(
      e, slice.getType(), ValueRange(), createEmpty(e, slice.getType(), sizes),
      e.getMultiDimIdentityMap(sizes.size()),
      SmallVector<utils::IteratorType>(sizes.size(), utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange) {
        for (auto [loop, axis] : llvm::enumerate(llvm::to_vector((~dropped).set_bits())))
          indices[axis] = indices[axis] + e(linalg::IndexOp::create(e, loop)) * steps[axis];
        auto place =
            llvm::map_to_vector(indices, [&](const Expr &index) { return e.index(index); });
        linalg::YieldOp::create(e, Value(tensor::ExtractOp::create(e, slice.getSource(), place)));
      });
  replace(slice, view.getResult(0));
  return view;
}

static void restoreDroppedAxes(tensor::InsertSliceOp insert) {
  if (rankOf(insert.getSource()) == rankOf(insert))
    return;
  Emitter e(insert);
  Type type = insert.getType().clone(insert.getStaticSizes());
  insert.getSourceMutable().assign(
      createReshape(e, insert.getSource(), type, numbersOf(e, insert.getMixedSizes())));
}

/// One thread may have to fill all of a border, so that must not be much larger than what is
/// inside.
static void readAsPad(tensor::InsertSliceOp insert) {
  constexpr double kMostGrowth = 8;
  std::optional<SmallVector<int64_t>> starts = getConstantIntValues(insert.getMixedOffsets());
  Symbols symbols;
  if (!starts || !areAllConstantIntValue(insert.getMixedStrides(), 1) ||
      symbols.estimate(symbols.countOf(insert.getDest())) >
          kMostGrowth * symbols.estimate(symbols.countOf(insert.getSource())) ||
      !PadOp::fits(insert.getSourceType(), *starts, insert.getType()))
    return;
  Emitter e(insert);
  if (Value border = uniformValueOf(e, insert.getDest()))
    replace(insert,
            PadOp::create(e, insert.getSource(), emptyLike(e, insert.getDest()), border, *starts));
}

/// Asking a tensor for its size must not keep it from being fused away.
static void resolveSize(tensor::DimOp dim) {
  std::optional<int64_t> axis = dim.getConstantIndex();
  auto type = dyn_cast<RankedTensorType>(dim.getSource().getType());
  if (!axis || !type || *axis < 0 || *axis >= type.getRank())
    return;
  if (!type.isDynamicDim(*axis) || destinationOf(dim.getSource()) ||
      !statedSizesOf(dim.getSource()).empty()) {
    Emitter e(dim);
    replace(dim, e.index(sizesOf(e, dim.getSource())[*axis]));
  }
}

//===--- Bodies ---===//

/// The one value that a tensor's elements have, if it is known ahead of an op that reads it.
static Value scalarFor(Emitter &e, Value tensor) {
  Value origin = originOf(tensor);
  auto type = dyn_cast<RankedTensorType>(origin.getType());
  if (SplatElementsAttr splat; matchPattern(origin, m_Constant(&splat)))
    return arith::ConstantOp::materialize(e, splat.getSplatValue<Attribute>(),
                                          type.getElementType(), e.getLoc());
  // What a `linalg` op gives may yet be computed in the same kernel.
  if (!type || !type.hasStaticShape() || type.getNumElements() != 1 ||
      origin.getDefiningOp<linalg::LinalgOp>())
    return {};
  return e.createOrFold<tensor::ExtractOp>(origin, SmallVector<Value>(type.getRank(), e.index(0)));
}

static void hoistScalars(linalg::GenericOp op) {
  Emitter e(op);
  for (OpOperand *input : op.getDpsInputOperands())
    if (Value scalar = op.isScalar(input) ? input->get() : scalarFor(e, input->get()))
      op.getMatchingBlockArgument(input).replaceAllUsesWith(scalar);
  for (auto extract : llvm::make_early_inc_range(op.getBody()->getOps<tensor::ExtractOp>()))
    if (extract.getTensor().getParentBlock() != op.getBody())
      if (Value scalar = scalarFor(e, extract.getTensor()))
        replace(extract, scalar);
}

/// Kernels take an `index` for an `i64`, so a change of width is said apart from that.
static void separateWidthFromCast(Operation *cast) {
  Value from = cast->getOperand(0), to = cast->getResult(0);
  if (isa<arith::IndexCastOp>(cast) && isWord(from) && isWord(to))
    return;
  Emitter e(cast);
  Type word = e.getI64Type();
  if (from.getType().isIndex()) {
    Value wide = arith::IndexCastOp::create(e, word, from);
    return replace(cast, isWord(to) ? wide : arith::TruncIOp::create(e, to.getType(), wide));
  }
  if (!isWord(from))
    from = isa<arith::IndexCastOp>(cast) ? Value(arith::ExtSIOp::create(e, word, from))
                                         : arith::ExtUIOp::create(e, word, from);
  replace(cast, arith::IndexCastOp::create(e, to.getType(), from));
}

/// Exporters compare with a Python number in f64, which takes twice the registers.
static void narrowComparison(arith::CmpFOp comparison) {
  auto widened = comparison.getLhs().getDefiningOp<arith::ExtFOp>();
  APFloat number(0.0);
  if (!widened || !widened.getIn().getType().isF32() ||
      !matchPattern(comparison.getRhs(), m_ConstantFloat(&number)))
    return;
  bool isInexact = false;
  number.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &isInexact);
  Emitter e(comparison);
  if (!isInexact)
    comparison->setOperands(
        {widened.getIn(), arith::ConstantFloatOp::create(e, e.getF32Type(), number)});
}

/// An input stays if it alone gives the size of a loop.
static void dropUnusedParts(linalg::GenericOp op) {
  for (Operation &scalar : llvm::make_early_inc_range(llvm::reverse(*op.getBody())))
    if (isOpTriviallyDead(&scalar))
      scalar.erase();
  for (unsigned input : llvm::reverse(llvm::seq<unsigned>(op.getNumDpsInputs()))) {
    SmallVector<AffineMap> maps = op.getIndexingMapsArray();
    maps.erase(maps.begin() + input);
    if (!op.getBody()->getArgument(input).use_empty() ||
        !inversePermutation(concatAffineMaps(maps, op.getContext())))
      continue;
    op.getInputsMutable().erase(input);
    op.getBody()->eraseArgument(input);
    op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  }
}

//===--- Outs ---===//

static void readOutsAsInput(linalg::GenericOp op) {
  Emitter e(op);
  Value init = op.getOutputs()[0], old = op.getBody()->getArguments().back();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.push_back(AffineMap(maps.back()));
  old.replaceAllUsesWith(
      op.getBody()->insertArgument(op.getNumDpsInputs(), old.getType(), old.getLoc()));
  op.getInputsMutable().append(init);
  op.getOutputsMutable().assign(emptyLike(e, init));
  op.setIndexingMapsAttr(e.getAffineMapArrayAttr(maps));
}

static void startFromIdentity(linalg::GenericOp op, const Combiner &combiner) {
  Emitter e(op);
  Value start = op.getOutputs()[0], empty = emptyLike(e, start), reduced = op.getResult(0);
  op.getOutputsMutable().assign(
      linalg::FillOp::create(e, Value(arith::ConstantOp::create(e, combiner.identity)), empty)
          .getResult(0));
  e.setInsertionPointAfter(op);
  int64_t rank = rankOf(start);
  auto joined = linalg::GenericOp::create(
      e, start.getType(), ValueRange{start, reduced}, empty,
      SmallVector<AffineMap>(3, e.getMultiDimIdentityMap(rank)),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange elements) {
        Operation *join = e.clone(*combiner.op);
        join->setOperands(elements.take_front(2));
        linalg::YieldOp::create(e, join->getResult(0));
      });
  reduced.replaceAllUsesExcept(joined.getResult(0), joined);
  hoistScalars(joined);
  dropUnusedParts(joined);
}

namespace {

struct PrepareLinalg : piton::impl::PrepareLinalgPassBase<PrepareLinalg> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(requireDenseTensors(getOperation())))
      return signalPassFailure();
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      for (Operation *op : opsIn<Operation *>(function))
        prepare(op);
      llvm::for_each(opsIn<tensor::DimOp>(function), resolveSize);
    }
  }

  void prepare(Operation *op) {
    if (isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::CastOp>(op))
      return prepareReshape(op);
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(op)) {
      restoreDroppedAxes(insert);
      return readAsPad(insert);
    }
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
      return prepareGeneric(readAsView(slice));
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!structured || isa<linalg::FillOp>(op) || !structured.hasPureTensorSemantics())
      return;
    op->setLoc(namedLocation(op));
    op->removeAttr(kWidensFactorAttr);
    IRRewriter rewriter(op);
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!generic)
      generic = linalg::generalizeNamedOp(rewriter, structured).value_or(nullptr);
    if (generic && !worksInOrder(generic))
      for (linalg::GenericOp single : splitResults(generic))
        prepareGeneric(single);
  }

  void prepareGeneric(linalg::GenericOp op) {
    for (Operation &scalar : llvm::make_early_inc_range(*op.getBody()))
      if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(scalar) &&
          !isa<VectorType>(scalar.getResultTypes()[0]))
        separateWidthFromCast(&scalar);
    llvm::for_each(op.getBody()->getOps<arith::CmpFOp>(), narrowComparison);
    if (op.getNumResults() == 1)
      dropKeptAxes(op);
    if (hasPlainResult(op) && isMemoryEffectFree(op))
      prepareOuts(op);
    hoistScalars(op);
    dropUnusedParts(op);
    if (StringRef unknown = LinalgReader::whyUnknown(op); !unknown.empty()) {
      explain(op.getLoc(), (unknown + ", so it runs one element at a time").str());
      op->setAttr(kInOrderAttr, UnitAttr::get(op.getContext()));
    }
  }

  void prepareOuts(linalg::GenericOp op) {
    if (op.getNumReductionLoops() == 0 && !op.getBody()->getArguments().back().use_empty()) {
      explain(op.getLoc(), "reads its outs, so they become an input, which can be fused");
      readOutsAsInput(op);
    } else if (op.getNumReductionLoops() != 0) {
      std::optional<Combiner> combiner = Combiner::of(op);
      if (!combiner || combiner->isIdentity(op.getOutputs()[0]))
        return;
      explain(
          op.getLoc(),
          "does not start from its identity, so its outs are combined with the result afterwards");
      startFromIdentity(op, *combiner);
    }
  }

  void explain(Location location, StringRef reason) {
    if (remarks)
      emitRemark(sourceLine(location)) << "'" << sourceOpName(location) << "' " << reason;
  }
};

} // namespace
} // namespace piton::kernel
