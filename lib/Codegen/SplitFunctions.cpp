// Moves stretches of very long functions into functions of their own.
//
//   func.func @f(%x) {        func.func @f(%x) {
//     thousands of ops   =>     %y = call @f.part(%x)
//   }                           call @f.part_0(%y)
//                               ...
//                             }

#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/IRMapping.h"

namespace piton {
#define GEN_PASS_DEF_SPLITFUNCTIONSPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// A block is split only if it holds this many pieces, so that no fused loop's body is.
static constexpr int64_t kFewestPieces = 4;

/// Constants are copied into a piece, and a scratch buffer must outlive it.
static bool staysBehind(Operation &op) {
  return op.hasTrait<OpTrait::ConstantLike>() || isa<AllocOp>(op);
}

static void outline(ArrayRef<Operation *> piece, SymbolTable &symbols) {
  auto parent = piece.front()->getParentOfType<func::FuncOp>();
  OpBuilder atCall(piece.back()->getNextNode());
  auto function = func::FuncOp::create(parent.getLoc(), (parent.getName() + ".part").str(),
                                       atCall.getFunctionType({}, {}));
  function.setPrivate();
  symbols.insert(function);
  Block *body = function.addEntryBlock();
  for (Operation *op : piece)
    op->moveBefore(body, body->end());

  auto inside = OpBuilder::atBlockBegin(body);
  IRMapping mapping;
  SmallVector<Value> inputs, outputs;
  function.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      Operation *source = value.getDefiningOp();
      if (function.getBody().isAncestor(value.getParentRegion()))
        continue;
      if (!mapping.contains(value) && source && source->hasTrait<OpTrait::ConstantLike>())
        inside.clone(*source, mapping);
      if (!mapping.contains(value))
        mapping.map(inputs.emplace_back(value), body->addArgument(value.getType(), value.getLoc()));
      operand.set(mapping.lookup(value));
    }
  });
  auto isOutside = [&](OpOperand &use) { return !function->isAncestor(use.getOwner()); };
  for (Operation *op : piece)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isOutside))
        outputs.push_back(result);

  function.setType(
      atCall.getFunctionType(body->getArgumentTypes(), ValueRange(outputs).getTypes()));
  auto call = func::CallOp::create(atCall, function.getLoc(), function, inputs);
  for (auto [output, result] : llvm::zip_equal(outputs, call.getResults()))
    output.replaceUsesWithIf(result, isOutside);
  inside.setInsertionPointToEnd(body);
  func::ReturnOp::create(inside, piece.back()->getLoc(), outputs);
}

/// Gives the number of ops that are left in the block, at any depth.
static int64_t split(Block &block, int64_t pieceSize, SymbolTable &symbols) {
  SmallVector<SmallVector<Operation *>> pieces(1);
  int64_t total = 0, inPiece = 0;
  for (Operation &op : block.without_terminator()) {
    if (staysBehind(op))
      continue;
    if (inPiece >= pieceSize) {
      pieces.emplace_back();
      inPiece = 0;
    }
    pieces.back().push_back(&op);
    int64_t size = 1;
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        size += isa<LanesOp>(op) ? 1 : split(nested, pieceSize, symbols);
    inPiece += size;
    total += size;
  }
  if (total < kFewestPieces * pieceSize)
    return total;
  for (ArrayRef<Operation *> piece : pieces)
    outline(piece, symbols);
  return std::ssize(pieces);
}

namespace {

struct SplitFunctions : piton::impl::SplitFunctionsPassBase<SplitFunctions> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(requireGuards(module)))
      return signalPassFailure();
    // A kernel's buffers live as long as their region, so their ops must stay in it.
    auto isEarly = [](Operation *op) {
      auto buffer = dyn_cast<AllocOp>(op);
      return op->getName().getDialectNamespace() == "lt" || isa<ParallelOp, LaunchOp>(op) ||
             llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
             (buffer && !buffer.getScratch());
    };
    if (containsOp(module, isEarly))
      return;
    SymbolTable symbols(module);
    for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
      split(function.front(), std::max<int64_t>(pieceSize, 1), symbols);
  }
};

} // namespace
