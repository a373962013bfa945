// Rebuilds each function that has tensors with kernels and buffers in their place.

#include "Storage.h"
#include "piton/Conversion/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

namespace piton {
#define GEN_PASS_DEF_CONVERTLINALGTOPITONPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

namespace piton::nd {

/// On a function's edge a tensor is a memref, which is what an entry point takes.
static Type edgeType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? MemRefType::get(tensor.getShape(), memoryType(tensor.getElementType())) : type;
}

namespace {

class FunctionLowering {
public:
  FunctionLowering(Storage &storage, FusionOptions options)
      : storage(storage), e(storage.e), options(options) {}

  void run(func::FuncOp old) {
    e.setInsertionPoint(old);
    e.setLoc(old.getLoc());
    auto function = llvm::cast<func::FuncOp>(e.insert(old->cloneWithoutRegions()));
    function.setType(e.getFunctionType(llvm::map_to_vector(old.getArgumentTypes(), edgeType),
                                       llvm::map_to_vector(old.getResultTypes(), edgeType)));
    e.setInsertionPointToStart(function.addEntryBlock());
    lowerBlock(old.front(),
               [&] { receiveMemrefs(old.getArguments(), function.getArguments(), false); });
  }

private:
  void forEachUse(Operation *op, const Kernels &kernels, function_ref<void(Value)> visit) {
    auto kernel = kernels.find(op);
    if (kernel == kernels.end())
      return isFusible(op) ? void() : forEachInput(op, visit);
    for (Node *node : kernel->second->order)
      if (node->kind == Node::Load)
        visit(node->source);
  }

  void lowerBlock(Block &block, function_ref<void()> receiveArguments) {
    Kernels kernels = fuse(block, storage.symbols, options);
    Storage::Scope scope;
    for (Operation &op : block) {
      forEachUse(&op, kernels, [&](Value tensor) { scope.lastUses[tensor] = &op; });
      if (auto update = dyn_cast<CoreUpdateOp>(op); update && update.getInputs().size() > 1)
        scope.lastUses[originOf(update.getInputs()[1])] = &op;
    }
    llvm::SaveAndRestore<Storage::Scope *> restore(storage.scope, &scope);
    receiveArguments();
    for (Operation &op : block) {
      storage.releaseDead();
      scope.current = &op;
      scope.borrowed.clear();
      e.setLoc(op.getLoc());
      if (auto kernel = kernels.find(&op); kernel != kernels.end()) {
        forEachUse(&op, kernels, [&](Value tensor) { scope.borrowed.insert(tensor); });
        emitKernel(*kernel->second, storage);
      } else if (!isFusible(&op)) {
        lower(&op);
      }
    }
  }

  void lower(Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<CoreCumsumOp, CoreScatterOp, CoreNonzeroOp, CorePoolOp>(
            [&](auto known) { emitLoops(known, storage); })
        .Case([&](CoreOp core) { emitRuntimeOp(core, storage); })
        .Case<tensor::DimOp, tensor::ExtractOp, tensor::FromElementsOp, func::CallOp,
              func::ReturnOp>([&](auto known) { lowerOp(known); })
        .Default([&](Operation *) {
          if (isa<scf::SCFDialect>(op->getDialect()))
            lowerControlFlow(op);
          else if (llvm::none_of(op->getResultTypes(), isNdType))
            e.clone(*op, storage.scalars);
        });
  }

  void lowerOp(tensor::DimOp op) {
    storage.scalars.map(op.getResult(),
                        e.index(storage.sizesOf(op.getSource())[*op.getConstantIndex()]));
  }

  void lowerOp(tensor::ExtractOp op) {
    Expr position = 0, element;
    for (auto [index, size] : llvm::zip_equal(op.getIndices(), storage.sizesOf(op.getTensor())))
      position = position * size + e(storage.scalars.lookup(index));
    if (storage.symbols.countOf(op.getTensor()) == 1)
      element = storage.scalarOf(op.getTensor());
    else
      element = fromMemory(e.load(memoryType(op.getType()), storage.addressOf(op.getTensor()) +
                                                                position * bytesOf(op.getType())),
                           op.getType());
    storage.scalars.map(op.getResult(), e.value(element, op.getType()));
  }

  void lowerOp(tensor::FromElementsOp op) {
    Exprs elements = llvm::map_to_vector<4>(
        op.getElements(), [&](Value one) { return e(storage.scalars.lookup(one)); });
    if (elements.size() == 1)
      return storage.defineScalar(op, elements[0]);
    Address to = storage.allocate(op);
    for (auto [position, element] : llvm::enumerate(elements))
      e.store(toMemory(element), to + position * bytesOf(element.type()));
  }

  SmallVector<Value> sendMemrefs(ValueRange values, SmallVector<Value> *references = nullptr) {
    return llvm::map_to_vector(values, [&](Value value) -> Value {
      if (!isNdType(value.getType()))
        return storage.scalars.lookup(value);
      Value buffer = storage.share(value);
      if (references)
        references->push_back(buffer);
      return ViewOp::create(e, edgeType(value.getType()), buffer, e.value(0),
                            e.values(storage.sizesOf(value)));
    });
  }

  void receiveMemrefs(ValueRange values, ValueRange memrefs, bool areOwned) {
    for (auto [value, memref] : llvm::zip_equal(values, memrefs)) {
      auto type = dyn_cast<RankedTensorType>(value.getType());
      if (!type) {
        storage.scalars.map(value, memref);
        continue;
      }
      Exprs sizes;
      for (int64_t axis : llvm::seq(type.getRank()))
        sizes.push_back(e(e.createOrFold<memref::DimOp>(memref, axis)));
      storage.define(value, AddressOp::create(e, memref), areOwned, sizes);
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
    storage.releaseDead();
    func::ReturnOp::create(e, results);
  }

  void lowerControlFlow(Operation *op) {
    Storage::Scope &scope = *storage.scope;
    // What a branch is the last to use becomes its own, so that it can be updated in place there.
    SmallVector<Value> inherited;
    for (Region &region : op->getRegions())
      for (Operation &nested : region.getOps())
        forEachInput(&nested, [&](Value tensor) { scope.borrowed.insert(tensor); });
    if (auto branch = dyn_cast<scf::IfOp>(op); branch && branch.elseBlock()) {
      inherited = llvm::filter_to_vector(
          scope.owned, [&](Value one) { return storage.diesHere(one) && storage.isCounted(one); });
      llvm::erase_if(scope.owned, [&](Value one) { return llvm::is_contained(inherited, one); });
    }

    OperationState state(op->getLoc(), op->getName(), storage.send(op->getOperands()),
                         storage.partTypes(op->getResultTypes()), op->getAttrs());
    if (op->hasTrait<OpTrait::IsTerminator>())
      storage.releaseDead();
    for ([[maybe_unused]] Region &region : op->getRegions())
      state.addRegion();
    Operation *twin = e.OpBuilder::create(state);
    for (auto [region, into] : llvm::zip_equal(op->getRegions(), twin->getRegions())) {
      for (Block &block : region) {
        OpBuilder::InsertionGuard restore(e);
        SmallVector<Type> types = storage.partTypes(block.getArgumentTypes());
        Block *body =
            e.createBlock(&into, {}, types, SmallVector<Location>(types.size(), op->getLoc()));
        lowerBlock(block, [&] {
          storage.scope->owned = inherited;
          storage.receive(block.getArguments(), body->getArguments());
        });
      }
    }
    storage.receive(op->getResults(), twin->getResults());
  }

  Storage &storage;
  Emitter &e;
  FusionOptions options;
};

struct ConvertLinalgToPiton : piton::impl::ConvertLinalgToPitonPassBase<ConvertLinalgToPiton> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convertNDToLinalg(module, plain)))
      return signalPassFailure();
    SymbolTable functions(module);
    Target target = Target::of(module);
    Emitter e(module);
    Storage storage(e, functions, target, plain);
    auto old = llvm::filter_to_vector(module.getOps<func::FuncOp>(), usesTensors);
    for (func::FuncOp function : old)
      FunctionLowering(storage, {plain, remarks}).run(function);
    for (func::FuncOp function : old)
      function.erase();
  }
};

} // namespace
} // namespace piton::nd
