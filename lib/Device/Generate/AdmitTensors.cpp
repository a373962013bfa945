// Refuses the ops on tensors that have no `lt` kernel, and rewrites others so that they do.
//
//   %sum = tensor.extract %total[]              %mean = linalg.generic {
//   %q = arith.divf %sum, %n             =>       %sum = tensor.extract %total[]
//   %mean = tensor.from_elements %q               linalg.yield arith.divf %sum, %n }

#include "Area.h"
#include "Formulas.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/LoopNest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/RegionUtils.h"

namespace piton::device {

#define GEN_PASS_DEF_ADMITTENSORSPASS
#include "piton/Device/Passes.h.inc"

//===--- Refusing ---===//

static InFlightDiagnostic refuse(Operation *op) {
  return emitError(op->getLoc()) << "'" << sourceOpName(namedLocation(op))
                                 << "' op has no kernel yet";
}

static bool isElement(Type type) { return isVectorElement(type) || type.isSignlessInteger(64); }

static bool hasKernel(Operation *op) {
  if (op->getParentOfType<linalg::LinalgOp>())
    return op->getNumRegions() == 0 &&
           !isa<GuardOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp, math::CtPopOp>(op);
  if (isa<ArgMaxPoolOp, AddSliceOp>(op))
    return isVectorElement(getElementTypeOrSelf(op->getResult(0))) &&
           !getElementTypeOrSelf(op->getResult(0)).isInteger(1);
  if (isa<linalg::GenericOp, linalg::FillOp>(op))
    return !op->hasAttr(kInOrderAttr);
  if (op->getNumRegions() != 0)
    return !op->walk([](Operation *inner) {
                return WalkResult(failure(hasTensors(inner)));
              }).wasInterrupted();
  return isa<TensorReshapeOp, PadOp, TensorScatterOp, RunBlocksOp, GuardOp, func::CallOp,
             func::ReturnOp, tensor::EmptyOp, tensor::DimOp, tensor::ExtractOp,
             tensor::FromElementsOp, tensor::InsertSliceOp>(op) ||
         isa<arith::ArithDialect, math::MathDialect, scf::SCFDialect>(op->getDialect());
}

static LogicalResult admit(Operation *op) {
  bool isInKernel = isa<linalg::LinalgOp, PadOp, AddSliceOp, TensorScatterOp, ArgMaxPoolOp,
                        tensor::InsertSliceOp, UnrealizedConversionCastOp>(op) ||
                    op->getParentOfType<linalg::GenericOp>();
  for (Type type : llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes())) {
    Type element = getElementTypeOrSelf(type);
    if (isInKernel && (isa<TensorType>(type) ? !isElement(element) : element.isF64())) {
      InFlightDiagnostic error = refuse(op) << " for " << element;
      error.attachNote() << "use f32, f16, bf16, i32, i64 or i1";
      return error;
    }
  }
  if (hasKernel(op))
    return success();
  InFlightDiagnostic error = refuse(op);
  error.attachNote() << "docs/generating.md lists the ops that have one";
  return error;
}

static LogicalResult admitFunction(func::FuncOp function) {
  auto check = [](Operation *op) { return WalkResult(admit(op)); };
  if (function.getBody().walk<WalkOrder::PreOrder>(check).wasInterrupted())
    return failure();
  auto written = function->getAttrOfType<TypeAttr>(kSignatureAttr);
  if (written && written.getValue() != function.getFunctionType())
    return function.emitOpError(
        "has no kernel yet for its types; use dense tensors of f32, f16, bf16, i32, i64 or i1");
  return success();
}

//===--- Scalars ---===//

/// Whether a scalar is computed from an element of a tensor, by ops that may move.
static bool readsTensor(Value scalar, DenseMap<Value, bool> &known) {
  Operation *op = scalar.getDefiningOp();
  if (!op || op->getNumRegions() != 0 || hasTensors(op))
    return isa_and_present<tensor::ExtractOp>(op);
  if (!known.contains(scalar)) {
    bool reads = isMemoryEffectFree(op) &&
                 llvm::any_of(op->getOperands(), [&](Value x) { return readsTensor(x, known); });
    known[scalar] = reads;
  }
  return known.at(scalar);
}

static void sinkScalars(linalg::GenericOp op, bool sinksIndices) {
  DenseMap<Value, bool> known;
  IRMapping copies;
  OpBuilder builder = OpBuilder::atBlockBegin(op.getBody());
  std::function<void(Value)> copy = [&](Value scalar) {
    if (copies.contains(scalar) || isa<TensorType>(scalar.getType()) || !readsTensor(scalar, known))
      return;
    llvm::for_each(scalar.getDefiningOp()->getOperands(), copy);
    builder.clone(*scalar.getDefiningOp(), copies);
  };
  SetVector<Value> used;
  getUsedValuesDefinedAbove(op.getRegion(), used);
  for (Value scalar : used) {
    // An index that a launch is given keeps a load's rows whole.
    if (!sinksIndices && (scalar.getType().isIndex() || scalar.getType().isInteger(64)))
      continue;
    copy(scalar);
    replaceAllUsesInRegionWith(scalar, copies.lookupOrDefault(scalar), op.getRegion());
  }
}

/// For a tensor whose elements are all one scalar.
static void computeInKernel(Operation *op) {
  DenseMap<Value, bool> known;
  Value scalar = op->getOperand(0), tensor = op->getResult(0);
  if (!readsTensor(scalar, known) || scalar.getType() != getElementTypeOrSelf(tensor))
    return;
  Emitter e(op);
  int64_t rank = rankOf(tensor);
  Value empty = createEmpty(e, tensor.getType(), sizesOf(e, tensor));
  auto generic = linalg::GenericOp::create(
      e, tensor.getType(), ValueRange(), empty, e.getMultiDimIdentityMap(rank),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange) { linalg::YieldOp::create(e, scalar); });
  sinkScalars(generic, true);
  op->replaceAllUsesWith(generic);
  op->erase();
}

//===--- Borders ---===//

static Value insertAt(Emitter &e, Value part, Value whole, ArrayRef<Expr> starts) {
  SmallVector<OpFoldResult> offsets, steps(starts.size(), e.getIndexAttr(1));
  for (const Expr &start : starts)
    offsets.push_back(e.index(start));
  return tensor::InsertSliceOp::create(e, part, whole, offsets, mixedSizesOf(e, part), steps);
}

/// On each axis, the border is what lies before and after the source, within the source's range on
/// the earlier axes.
static void fillBorderBySlices(PadOp pad) {
  Emitter e(pad);
  Exprs inner = sizesOf(e, pad.getSource()), sizes = sizesOf(e, pad), starts(sizes.size(), 0);
  Value whole = pad.getDest();
  for (size_t axis : llvm::seq(sizes.size())) {
    // An empty source may start anywhere.
    Expr room = sizes[axis],
         first = pad.getStarts()[axis] == 0 ? Expr(0) : min(pad.getStarts()[axis], room);
    Expr end = first + inner[axis];
    for (auto [from, length] : {std::pair(Expr(0), first), std::pair(end, room - end)}) {
      std::tie(starts[axis], sizes[axis]) = std::pair(from, length);
      if (countOf(sizes).is(0))
        continue;
      auto shape = llvm::map_to_vector(
          sizes, [](const Expr &size) { return size.constant().value_or(ShapedType::kDynamic); });
      Value empty = createEmpty(e, pad.getType().clone(shape), sizes);
      whole = insertAt(e, linalg::FillOp::create(e, pad.getBorder(), empty).getResult(0), whole,
                       starts);
    }
    std::tie(starts[axis], sizes[axis]) = std::pair(first, inner[axis]);
  }
  pad.replaceAllUsesWith(insertAt(e, pad.getSource(), whole, starts));
  pad.erase();
}

/// `nd` multiplies 16-bit floats in `f32`. The device widens them itself, so they need no copy.
static void markIfWidening(linalg::GenericOp op) {
  auto widening = dyn_cast<arith::ExtFOp>(op.getBody()->front());
  if (widening && isa<BlockArgument>(widening.getIn()) &&
      widening->getNextNode() == op.getBody()->getTerminator())
    op->setAttr(kernel::kWidensFactorAttr, UnitAttr::get(op.getContext()));
}

static LogicalResult prepareFunction(func::FuncOp function) {
  eraseDeadOps(function);
  llvm::for_each(opsIn<PadOp>(function), fillBorderBySlices);
  for (auto op : opsIn<linalg::GenericOp>(function))
    sinkScalars(op, false);
  for (Operation *op : opsIn<Operation *>(function))
    if (isa<linalg::FillOp>(op) || (isa<tensor::FromElementsOp>(op) && op->getNumOperands() == 1))
      computeInKernel(op);
  if (failed(admitFunction(function)))
    return failure();
  for (Operation *op : opsIn<Operation *>(function))
    if (op->getParentOfType<linalg::GenericOp>())
      expandFormula(op);
  eraseDeadOps(function);
  function.walk(markIfWidening);
  return success();
}

namespace {

struct AdmitTensors : impl::AdmitTensorsPassBase<AdmitTensors> {
  void runOnOperation() override {
    auto isOfNd = [](Operation *op) { return isa<nd::NdDialect>(op->getDialect()); };
    if (failed(requireEarlierPass(getOperation(), "convert-nd-to-linalg", isOfNd)))
      return signalPassFailure();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (nd::usesTensors(function) && failed(prepareFunction(function)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace piton::device
