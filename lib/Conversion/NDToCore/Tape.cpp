// What an `nd.tape` knows, while its region is expanded and afterwards.

#include "Tape.h"

namespace piton::nd {

Tape::Tape(Graph &graph, bool watchesReads) : graph(graph), watchesReads(watchesReads) {
  recording.start = mark();
}

Tensor Tape::watch(Value source, const Tensor &x) {
  auto [entry, isNew] = watchedValues.try_emplace(source);
  if (isNew) {
    entry->second = {x, alias(x)};
    recording.watched.push_back(entry->second.second.value);
  }
  return entry->second.second;
}

Tensor Tape::noteRead(VariableOp variable, const Tensor &contents) {
  if (!watchedVariables.contains(variable) && !(watchesReads && variable.isTrainable()))
    return contents;
  Value &proxy = proxies[variable];
  if (!proxy) {
    OpBuilder::InsertionGuard restore(graph.emitter());
    graph.emitter().setInsertionPointAfter(recording.start);
    proxy = recording.watched.emplace_back(zerosLike(contents).value);
  }
  return route(contents, {contents, graph.wrap(proxy)});
}

void Tape::close(ArrayRef<Item> yielded) {
  results = Items(yielded);
  recording.end = mark();
}

FailureOr<Items> Tape::gradient(Expansion &op, ArrayRef<Item> blanks,
                                SmallVectorImpl<bool> &connected) {
  Operation *tape = op.op->getOperand(0).getDefiningOp();
  auto yielded = [&](Value result) {
    return results[llvm::cast<OpResult>(result).getResultNumber() - 1];
  };
  SmallVector<VariableOp> variables = variablesOf(llvm::cast<GradientOp>(op.op));
  size_t valueCount = blanks.size() - variables.size();
  SmallVector<SmallVector<Value, 2>> sources(blanks.size());
  for (auto [names, source] : llvm::zip(sources, op.op->getOperands().slice(2, valueCount))) {
    if (source.getDefiningOp() == tape)
      names = {yielded(source).value};
    else if (const auto entry = watchedValues.find(source); entry != watchedValues.end())
      names = {entry->second.first.value, entry->second.second.value};
  }
  for (auto [names, variable] : llvm::zip_equal(llvm::drop_begin(sources, valueCount), variables))
    names = {proxies.lookup(variable)};

  Tensor target = yielded(op.op->getOperand(1));
  bool hasSeed = op.flag("output_gradient") && graph.builds();
  // If the seed's shape is wrong, this code never runs; but it must still be sound.
  graph.hasFailed = false;
  FailureOr<Tensors> gradients =
      differentiate(recording, target,
                    hasSeed ? reshape(op.operands.back(), target.shape)
                            : graph.fill(target.shape, 1, target.element),
                    sources);
  if (failed(gradients))
    return failure();

  Items found;
  connected.clear();
  for (auto [position, gradient, blank] : llvm::enumerate(*gradients, blanks)) {
    if (!gradient && op.text("unconnected_gradients") != "zero") {
      InFlightDiagnostic error = op.op->emitOpError("has a target that does not depend on ");
      if (position < valueCount)
        error << "its source " << position;
      else
        error << "the variable '@" << variables[position - valueCount].getSymName() << "'";
      error.attachNote() << "watch it before the ops that use it, and keep to differentiable ops; "
                            R"(or ask for zeros with unconnected_gradients = "zero")";
      return error;
    }
    connected.push_back(static_cast<bool>(gradient));
    found.push_back(gradient ? reshape(gradient, blank.shape) : zerosLike(blank));
  }
  return found;
}

} // namespace piton::nd
