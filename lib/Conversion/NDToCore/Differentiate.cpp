// Reverse-mode differentiation of core `nd` code. What it builds is core code too, which gives
// every order. A branch or a loop is rebuilt to pass on the values that its reverse needs.

#include "Differentiate.h"
#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Transforms/RegionUtils.h"

namespace piton::nd {

/// Erases the ops on tensors in a block whose results nothing uses.
static void eraseUnusedOps(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (isa<NdDialect, PitonDialect>(op.getDialect()) && isOpTriviallyDead(&op))
      op.erase();
}

static bool carriesGradient(Type type) {
  if (auto stack = dyn_cast<StackType>(type))
    return carriesGradient(stack.getEntryType());
  return isa<TensorType>(type) && isa<FloatType>(elementOf(type));
}

/// Such an op has no gradient. It is followed all the same, so that one that is needed is refused.
static bool isForeign(Operation *op) {
  // In the loops that `nd` ops become, the condition only passes its arguments on.
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return !llvm::equal(loop.getConditionOp().getArgs(), loop.getBeforeArguments());
  StringRef dialect = op->getName().getDialectNamespace();
  return llvm::is_contained({"linalg", "tensor"}, dialect) || isa<scf::ForOp, memref::LoadOp>(op) ||
         (llvm::is_contained({"arith", "math"}, dialect) && !isa<arith::ConstantOp>(op));
}

static SmallVector<Value> floatsUsedIn(Operation *root) {
  SmallVector<Value> floats;
  auto note = [&](Value value) {
    if (isa<FloatType>(getElementTypeOrSelf(value)) && !isa<MemRefType>(value.getType()) &&
        !root->isAncestor(value.getParentBlock()->getParentOp()))
      floats.push_back(value);
  };
  bool loads = false;
  root->walk([&](Operation *op) {
    llvm::for_each(op->getOperands(), note);
    loads |= isa<memref::LoadOp>(op);
  });
  // A load may give whatever was stored.
  if (loads)
    root->getParentOfType<func::FuncOp>().walk(
        [&](memref::StoreOp store) { note(store.getValue()); });
  return floats;
}

/// The values to which a value's gradient goes.
static SmallVector<Value> feedersOf(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (isForeign(argument.getOwner()->getParentOp()))
      return floatsUsedIn(argument.getOwner()->getParentOp());
    auto loop = llvm::cast<scf::WhileOp>(argument.getOwner()->getParentOp());
    unsigned slot = argument.getArgNumber();
    if (argument.getOwner() == loop.getAfterBody())
      return {loop.getBeforeArguments()[slot]};
    return {loop.getInits()[slot], loop.getYieldOp().getOperand(slot)};
  }
  Operation *op = value.getDefiningOp();
  unsigned slot = llvm::cast<OpResult>(value).getResultNumber();
  if (isForeign(op))
    return floatsUsedIn(op);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return {loop.getBeforeArguments()[slot]};
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return {branch.thenYield().getOperand(slot), branch.elseYield().getOperand(slot)};
  if (!isa<Differentiable>(op))
    return {};
  return llvm::filter_to_vector(
      ValueRange(op->getOperands()).drop_front(isa<CoreRouteOp>(op) ? 1 : 0),
      [](Value operand) { return carriesGradient(operand.getType()); });
}

namespace {

/// The part of a recording that leads to a target.
class Paths {
public:
  Paths(const Recording &recording, Value target) {
    auto isRecorded = [&](Value value) {
      Operation *maker =
          value.getDefiningOp() ? value.getDefiningOp() : value.getParentBlock()->getParentOp();
      maker = recording.start->getBlock()->findAncestorOpInBlock(*maker);
      return maker && recording.start->isBeforeInBlock(maker);
    };
    consumers[target];
    for (SmallVector<Value> open = {target}; !open.empty();) {
      Value value = open.pop_back_val();
      for (Value feeder : isRecorded(value) ? feedersOf(value) : SmallVector<Value>()) {
        auto [entry, isNew] = consumers.try_emplace(feeder);
        entry->second.push_back(value);
        if (isNew)
          open.push_back(feeder);
      }
    }
  }

  /// The values on a path from one of these.
  DenseSet<Value> from(ArrayRef<Value> starts) const {
    DenseSet<Value> reached;
    for (SmallVector<Value> open(starts); !open.empty();)
      if (auto entry = consumers.find(open.pop_back_val());
          entry != consumers.end() && reached.insert(entry->first).second)
        open.append(entry->second);
    return reached;
  }

private:
  DenseMap<Value, SmallVector<Value, 2>> consumers;
};

using Gradients = DenseMap<Value, Tensor>;

class Differentiator {
public:
  Differentiator(Graph &graph, DenseSet<Value> relevant)
      : graph(graph), e(graph.emitter()), relevant(std::move(relevant)) {}

  ~Differentiator() {
    for (Operation *op : replaced)
      op->destroy();
  }

  void sweep(Block::iterator begin, Block::iterator end, Gradients &gradients) {
    for (Operation *op :
         llvm::to_vector(llvm::make_pointer_range(llvm::reverse(llvm::make_range(begin, end))))) {
      if (llvm::none_of(op->getResults(), [&](Value result) { return gradients.contains(result); }))
        continue;
      e.setLoc(op->getLoc());
      if (isForeign(op))
        refusal = llvm::any_of(floatsUsedIn(op), [&](Value one) { return relevant.contains(one); })
                      ? op
                      : refusal;
      else if (auto loop = dyn_cast<scf::WhileOp>(op))
        reverse(loop, gradients);
      else if (auto branch = dyn_cast<scf::IfOp>(op))
        reverse(branch, gradients);
      else if (auto differentiable = dyn_cast<Differentiable>(op))
        Step(*this, differentiable, gradients).take();
    }
  }

  void add(Gradients &gradients, Value value, Tensor gradient) {
    if (!relevant.contains(value))
      return;
    gradient.shape = graph.wrap(value).shape;
    Tensor before = lookUp(gradients, value);
    // A stack has one reader, so all its gradients but one are empty.
    gradients[value] = before && !gradient.isStack() ? before + gradient : gradient;
  }

  /// An op through which a gradient would have to pass, but may not.
  Operation *refusal = nullptr;

private:
  class Step : public Backward {
  public:
    Step(Differentiator &owner, Differentiable op, Gradients &all)
        : owner(owner), op(op), all(all) {

      for (Value result : op->getResults()) {
        results.push_back(owner.graph.wrap(result));
        gradients.push_back(owner.lookUp(all, result));
      }
      for (Value input : op->getOperands()) {
        if (!isNdType(input.getType()))
          continue;
        if (Tensor &x = inputs.emplace_back(owner.graph.wrap(input));
            isa<Elementwise>(*op) && x.rank() != 0)
          x.shape = results[0].shape;
      }
    }

    void take() {
      auto route = dyn_cast<CoreRouteOp>(*op);
      for (size_t target = 1; route && route.getRefuse() && target < size(); ++target)
        owner.refusal = wants(target) ? op.getOperation() : owner.refusal;
      op.differentiate(*this);
    }

    bool wants(size_t input) const override {
      return input < size() && owner.relevant.contains(inputs[input].value);
    }

    void send(size_t input, const Tensor &gradient) override {
      if (!wants(input))
        return;
      // An element-wise op spreads an operand of rank 0.
      const Tensor &x = inputs[input];
      Tensor fitting =
          x.rank() < gradient.rank() ? sum(gradient, allAxes(gradient.rank())) : gradient;
      owner.add(all, x.value, x.rank() > gradient.rank() ? broadcast(gradient, x.shape) : fitting);
    }

    Tensor soFar(size_t input) const override {
      Tensor before = owner.lookUp(all, inputs[input].value);
      return before ? before : blankLike(inputs[input], inputs[input].shape);
    }

    void set(size_t input, const Tensor &gradient) override {
      if (wants(input))
        all[inputs[input].value] = gradient;
    }

  private:
    Differentiator &owner;
    Differentiable op;
    Gradients &all;
  };

  Tensor lookUp(const Gradients &gradients, Value value) {
    Tensor found = gradients.lookup(value);
    if (found)
      found.shape = graph.wrap(value).shape;
    return found;
  }

  Tensors gradientsOrZeros(const Gradients &gradients, ValueRange values) {
    return llvm::map_to_vector<2>(values, [&](Value value) {
      return gradients.contains(value) ? gradients.at(value) : zerosLike(graph.wrap(value));
    });
  }

  SmallVector<Value> relevantCaptures(MutableArrayRef<Region> regions) {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(regions, used);
    return llvm::filter_to_vector(used, [&](Value value) { return relevant.contains(value); });
  }

  /// The values of `forward` that `backward` uses, but for constants, which it gets copies of.
  SmallVector<Value> residuals(Region &forward, Region &backward) {
    eraseUnusedOps(backward.front());
    SetVector<Value> used;
    backward.walk([&](Operation *op) { used.insert_range(op->getOperands()); });
    return llvm::filter_to_vector(used, [&](Value value) {
      auto constant = value.getDefiningOp<arith::ConstantOp>();
      if (value.getParentRegion() == &forward && constant)
        replaceAllUsesInRegionWith(value, OpBuilder(backward).clone(*constant)->getResult(0),
                                   backward);
      return value.getParentRegion() == &forward && !constant;
    });
  }

  /// Only tensors and stacks cross a region's edge, so a scalar goes as a tensor of rank 0.
  static Type packedType(Value value) {
    return isNdType(value.getType()) ? value.getType() : RankedTensorType::get({}, value.getType());
  }

  Value pack(Value value) {
    return isNdType(value.getType()) ? value
                                     : tensor::FromElementsOp::create(e, packedType(value), value);
  }

  void substitute(Value residual, Value packed, Region &backward) {
    if (!isNdType(residual.getType()))
      packed = tensor::ExtractOp::create(e, packed, ValueRange());
    replaceAllUsesInRegionWith(residual, packed, backward);
  }

  /// Rebuilds an op with more operands and results. Its old results stay valid as keys.
  template <typename Op>
  Op rebuild(Op op, ValueRange operands, TypeRange results) {
    OperationState state(op.getLoc(), op->getName(), op->getOperands(), op->getResultTypes());
    state.addOperands(operands);
    state.addTypes(results);
    for (Region &region : op->getRegions())
      state.addRegion()->takeBody(region);
    Operation *longer = OpBuilder(op).create(state);
    op->replaceAllUsesWith(longer->getResults().take_front(op->getNumResults()));
    op->remove();
    op->dropAllReferences();
    replaced.push_back(op);
    return llvm::cast<Op>(longer);
  }

  /// Has a loop carry more values, and gives their last ones. `next` builds at the body's end.
  ValueRange carry(scf::WhileOp &loop, ValueRange initial,
                   function_ref<Value(size_t, Value)> next) {
    OpBuilder::InsertionGuard restore(e);
    for (auto [position, type] : llvm::enumerate(initial.getTypes())) {
      loop.getConditionOp().getArgsMutable().append(loop.getBefore().addArgument(type, e.getLoc()));
      e.setInsertionPoint(loop.getYieldOp());
      loop.getYieldOp().getResultsMutable().append(
          next(position, loop.getAfter().addArgument(type, e.getLoc())));
    }
    loop = rebuild(loop, initial, initial.getTypes());
    return loop.getResults().take_back(initial.size());
  }

  template <typename Build>
  Value before(Operation *op, Build build) {
    OpBuilder::InsertionGuard restore(e);
    e.setInsertionPoint(op);
    return build().value;
  }

  void reverse(scf::WhileOp loop, Gradients &gradients) {
    SmallVector<unsigned> slots;
    SmallVector<Value> outer, inner;
    for (BlockArgument argument : loop.getBeforeArguments()) {
      if (!relevant.contains(argument))
        continue;
      slots.push_back(argument.getArgNumber());
      outer.push_back(loop.getResult(slots.back()));
      inner.push_back(loop.getAfterArguments()[slots.back()]);
    }
    SmallVector<Value> captured = relevantCaptures(loop.getAfter());
    outer.append(captured);
    inner.append(captured);
    Tensors initial = gradientsOrZeros(gradients, outer);
    SmallVector<Type> types(ValueRange(outer).getTypes());
    Value steps =
        carry(loop, before(loop, [&] { return graph.scalar(0); }), [&](size_t, Value count) {
          return (graph.wrap(count) + 1).value;
        }).front();

    Operation *reversed = nullptr;
    Tensors last = graph.loop(
        0, scalarOf(graph.wrap(steps)), initial, types, [&](const Expr &, ArrayRef<Tensor> now) {
          reversed = e.getBlock()->getParentOp();
          Gradients local;
          for (auto [value, gradient] : llvm::zip_equal(captured, now.take_back(captured.size())))
            local[value] = gradient;
          for (auto [slot, gradient] : llvm::zip(slots, now))
            add(local, loop.getYieldOp().getOperand(slot), gradient);
          sweep(loop.getAfterBody()->begin(), loop.getAfterBody()->end(), local);
          return gradientsOrZeros(local, inner);
        });
    for (auto [value, gradient] :
         llvm::zip_equal(captured, ArrayRef(last).take_back(captured.size())))
      gradients[value] = gradient;
    for (auto [slot, gradient] : llvm::zip(slots, last))
      add(gradients, loop.getInits()[slot], gradient);
    saveSteps(loop, llvm::cast<scf::WhileOp>(reversed));
  }

  /// Each residual gets a stack, which the loop pushes and its reverse pops.
  void saveSteps(scf::WhileOp loop, scf::WhileOp reversed) {
    SmallVector<Value> saved = residuals(loop.getAfter(), reversed.getAfter());
    auto empty = llvm::map_to_vector(saved, [&](Value value) {
      return before(loop, [&] { return graph.emptyStack(packedType(value)); });
    });
    SmallVector<Value> full = carry(loop, empty, [&](size_t position, Value stack) {
      return push(graph.wrap(stack), graph.wrap(pack(saved[position]))).value;
    });
    carry(reversed, full, [&](size_t position, Value stack) {
      e.setInsertionPointToStart(reversed.getAfterBody());
      auto [rest, top] = pop(graph.wrap(stack));
      substitute(saved[position], top.value, reversed.getAfter());
      return rest.value;
    });
  }

  void reverse(scf::IfOp branch, Gradients &gradients) {
    SmallVector<Value> captured = relevantCaptures(branch->getRegions());
    Operation *reversed = nullptr;
    auto reverseOf = [&](Block *block) {
      reversed = e.getBlock()->getParentOp();
      Gradients local;
      for (Value value : captured)
        if (gradients.contains(value))
          local[value] = gradients.at(value);
      for (auto [result, yielded] :
           llvm::zip_equal(branch.getResults(), block->back().getOperands()))
        if (gradients.contains(result))
          add(local, yielded, gradients.at(result));
      sweep(block->begin(), block->end(), local);
      return gradientsOrZeros(local, captured);
    };
    Tensors sums = graph.branch(
        e(branch.getCondition()), SmallVector<Type>(ValueRange(captured).getTypes()),
        [&] { return reverseOf(branch.thenBlock()); },
        [&] { return reverseOf(branch.elseBlock()); });
    for (auto [value, gradient] : llvm::zip_equal(captured, sums))
      gradients[value] = gradient;
    for (unsigned side : {0, 1})
      branch = saveSide(branch, side, reversed->getRegion(side));
  }

  /// Each residual of one side becomes a result, for which the other side gives a stand-in.
  scf::IfOp saveSide(scf::IfOp branch, unsigned side, Region &backward) {
    SmallVector<Value> saved = residuals(branch->getRegion(side), backward);
    SmallVector<Type> types = llvm::map_to_vector(saved, packedType);
    OpBuilder::InsertionGuard restore(e);
    for (Region &region : branch->getRegions()) {
      Operation *yield = region.front().getTerminator();
      e.setInsertionPoint(yield);
      for (auto [value, type] : llvm::zip_equal(saved, types))
        yield->insertOperands(yield->getNumOperands(),
                              region.getRegionNumber() == side
                                  ? pack(value)
                                  : graph.cross(graph.blank(type), type)[0]);
    }
    branch = rebuild(branch, {}, types);
    e.setInsertionPointToStart(&backward.front());
    for (auto [value, result] : llvm::zip_equal(saved, branch.getResults().take_back(saved.size())))
      substitute(value, result, backward);
    return branch;
  }

  Graph &graph;
  Emitter &e;
  /// The values that lie on a path from a source to the target.
  DenseSet<Value> relevant;
  SmallVector<Operation *> replaced;
};

} // namespace

FailureOr<Tensors> differentiate(const Recording &recording, const Tensor &target,
                                 const Tensor &seed, ArrayRef<SmallVector<Value, 2>> sources) {
  Paths paths(recording, target.value);
  DenseSet<Value> recorded = paths.from(recording.watched);
  recorded.insert(target.value);
  SmallVector<Value> chosen;
  for (ArrayRef<Value> names : sources) {
    const Value *name = llvm::find_if(names, [&](Value one) { return recorded.contains(one); });
    chosen.push_back(name == names.end() ? Value() : *name);
  }

  Location location = target.graph->emitter().getLoc();
  Differentiator differentiator(*target.graph, paths.from(chosen));
  Gradients gradients;
  differentiator.add(gradients, target.value, seed);
  differentiator.sweep(recording.start->getIterator(), recording.end->getIterator(), gradients);
  target.graph->emitter().setLoc(location);
  if (Operation *refusal = differentiator.refusal) {
    InFlightDiagnostic error = emitError(sourceLine(refusal->getLoc()))
                               << "'" << sourceOpName(refusal->getLoc())
                               << "' op has no gradient, but one would have to pass through it";
    error.attachNote(sourceLine(location))
        << "this asks for it; nd.stop_gradient on the op's result would treat that as a constant";
    return error;
  }
  return llvm::map_to_vector<2>(chosen, [&](Value source) { return gradients.lookup(source); });
}

} // namespace piton::nd
