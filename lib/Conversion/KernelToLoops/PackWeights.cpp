// Has the constant right factor of a product packed ahead of the run.
//
//   memref.global @w = dense<...>            module attributes {piton.panels = [[@panels,
//   dense<...>, piton.dispatch @product ins(%x, @w)  => layout]]}
//                                            memref.global @panels
//                                            piton.dispatch @product ins(%x, @panels)

#include "PackWeights.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

/// Nothing unless the factor is one matrix for all of the batch, with steps that are known.
static std::optional<PanelLayout> layoutOf(const LoopNest &nest, const Node &factor,
                                           int64_t width) {
  Loop columns = nest.productLoops.end()[-2], rows = nest.productLoops.back();
  const Polynomial &position = factor.position;
  auto numbers = llvm::map_to_vector(ArrayRef{position.stepOf(kNoLoop), nest.sizes[rows],
                                              position.stepOf(rows), nest.sizes[columns],
                                              position.stepOf(columns)},
                                     [](const Polynomial &number) { return number.constant(); });
  if (llvm::is_contained(numbers, std::nullopt) || numbers[1] == 0 || numbers[3] == 0 ||
      position.loops() != setOf({rows, columns}))
    return std::nullopt;
  return PanelLayout{*numbers[0], *numbers[1], *numbers[2],         *numbers[3],
                     *numbers[4], width,       bytesOf(factor.type)};
}

/// A matrix may leave its constant in code that a guard keeps from running.
static bool liesWithin(const PanelLayout &layout, memref::GlobalOp constant) {
  double down = static_cast<double>(layout.rows - 1) * static_cast<double>(layout.rowStep),
         across = static_cast<double>(layout.columns - 1) * static_cast<double>(layout.columnStep);
  auto start = static_cast<double>(layout.start),
       count = static_cast<double>(constant.getType().getNumElements());
  return start + std::min(down, 0.0) + std::min(across, 0.0) >= 0 &&
         start + std::max(down, 0.0) + std::max(across, 0.0) < count;
}

memref::GlobalOp WeightPacker::constantAt(Value buffer) {
  auto address = buffer.getDefiningOp<AddressOp>();
  auto named = address ? address.getMemref().getDefiningOp<memref::GetGlobalOp>() : nullptr;
  auto global = named ? symbols.lookup<memref::GlobalOp>(named.getName()) : nullptr;
  return global && global.getConstant() && !global.isExternal() &&
                 !isa<SplatElementsAttr>(global.getInitialValueAttr())
             ? global
             : nullptr;
}

memref::GlobalOp WeightPacker::panelsOf(memref::GlobalOp constant, const PanelLayout &layout) {
  memref::GlobalOp &global = panels[{constant, layout.toAttribute(module.getContext())}];
  if (!global) {
    OpBuilder detached(module.getContext());
    global = memref::GlobalOp::create(detached, constant.getLoc(), "panels",
                                      detached.getStringAttr("public"),
                                      MemRefType::get(layout.packedBytes(), detached.getI8Type()),
                                      Attribute(), true, constant.getAlignmentAttr());
    symbols.insert(global, constant->getIterator());
  }
  return global;
}

bool WeightPacker::pack(const LoopNest &nest, ScheduleAttr schedule,
                        ArrayRef<DispatchOp> dispatches) {
  if (schedule.getStrategy() != Strategy::Matmul)
    return false;
  const Node &factor = *nest.product->operands[1];
  auto readsFactor = [&](const Node *node) {
    return node->kind == Node::Load && node->source == factor.source;
  };
  if (factor.kind != Node::Load || &factor == nest.product->operands[0] ||
      llvm::count_if(nest.order, readsFactor) != 1)
    return false;
  std::optional<PanelLayout> layout = layoutOf(nest, factor, schedule.getRegisters()[1]);
  unsigned operand = llvm::cast<BlockArgument>(factor.source).getArgNumber();
  if (!layout || !llvm::all_of(dispatches, [&](DispatchOp dispatch) {
        memref::GlobalOp constant = constantAt(dispatch->getOperand(operand));
        return constant && liesWithin(*layout, constant);
      }))
    return false;
  for (DispatchOp dispatch : dispatches) {
    Emitter e(dispatch);
    auto old = dispatch->getOperand(operand).getDefiningOp<AddressOp>();
    memref::GlobalOp global = panelsOf(constantAt(old), *layout);
    dispatch->setOperand(operand,
                         AddressOp::create(e, memref::GetGlobalOp::create(e, global.getType(),
                                                                          global.getSymName())));
    for (Operation *unused : {old.getOperation(), old.getMemref().getDefiningOp()})
      if (unused->use_empty())
        unused->erase();
  }
  return true;
}

void WeightPacker::finish() {
  if (panels.empty())
    return;
  Builder builder(module);
  SmallVector<Attribute> records;
  if (auto earlier = module->getAttrOfType<ArrayAttr>(kPanelsAttr))
    llvm::append_range(records, earlier);
  DenseSet<StringRef> used;
  module.walk([&](memref::GetGlobalOp use) { used.insert(use.getName()); });
  SetVector<Operation *> unused;
  for (auto [source, global] : panels) {
    auto [constant, layout] = source;
    records.push_back(
        builder.getArrayAttr({global.getSymNameAttr(), constant.getInitialValueAttr(), layout}));
    if (!used.contains(constant.getSymName()))
      unused.insert(constant);
  }
  module->setAttr(kPanelsAttr, builder.getArrayAttr(records));
  for (Operation *constant : unused)
    symbols.erase(constant);
}

} // namespace piton::kernel
