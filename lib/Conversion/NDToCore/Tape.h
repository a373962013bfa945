// What an `nd.tape` knows, while its region is expanded and afterwards.
#pragma once

#include "Differentiate.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"

namespace piton::nd {

class Tape {
public:
  /// Records what the graph builds from now on.
  Tape(Graph &graph, bool watchesReads);

  /// Gives the tensor that stands for `source` in the rest of the tape's region.
  Tensor watch(Value source, const Tensor &x);
  void watch(VariableOp variable) { watchedVariables.insert(variable); }
  /// Gives the tensor that stands for what was read.
  Tensor noteRead(VariableOp variable, const Tensor &contents);
  void close(ArrayRef<Item> yielded);

  /// `op` has the operands, and `blanks` the results' shapes. `connected` gets a flag for each
  /// source. A failure has been reported.
  FailureOr<Items> gradient(Expansion &op, ArrayRef<Item> blanks, SmallVectorImpl<bool> &connected);

  /// For each watched value, the tensor that it was before, and the one that it became.
  llvm::MapVector<Value, std::pair<Tensor, Tensor>, DenseMap<Value, unsigned>,
                  std::vector<std::pair<Value, std::pair<Tensor, Tensor>>>>
      watchedValues;

private:
  Operation *mark() { return graph.scalar(0).value.getDefiningOp(); }

  Graph &graph;
  bool watchesReads;
  Recording recording;
  Items results;
  DenseSet<Operation *> watchedVariables;
  /// A tensor from the tape's start, to which all reads of a variable send their gradients.
  DenseMap<Operation *, Value> proxies;
};

} // namespace piton::nd
