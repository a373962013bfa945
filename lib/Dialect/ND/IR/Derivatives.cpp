// The derivatives of decomposed code, but for the element-wise ops, which have theirs in
// ElementwiseOps.td. In each, `step[i]` is the op's i-th tensor, and `g` its result's gradient.

#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::nd {

template <typename Op>
static Window windowOf(Op op, Graph &graph) {
  Window window(0);
  for (auto [start, step] : llvm::zip_equal(op.getStarts(), op.getSteps())) {
    window.starts.push_back(graph.emitter()(start));
    window.steps.push_back(graph.emitter()(step));
  }
  return window;
}

//===--- Views ---===//

static void derive(CoreAliasOp, Backward &step, const Tensor &g) { step.send(0, g); }

static void derive(CoreRouteOp op, Backward &step, const Tensor &g) {
  for (size_t target = 1; target < step.size(); ++target)
    step.send(target, op.getZero() ? zerosLike(step[target]) : g);
}

static void derive(TensorReshapeOp, Backward &step, const Tensor &g) {
  step.send(0, reshape(g, step[0].shape));
}

static void derive(CoreBroadcastOp op, Backward &step, const Tensor &g) {
  step.send(0, unbroadcast(g, step[0].shape, op.getStretched()));
}

static void derive(CoreTransposeOp op, Backward &step, const Tensor &g) {
  step.send(0, transpose(g, invertPermutationVector(op.getOrder())));
}

static void derive(CoreSliceOp op, Backward &step, const Tensor &g) {
  step.set(0, update(step.soFar(0), g, windowOf(op, *g.graph), Combiner::Sum));
}

//===--- Moving data ---===//

static void derive(CoreUpdateOp op, Backward &step, const Tensor &g) {
  step.send(0, slice(g, windowOf(op, *g.graph), step[0].shape));
  step.send(1, g);
}

static void derive(CoreGatherOp op, Backward &step, const Tensor &g) {
  step.set(0, scatter(step.soFar(0), step[1], g, op.getAxisAttr().getInt(),
                      op.getBatchAxesAttr().getInt(), Combiner::Sum));
}

/// This holds for a sum, and where each place is written once.
static void derive(TensorScatterOp op, Backward &step, const Tensor &g) {
  step.send(0, gather(g, step[1], op.getAxisAttr().getInt(), op.getBatchAxesAttr().getInt()));
  step.send(2, g);
}

static void derive(PushOp, Backward &step, const Tensor &g) {
  auto [rest, top] = pop(g);
  step.send(0, rest);
  step.send(1, top);
}

static void derive(PopOp, Backward &step, const Tensor &) {
  step.send(0, push(step.gradientOrZeros(0), step.gradientOrZeros(1)));
}

//===--- Arithmetic ---===//

/// The elements that tie for a maximum or a minimum share its gradient.
static void derive(CoreReduceOp op, Backward &step, const Tensor &g) {
  ArrayRef<int64_t> axes = op.getAxes();
  Tensor spread = keepAxes(g, axes);
  if (op.getKind() == vector::CombiningKind::ADD)
    return step.send(0, broadcast(spread, step[0].shape));
  Tensor wins = cast(step[0] == keepAxes(step.results[0], axes), widened(g).element);
  step.send(0, cast(wins * (widened(spread) / keepAxes(sum(wins, axes), axes)), g.element));
}

static void derive(RunningSumOp op, Backward &step, const Tensor &g) {
  step.send(0, cumsum(g, op.getAxisAttr().getInt(), op.getExclusive(), !op.getReverse()));
}

static void derive(CoreMatmulOp, Backward &step, const Tensor &g) {
  step.send(0, matmul(g, swapLastAxes(step[1])));
  step.send(1, matmul(swapLastAxes(step[0]), g));
}

static void derive(ArgMaxPoolOp, Backward &step, const Tensor &g) {
  const Tensor &x = step[0];
  Tensor planes = blankLike(x, {x.size(0), x.size(1) * x.size(2)});
  step.send(0, reshape(scatter(planes, step.results[1], g, 1, 1, Combiner::Sum), x.shape));
}

namespace {

template <typename Op>
struct Derivative : Differentiable::ExternalModel<Derivative<Op>, Op> {
  void differentiate(Operation *op, Backward &step) const {
    derive(llvm::cast<Op>(op), step, step.gradients[0]);
  }
};

template <typename... Ops>
void attachDerivatives(MLIRContext &context) {
  (Ops::template attachInterface<Derivative<Ops>>(context), ...);
}

} // namespace

/// An op that is not listed here stops the gradient, as a constant does.
void addDerivatives(MLIRContext &context) {
  attachDerivatives<CoreAliasOp, CoreRouteOp, TensorReshapeOp, CoreBroadcastOp, CoreTransposeOp,
                    CoreSliceOp, CoreUpdateOp, CoreGatherOp, TensorScatterOp, PushOp, PopOp,
                    CoreReduceOp, RunningSumOp, CoreMatmulOp, ArgMaxPoolOp>(context);
}

} // namespace piton::nd
