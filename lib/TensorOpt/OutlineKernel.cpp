// Copies a group of ops into a kernel, which takes all else as arguments.
//
// Sizes and offsets are rebuilt inside from their polynomials. Sizes that were known to be equal
// then still are, and kernels that compute the same look the same.

#include "Fusion.h"
#include "NestBuilder.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/CSE.h"

namespace piton::kernel {

/// The operand whose contents a result starts from, or null.
static OpOperand *baseOf(OpResult result) {
  Operation *op = result.getOwner();
  if (auto generic = dyn_cast<linalg::GenericOp>(op); generic && worksInOrder(op))
    return generic.getTiedOpOperand(result);
  if (auto scatter = dyn_cast<TensorScatterOp>(op))
    return scatter.getBase() ? &scatter.getBaseMutable()[0] : nullptr;
  return isUpdate(op) ? &op->getOpOperand(1) : nullptr;
}

namespace {

class Outliner {
public:
  Outliner(const Group &group, Symbols &symbols)
      : group(group), symbols(symbols), outside(group.ops.front()), inside(group.ops.front()) {}

  Outlined run() {
    OpBuilder detached(outside.getContext());
    outlined.kernel = FusedKernelOp::create(
        detached, outside.getLoc(), "kernel", detached.getFunctionType({}, {}),
        detached.getStringAttr("private"), nullptr, nullptr, nullptr);
    body = inside.createBlock(&outlined.kernel->getBody());
    for (Value tensor : group.stored) {
      outlined.outputs.push_back(outputFor(tensor));
      destinations[tensor] = body->addArgument(tensor.getType(), inside.getLoc());
    }
    for (Operation *op : llvm::reverse(group.ops))
      copy(op);
    KernelYieldOp::create(inside, llvm::map_to_vector(group.stored, [&](Value tensor) {
                            return computed.at(tensor);
                          }));
    outlined.kernel->setFunctionType(
        inside.getFunctionType(body->getArgumentTypes(), ValueRange(group.stored).getTypes()));

    IRRewriter rewriter(inside.getContext());
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, *outlined.kernel);
    return std::move(outlined);
  }

private:
  Value outputFor(Value tensor) {
    Exprs sizes = sizesOf(outside, tensor);
    OpOperand *base = baseOf(llvm::cast<OpResult>(tensor));
    if (!base)
      return createEmpty(outside, tensor.getType(), sizes);
    if (base->get().getType() == tensor.getType())
      return base->get();
    return createReshape(outside, base->get(), tensor.getType(), sizes);
  }

  void copy(Operation *op) {
    // What the copy takes from outside is built ahead of it.
    Operation *twin = inside.clone(*op);
    inside.setInsertionPoint(twin);
    SmallVector<Operation *> originals = opsIn<Operation *>(op);
    Operation **original = originals.begin();
    twin->walk([&](Operation *nested) {
      for (OpOperand &use : (*original++)->getOpOperands())
        if (!op->isAncestor(use.get().getParentBlock()->getParentOp()))
          nested->setOperand(use.getOperandNumber(), replacementFor(use));
    });
    inside.setInsertionPointToEnd(body);
    for (auto [result, replacement] : llvm::zip_equal(op->getResults(), twin->getResults()))
      computed[result] = replacement;
  }

  Value replacementFor(OpOperand &use) {
    Operation *user = use.getOwner();
    Value value = use.get();
    if (!isa<TensorType>(value.getType()))
      return scalarFor(value);
    for (OpResult result : user->getResults())
      if (&use == baseOf(result))
        return inShapeOf(result, destinations.at(result));
    if (auto structured = dyn_cast<linalg::LinalgOp>(user);
        structured && structured.isDpsInit(&use))
      return initFor(structured);
    if (auto stage = dyn_cast<DispatchOp>(user);
        stage && use.getOperandNumber() >= stage.getInputs().size())
      return destinationFor(stage.getResult(use.getOperandNumber() - stage.getInputs().size()));
    if (computed.contains(value) && !group.gathers.contains(user))
      return computed.at(value);
    // An op may name a tensor for its shape alone.
    return group.loaded.contains(originOf(value)) ? loadedTensor(value) : emptyLike(value);
  }

  Value destinationFor(Value result) {
    return destinations.contains(result) ? inShapeOf(result, destinations.at(result))
                                         : emptyLike(result);
  }

  Value initFor(linalg::LinalgOp op) {
    Value init = destinationFor(op->getResult(0));
    if (op.getNumReductionLoops() == 0)
      return init;
    Value identity = op.getDpsInits()[0].getDefiningOp<linalg::FillOp>().getInputs()[0];
    return linalg::FillOp::create(inside, scalarFor(identity), init).getResult(0);
  }

  //===--- Tensors ---===//

  Exprs sizesInside(Value tensor) {
    return llvm::map_to_vector<4>(symbols.shapeOf(tensor),
                                  [&](const Polynomial &size) { return rebuild(size); });
  }

  Value emptyLike(Value tensor) {
    return createEmpty(inside, tensor.getType(), sizesInside(tensor));
  }

  /// With its sizes stated, unless its type says them all.
  Value inShapeOf(Value model, Value tensor) {
    if (model.getType() == tensor.getType() &&
        llvm::cast<ShapedType>(model.getType()).hasStaticShape())
      return tensor;
    return createReshape(inside, tensor, model.getType(), sizesInside(model));
  }

  Value loadedTensor(Value tensor) { return inShapeOf(tensor, argumentFor(originOf(tensor))); }

  Value argumentFor(Value value) {
    Value &argument = arguments[value];
    if (!argument) {
      argument = body->insertArgument(outlined.inputs.size(), value.getType(), inside.getLoc());
      outlined.inputs.push_back(value);
    }
    return argument;
  }

  //===--- Scalars ---===//

  Value scalarFor(Value scalar) {
    if (matchPattern(scalar, m_Constant()))
      return inside.clone(*scalar.getDefiningOp())->getResult(0);
    if (!isWord(scalar))
      return argumentFor(scalar);
    Expr word = rebuild(symbols.of(scalar));
    return scalar.getType().isIndex() ? inside.index(word) : inside.value(word);
  }

  /// `number` is zero or a single term.
  Expr rebuild(const Polynomial &number) {
    if (number.terms().empty())
      return 0;
    Expr product = 1;
    for (unsigned symbol : number.terms()[0].symbols)
      product = product * inside(valueOf(symbol));
    return product * number.terms()[0].factor;
  }

  Value valueOf(unsigned symbol) {
    Value &known = symbolValues[symbol];
    if (known)
      return known;
    auto [value, axis] = symbols.meaningOf(symbol);
    // A truth stays one, so that the kernel shows that the number is 0 or 1.
    if (symbols.isFlag(Polynomial::symbol(symbol)))
      return known = arith::ExtUIOp::create(inside, value.getType(),
                                            argumentFor(value.getDefiningOp()->getOperand(0)));
    return known = argumentFor(
               outside.value(axis < 0 ? outside(value) : sizesOf(outside, value)[axis]));
  }

  const Group &group;
  Symbols &symbols;
  Emitter outside, inside;
  Outlined outlined;
  Block *body = nullptr;
  /// Each maps a value of the function to one of the kernel.
  DenseMap<Value, Value> computed, arguments, destinations;
  DenseMap<unsigned, Value> symbolValues;
};

} // namespace

Outlined outline(const Group &group, Symbols &symbols) { return Outliner(group, symbols).run(); }

} // namespace piton::kernel
