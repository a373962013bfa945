// Builds a loop nest from its last op backwards, and says which ops its loops allow.
//
// Fusion builds one as it picks a kernel's ops. Later passes build the same one again from the
// kernel, by the same steps.
#pragma once

#include "LinalgReader.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"

namespace piton::kernel {

/// Whether it writes a tensor into a window of another. Such an op is always its kernel's root.
bool isUpdate(Operation *op);
inline bool goesIntoKernel(Operation *op) {
  return isa<linalg::LinalgOp>(op) || isUpdate(op) || worksInOrder(op);
}

inline bool isOfNd(Operation *op) { return op->getName().getDialectNamespace() == "nd"; }

class NestBuilder {
public:
  /// Hears of each tensor that the nest reads. One that it gathers from must be in memory.
  using Listener = std::function<void(Value tensor, bool isGathered)>;

  explicit NestBuilder(Symbols &symbols, Listener listener = {})
      : nest(std::make_unique<LoopNest>(symbols)), listener(std::move(listener)) {}

  /// Makes the loops those of an op's result, which the nest stores.
  void start(const LinalgReader &root);
  /// Makes them those of what an update writes.
  void startUpdate(Operation *update);

  /// The distinct reads of a tensor so far.
  SmallVector<Node *, 2> readsOf(Value tensor) const { return reads.lookup(tensor); }
  void seeThrough(TensorReshapeOp reshape);

  bool canCompute(const LinalgReader &op, const Node &read) const;
  void compute(const LinalgReader &op, Node &read);
  /// Whether the op would be a reduction that must end before more is done along its row.
  bool needsAnotherSweep(const Node &read) const;

  /// The read at which the nest could compute each element of an op once, and store it; or null.
  /// If the nest does not read the op, that runs beside the root.
  Node *placeToStore(const LinalgReader &op);
  void store(const LinalgReader &op, Node &read);

  std::unique_ptr<LoopNest> nest;

private:
  Node readAll(Value tensor);
  Node *addRead(Node read);
  void noteRead(Node *read);
  bool visitsEachOnce(const Node &read) const;

  Listener listener;
  DenseMap<Value, SmallVector<Node *, 2>> reads;
  /// The read of all the root's elements, unless it is an update.
  Node *rootRead = nullptr;
};

} // namespace piton::kernel
