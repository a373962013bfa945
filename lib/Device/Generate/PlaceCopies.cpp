// Turns fused kernels into functions with loops over tiles, and their dispatches into launches.
//
//   piton.kernel @kernel(%x, %out)            func.func @f_kernel(%x: memref, %y: memref) {
//       {local_tiles = ...}                     %queue = lt.queue buffers(2)
//   { linalg.generic exp }              =>      scf.for %row ... {
//                                                 copy in; piton.local_map exp; copy out
//   piton.dispatch @kernel ins(%x)            } }
//                                             nd.launch %x {kernel = @f_kernel, blocks = 8}
//
// NestWriter.cpp writes the loops, and Transfers.cpp the copies. Product.cpp, Scatter.cpp and
// Pool.cpp have the ops with loops of their own.

#include "Tiles.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Iterators.h"

namespace piton::device {

#define GEN_PASS_DEF_PLACECOPIESPASS
#include "piton/Device/Passes.h.inc"

/// An input keeps the name that its function gives it.
static SmallVector<std::string> namesFor(DispatchOp dispatch) {
  SmallVector<std::string> names;
  llvm::StringMap<int> uses;
  for (OpOperand &operand : dispatch->getOpOperands()) {
    Value value = operand.get();
    bool isTensor = isa<TensorType>(value.getType());
    StringRef name = isTensor && isa<BlockArgument>(originOf(value))
                         ? sourceName(originOf(value).getLoc()).ltrim('%')
                         : "";
    if (operand.getOperandNumber() >= dispatch.getInputs().size())
      name = "y";
    else if (name.empty() || llvm::isDigit(name[0]))
      name = isTensor ? "x" : (value.getType().isInteger(64) ? "size" : "scalar");
    int count = ++uses[name];
    names.push_back(count == 1 ? name.str() : (name + Twine(count)).str());
  }
  return names;
}

static Operation *createNdOp(LtBuilder &e, StringRef name, ValueRange operands, TypeRange results,
                             ArrayRef<NamedAttribute> attributes = {}) {
  return e.OpBuilder::create(e.getLoc(), e.getStringAttr(name), operands, results, attributes);
}

static void replaceByLaunch(Operation *op, ValueRange operands, StringRef kernel, int64_t blocks,
                            bool isBlank = false) {
  LtBuilder e(op);
  auto tensors = llvm::map_to_vector(operands, [&](Value operand) -> Value {
    if (isa<TensorType>(operand.getType()))
      return operand;
    Value scalar = e.value(e(operand));
    return tensor::FromElementsOp::create(e, RankedTensorType::get({}, scalar.getType()), scalar);
  });
  NamedAttrList attributes;
  attributes.set("kernel", FlatSymbolRefAttr::get(e.getContext(), kernel));
  attributes.set("blocks", e.getI64IntegerAttr(blocks));
  if (isBlank)
    attributes.set("blank", e.getBoolAttr(true));
  op->replaceAllUsesWith(createNdOp(e, "nd.launch", tensors, op->getResultTypes(), attributes));
  op->erase();
}

static void replaceByLaunch(DispatchOp dispatch, StringRef kernel, int64_t blocks) {
  auto isEmpty = [](Value output) {
    return originOf(output).getDefiningOp<tensor::EmptyOp>() != nullptr;
  };
  bool isBlank = llvm::all_of(dispatch.getOutputs(), isEmpty);
  bool areImplied = isBlank && llvm::all_of(dispatch.getResultTypes(), [](Type type) {
                      return cast<TensorType>(type).hasStaticShape();
                    });
  replaceByLaunch(dispatch, areImplied ? dispatch.getInputs() : dispatch->getOperands(), kernel,
                  blocks, isBlank);
}

/// Fusion finds a kernel's inputs from last to first. This is the order that a reader expects: the
/// function's own arguments, other tensors, scalars, and the outputs.
static SmallVector<int64_t> orderOfOperands(DispatchOp dispatch) {
  auto order = llvm::to_vector(llvm::seq<int64_t>(dispatch->getNumOperands()));
  auto rank = [&](int64_t position) -> int64_t {
    Value value = dispatch->getOperand(position);
    if (!isa<TensorType>(value.getType()))
      return INT64_MAX;
    auto argument = dyn_cast<BlockArgument>(originOf(value));
    return argument ? argument.getArgNumber() : INT32_MAX;
  };
  llvm::stable_sort(MutableArrayRef(order).take_front(dispatch.getInputs().size()),
                    [&](int64_t a, int64_t b) { return rank(a) < rank(b); });
  return order;
}

static void reorderArguments(FusedKernelOp kernel, ArrayRef<int64_t> order) {
  Block &body = kernel.front();
  for (int64_t position : order)
    body.getArgument(position).replaceAllUsesWith(
        body.addArgument(body.getArgument(position).getType(), kernel.getLoc()));
  body.eraseArguments(0, order.size());
  kernel.setFunctionType(
      FunctionType::get(kernel.getContext(), body.getArgumentTypes(), kernel.getResultTypes()));
}

static void replaceByNdReshape(TensorReshapeOp reshape) {
  LtBuilder e(reshape);
  Exprs sizes = sizesOf(e, reshape);
  auto type = RankedTensorType::get(std::ssize(sizes), e.getI64Type());
  Value shape = reshape.getType().hasStaticShape()
                    ? Value(arith::ConstantOp::create(
                          e, DenseIntElementsAttr::get(type, reshape.getType().getShape())))
                    : tensor::FromElementsOp::create(e, type, e.values(sizes));
  reshape->replaceAllUsesWith(
      createNdOp(e, "nd.reshape", {reshape.getInput(), shape}, reshape.getType()));
  reshape.erase();
}

static void replaceByRequire(GuardOp guard) {
  LtBuilder e(guard);
  Message message{guard.getMessage(), guard.getHint()};
  for (Value value : guard.getValues())
    message.arguments.push_back(e(value));
  e.setLoc(guard.getLoc());
  e.require(e(guard.getHolds()), guard.getFault(), message);
  guard.erase();
}

/// Leaves a program such as a user may write.
static void leaveTensorPipeline(func::FuncOp function) {
  for (Operation *op : opsIn<Operation *>(function)) {
    if (auto reshape = dyn_cast<TensorReshapeOp>(op))
      replaceByNdReshape(reshape);
    else if (auto guard = dyn_cast<GuardOp>(op))
      replaceByRequire(guard);
    else if (auto run = dyn_cast<RunBlocksOp>(op))
      replaceByLaunch(run, run.getInputs(), run.getFunction(), run.getBlocksAttr().getInt());
  }
  function.getBody().walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
    else if (op->getNumResults() != 0 && !sourceOpName(op->getLoc()).empty())
      op->setLoc(withoutNames(op->getLoc()));
  });
  if (nd::usesTensors(function))
    tidy(function);
  function->removeAttr(kSignatureAttr);
  function->removeAttr(kWrittenAttr);
}

namespace {

struct PlaceCopies : impl::PlaceCopiesPassBase<PlaceCopies> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (failed(launchKernels(function, symbols)))
        return signalPassFailure();
      leaveTensorPipeline(function);
    }
    for (auto kernel : llvm::make_early_inc_range(module.getOps<FusedKernelOp>()))
      kernel.erase();
    module->removeAttr(kGuardedAttr);
    module->removeAttr(kTargetAttr);
  }

  LogicalResult launchKernels(func::FuncOp function, SymbolTable &symbols) {
    SmallVector<DispatchOp> dispatches = opsIn<DispatchOp>(function);
    int count = 0;
    for (DispatchOp dispatch : dispatches) {
      auto kernel = symbols.lookup<FusedKernelOp>(dispatch.getKernel());
      if (dispatch.isOnBuffers())
        return dispatch.emitOpError("has buffers already; run --lt-place-copies on tensors");
      auto [order, isFirst] = orders.try_emplace(kernel, orderOfOperands(dispatch));
      dispatch->setOperands(
          applyPermutation(llvm::to_vector(dispatch->getOperands()), order->second));
      if (isFirst) {
        reorderArguments(kernel, order->second);
        FailureOr<Tiles> tiles = tilesOf(kernel);
        func::FuncOp made =
            failed(tiles) ? nullptr : writeKernel(kernel, *tiles, namesFor(dispatch));
        if (!made)
          return failure();
        made.setName(
            (function.getName() + "_kernel" + (dispatches.size() > 1 ? Twine(++count) : "")).str());
        written[kernel] = symbols.insert(made);
      }
      replaceByLaunch(dispatch, written.at(kernel), blocks);
    }
    return success();
  }

  DenseMap<Operation *, StringRef> written;
  DenseMap<Operation *, SmallVector<int64_t>> orders;
};

} // namespace
} // namespace piton::device
