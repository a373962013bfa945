// Rebuilds each function that has tensors, op by op, from the ops' own expansions.
//
//   %y = nd.reduce_mean %x {axis = array<i64: 0>}        %sum = nd.core.reduce <add> %x axes [0]
//          : (tensor<4x8xf32>) -> tensor<8xf32>     =>   %y = nd.realdiv %sum, %four
//
// Ops of other dialects are copied. A function that has been rebuilt keeps the signature that the
// user wrote as an attribute, since complex, ragged and sparse tensors have become their parts.

#include "FreeStrings.h"
#include "Tape.h"

#include "piton/Conversion/Connectivity.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/ND/IR/CoreOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/IRMapping.h"

namespace piton {
#define GEN_PASS_DEF_DECOMPOSENDPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

namespace piton::nd {

/// What crosses a function's edge is laid out as the host holds it.
static SmallVector<Type> hostTypes(TypeRange types) {
  return llvm::map_to_vector(partTypes(types), [](Type part) {
    if (!isa<ComplexType>(elementOf(part)))
      return storageOf(part);
    auto tensor = llvm::cast<RankedTensorType>(storageOf(part));
    return Type(RankedTensorType(RankedTensorType::Builder(tensor).insertDim(2, tensor.getRank())));
  });
}

/// Only tapes need second names and routes.
static void tidy(func::FuncOp function, Graph &graph) {
  function.walk([&](Operation *op) {
    if (!isa<CoreAliasOp, CoreRouteOp>(op))
      return;
    graph.emitter().setInsertionPoint(op);
    op->replaceAllUsesWith(graph.cross(graph.wrap(op->getOperand(0)), op->getResult(0).getType()));
    op->erase();
  });
  eraseDeadOps(function);
}

namespace {

class Decomposer {
public:
  explicit Decomposer(ModuleOp module, bool hasShortAxes = false)
      : module(module), symbols(module), e(module), graph(e) {
    graph.hasShortAxes = hasShortAxes;
  }

  LogicalResult run() {
    findFunctions();
    SmallVector<func::FuncOp> rebuilt;
    for (Operation *function : functions) {
      rebuilt.push_back(rebuild(llvm::cast<func::FuncOp>(function)));
      if (hasError)
        break;
    }
    for (auto [function, replacement] : llvm::zip(functions, rebuilt))
      (hasError ? replacement : function)->erase();
    if (hasError)
      return failure();
    if (initializer)
      rebuilt.push_back(initializer);
    for (func::FuncOp function : rebuilt)
      tidy(function, graph);
    if (!rebuilt.empty())
      freeDeadStrings(module, graph);
    for (VariableOp variable : llvm::make_early_inc_range(module.getOps<VariableOp>()))
      variable.erase();
    return success();
  }

  /// For each source of the latest gradient, whether its target depends on it.
  SmallVector<bool> connected;

private:
  /// Those with tensors, and those that call them.
  void findFunctions() {
    DenseMap<Operation *, SmallVector<Operation *>> callers;
    for (auto function : module.getOps<func::FuncOp>()) {
      function.walk([&](func::CallOp call) {
        callers[symbols.lookup(call.getCallee())].push_back(function);
      });
      if (!function->hasAttr(kSignatureAttr) && usesTensors(function))
        functions.insert(function);
    }
    for (size_t next = 0; next < functions.size(); ++next)
      functions.insert_range(callers.lookup(functions[next]));
  }

  func::FuncOp rebuild(func::FuncOp old) {
    // Until the end, a search for the name must find the old one.
    e.setInsertionPointAfter(old);
    e.setLoc(namedLocation(old));
    auto function = llvm::cast<func::FuncOp>(e.insert(old->cloneWithoutRegions()));
    function.setType(
        e.getFunctionType(hostTypes(old.getArgumentTypes()), hostTypes(old.getResultTypes())));
    function.removeResAttrsAttr();
    if (function.getNumArguments() != old.getNumArguments())
      function.removeArgAttrsAttr();
    if (!function->hasAttr(kSignatureAttr))
      function->setAttr(kSignatureAttr, old.getFunctionTypeAttr());
    e.setInsertionPointToStart(function.addEntryBlock());
    if (function.getNumArguments() == old.getNumArguments())
      for (auto [argument, original] : llvm::zip_equal(function.getArguments(), old.getArguments()))
        argument.setLoc(original.getLoc());
    if (old.isPublic())
      initializeVariables();
    receive(old.getArguments(), function.getArguments(), old.isPublic());

    expandOps(old.front());
    e.setLoc(old.front().back().getLoc());
    if (!hasError)
      func::ReturnOp::create(e, send(old.front().back().getOperands()));
    return function;
  }

  /// The first call of any entry point gives all variables their initial contents.
  void initializeVariables() {
    auto variables = llvm::to_vector(module.getOps<VariableOp>());
    if (variables.empty())
      return;
    if (!initializer) {
      OpBuilder::InsertionGuard restore(e);
      initializer =
          func::FuncOp::create(e.getLoc(), "initialize_variables", e.getFunctionType({}, {}));
      initializer.setPrivate();
      initializer->setAttr(kSignatureAttr, initializer.getFunctionTypeAttr());
      symbols.insert(initializer);
      e.setInsertionPointToStart(initializer.addEntryBlock());
      for (VariableOp variable : variables) {
        e.setLoc(namedLocation(variable));
        assignVariable(variable,
                       graph.constant(llvm::cast<DenseElementsAttr>(variable.getInitial())));
      }
      func::ReturnOp::create(e);
    }
    Expr isLacking =
        e(e.call("lacks_variable", {variables.size() - 1}, {}, e.getI64Type()).getResult());
    e.when(isLacking != 0, [&] { func::CallOp::create(e, initializer); });
  }

  SmallVector<Value> send(ValueRange sources) {
    SmallVector<Value> values;
    for (Value source : sources) {
      if (!isNdType(source.getType()))
        values.push_back(copies.lookup(source));
      else
        llvm::append_range(
            values, graph.cross(llvm::map_to_vector<2>(
                                    takeApart(items.at(source), source.getType()), interleave),
                                hostTypes(source.getType())));
    }
    return values;
  }

  void receive(ValueRange sources, ValueRange values, bool isFromHost) {
    auto next = values.begin();
    for (Value source : sources) {
      if (!isNdType(source.getType())) {
        copies.map(source, *next++);
        continue;
      }
      Tensors parts;
      for (Type type : partTypes(source.getType())) {
        Tensor &part = parts.emplace_back(deinterleave(graph.wrap(*next++), elementOf(type)));
        if (isFromHost && isa<StringType>(part.element))
          part = graph.compute("intern", part, part.count(), part)[0];
      }
      items[source] = putTogether(parts, source.getType())[0];
    }
  }

  Items itemsOf(ValueRange sources) {
    return llvm::map_to_vector<1>(sources, [&](Value source) { return items.at(source); });
  }

  void expandOps(Block &block) {
    Location location = e.getLoc();
    for (Operation &op : block.without_terminator()) {
      if (hasError)
        break;
      e.setLoc(namedLocation(&op));

      if (isa<Operator>(op))
        expandOperator(&op);
      else if (auto call = dyn_cast<func::CallOp>(op))
        expandCall(call);
      else if (auto constant = dyn_cast<arith::ConstantOp>(op);
               constant && isNdType(constant.getType()) &&
               isa<DenseElementsAttr>(constant.getValue()))
        items[constant] = graph.constant(llvm::cast<DenseElementsAttr>(constant.getValue()));
      else
        copy(op);
    }
    e.setLoc(location);
  }

  /// The op of another dialect takes its tensors in the types that it is written with.
  void prepareOperands(Operation *op) {
    for (Value operand : op->getOperands())
      if (isNdType(operand.getType()))
        copies.map(operand, graph.cross(items.at(operand), operand.getType())[0]);
  }

  Operation *copyWithoutRegions(Operation &op) {
    prepareOperands(&op);
    Operation *twin = e.insert(op.cloneWithoutRegions(copies));
    if (graph.isRecording)
      twin->setLoc(namedLocation(&op));
    adopt(op.getResults());
    return twin;
  }

  void adopt(ValueRange originals) {
    for (Value original : originals)
      if (isNdType(original.getType()))
        items[original] = graph.wrap(copies.lookup(original));
  }

  void copy(Operation &op) {
    // Its body must hold only scalars.
    if (op.getName().getDialectNamespace() == "linalg") {
      op.walk([&](Operation *inner) { prepareOperands(inner); });
      e.clone(op, copies);
      return adopt(op.getResults());
    }
    Operation *twin = copyWithoutRegions(op);
    OpBuilder::InsertionGuard restore(e);
    for (auto [region, into] : llvm::zip_equal(op.getRegions(), twin->getRegions())) {
      for (Block &block : region) {
        Block *body = e.createBlock(&into);
        for (Value argument : block.getArguments())
          copies.map(argument, body->addArgument(argument.getType(), argument.getLoc()));
        adopt(block.getArguments());
        expandOps(block);
        if (!hasError)
          copyWithoutRegions(block.back());
      }
    }
  }

  Items expandRegion(Region &region, ArrayRef<Item> arguments) {
    for (auto [argument, item] : llvm::zip_equal(region.getArguments(), arguments))
      items[argument] = conform(item, argument.getType());
    expandOps(region.front());
    ValueRange yielded = region.front().back().getOperands();
    graph.hasFailed = hasError;
    return hasError ? blankItems(graph, yielded.getTypes()) : itemsOf(yielded);
  }

  void expandOperator(Operation *op) {
    auto runner = [&](Region &region, ArrayRef<Item> arguments) {
      return expandRegion(region, arguments);
    };
    Expansion expansion(graph, op, itemsOf(op->getOperands()), runner);
    Items results;
    if (isa<TapeOp>(op))
      results = record(expansion);
    else if (isa<GradientOp>(op))
      results = takeGradient(expansion);
    else
      results = expansion.expand();
    if (std::exchange(graph.hasFailed, false) || hasError)
      results = standIns(expansion);
    if (isa<WatchOp>(op))
      watch(op);
    for (Tape *tape : isa<ReadOp>(op) ? openTapes : SmallVector<Tape *>())
      results[0] = tape->noteRead(variablesNamed(op, "variable")[0], results[0]);

    // A tape tells each value from all others, even where an op only passes one on.
    DenseSet<Value> taken;
    for (const Item &operand : expansion.operands)
      taken.insert(operand.value);
    for (auto [result, item] : llvm::zip_equal(op->getResults(), results)) {
      if (graph.isRecording && item.value &&
          (!taken.insert(item.value).second || op->getNumRegions() != 0))
        item = {alias(item), item.layout, item.extent};
      items[result] = item;
    }
  }

  /// Results for an op that always fails, which keep a tape's chains whole.
  Items standIns(Expansion &op) {
    TypeRange types = op.op->getResultTypes();
    Tensors parts;
    for (Type type : partTypes(types)) {
      Tensor part = graph.blank(type);
      for (Expr &size : part.shape)
        size = size.constant().value_or(0);
      parts.push_back(isa<TapeType>(type) ? part : standIn(part, op.tensors()));
    }
    return putTogether(parts, types);
  }

  Items record(Expansion &op) {
    Tape &tape =
        *(tapes[op.op] = std::make_unique<Tape>(graph, op.flag("watch_accessed_variables")));
    openTapes.push_back(&tape);
    graph.isRecording = true;
    Items results = op.expand();
    openTapes.pop_back();
    graph.isRecording = !openTapes.empty();
    for (auto &[source, names] : tape.watchedValues)
      items[source] = names.first;
    if (!graph.hasFailed)
      tape.close(ArrayRef(results).drop_front());
    return results;
  }

  void watch(Operation *op) {
    for (Value source : op->getOperands())
      items[source] = openTapes.back()->watch(source, items.at(source));
    for (VariableOp variable : variablesNamed(op, "variables"))
      openTapes.back()->watch(variable);
  }

  Items takeGradient(Expansion &op) {
    Items blanks = GradientOp::expand(op);
    FailureOr<Items> gradients =
        tapes.at(op.op->getOperand(0).getDefiningOp())->gradient(op, blanks, connected);
    hasError = failed(gradients);
    if (hasError)
      return {};
    for (auto [gradient, type] : llvm::zip_equal(*gradients, op.op->getResultTypes()))
      gradient = conform(gradient, type);
    return std::move(*gradients);
  }

  void expandCall(func::CallOp call) {
    if (graph.isRecording && functions.contains(symbols.lookup(call.getCallee()))) {
      hasError = failed(requireEarlierPass(call, "piton-inline", llvm::IsaPred<func::CallOp>));
      return;
    }
    auto twin = func::CallOp::create(e, call.getCalleeAttr(), hostTypes(call.getResultTypes()),
                                     send(call.getOperands()));
    receive(call.getResults(), twin.getResults(), false);
  }

  ModuleOp module;
  SymbolTable symbols;
  Emitter e;
  Graph graph;
  bool hasError = false;
  SetVector<Operation *> functions;
  func::FuncOp initializer;
  /// What stands for each tensor of the old function, and for each other value.
  DenseMap<Value, Item> items;
  IRMapping copies;
  DenseMap<Operation *, std::unique_ptr<Tape>> tapes;
  SmallVector<Tape *> openTapes;
};

struct DecomposeND : piton::impl::DecomposeNDPassBase<DecomposeND> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(requireGuards(getOperation())) || failed(requireDenseTensors(getOperation())) ||
        failed(Decomposer(getOperation(), shortAxes).run()))
      signalPassFailure();
  }
};

} // namespace

FailureOr<SmallVector<bool>> findConnectedSources(ModuleOp module) {
  Decomposer decomposer(module);
  if (failed(decomposer.run()))
    return failure();
  return decomposer.connected;
}

} // namespace piton::nd
