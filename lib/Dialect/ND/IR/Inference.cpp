// Infers an op's result types, by following its expansion without building anything.

#include "piton/Dialect/ND/IR/Expansion.h"

#include "mlir/IR/IRMapping.h"

namespace piton::nd {

FailureOr<SmallVector<Type>> inferResultTypes(Operation *op) {
  Graph graph(op);
  auto definition = llvm::cast<Operator>(op);
  if (!definition.getSignature().verify(op, graph))
    return failure();
  Expansion expansion(graph, op, blankItems(graph, op->getOperandTypes()));
  expansion.infersResults = true;
  Items results = definition.expand(expansion);
  if (graph.hasFailed)
    return failure();
  return SmallVector<Type>(llvm::map_range(results, typeOfItem));
}

LogicalResult inferResultTypes(StringRef name, Location location, ValueRange operands,
                               DictionaryAttr attributes, RegionRange regions,
                               SmallVectorImpl<Type> &inferred) {
  OperationState state(location, name, operands, {},
                       attributes ? attributes.getValue() : ArrayRef<NamedAttribute>());
  IRMapping mapping;
  for (Region *region : regions)
    region->cloneInto(state.addRegion(), mapping);
  OwningOpRef<Operation *> draft = Operation::create(state);
  FailureOr<SmallVector<Type>> types = inferResultTypes(*draft);
  if (succeeded(types))
    inferred.append(*types);
  return types;
}

} // namespace piton::nd
