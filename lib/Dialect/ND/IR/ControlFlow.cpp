// Branches, loops and the functional ops.

#include "Program.h"

namespace piton::nd {

LogicalResult YieldOp::verify() {
  if (!isa_and_present<Operator>((*this)->getParentOp()))
    return emitOpError("must end a region of an nd op; a function ends in 'return'");
  return llvm::all_of((*this)->getAttrs(), isAnnotation) ? success()
                                                         : emitOpError("takes no attributes");
}

/// Runs the region of the first condition that holds, or else the last region.
static Items choose(Expansion &op, ArrayRef<Expr> conditions) {
  TypeRange types = op.resultTypes(op.yieldedTypes(0));
  if (!op.graph.check(llvm::none_of(types, llvm::IsaPred<TapeType>), {"cannot give a tape", ""}))
    return {};
  std::function<Tensors(size_t)> from = [&](size_t region) {
    auto run = [&] { return takeApart(op.run(region, {}, {}, types), types); };
    if (region + 1 == op.op->getNumRegions())
      return run();
    return op.graph.branch(conditions[region], partTypes(types), run,
                           [&] { return from(region + 1); });
  };
  return putTogether(from(0), types);
}

Items CondOp::expand(Expansion &op) {
  return op.requireRegions(2, 2, "two: then, and else") ? choose(op, any(op[0])) : Items();
}

Items CaseOp::expand(Expansion &op) {
  if (!op.requireRegions(op.size(), op.size() + 1, "one for each predicate, and perhaps a default"))
    return {};
  Exprs conditions = llvm::map_to_vector<4>(op.operands, any);
  Expr holding = 0;
  for (const Expr &condition : conditions)
    holding = holding + select(condition, 1, 0);
  if (op.flag("exclusive"))
    op.graph.require(holding <= 1, "assertion",
                     {"is exclusive, but {0} of its predicates hold", "", {holding}});
  if (op.op->getNumRegions() == op.size())
    op.graph.require(holding > 0, "assertion",
                     {"has no predicate that holds", "add a region as the default"});
  return choose(op, conditions);
}

Items SwitchCaseOp::expand(Expansion &op) {
  if (!op.requireRegions(1, SIZE_MAX, "one or more"))
    return {};
  Expr index = scalarOf(op[0]);
  return choose(op, llvm::map_to_vector<4>(llvm::seq(op.op->getNumRegions()),
                                           [&](unsigned region) { return index == region; }));
}

Items WhileLoopOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  bool isBounded = op.has("maximum_iterations");
  int64_t bound = op.integer("maximum_iterations");
  TypeRange types = op.op->getOperandTypes();
  if (!op.requireRegions(2, 2, "two: the condition, and the body") ||
      !graph.check(bound >= 0, {"has maximum_iterations = {0}", "use 0 or more", {bound}}) ||
      !graph.check(
          llvm::equal(types, op.resultTypes(types)),
          {"has results of other types than its operands", "write the same types for both"}))
    return {};
  Type truth = RankedTensorType::get({}, graph.types().getI1Type());
  Tensors state = takeApart(op.operands, types);
  SmallVector<Type> stateTypes = partTypes(types);
  if (isBounded)
    stateTypes.push_back(typeOf(state.emplace_back(graph.scalar(0))));
  state = graph.loopWhile(
      state, stateTypes,
      [&](ArrayRef<Tensor> now) {
        // As an effect, this also keeps an endless loop from being dropped.
        if (graph.builds())
          graph.emitter().pollForStop();
        Expr goesOn = any(op.run(0, putTogether(now, types), types, truth)[0]);
        return isBounded ? goesOn & (scalarOf(now.back()) < bound) : goesOn;
      },
      [&](ArrayRef<Tensor> now) {
        Tensors next = takeApart(op.run(1, putTogether(now, types), types, types), types);
        if (isBounded)
          next.push_back(now.back() + 1);
        return next;
      });
  return putTogether(state, types);
}

namespace {

/// Tensors that are visited together, slice by slice along axis 0.
struct Sequences {
  Sequences(Expansion &op, size_t count)
      : op(op), tensors(ArrayRef(op.operands).take_front(count)) {
    for (auto [x, written] : llvm::zip(tensors, op.op->getOperandTypes())) {
      if (!op.graph.check(x.rank() > 0, {"has a scalar among its sequences", "use rank 1 or more"}))
        return;
      if (&x == tensors.begin())
        length = x.size(0);
      op.graph.require(areEqual(length, x.size(0)), "shape",
                       {"has the shapes {0} and {1}, which differ on axis 0",
                        "give all sequences one length",
                        {tensors[0].shape, x.shape}});
      length = x.size(0).isLiteral() ? x.size(0) : length;
      sliceTypes.push_back(
          RankedTensorType::Builder(llvm::cast<RankedTensorType>(written)).dropDim(0));
    }
  }

  Items at(const Expr &index) const {
    return llvm::map_to_vector<1>(tensors,
                                  [&](const Tensor &x) { return Item(sliceAt(x, 0, index)); });
  }

  /// The type of the stacked steps of this type.
  Type stackedType(Type step) const {
    return typeOf(op.graph.blank(elementOf(step), joined(length, op.graph.blank(step).shape)));
  }

  /// Before the first step, a size that is not static is 0.
  Tensor nothingStacked(Type step) const {
    Shape shape = op.graph.blank(step).shape;
    for (Expr &size : shape)
      size = size.constant().value_or(0);
    return op.graph.fill(joined(length, shape), 0, elementOf(step));
  }

  Tensor withStep(Tensor stacked, const Tensor &step, Type type, const Expr &index,
                  const Expr &isFirst) const {
    if (!llvm::cast<ShapedType>(type).hasStaticShape()) {
      stacked = op.graph.branch(
          isFirst, stackedType(type),
          [&] { return Tensors{op.graph.fill(joined(length, step.shape), 0, step.element)}; },
          [&] { return Tensors{stacked}; })[0];
      op.graph.requireSame(Shape(ArrayRef(stacked.shape).drop_front()), step.shape,
                           "all steps must yield one shape");
    }
    Window window(stacked.rank());
    window.starts[0] = index;
    return update(stacked, keepAxes(step, 0), window, Combiner::Last);
  }

  Expansion &op;
  Items tensors;
  SmallVector<Type> sliceTypes;
  Expr length;
};

} // namespace

Items accumulate(Expansion &op, bool isReversed, bool stacks) {
  Graph &graph = op.graph;
  int64_t count = op.integer("num_elems");
  if (!op.requireRegions(1, 1, "one") ||
      !graph.check(
          count >= 1 && std::cmp_less_equal(count, op.size()),
          {"has num_elems = {0}", "use 1 to {1}, the number of operands", {count, op.size()}}))
    return {};
  Sequences sequences(op, count);
  if (sequences.sliceTypes.size() != sequences.tensors.size())
    return {};
  const Expr &length = sequences.length;
  auto indexOf = [&](const Expr &step) { return isReversed ? length - 1 - step : step; };
  Tensors state(op.operands.begin() + count, op.operands.end());
  SmallVector<Type> types(TypeRange(op.op->getOperands()).drop_front(count));
  int64_t first = state.empty() ? 1 : 0;
  if (state.empty()) {
    graph.require(length > 0, "shape", {"has no slice to start from", "give initial accumulators"});
    llvm::append_range(state, sequences.at(indexOf(0)));
    types = sequences.sliceTypes;
  }
  if (!stacks && !graph.check(llvm::equal(types, op.resultTypes(types)),
                              {"has results of other types than its accumulators",
                               "write the same types for both"}))
    return {};

  size_t carried = types.size();
  SmallVector<Type> stateTypes = types, argumentTypes = types;
  argumentTypes.append(sequences.sliceTypes);
  for (size_t position = 0; stacks && position < carried; ++position) {
    Tensor stacked = sequences.nothingStacked(types[position]);
    if (first == 1)
      stacked = sequences.withStep(stacked, state[position], types[position], indexOf(0), true);
    state.push_back(stacked);
    stateTypes.push_back(sequences.stackedType(types[position]));
  }
  state = graph.loop(first, length, state, stateTypes, [&](const Expr &step, ArrayRef<Tensor> now) {
    Items arguments(now.begin(), now.begin() + carried);
    arguments.append(sequences.at(indexOf(step)));
    Items yielded = op.run(0, arguments, argumentTypes, types);
    Tensors next(yielded.begin(), yielded.end());
    for (auto [stacked, value, type] : llvm::zip(now.drop_front(carried), yielded, types))
      next.push_back(sequences.withStep(stacked, value, type, indexOf(step), step == 0));
    return next;
  });
  return Items(state.end() - carried, state.end());
}

Items MapFnOp::expand(Expansion &op) {
  if (!op.requireRegions(1, 1, "one"))
    return {};
  Sequences sequences(op, op.size());
  TypeRange types = op.yieldedTypes(0);
  if (!op.graph.check(llvm::all_of(types, isTensorType), {"must yield dense tensors", ""}))
    return {};
  Tensors stacked = op.graph.loop(
      0, sequences.length,
      llvm::map_to_vector<2>(types, [&](Type type) { return sequences.nothingStacked(type); }),
      llvm::map_to_vector(types, [&](Type type) { return sequences.stackedType(type); }),
      [&](const Expr &step, ArrayRef<Tensor> now) {
        Items yielded = op.run(0, sequences.at(step), sequences.sliceTypes, types);
        Tensors next;
        for (auto [soFar, value, type] : llvm::zip_equal(now, yielded, types))
          next.push_back(sequences.withStep(soFar, value, type, step, step == 0));
        return next;
      });
  return Items(stacked.begin(), stacked.end());
}

} // namespace piton::nd
