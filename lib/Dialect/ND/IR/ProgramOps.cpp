// Variables, and the rules of tapes. `--nd-decompose` does the recording and the differentiating.

#include "Program.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::nd {

//===--- Variables ---===//

LogicalResult VariableOp::verify() {
  if (!isa<DenseElementsAttr>(getInitial()) || !isTensorType(getType()))
    return emitOpError("needs contents written as 'dense<...>', in a tensor of ")
           << describeClasses("");
  for (NamedAttribute extra : (*this)->getDiscardableAttrs())
    if (!isAnnotation(extra))
      return emitOpError("has the unknown attribute ")
             << extra.getName() << "; it takes only 'trainable'";
  return success();
}

int64_t VariableOp::getNumber() {
  auto all = (*this)->getBlock()->getOps<VariableOp>();
  return std::distance(all.begin(), llvm::find(all, *this));
}

static SmallVector<FlatSymbolRefAttr> symbolsIn(Operation *op, StringRef attribute) {
  SmallVector<FlatSymbolRefAttr> symbols;
  Attribute given = op->getAttr(attribute);
  auto list = dyn_cast_if_present<ArrayAttr>(given);
  for (Attribute one : list ? list.getValue() : ArrayRef(given))
    if (auto name = dyn_cast_if_present<FlatSymbolRefAttr>(one))
      symbols.push_back(name);
  return symbols;
}

SmallVector<VariableOp> variablesNamed(Operation *op, StringRef attribute) {
  SmallVector<VariableOp> variables;
  for (FlatSymbolRefAttr name : symbolsIn(op, attribute))
    if (auto variable = SymbolTable::lookupNearestSymbolFrom<VariableOp>(op, name))
      variables.push_back(variable);
  return variables;
}

static bool requireVariables(Expansion &op, StringRef attribute, StringRef classes) {
  return llvm::all_of(symbolsIn(op.op, attribute), [&](FlatSymbolRefAttr name) {
    auto variable = SymbolTable::lookupNearestSymbolFrom<VariableOp>(op.op, name);
    return op.graph.check(variable && variable.getInitialAttr() && isTensorType(variable.getType()),
                          {"names '@{0}', which is not a variable",
                           "declare it with nd.variable, at the top of the file",
                           {name.getValue()}}) &&
           op.graph.check(isInClasses(variable.getType().getElementType(), classes),
                          {"names the variable '@{0}', which is {1}",
                           "use one of {2}",
                           {name.getValue(), Type(variable.getType()), describeClasses(classes)}});
  });
}

static Tensor contents(Expansion &op) {
  VariableOp variable = variablesNamed(op.op, "variable")[0];
  Tensor x = op.graph.blank(variable.getType());
  Tensor stored = interleavedBlank(x);
  return deinterleave(op.graph.create<ReadVariableOp>(stored, variable.getNumber())[0], x.element);
}

Items ReadOp::expand(Expansion &op) {
  return requireVariables(op, "variable", "") ? Items{contents(op)} : Items();
}

void assignVariable(VariableOp variable, const Tensor &contents) {
  contents.graph->create<AssignVariableOp>({}, variable.getNumber(), interleave(contents),
                                           isa<StringType>(contents.element));
}

static Items assign(Expansion &op, function_ref<Tensor(const Tensor &)> update) {
  if (!requireVariables(op, "variable", ""))
    return {};
  VariableOp variable = variablesNamed(op.op, "variable")[0];
  Tensor held = op.graph.blank(variable.getType());
  op.graph.check(held.element == op[0].element, {"has elements of {0} for a variable of {1}",
                                                 "convert them with nd.cast",
                                                 {op[0].element, held.element}});
  op.graph.requireSame(op[0].shape, held.shape,
                       "a variable keeps its shape, and nothing broadcasts");
  if (!op.graph.hasFailed)
    assignVariable(variable, update(reshape(op[0], held.shape)));
  return {};
}

//===--- Tapes ---===//

static SmallVector<VariableOp> variablesWhere(Operation *op, function_ref<bool(VariableOp)> holds) {
  return llvm::filter_to_vector(op->getParentOfType<ModuleOp>().getOps<VariableOp>(), holds);
}

static SmallVector<VariableOp> watchedBy(TapeOp tape) {
  DenseSet<Operation *> watched, read;
  for (WatchOp watch : tape.getRegion(0).getOps<WatchOp>())
    watched.insert_range(variablesNamed(watch, "variables"));
  llvm::SetVector<Operation *> reached;
  reached.insert(tape);
  auto isAutomatic = tape->getAttrOfType<BoolAttr>("watch_accessed_variables");
  for (size_t next = 0; (!isAutomatic || isAutomatic.getValue()) && next < reached.size(); ++next)
    reached[next]->walk([&](Operation *op) {
      if (isa<ReadOp>(op))
        read.insert_range(variablesNamed(op, "variable"));
      if (auto name =
              isa<func::CallOp>(op) ? op->getAttrOfType<FlatSymbolRefAttr>("callee") : nullptr)
        if (Operation *callee = SymbolTable::lookupNearestSymbolFrom(op, name))
          reached.insert(callee);
    });
  return variablesWhere(tape, [&](VariableOp variable) {
    return watched.contains(variable) || (read.contains(variable) && variable.isTrainable());
  });
}

SmallVector<VariableOp> variablesOf(GradientOp op) {
  auto all = op->getAttrOfType<StringAttr>("all_variables");
  if (!all)
    return variablesNamed(op, "variables");
  if (all == "watched")
    return watchedBy(op->getOperand(0).getDefiningOp<TapeOp>());
  return variablesWhere(op, [](VariableOp variable) { return variable.isTrainable(); });
}

Items TapeOp::expand(Expansion &op) {
  if (!op.requireRegions(1, 1, "one"))
    return {};
  SmallVector<Type> implied = {TapeType::get(op.op->getContext())};
  llvm::append_range(implied, op.yieldedTypes(0));
  TypeRange types = op.resultTypes(implied);
  if (!op.graph.check(!types.empty() && isa<TapeType>(types[0]) &&
                          llvm::count_if(types, llvm::IsaPred<TapeType>) == 1,
                      {"must give one !nd.tape, and then what its region yields", ""}))
    return {};
  Items results = op.run(0, {}, {}, types.drop_front());
  results.insert(results.begin(), op.graph.blank(types[0]));
  for (Operation *user : op.op->getResults().take_front().getUsers())
    op.graph.check(isa<GradientOp, WatchedVariablesOp>(user),
                   {"has its tape used by {0}",
                    "only nd.gradient and nd.watched_variables take a tape",
                    {user->getName().getStringRef()}});
  return results;
}

Items WatchOp::expand(Expansion &op) {
  op.graph.check(isa_and_present<TapeOp>(op.op->getParentOp()),
                 {"must stand directly in the region of an nd.tape", ""});
  requireVariables(op, "variables", "F");
  return {};
}

static TapeOp requireTape(Expansion &op) {
  auto tape = op.op->getOperand(0).getDefiningOp<TapeOp>();
  bool isRight = tape && tape->getBlock() == op.op->getBlock() && tape->getNumRegions() == 1;
  op.graph.check(isRight, {"must stand in the same block as the nd.tape that makes its tape", ""});
  return isRight ? tape : nullptr;
}

Items WatchedVariablesOp::expand(Expansion &op) {
  TapeOp tape = requireTape(op);
  if (!tape)
    return {};
  auto names =
      llvm::map_to_vector(watchedBy(tape), [](VariableOp one) { return one.getSymName(); });
  auto type = RankedTensorType::get(std::ssize(names), StringType::get(op.op->getContext()));
  return {names.empty() ? zerosLike(op.graph.blank(type))
                        : op.graph.constant(DenseElementsAttr::get(type, names))};
}

/// Gives blanks of the gradients' types.
Items GradientOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  TapeOp tape = requireTape(op);
  bool hasSeed = op.flag("output_gradient");
  if (!tape || !requireVariables(op, "variables", "F") ||
      !graph.check(!hasSeed || op.size() > 2,
                   {"has output_gradient = true, but no seed", "add it as the last operand"}))
    return {};
  graph.check(op.op->getOperand(1).getDefiningOp() == tape,
              {"has a target that is not a result of its tape",
               "compute it in the tape's region, and yield it"});
  graph.check(!op.has("variables") || !op.has("all_variables"),
              {"has both 'variables' and 'all_variables'", "keep one of them"});
  auto isPersistent = tape->getAttrOfType<BoolAttr>("persistent");
  for (Operation *other : tape->getResult(0).getUsers())
    if (isa<GradientOp>(other) && other->getBlock() == op.op->getBlock() &&
        other->isBeforeInBlock(op.op))
      graph.check(
          isPersistent && isPersistent.getValue(),
          {"is the second gradient of its tape", "give the tape the attribute persistent = true"});
  if (hasSeed) {
    graph.check(op.operands.back().element == op[1].element,
                {"has a seed of {0} for a target of {1}",
                 "convert it with nd.cast",
                 {op.operands.back().element, op[1].element}});
    graph.requireSame(op.operands.back().shape, op[1].shape, "the seed has the target's shape");
  }
  Items results(op.operands.begin() + 2, op.operands.end() - (hasSeed ? 1 : 0));
  for (VariableOp variable : variablesOf(llvm::cast<GradientOp>(op.op)))
    results.push_back(graph.blank(variable.getType()));
  return results;
}

Items StraightThroughOp::expand(Expansion &op) {
  Shape shape = op.graph.requireSame(op[0].shape, op[1].shape, "nothing broadcasts here");
  if (op.graph.hasFailed)
    return {};
  return {withGradientOf(reshape(op[0], shape), [&] { return Tensor(op[1]); })};
}

void addProgramOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/ProgramOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/ProgramOps.cpp.inc"
