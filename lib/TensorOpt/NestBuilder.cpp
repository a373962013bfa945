// Builds a loop nest from its last op backwards, and says which ops its loops allow.

#include "NestBuilder.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::kernel {

bool isUpdate(Operation *op) {
  auto insert = dyn_cast<tensor::InsertSliceOp>(op);
  return isa<AddSliceOp, PadOp>(op) || (insert && rankOf(insert.getSource()) == rankOf(insert));
}

Node NestBuilder::readAll(Value tensor) {
  Polynomials index = nest->addLoops(nest->symbols.shapeOf(tensor), nest->resultLoops);
  nest->outerLoops = nest->resultLoops;
  return {
      .kind = Node::Read, .type = getElementTypeOrSelf(tensor), .source = tensor, .index = index};
}

void NestBuilder::start(const LinalgReader &root) {
  rootRead = nest->add(readAll(root.result()));
  if (nest->symbols.countOf(root.result()) == 0)
    nest->stores.push_back({root.result(), addRead(*rootRead), nest->positionOfRead(*rootRead)});
  else
    store(root, *rootRead);
}

void NestBuilder::startUpdate(Operation *update) {
  SmallVector<OpFoldResult> starts, steps;
  if (auto add = dyn_cast<AddSliceOp>(update)) {
    starts = getAsOpFoldResult(add.getStarts());
    steps = getAsOpFoldResult(add.getSteps());
  } else if (auto pad = dyn_cast<PadOp>(update)) {
    starts = getAsIndexOpFoldResult(pad.getContext(), pad.getStarts());
    steps.assign(starts.size(), getAsIndexOpFoldResult(pad.getContext(), 1));
  } else {
    starts = llvm::cast<tensor::InsertSliceOp>(update).getMixedOffsets();
    steps = llvm::cast<tensor::InsertSliceOp>(update).getMixedStrides();
  }
  auto polynomialOf = [&](OpFoldResult number) {
    return isa<Value>(number) ? nest->symbols.of(llvm::cast<Value>(number))
                              : Polynomial(*getConstantIntValue(number));
  };
  Node read = readAll(update->getOperand(0));
  Polynomials index;
  for (auto [start, step, loop] : llvm::zip_equal(starts, steps, read.index))
    index.push_back(polynomialOf(start) + loop * polynomialOf(step));
  Value result = update->getResult(0);
  nest->stores.push_back({result, addRead(read), positionOf(index, nest->symbols.shapeOf(result)),
                          isa<AddSliceOp>(update)});
}

//===--- Reads ---===//

Node *NestBuilder::addRead(Node read) {
  bool hasNoContents = nest->symbols.countOf(read.source) == 0 ||
                       originOf(read.source).getDefiningOp<tensor::EmptyOp>();
  if (hasNoContents && !read.isFactor)
    return nest->add({.kind = Node::Constant,
                      .type = read.type,
                      .constant = Builder(read.type.getContext()).getZeroAttr(read.type)});
  Node *node = nest->add(std::move(read));
  if (node->kind == Node::Read)
    noteRead(node);
  else if (listener)
    listener(node->source, /*isGathered=*/true);
  return node;
}

/// Equal reads become one.
void NestBuilder::noteRead(Node *read) {
  SmallVector<Node *, 2> &known = reads[read->source];
  Node **twin = llvm::find_if(known, [&](Node *other) {
    return other->index == read->index && other->isFlat == read->isFlat &&
           other->isFactor == read->isFactor && other->mask == read->mask;
  });
  if (twin != known.end()) {
    (*twin)->isReduced |= read->isReduced;
    read->kind = Node::Same;
    read->operands = {*twin};
    return;
  }
  known.push_back(read);
  if (listener)
    listener(read->source, /*isGathered=*/false);
}

void NestBuilder::seeThrough(TensorReshapeOp reshape) {
  for (Node *read : readsOf(reshape)) {
    nest->seeThroughReshape(*read, reshape.getInput());
    noteRead(read);
  }
}

//===--- Computing ---===//

/// The nest's loops in the order of a product's batch, rows and columns, if they run over just
/// those.
static std::optional<LoopList> loopsOverProduct(const LoopNest &nest, const LinalgReader &op,
                                                const Node &read) {
  Polynomials shape = nest.symbols.shapeOf(op.result());
  auto order = llvm::to_vector(llvm::concat<const int64_t>(op.batchAxes, op.rowAxes));
  order.push_back(std::ssize(shape) - 1);
  if (read.isFlat && !isIdentityPermutation(order))
    return std::nullopt;
  std::optional<LoopList> loops =
      nest.loopsOfPosition(read.isFlat ? read.index[0]
                                       : positionOf(applyPermutation(ArrayRef(read.index), order),
                                                    applyPermutation(ArrayRef(shape), order)));
  bool fits = loops && !loops->empty() && setOf(*loops) == setOf(nest.resultLoops) &&
              nest.countOf(setOf(*loops)) == productOf(shape) &&
              loops->back() == nest.resultLoops.back() && nest.sizes[loops->back()] == shape.back();
  return fits ? loops : std::nullopt;
}

bool NestBuilder::canCompute(const LinalgReader &op, const Node &read) const {
  if (read.mask && op.kind > LinalgReader::Map)
    return false;
  // A product's tiles take the place of the nest's own loops.
  if (op.kind == LinalgReader::Product)
    return !read.isFactor && !nest->product && nest->rows.empty() &&
           loopsOverProduct(*nest, op, read);
  if (read.isFlat && (!op.takesFlatIndex || !op.reducedSizes.empty()))
    return false;
  if (read.isFactor)
    return op.copiesElements;
  return op.kind != LinalgReader::Reduction ||
         (nest->admitsOuter(loopsOf(read.index)) && nest->sizes.size() < kMostLoops / 2);
}

bool NestBuilder::needsAnotherSweep(const Node &read) const {
  return read.isReduced || loopsOf(read.index) != setOf(nest->resultLoops);
}

void NestBuilder::compute(const LinalgReader &op, Node &read) {
  if (op.kind == LinalgReader::Reduction) {
    nest->hasSeveralSweeps |= needsAnotherSweep(read);
    nest->reducesColumns |= !op.reducesLastAxis;
  }
  if (op.kind == LinalgReader::Product)
    nest->outerLoops = *loopsOverProduct(*nest, op, read);
  op.expand(*nest, read, [&](Node inner) { return addRead(std::move(inner)); });
}

//===--- Storing ---===//

bool NestBuilder::visitsEachOnce(const Node &read) const {
  Polynomial position = nest->positionOfRead(read);
  LoopSet used = position.loops(), outer = setOf(nest->outerLoops);
  int row = nest->rowOf(used);
  if (row < 0 ? used != outer && !nest->admitsOuter(used)
              : used != (outer | setOf(nest->rows[row])))
    return false;
  return !read.mask && nest->countOf(used) == nest->symbols.countOf(read.source) &&
         nest->loopsOfPosition(position);
}

Node *NestBuilder::placeToStore(const LinalgReader &op) {
  Symbols &symbols = nest->symbols;
  Value result = op.result();
  SmallVector<Node *, 2> own = readsOf(result);
  if (own.size() > 1 || symbols.countOf(result) == 0)
    return nullptr;
  if (own.size() == 1)
    return own[0]->kind == Node::Read && visitsEachOnce(*own[0]) && canCompute(op, *own[0])
               ? own[0]
               : nullptr;
  if (!rootRead || op.kind == LinalgReader::Product ||
      symbols.shapeOf(rootRead->source) != symbols.shapeOf(result))
    return nullptr;
  Node beside{.kind = Node::Read,
              .type = getElementTypeOrSelf(result),
              .source = result,
              .index = rootRead->index};
  return canCompute(op, beside) ? nest->add(beside) : nullptr;
}

void NestBuilder::store(const LinalgReader &op, Node &read) {
  Polynomial position = nest->positionOfRead(read);
  if (nest->rowOf(position.loops()) < 0)
    nest->setOuter(position.loops());
  nest->stores.push_back({op.result(), &read, position});
  compute(op, read);
}

} // namespace piton::kernel
