// `nd.launch`, which runs an `lt` kernel on tensors.

#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::nd {

/// Gives the operand in the shape of the kernel's argument.
static Tensor asArgument(Graph &graph, const Item &x, BlockArgument argument) {
  Type type = argument.getType(), element = getElementTypeOrSelf(type);
  auto memref = dyn_cast<MemRefType>(type);
  Tensor given = memref && memref.getRank() == 1 ? flatten(x) : Tensor(x);
  graph.check(memref || type.isSignlessIntOrIndexOrFloat(),
              {"has a kernel whose argument {0} is {1}",
               "a kernel takes memrefs and signless scalars",
               {argument.getArgNumber(), type}});
  Complaint complaint{"passes the shape {0} of {1} as argument {2} of its kernel, which is {3}",
                      memref ? "pass a dense tensor with that element type and as many elements"
                             : "pass a rank-0 tensor of that type, or of i64 for index",
                      {x.shape, x.element, argument.getArgNumber(), type}};
  if (graph.hasFailed ||
      !graph.check(!x.layout &&
                       x.element == (element.isIndex() ? graph.types().getI64Type() : element) &&

                       given.rank() == (memref ? memref.getRank() : 0),
                   complaint))
    return given;
  for (int64_t axis : llvm::seq(given.rank()))
    if (!memref.isDynamicDim(axis))
      graph.require(given.size(axis) == memref.getDimSize(axis), "shape", complaint);
  return given;
}

Items LaunchOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  auto name = op.op->getAttrOfType<FlatSymbolRefAttr>("kernel");
  auto kernel = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op.op, name);
  int64_t blocks = op.integer("blocks");
  // A kernel that stands later in the file has not been verified yet.
  if (kernel && !graph.builds() && failed(kernel->getName().verifyInvariants(kernel)))
    graph.hasFailed = true;
  if (graph.hasFailed)
    return {};
  if (!graph.check(kernel && !kernel.isExternal() && kernel.getNumResults() == 0,
                   {"launches '@{0}', which is no function without results in this module",
                    "",
                    {name.getValue()}}) ||
      !graph.check(blocks >= 1 && blocks <= abi::kMaxBlocks,
                   {"has blocks = {0}", "use 1 to {1}", {blocks, abi::kMaxBlocks}}))
    return {};
  Complaint miscounted{"has {0} operand(s) and {1} result(s), which do not match '@{2}'",
                       "give an operand for each argument, and a result for each piton.out; only "
                       "trailing outputs with static results may be left out",
                       {op.size(), op.op->getNumResults(), name.getValue()}};
  Tensors inputs, outputs, shapes;
  SmallVector<int64_t> outputPositions, writtenPositions;
  for (BlockArgument argument : kernel.getArguments()) {
    size_t position = argument.getArgNumber();
    bool isOutput = static_cast<bool>(kernel.getArgAttr(position, kOutAttr));
    Tensor result;
    if (isOutput && outputs.size() < op.op->getNumResults())
      result = graph.blank(op.op->getResult(outputs.size()).getType());
    bool isStatic = result && isElementType(result.element) &&
                    llvm::all_of(result.shape, [](auto &size) { return size.isLiteral(); });
    if (!graph.check(isOutput == static_cast<bool>(result) && (position < op.size() || isStatic),
                     miscounted))
      return {};
    Item x = position < op.size() ? op[position] : Item(zerosLike(result));
    if (isOutput && op.flag("blank") && graph.builds() && x.value && !x.layout && !x.isComplex())
      x.value = createEmpty(graph.emitter(), x.value.getType(), x.shape);
    inputs.push_back(asArgument(graph, x, argument));
    if (isOutput || mayBeWritten(argument))
      (isOutput ? outputPositions : writtenPositions).push_back(argument.getArgNumber());
    if (!isOutput)
      continue;
    outputs.push_back(inputs.back());
    shapes.push_back(isStatic ? result : Tensor(x));
    graph.require(shapes.back().count() == x.count(), "shape",
                  {"has an output of {0} elements, but its result has the shape {1}",
                   "",
                   {x.count(), result.shape}});
  }
  if (!graph.check(op.size() <= inputs.size(), miscounted))
    return {};
  Items results;
  for (auto [output, like] :
       llvm::zip_equal(graph.create<RunBlocksOp>(outputs, name.getValue(), blocks, inputs,
                                                 outputPositions, writtenPositions),
                       shapes))
    results.push_back(refuseGradient(reshape(output, like.shape), op.tensors()));
  return results;
}

} // namespace piton::nd
