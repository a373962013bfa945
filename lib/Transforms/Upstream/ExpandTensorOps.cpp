// Expands `tensor` ops, and `arith` and `math` ops on tensors. What stays is `empty`, `dim`,
// `extract`, `from_elements`, the two slices, `cast`, `expand_shape` and `collapse_shape`.

#include "../GuardTensors.h"
#include "Expansions.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

namespace piton::upstream {

/// A literal start outside the tensor would be an error even in code that never runs.
static Value insertAt(Emitter &e, Value part, Value whole, ArrayRef<Expr> starts) {
  return tensor::InsertSliceOp::create(
      e, part, whole,
      llvm::map_to_vector(starts, [&](const Expr &start) { return OpFoldResult(e.index(start)); }),
      tensor::getMixedSizes(e, e.getLoc(), part),
      SmallVector<OpFoldResult>(starts.size(), e.getIndexAttr(1)));
}

/// `body` takes an element's indices, and yields it.
static Value elementFrom(Emitter &e, Block &body, ArrayRef<Expr> indices) {
  IRMapping copies;
  for (auto [argument, index] : llvm::zip_equal(body.getArguments(), indices))
    copies.map(argument, e.index(index));
  for (Operation &op : body.without_terminator())
    e.clone(op, copies);
  return copies.lookupOrDefault(body.back().getOperand(0));
}

static Value generateFrom(Emitter &e, Value init, Block &body) {
  return generate(e, init, [&](ArrayRef<Expr> indices) { return elementFrom(e, body, indices); });
}

/// The result's type may state a size that its operands leave open.
static Value checkedEmpty(Emitter &e, Type type, ArrayRef<Expr> sizes) {
  guardStaticSizes(e, sizes, cast<ShapedType>(type));
  return createEmpty(e, type, sizes);
}

static Outcome expand(tensor::GenerateOp op) {
  Emitter e(op);
  return replace(op,
                 generateFrom(e, tensor::EmptyOp::create(e, op.getType(), op.getDynamicExtents()),
                              op.getBody().front()));
}

static Outcome expand(tensor::SplatOp op) {
  Emitter e(op);
  return replace(op, generate(e, tensor::EmptyOp::create(e, op.getType(), op.getDynamicSizes()),
                              [&](ArrayRef<Expr>) { return op.getInput(); }));
}

/// For a body that could fault where it is not needed.
static Value padByBranching(Emitter &e, tensor::PadOp op, Value init, ArrayRef<Expr> starts) {
  Exprs sizes = sizesOf(e, op.getSource());
  return generate(e, init, [&](ArrayRef<Expr> indices) {
    Exprs place;
    Expr isInside = true;
    for (auto [index, start, size] : llvm::zip_equal(indices, starts, sizes))
      isInside = isInside & isWithin(place.emplace_back(index - start), 0, size - 1);
    auto copy = [&](OpBuilder &, Location) {
      scf::YieldOp::create(e, extractAt(e, op.getSource(), place));
    };
    auto pad = [&](OpBuilder &, Location) {
      scf::YieldOp::create(e, elementFrom(e, *op.getBody(), indices));
    };
    return scf::IfOp::create(e, e.value(isInside), copy, pad).getResult(0);
  });
}

static Outcome expand(tensor::PadOp op) {
  Emitter e(op);
  Exprs starts, sizes = sizesOf(e, op.getSource());
  for (auto [size, before, after] :
       llvm::zip_equal(sizes, op.getMixedLowPad(), op.getMixedHighPad())) {
    Expr low = numberOf(e, before), high = numberOf(e, after);
    e.guard(isWithin(low, 0, kMostElements) & isWithin(high, 0, kMostElements), "shape",
            {"pads an axis by {0} and {1}", "pad by 0 to 2^40, and cut with a slice", {low, high}});
    starts.push_back(low);
    size = low + size + high;
  }
  Value init = checkedEmpty(e, op.getType(), sizes);
  if (!llvm::all_of(op.getBody()->without_terminator(), [](Operation &inner) {
        return isPure(&inner) && !isa<tensor::ExtractOp>(inner);
      }))
    return replace(op, padByBranching(e, op, init, starts));
  return replace(op, insertAt(e, op.getSource(), generateFrom(e, init, *op.getBody()), starts));
}

static Outcome expand(tensor::ConcatOp op) {
  Emitter e(op);
  if (op.getType().getElementType().isIndex())
    return refuse(op, "joins tensors of index; cast them to i64 first");
  return replace(op,
                 createAlongAxis(e, "nd.concat", op.getInputs(), op.getType(), op.getDimAttr()));
}

static Outcome expand(tensor::InsertOp op) {
  Emitter e(op);
  RankedTensorType one = op.getType().clone(SmallVector<int64_t>(op.getType().getRank(), 1));
  Exprs indices = numbersOf(e, op.getIndices());
  guardIndices(e, indices, sizesOf(e, op.getDest()));
  Value element = tensor::FromElementsOp::create(e, one, op.getScalar());
  return replace(op, indices.empty() ? element : insertAt(e, element, op.getDest(), indices));
}

static Outcome expand(tensor::ReshapeOp op) {
  Emitter e(op);
  auto listed = op.getShape().getDefiningOp<tensor::FromElementsOp>();
  Exprs sizes;
  for (int64_t axis : llvm::seq(op.getType().getRank()))
    sizes.push_back(
        e(listed ? listed.getElements()[axis] : extractAt(e, op.getShape(), Expr(axis))).toInt(64));
  guardStaticSizes(e, sizes, op.getType());
  return replace(op, {TensorReshapeOp::create(e, op.getType(), op.getSource(),
                                              dynamicSizes(e, op.getType(), sizes))});
}

static Outcome expand(tensor::RankOp op) {
  Emitter e(op);
  return replace(op, e.index(rankOf(op.getTensor())));
}

static Outcome expand(tensor::DimOp op) {
  int64_t rank = rankOf(op.getSource());
  if (std::optional<int64_t> axis = op.getConstantIndex(); axis >= 0 && axis < rank) {
    // A body holds only scalars.
    if (!op->getParentOfType<linalg::LinalgOp>())
      return Outcome::Kept;
    Emitter e(op);
    return replace(op, e.index(sizesOf(e, op.getSource())[*axis]));
  }
  Emitter e(op);
  Expr axis = e(op.getIndex()), chosen = 0;
  e.guard(isWithin(axis, 0, rank - 1), "bounds",
          {"asks for dimension {0} of a tensor of rank {1}", "", {axis, rank}});
  for (auto [position, size] : llvm::enumerate(sizesOf(e, op.getSource())))
    chosen = select(axis == position, size, chosen);
  return replace(op, e.index(chosen));
}

static Outcome expand(tensor::BitcastOp op) {
  Emitter e(op);
  auto recast = [&](Value element, Type type) -> Value {
    return element.getType() == type
               ? element
               : UnrealizedConversionCastOp::create(e, type, element).getResult(0);
  };
  // `arith` has no unsigned types.
  auto signless = [&](Type type) {
    return type.isInteger() ? e.getIntegerType(type.getIntOrFloatBitWidth()) : type;
  };
  Type to = op.getType().getElementType();
  Value init = checkedEmpty(e, op.getType(), sizesOf(e, op.getSource()));
  return replace(op, mapElements(e, op.getSource(), init, [&](ValueRange in) {
                   Value bits = recast(in[0], signless(in[0].getType()));
                   return recast(e.createOrFold<arith::BitcastOp>(signless(to), bits), to);
                 }));
}

namespace {

/// How a gather's result, or a scatter's source, lies in the tensor that is indexed. It has the
/// leading axes of the indices, and then that tensor's, with a size of 1 or none for those chosen.
struct Selection {
  Value slices, indices, whole;
  ArrayRef<int64_t> chosenAxes;

  bool keepsChosenAxes() const { return rankOf(slices) == rankOf(indices) - 1 + rankOf(whole); }

  Exprs shapeOfSlices(Emitter &e) const {
    Exprs shape = sizesOf(e, indices);
    shape.pop_back();
    for (auto [axis, size] : llvm::enumerate(sizesOf(e, whole)))
      if (!llvm::is_contained(chosenAxes, axis))
        shape.push_back(size);
      else if (keepsChosenAxes())
        shape.push_back(1);
    return shape;
  }

  Exprs placeOf(Emitter &e, ArrayRef<Expr> inSlices) const {
    Exprs coordinate(inSlices.take_front(rankOf(indices) - 1)), place;
    const Expr *next = inSlices.begin() + coordinate.size();
    coordinate.push_back(0);
    for (int64_t axis : llvm::seq(rankOf(whole))) {
      bool isChosen = llvm::is_contained(chosenAxes, axis);
      place.push_back(isChosen ? e(extractAt(e, indices, coordinate)).toInt(64) : *next);
      coordinate.back() = coordinate.back() + (isChosen ? 1 : 0);
      next += !isChosen || keepsChosenAxes() ? 1 : 0;
    }
    return place;
  }
};

} // namespace

static Outcome expand(tensor::GatherOp op) {
  Emitter e(op);
  Selection selection{op, op.getIndices(), op.getSource(), op.getGatherDims()};
  return replace(op, generate(e, checkedEmpty(e, op.getType(), selection.shapeOfSlices(e)),
                              [&](ArrayRef<Expr> indices) {
                                return extractAt(e, op.getSource(), selection.placeOf(e, indices));
                              }));
}

static Outcome expand(tensor::ScatterOp op) {
  Emitter e(op);
  Selection selection{op.getSource(), op.getIndices(), op.getDest(), op.getScatterDims()};
  Exprs shape = sizesOf(e, op.getSource());
  guardEqualSizes(e, shape, selection.shapeOfSlices(e));
  auto insert = [&](ValueRange indices, ValueRange carried) -> SmallVector<Value> {
    SmallVector<Value> place = indicesOf(e, selection.placeOf(e, numbersOf(e, indices)));
    return {tensor::InsertOp::create(e, tensor::ExtractOp::create(e, op.getSource(), indices),
                                     carried[0], place)};
  };
  return replace(op, forEachIndex(e, shape, op.getDest(), insert));
}

/// Its iterations may run in any order, so they run in one.
static Outcome expand(scf::ForallOp op) {
  Emitter e(op);
  auto runBody = [&](OpBuilder &, Location, ValueRange indices, ValueRange carried) {
    IRMapping copies;
    copies.map(op.getInductionVars(), indices);
    copies.map(op.getRegionOutArgs(), carried);
    for (Operation &inner : op.getBody()->without_terminator())
      e.clone(inner, copies);
    SmallVector<Value> results(carried);
    for (auto insert : op.getTerminator().getBody()->getOps<tensor::ParallelInsertSliceOp>()) {
      Value &result = results[cast<BlockArgument>(insert.getDest()).getArgNumber() - op.getRank()];
      auto copied = [&](ValueRange values) {
        return llvm::map_to_vector(values, [&](Value one) { return copies.lookupOrDefault(one); });
      };
      result = tensor::InsertSliceOp::create(e, namedLocation(insert), result.getType(),
                                             copies.lookupOrDefault(insert.getSource()), result,
                                             copied(insert.getOffsets()), copied(insert.getSizes()),
                                             copied(insert.getStrides()), insert.getStaticOffsets(),
                                             insert.getStaticSizes(), insert.getStaticStrides());
    }
    return results;
  };
  return replace(op, scf::buildLoopNest(e, e.getLoc(), op.getLowerBound(e), op.getUpperBound(e),
                                        op.getStep(e), op.getOutputs(), runBody)
                         .results);
}

static Outcome expandChoice(arith::SelectOp op) {
  Emitter e(op);
  auto branch = scf::IfOp::create(e, op.getType(), op.getCondition(), /*withElseRegion=*/true);
  for (auto [region, chosen] :
       llvm::zip_equal(branch->getRegions(), op->getOperands().drop_front())) {
    e.setInsertionPointToEnd(&region.front());
    scf::YieldOp::create(e, chosen);
  }
  return replace(op, branch.getResults());
}

static Outcome expandElementwise(Operation *op) {
  if (!OpTrait::hasElementwiseMappableTraits(op) || !isa<TensorType>(op->getResultTypes()[0]))
    return Outcome::Kept;
  if (!isa<TensorType>(op->getOperandTypes()[0]))
    return expandChoice(cast<arith::SelectOp>(op));
  Emitter e(op);
  auto elementTypes = llvm::map_to_vector(op->getResultTypes(),
                                          [](Type type) { return getElementTypeOrSelf(type); });
  return replace(op, llvm::map_to_vector(op->getResults(), [&](OpResult result) {
                   Value init = checkedEmpty(e, result.getType(), sizesOf(e, op->getOperand(0)));
                   return mapElements(e, op->getOperands(), init, [&](ValueRange elements) {
                     return e
                         .OpBuilder::create(e.getLoc(), op->getName().getIdentifier(),
                                            elements.drop_back(), elementTypes, op->getAttrs())
                         ->getResult(result.getResultNumber());
                   });
                 }));
}

Outcome expandTensorOp(Operation *op) {
  return TypeSwitch<Operation *, Outcome>(op)
      .Case<tensor::GenerateOp, tensor::SplatOp, tensor::PadOp, tensor::ConcatOp, tensor::InsertOp,
            tensor::ReshapeOp, tensor::RankOp, tensor::DimOp, tensor::BitcastOp, tensor::GatherOp,
            tensor::ScatterOp, scf::ForallOp>([](auto known) { return expand(known); })
      .Default(expandElementwise);
}

} // namespace piton::upstream
