// Rewrites upstream's many ops on tensors into the few that Piton guards and compiles.
//
//   %y = tensor.pad %x low[1] high[2] {   =>   %zeros = linalg.generic outs(%empty) { yield %zero }
//     tensor.yield %zero                       %y = tensor.insert_slice %x into %zeros[1] [8] [1]
//   }
//
// It folds nothing, since a fold may drop the op that a fault belongs to.

#include "../AdmitProgram.h"
#include "Expansions.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace piton {
#define GEN_PASS_DEF_EXPANDUPSTREAMPASS
#include "piton/Transforms/Passes.h.inc"
} // namespace piton

namespace piton::upstream {

/// Passes read the elements of a small constant, and only point at those of a large one. `name` is
/// that of the attribute which may hold a resource.
static Outcome expandResource(Operation *op, StringRef name) {
  constexpr int64_t kMostDenseElements = 64;
  auto resource = op->getAttrOfType<DenseResourceElementsAttr>(name);
  if (!resource || failed(admitNumbers(op)))
    return resource ? Outcome::Failed : Outcome::Kept;
  ShapedType type = resource.getType();
  Type element = type.getElementType();
  const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
  if (!blob)
    return refuse(op, "names the resource '" + resource.getRawHandle().getKey() +
                          "', which is not in the file; export it again, with its weights");
  if (!element.isIntOrIndexOrFloat())
    return Outcome::Kept;
  int64_t bytes = type.getNumElements() *
                  (element.isIndex() ? 8 : llvm::divideCeil(element.getIntOrFloatBitWidth(), 8));
  if (std::ssize(blob->getData()) != bytes)
    return refuse(op, "needs " + Twine(bytes) + " bytes, but its resource has " +
                          Twine(blob->getData().size()));
  if (element.isInteger(1))
    op->setAttr(
        name, DenseElementsAttr::get(
                  type, llvm::map_to_vector(blob->getData(), [](char byte) { return byte != 0; })));
  else if (type.getNumElements() <= kMostDenseElements || element.isIndex() || !hasTensors(op))
    op->setAttr(name, DenseElementsAttr::getFromRawBuffer(type, blob->getData()));
  return Outcome::Kept;
}

static bool hasShapedValues(Operation *op) {
  return llvm::any_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
                      llvm::IsaPred<TensorType, BaseMemRefType>);
}

static Outcome expand(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (isa<arith::ConstantOp, memref::GlobalOp>(op))
    return expandResource(op, isa<arith::ConstantOp>(op) ? "value" : "initial_value");
  // torch-mlir declares the state of its random numbers, whether it draws any or not.
  if (op->getName().getStringRef() == "ml_program.global" &&
      SymbolTable::symbolKnownUseEmpty(op, op->getParentOp()))
    return replace(op, {});

  bool isScalar = llvm::is_contained({"arith", "math", "affine", "index"}, dialect);
  if (isScalar && !hasShapedValues(op))
    return expandScalarOp(op);
  if (!isScalar && !llvm::is_contained({"linalg", "tensor", "bufferization"}, dialect) &&
      !isa<scf::ForallOp, memref::SubViewOp>(op))
    return Outcome::Kept;
  if (failed(admitNumbers(op)))
    return Outcome::Failed;
  if (dialect == "bufferization" || dialect == "memref")
    return expandBufferOp(op);
  return dialect == "linalg" ? expandLinalgOp(op) : expandTensorOp(op);
}

/// Gives `Expanded` if another round is needed. An op comes after those inside it.
static Outcome expandOnce(ModuleOp module, function_ref<bool(Operation *)> isDue) {
  SmallVector<Operation *> ops;
  module.getBody()->walk([&](Operation *op) {
    if (isDue(op))
      ops.push_back(op);
  });
  Outcome all = Outcome::Kept;
  for (Operation *op : ops) {
    all = std::max(all, expand(op));
    if (all == Outcome::Failed)
      break;
  }
  return all;
}

namespace {

struct ExpandUpstream : piton::impl::ExpandUpstreamPassBase<ExpandUpstream> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (module->hasAttr(kGuardedAttr))
      return markAllAnalysesPreserved();
    Outcome outcome = Outcome::Expanded;
    // A subview erases some of its users, so it has rounds of its own.
    auto isView = llvm::IsaPred<memref::SubViewOp>;
    while (outcome == Outcome::Expanded) {
      outcome = expandOnce(module, std::not_fn(isView));
      if (outcome == Outcome::Kept)
        outcome = expandOnce(module, isView);
    }
    if (outcome == Outcome::Failed)
      return signalPassFailure();
    llvm::for_each(module.getOps<func::FuncOp>(), widenIndexTensors);
  }
};

} // namespace
} // namespace piton::upstream
