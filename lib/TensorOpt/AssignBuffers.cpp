// Rebuilds each function that has tensors with buffers in their place.
//
//   %t = piton.dispatch @a ins(%x) outs(%empty)         %t = piton.alloc confined %bytes
//   %y = piton.dispatch @b ins(%t) outs(%empty)   =>    piton.dispatch @a ins(%x) outs(%t)
//   return %y                                           %y = piton.call "new_tensor" ...
//                                                       piton.dispatch @b ins(%t) outs(%y)
//
// BufferTable.cpp decides how each tensor is kept, and when it is released.

#include "BufferTable.h"
#include "NestBuilder.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Passes.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace piton {
#define GEN_PASS_DEF_ASSIGNBUFFERSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

/// On a function's edge a tensor is a memref, which is what an entry point takes.
static Type edgeType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? MemRefType::get(tensor.getShape(), memoryType(tensor.getElementType())) : type;
}

/// Calls `visit` on the origin of each tensor or stack whose contents an op, or one in it, uses.
static void forEachInput(Operation *root, function_ref<void(Value)> visit) {
  root->walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (isTensorOrStack(use.get().getType()) && !isa<tensor::DimOp, TensorReshapeOp>(op) &&
          !isFreshDestination(use))
        visit(originOf(use.get()));
  });
}

static bool givesOnlyShape(Operation *tensor) {
  return llvm::all_of(tensor->getUses(), [](OpOperand &use) {
    return isa<TensorReshapeOp>(use.getOwner()) ? givesOnlyShape(use.getOwner())
                                                : isFreshDestination(use);
  });
}

static LogicalResult verifyKnownOps(func::FuncOp function) {
  if (failed(requireDenseTensors(function)) ||
      failed(requireEarlierPass(function, "convert-nd-to-linalg", isOfNd)) ||
      failed(requireEarlierPass(function, "piton-form-kernels", goesIntoKernel)))
    return failure();
  WalkResult result = function.walk([](Operation *op) -> WalkResult {
    auto dim = dyn_cast<tensor::DimOp>(op);

    bool isKnown = isa<PitonDialect, func::FuncDialect>(op->getDialect()) ||
                   isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::ConditionOp, scf::YieldOp,
                       tensor::EmptyOp, tensor::ExtractOp, tensor::FromElementsOp>(op) ||
                   (dim && dim.getConstantIndex()) || isa<arith::ConstantOp>(op);
    if (hasTensors(op) && !isKnown)
      return op->emitOpError("is not among the ops on tensors that get buffers");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

namespace {

class FunctionRebuilder {
public:
  FunctionRebuilder(BufferTable &buffers, SymbolTable &symbols, bool remarks)
      : buffers(buffers), e(buffers.e), symbols(symbols), remarks(remarks) {}

  LogicalResult run(func::FuncOp old) {
    e.setInsertionPoint(old);
    e.setLoc(old.getLoc());
    auto function = llvm::cast<func::FuncOp>(e.insert(old->cloneWithoutRegions()));
    function.setType(e.getFunctionType(llvm::map_to_vector(old.getArgumentTypes(), edgeType),
                                       llvm::map_to_vector(old.getResultTypes(), edgeType)));
    if (!function->hasAttr(kSignatureAttr))
      function->setAttr(kSignatureAttr, old.getFunctionTypeAttr());
    e.setInsertionPointToStart(function.addEntryBlock());
    lowerBlock(old.front(),
               [&] { receiveMemrefs(old.getArguments(), function.getArguments(), false); });
    return failure(hasError);
  }

private:
  void lowerBlock(Block &block, function_ref<void()> receiveArguments) {
    BufferTable::Scope scope;
    for (Operation &op : block)
      forEachInput(&op, [&](Value tensor) { scope.lastUses[tensor] = &op; });
    llvm::SaveAndRestore<BufferTable::Scope *> restore(buffers.scope, &scope);
    receiveArguments();
    for (Operation &op : block) {
      buffers.releaseDead();
      scope.current = &op;
      scope.borrowed.clear();
      e.setLoc(op.getLoc());
      lower(&op);
    }
  }

  void lower(Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<DispatchOp, tensor::EmptyOp, tensor::DimOp, tensor::ExtractOp, tensor::FromElementsOp,
              func::CallOp, func::ReturnOp>([&](auto known) { lowerOp(known); })
        .Default([&](Operation *) {
          // A reshape or a constant is looked at where it is used.
          if (isa<scf::SCFDialect>(op->getDialect()))
            lowerControlFlow(op);
          else if (!lowerRuntimeOp(op, buffers) && !hasTensors(op))
            e.clone(*op, buffers.scalars);
        });
  }

  //===--- Kernels ---===//

  void lowerOp(DispatchOp op) {
    for (Value input : op.getInputs())
      buffers.scope->borrowed.insert(originOf(input));
    auto inputs = llvm::map_to_vector(op.getInputs(), [&](Value input) {
      return isa<TensorType>(input.getType()) ? buffers.bufferOf(input)
                                              : buffers.scalars.lookup(input);
    });
    SmallVector<Value> outputs;
    for (auto [result, output] : llvm::zip(op.getResults(), op.getOutputsMutable()))
      outputs.push_back(bufferForResult(op, result, output));
    if (op.isOnBuffers())
      e.clone(*op, buffers.scalars);
    else
      DispatchOp::create(e, TypeRange(), op.getKernel(), inputs, outputs, op.getOnce());
  }

  Value bufferForResult(DispatchOp op, Value result, OpOperand &output) {
    if (!isFreshDestination(output)) {
      explain(result, "takes over its destination, which is copied if anything else sees it");
      return buffers.takeOver(result, output.get());
    }
    if (op.getOnce()) {
      explain(result, "is kept from the first call on");
      return buffers.allocateForGood(result);
    }
    auto assign = dyn_cast<AssignVariableOp>(op->getNextNode());
    if (assign && assign.getContents() == result && result == op.getResult(0))
      if (Value variable = variableToUpdate(op, assign))
        return variable;
    StringRef reason = remarks ? buffers.whyCounted(result) : "";
    explain(result, reason.empty() ? "is planned in its function's frame"
                                   : ("is counted, since " + reason).str());
    return buffers.allocate(result);
  }

  /// A variable is written in place if nothing sees it but reads of the same element that end here.
  /// The runtime decides that, given those reads. Gives null for a kernel that cannot work so.
  Value variableToUpdate(DispatchOp op, AssignVariableOp assign) {
    auto kernel = symbols.lookup<FusedKernelOp>(op.getKernel());
    if (!isa_and_present<linalg::LinalgOp>(rootOf(kernel)) || worksInOrder(rootOf(kernel)))
      return {};
    Symbols names;
    std::unique_ptr<LoopNest> nest = readLoopNest(kernel, names);
    hasError |= !nest;
    if (!nest || !nest->rows.empty())
      return {};

    SetVector<Value> ending, readElsewhere;
    for (Node *node : nest->order) {
      if (node->kind != Node::Load)
        continue;
      Value source = originOf(op->getOperand(argumentOf(node)));
      if (node->position != nest->stores[0].position || !node->operands.empty())
        readElsewhere.insert(source);
      else if (source.getDefiningOp<ReadVariableOp>() && buffers.diesHere(source))
        ending.insert(source);
    }
    ending.set_subtract(readElsewhere);

    Value result = op.getResult(0);
    explain(result, "is written into the variable that it goes to, if nothing else sees that");
    Exprs arguments = {assign.getVariable(), buffers.bytesIn(result), ending.size()};
    for (Value snapshot : ending)
      arguments.push_back(e(buffers.bufferOf(snapshot)));
    buffers.define(result, buffers.callForBuffer("variable_for_update", arguments), true);
    return buffers.bufferOf(result);
  }

  void explain(Value result, StringRef decision) {
    if (remarks)
      emitRemark(sourceLine(result.getLoc())) << "the " << result.getType() << " " << decision;
  }

  //===--- Other ops ---===//

  void lowerOp(tensor::EmptyOp op) {
    if (!givesOnlyShape(op))
      buffers.allocate(op);
  }

  void lowerOp(tensor::DimOp op) {
    buffers.scalars.map(op.getResult(),
                        e.index(buffers.sizesOf(op.getSource())[*op.getConstantIndex()]));
  }

  void lowerOp(tensor::ExtractOp op) {
    Expr position = 0, element;
    for (auto [index, size] : llvm::zip_equal(op.getIndices(), buffers.sizesOf(op.getTensor())))
      position = position * size + e(buffers.scalars.lookup(index));
    if (countOf(buffers.sizesOf(op.getTensor())).is(1))
      element = buffers.scalarOf(op.getTensor());
    else
      element = fromMemory(e.load(memoryType(op.getType()), {buffers.bufferOf(op.getTensor()),
                                                             position * bytesOf(op.getType())}),
                           op.getType());
    buffers.scalars.map(op.getResult(), e.value(element, op.getType()));
  }

  void lowerOp(tensor::FromElementsOp op) {
    Exprs elements = llvm::map_to_vector<4>(
        op.getElements(), [&](Value one) { return e(buffers.scalars.lookup(one)); });
    if (elements.size() == 1)
      return buffers.defineScalar(op, elements[0]);
    Address to{buffers.allocate(op)};
    for (auto [position, element] : llvm::enumerate(elements))
      e.store(toMemory(element), to + position * bytesOf(element.type()));
  }

  SmallVector<Value> sendMemrefs(ValueRange values, SmallVector<Value> *references = nullptr) {
    return llvm::map_to_vector(values, [&](Value value) -> Value {
      if (!isTensorOrStack(value.getType()))
        return buffers.scalars.lookup(value);
      Value buffer = buffers.share(value);
      if (references)
        references->push_back(buffer);
      return ViewOp::create(e, edgeType(value.getType()), buffer, e.value(0),
                            e.values(buffers.sizesOf(value)));
    });
  }

  void receiveMemrefs(ValueRange values, ValueRange memrefs, bool areOwned) {
    for (auto [value, memref] : llvm::zip_equal(values, memrefs)) {
      auto type = dyn_cast<RankedTensorType>(value.getType());
      if (!type) {
        buffers.scalars.map(value, memref);
        continue;
      }
      Exprs sizes;
      for (int64_t axis : llvm::seq(type.getRank()))
        sizes.push_back(e(e.createOrFold<memref::DimOp>(memref, axis)));
      buffers.define(value, AddressOp::create(e, memref), areOwned, sizes);
    }
  }

  /// A callee borrows its arguments, and its caller owns its results.
  void lowerOp(func::CallOp op) {
    SmallVector<Value> references;
    auto call = func::CallOp::create(e, op.getCalleeAttr(),
                                     llvm::map_to_vector(op.getResultTypes(), edgeType),
                                     sendMemrefs(op.getOperands(), &references));
    for (Value buffer : references)
      e.call("release_tensor", {e(buffer)});
    receiveMemrefs(op.getResults(), call.getResults(), true);
  }

  void lowerOp(func::ReturnOp op) {
    SmallVector<Value> results = sendMemrefs(op.getOperands());
    buffers.releaseDead();
    func::ReturnOp::create(e, results);
  }

  void lowerControlFlow(Operation *op) {
    BufferTable::Scope &scope = *buffers.scope;
    // What a branch is the last to use becomes its own, so that it can be updated in place there.
    SmallVector<Value> inherited;
    for (Region &region : op->getRegions())
      for (Operation &nested : region.getOps())
        forEachInput(&nested, [&](Value tensor) { scope.borrowed.insert(tensor); });
    if (auto branch = dyn_cast<scf::IfOp>(op); branch && branch.elseBlock()) {
      inherited = llvm::filter_to_vector(
          scope.owned, [&](Value one) { return buffers.diesHere(one) && buffers.isCounted(one); });
      llvm::erase_if(scope.owned, [&](Value one) { return llvm::is_contained(inherited, one); });
    }

    OperationState state(op->getLoc(), op->getName(), buffers.send(op->getOperands()),
                         buffers.partTypes(op->getResultTypes()), op->getAttrs());
    if (op->hasTrait<OpTrait::IsTerminator>())
      buffers.releaseDead();
    for ([[maybe_unused]] Region &region : op->getRegions())
      state.addRegion();
    Operation *twin = e.OpBuilder::create(state);
    for (auto [region, into] : llvm::zip_equal(op->getRegions(), twin->getRegions())) {
      for (Block &block : region) {
        OpBuilder::InsertionGuard restore(e);
        SmallVector<Type> types = buffers.partTypes(block.getArgumentTypes());
        Block *body =
            e.createBlock(&into, {}, types, SmallVector<Location>(types.size(), op->getLoc()));
        lowerBlock(block, [&] {
          buffers.scope->owned = inherited;
          buffers.receive(block.getArguments(), body->getArguments());
        });
      }
    }
    buffers.receive(op->getResults(), twin->getResults());
  }

  BufferTable &buffers;
  Emitter &e;
  SymbolTable &symbols;
  bool remarks, hasError = false;
};

struct AssignBuffers : piton::impl::AssignBuffersPassBase<AssignBuffers> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto old = llvm::filter_to_vector(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
      return containsOp(function, hasTensors);
    });
    if (old.empty())
      return;
    if (!llvm::all_of(old,
                      [](func::FuncOp function) { return succeeded(verifyKnownOps(function)); }))
      return signalPassFailure();
    SymbolTable symbols(module);
    Target target = Target::of(module);
    Emitter e(module);
    BufferTable buffers(e, target, symbols);
    for (func::FuncOp function : old)
      if (failed(FunctionRebuilder(buffers, symbols, remarks).run(function)))
        signalPassFailure();
    for (func::FuncOp function : old)
      function.erase();
  }
};

} // namespace
} // namespace piton::kernel
