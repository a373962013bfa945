// Expands `linalg` ops. On tensors they become `linalg.generic`, and on memrefs loops.

#include "../GuardTensors.h"
#include "Expansions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/IRMapping.h"

namespace piton::upstream {

//===--- Structured ops ---===//

static Outcome lowerToLoops(linalg::LinalgOp op) {
  Emitter e(op);
  guardLoopSizes(e, op);
  IRRewriter rewriter(op);
  if (failed(linalg::linalgOpToLoops(rewriter, op)))
    return refuse(op, "cannot be written as loops");
  return replace(op, {});
}

static Outcome generalize(linalg::LinalgOp op) {
  Emitter e(op);
  auto generic =
      linalg::GenericOp::create(e, op->getResultTypes(), op.getDpsInputs(), op.getDpsInits(),
                                op.getIndexingMapsArray(), op.getIteratorTypesArray());
  generic.getRegion().takeBody(op->getRegion(0));
  // The body of a named op has no lines of its own.
  generic.getRegion().walk([&](Operation *inner) {
    if (!inner->getLoc()->findInstanceOf<FileLineColLoc>())
      inner->setLoc(e.getLoc());
  });
  return replace(op, generic.getResults());
}

/// The body reads such an input by itself. It is then guarded as any `tensor.extract` is.
static void extractInBody(linalg::GenericOp op, OpOperand &input) {
  Emitter e(op);
  e.setInsertionPointToStart(op.getBody());
  auto loops = llvm::map_to_vector(llvm::seq(op.getNumLoops()), [&](unsigned loop) {
    return e(linalg::IndexOp::create(e, loop));
  });
  op.getMatchingBlockArgument(&input).replaceAllUsesWith(inputAt(e, op, input, loops));
}

/// An op without results is there for its assertions, and a kernel would have nothing to store.
static Outcome runForEffects(linalg::GenericOp op) {
  Emitter e(op);
  forEachIndex(e, guardLoopSizes(e, op), {}, [&](ValueRange indices, ValueRange) {
    Exprs loops = numbersOf(e, indices);
    IRMapping copies;
    for (OpOperand &input : op->getOpOperands())
      copies.map(op.getMatchingBlockArgument(&input), inputAt(e, op, input, loops));
    for (Operation &inner : op.getBody()->without_terminator())
      e.clone(inner, copies);
    op.walk([&](linalg::IndexOp index) {
      replace(copies.lookup(index.getOperation()), indices[index.getDim()]);
    });
    return SmallVector<Value>();
  });
  return replace(op, {});
}

static Outcome expandStructured(linalg::LinalgOp op) {
  if (op.hasPureBufferSemantics())
    return lowerToLoops(op);
  auto generic = dyn_cast<linalg::GenericOp>(*op);
  if (!generic) {
    Type element = getElementTypeOrSelf(op.getDpsInits()[0]);
    bool isPlainFill = isa<linalg::FillOp>(*op) && op.getDpsInputs()[0].getType() == element &&
                       (element.isSignlessInteger() || isa<FloatType>(element));
    return isPlainFill ? Outcome::Kept : generalize(op);
  }
  if (generic.getNumResults() == 0)
    return runForEffects(generic);
  for (Operation &inner : llvm::make_early_inc_range(*generic.getBody()))
    if (isa<arith::ConstantOp>(inner) && hasTensors(&inner))
      inner.moveBefore(op);
  Outcome outcome = Outcome::Kept;
  for (OpOperand *input : generic.getDpsInputOperands()) {
    if (op.payloadUsesValueFromOperand(input) &&
        (op.isScalar(input) || !isLinear(op.getMatchingIndexingMap(input)))) {
      extractInBody(generic, *input);
      outcome = Outcome::Expanded;
    }
  }
  return outcome;
}

//===--- Packing ---===//

namespace {

/// How the axes of a packed tensor stand to those of the plain one.
class Packing {
public:
  template <typename Op>
  Packing(Emitter &e, Op op, Value plain, Value packed)
      : plainShape(sizesOf(e, plain)), tiledAxes(op.getInnerDimsPos()),
        outerAxes(op.getOuterDimsPerm()), tiles(plainShape.size(), 1) {
    if (outerAxes.empty())
      outerAxes = llvm::to_vector(llvm::seq<int64_t>(std::ssize(plainShape)));
    for (auto [axis, given] : llvm::zip_equal(tiledAxes, op.getMixedTiles())) {
      Expr tile = numberOf(e, given);
      e.guard(isWithin(tile, 1, kMostElements), "shape",
              {"has a tile of {0}", "use 1 to 2^40", {tile}});
      tiles[axis] = max(tile, 1);
    }
    Exprs shape;
    for (int64_t axis : outerAxes)
      shape.push_back(ceilDiv(plainShape[axis], tiles[axis]));
    for (int64_t axis : tiledAxes)
      shape.push_back(tiles[axis]);
    guardEqualSizes(e, sizesOf(e, packed), shape);
  }

  Exprs plainIndices(ArrayRef<Expr> packed) const {
    Exprs plain(plainShape.size());
    for (auto [axis, index] : llvm::zip(outerAxes, packed))
      plain[axis] = index * tiles[axis];
    for (auto [axis, index] : llvm::zip_equal(tiledAxes, packed.drop_front(plain.size())))
      plain[axis] = plain[axis] + index;
    return plain;
  }

  Exprs packedIndices(ArrayRef<Expr> plain) const {
    Exprs packed;
    for (int64_t axis : outerAxes)
      packed.push_back(plain[axis].asUnsigned() / tiles[axis]);
    for (int64_t axis : tiledAxes)
      packed.push_back(plain[axis].asUnsigned() % tiles[axis]);
    return packed;
  }

  Exprs plainShape;
  SmallVector<int64_t> tiledAxes, outerAxes;
  /// By the plain tensor's axes.
  Exprs tiles;
};

} // namespace

static Outcome expand(linalg::PackOp op) {
  Emitter e(op);
  Packing packing(e, op, op.getSource(), op.getDest());
  Value padding = op.getPaddingValue();
  for (auto [size, tile] : llvm::zip_equal(packing.plainShape, packing.tiles))
    e.guard(padding ? Expr(true) : size % tile == 0, "shape",
            {"cuts a size of {0} into tiles of {1}", "give it a padding_value", {size, tile}});
  return replace(op, generate(e, op.getDest(), [&](ArrayRef<Expr> packed) -> Value {
                   Exprs plain = packing.plainIndices(packed);
                   if (!padding)
                     return extractAt(e, op.getSource(), plain);
                   Expr isInside = true;
                   for (int64_t axis : packing.tiledAxes) {
                     isInside = isInside & (plain[axis] < packing.plainShape[axis]);
                     plain[axis] = min(plain[axis], packing.plainShape[axis] - 1);
                   }
                   return arith::SelectOp::create(e, e.value(isInside),
                                                  extractAt(e, op.getSource(), plain), padding);
                 }));
}

static Outcome expand(linalg::UnPackOp op) {
  Emitter e(op);
  Packing packing(e, op, op.getDest(), op.getSource());
  return replace(op, generate(e, op.getDest(), [&](ArrayRef<Expr> plain) {
                   return extractAt(e, op.getSource(), packing.packedIndices(plain));
                 }));
}

//===--- Others ---===//

static Outcome expand(linalg::SoftmaxOp op) {
  Emitter e(op);
  Value x = op.getInput();
  ShapedType type = op.getOutputOperandType();
  if (!isa<FloatType>(type.getElementType()))
    return refuse(op, "needs one float type for its input and its result");
  guardEqualSizes(e, shapeOf(e, x), shapeOf(e, op.getOutput()));
  if (auto memref = dyn_cast<MemRefType>(x.getType()))
    x = bufferization::ToTensorOp::create(e, memref::getTensorTypeFromMemRefType(memref), x);
  Value y = createAlongAxis(e, "nd.softmax", x,
                            RankedTensorType::get(type.getShape(), type.getElementType()),
                            op.getDimensionAttr());
  if (isa<TensorType>(type))
    return replace(op, y);
  bufferization::MaterializeInDestinationOp::create(e, Type(), y, op.getOutput(),
                                                    /*restrict=*/false, /*writable=*/true);
  return replace(op, {});
}

template <typename Op>
static Outcome decomposeWinograd(Op op, FailureOr<Operation *> (*decompose)(RewriterBase &, Op)) {
  IRRewriter rewriter(op);
  bool isStatic = llvm::all_of(op->getOperandTypes(),
                               [](Type type) { return cast<ShapedType>(type).hasStaticShape(); });
  if (!isStatic || failed(decompose(rewriter, op)))
    return refuse(op, "needs static sizes, and a transform that upstream has the matrices for");
  return Outcome::Expanded;
}

Outcome expandLinalgOp(Operation *op) {
  if (isa<linalg::IndexOp, linalg::YieldOp>(op))
    return Outcome::Kept;
  op->setLoc(namedLocation(op));
  return TypeSwitch<Operation *, Outcome>(op)
      .Case(expandStructured)
      .Case<linalg::PackOp, linalg::UnPackOp, linalg::SoftmaxOp>(
          [](auto known) { return expand(known); })
      .Case([](linalg::WinogradFilterTransformOp transform) {
        return decomposeWinograd(transform, linalg::decomposeWinogradFilterTransformOp);
      })
      .Case([](linalg::WinogradInputTransformOp transform) {
        return decomposeWinograd(transform, linalg::decomposeWinogradInputTransformOp);
      })
      .Case([](linalg::WinogradOutputTransformOp transform) {
        return decomposeWinograd(transform, linalg::decomposeWinogradOutputTransformOp);
      })
      .Default(Outcome::Kept);
}

} // namespace piton::upstream
