// Infers an op's result types, by following its expansion.

#include "piton/Dialect/ND/IR/Inference.h"
#include "piton/Dialect/ND/IR/Expansion.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/Regex.h"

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

/// An operand that is no constant becomes arguments of the block, one for each of its parts.
static Item operandItem(Graph &graph, Value operand) {
  DenseElementsAttr contents;
  if (matchPattern(operand, m_Constant(&contents)))
    return graph.constant(contents);
  if (operand.getDefiningOp<tensor::FromElementsOp>())
    return graph.wrap(operand);
  SmallVector<Type> parts = partTypes(operand.getType());
  SmallVector<Value> arguments;
  for (Type part : parts)
    for (int copies = isa<ComplexType>(elementOf(part)) ? 2 : 1; copies > 0; --copies)
      arguments.push_back(operand.getParentBlock()->addArgument(storageOf(part), operand.getLoc()));
  return putTogether(graph.receive(arguments, parts), operand.getType())[0];
}

/// A rule that cannot hold is the last guard that an expansion builds.
static LogicalResult reportBrokenRule(Operation *op) {
  GuardOp guard = llvm::to_vector(op->getBlock()->getOps<GuardOp>()).back();
  auto withoutNumbers = [](StringRef format) {
    llvm::Regex runTimeNumber("[{][0-9]+[}]");
    std::string text = format.str();
    while (runTimeNumber.match(text))
      text = runTimeNumber.sub("?", text);
    return text;
  };
  InFlightDiagnostic error = op->emitOpError(withoutNumbers(guard.getMessage()));
  if (!guard.getHint().empty())
    error.attachNote() << withoutNumbers(guard.getHint());
  return error;
}

FailureOr<SmallVector<InferredResult>> inferFromContents(Operation *op) {
  if (failed(inferResultTypes(op)))
    return failure();
  Emitter e(op);
  Graph graph(e);
  Items operands = llvm::map_to_vector<1>(
      op->getOperands(), [&](Value operand) { return operandItem(graph, operand); });
  Expansion expansion(graph, op, operands);
  expansion.infersResults = true;
  Items results = llvm::cast<Operator>(op).expand(expansion);
  if (graph.hasFailed)
    return reportBrokenRule(op);

  SmallVector<InferredResult> inferred;
  for (const Item &result : results) {
    inferred.push_back({typeOfItem(result), {}});
    bool hasElements = !result.layout && isInClasses(result.element, "ix") && knownElements(result);
    for (const Expr &element : hasElements ? elementsOf(result) : Exprs())
      inferred.back().elements.push_back(element.constant());
  }
  return inferred;
}

} // namespace piton::nd
