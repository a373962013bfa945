// What the ops on ragged and on sparse tensors share.

#include "piton/Dialect/ND/IR/StructuredOps.h"

namespace piton::nd {

static Items mapValues(Expansion &op) {
  const Item &x = op[0];
  if (!op.requireRegions(1, 1, "one") ||
      !op.graph.check((op.infersResults || op.op->getNumResults() == 1) &&
                          op.yieldedTypes(0).size() == 1,
                      {"must yield one vector, and give one result", ""}))
    return {};
  auto yielded = dyn_cast<RankedTensorType>(op.yieldedTypes(0)[0]);
  if (!op.graph.check(yielded && isTensorType(yielded) && yielded.getRank() == 1,
                      {"must yield a vector", ""}))
    return {};
  Tensor values = op.run(0, Item(Tensor(x)), RankedTensorType::get(ShapedType::kDynamic, x.element),
                         yielded)[0];
  op.graph.requireSame(values.shape, x.shape, "yield as many values as the region takes");
  return {Item(reshape(values, x.shape), x.layout, x.extent)};
}

void addStructuredOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/StructuredOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/StructuredOps.cpp.inc"
