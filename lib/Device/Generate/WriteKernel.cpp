// Writes a fused kernel as a function, with a branch for each of its tiles.

#include "KernelWriter.h"

namespace piton::device {

static func::FuncOp declare(LtBuilder &e, FusedKernelOp kernel, ArrayRef<std::string> names) {
  auto types = llvm::map_to_vector(kernel.getArgumentTypes(), [](Type type) -> Type {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      return type;
    return MemRefType::get(tensor.hasStaticShape() ? tensor.getNumElements() : ShapedType::kDynamic,
                           tensor.getElementType());
  });
  auto function = func::FuncOp::create(e, kernel.getSymName(), e.getFunctionType(types, {}));
  function.setPrivate();
  e.setInsertionPointToStart(function.addEntryBlock());
  for (BlockArgument argument : function.getArguments())
    e.named(argument, names.empty() ? "x" : names[argument.getArgNumber()]);
  for (BlockArgument destination : kernel.getDestinations())
    function.setArgAttr(destination.getArgNumber(), kOutAttr, e.getUnitAttr());
  e.setInsertionPoint(func::ReturnOp::create(e));
  return function;
}

func::FuncOp writeKernel(FusedKernelOp kernel, ArrayRef<Tile> tiles, ArrayRef<std::string> names) {
  kernel::Symbols symbols;
  Operation *root = kernel::rootOf(kernel);
  bool isNest = !isa_and_present<TensorScatterOp, ArgMaxPoolOp>(root);
  std::unique_ptr<LoopNest> nest = isNest ? readNest(kernel, symbols) : nullptr;
  if (isNest && !nest)
    return nullptr;
  LtBuilder e(kernel);
  func::FuncOp function = declare(e, kernel, names);
  IRMapping values;
  values.map(kernel.getArguments(), function.getArguments());
  for (Operation &op : kernel.front().without_terminator())
    if (!hasTensors(&op))
      e.clone(op, values)->setLoc(withoutNames(op.getLoc()));

  std::function<void(ArrayRef<Tile>)> writeFirstThatApplies = [&](ArrayRef<Tile> left) {
    auto write = [&] {
      KernelWriter writer(e, symbols, kernel, values, left[0]);
      if (nest)
        return writeNest(writer, *nest);
      auto scatter = dyn_cast<TensorScatterOp>(root);
      scatter ? writeScatter(writer, scatter) : writePool(writer, cast<ArgMaxPoolOp>(root));
    };
    Loop across = nest && left[0].hasWholeRows ? Layout(*nest).across : kNoLoop;
    if (across == kNoLoop)
      return write();
    Expr length = KernelWriter(e, symbols, kernel, values, left[0]).evaluate(nest->sizes[across]);
    Expr applies = isWithin(length, 1, left[0].columns);
    if (left.size() > 1)
      return e.when(applies, write, [&] { writeFirstThatApplies(left.drop_front()); });
    e.require(applies, "limit", {"has rows of {0} elements, and no tile for them", "", {length}});
    write();
  };
  writeFirstThatApplies(tiles);
  tidy(function);
  return function;
}

} // namespace piton::device
