// Lowers the core of `nd` to `linalg`.

#include "piton/Conversion/Passes.h"
#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

namespace piton {
#define GEN_PASS_DEF_CONVERTNDTOLINALGPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

namespace piton::nd {

using vector::CombiningKind;

static Type signless(Type type) {
  if (auto stack = dyn_cast<StackType>(type))
    return StackType::get(type.getContext(), signless(stack.getEntryType()));
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.getElementType().isUnsignedInteger())
    return type;
  return tensor.clone(IntegerType::get(type.getContext(), tensor.getElementTypeBitWidth()));
}

/// `arith` has no unsigned types. Gives the tensors that had one.
static DenseSet<Value> dropSignedness(func::FuncOp function) {
  DenseSet<Value> changed;
  auto convert = [&](Value value) {
    if (Type type = signless(value.getType()); type != value.getType()) {
      value.setType(type);
      changed.insert(value);
    }
  };
  function.walk([&](Operation *op) {
    llvm::for_each(op->getResults(), convert);
    for (Region &region : op->getRegions())
      llvm::for_each(region.getArguments(), convert);
    if (auto constant = dyn_cast<arith::ConstantOp>(op); constant && changed.contains(constant))
      constant.setValueAttr(llvm::cast<DenseElementsAttr>(constant.getValue())
                                .bitcast(elementOf(constant.getType())));
  });
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     llvm::map_to_vector(function.getResultTypes(), signless)));
  return changed;
}

static int64_t rankOf(Value tensor) { return llvm::cast<ShapedType>(tensor.getType()).getRank(); }

namespace {

/// Lowers one op that has one result.
class OpLowering {
public:
  OpLowering(Operation *op, const DenseSet<Value> &unsignedValues)
      : op(op), unsignedValues(unsignedValues), e(op),
        type(llvm::cast<RankedTensorType>(op->getResult(0).getType())) {
    if (auto core = dyn_cast<CoreOp>(op))
      numbers = numbersOf(e, core);
  }

  Value run() {
    return TypeSwitch<Operation *, Value>(op)
        .Case<Elementwise, CoreBroadcastOp, CoreTransposeOp, CoreSliceOp, CoreIotaOp, CoreGatherOp,
              CoreReduceOp, CoreMatmulOp>([&](auto known) { return lower(known); })
        .Default(Value());
  }

private:
  struct Input {
    Value tensor;
    SmallVector<AffineExpr> indices;
  };
  using Body = function_ref<Expr(ArrayRef<Expr>)>;

  SmallVector<AffineExpr> loops(ArrayRef<int64_t> positions) {
    return llvm::map_to_vector(positions,
                               [&](int64_t position) { return e.getAffineDimExpr(position); });
  }

  AffineMap mapOf(int64_t loopCount, ArrayRef<AffineExpr> indices) {
    return AffineMap::get(loopCount, 0, indices, e.getContext());
  }

  Expr index(int64_t loop) { return e(linalg::IndexOp::create(e, loop)); }

  Expr extract(Value tensor, ArrayRef<Expr> indices) {
    return e.make<tensor::ExtractOp>(
        tensor, llvm::map_to_vector(indices, [&](const Expr &one) { return e.index(one); }));
  }

  Value emptyResult() {
    SmallVector<Value> open;
    for (auto [size, fixed] : llvm::zip_equal(sizesOf(e, op->getResult(0)), type.getShape()))
      if (ShapedType::isDynamic(fixed))
        open.push_back(e.index(size));
    return tensor::EmptyOp::create(e, type, open);
  }

  /// A `linalg.generic` whose body gets one element of each input, and last the result's. Inputs of
  /// rank 0 are read outside it, and with no loops there is only scalar code.
  Value generate(ArrayRef<Input> inputs, Value start, ArrayRef<int64_t> parallel, int64_t loopCount,
                 Body body) {
    Exprs elements;
    SmallVector<Value> tensors;
    SmallVector<AffineMap> maps;
    for (const Input &input : inputs) {
      elements.push_back(input.indices.empty() ? extract(input.tensor, {}) : Expr());
      if (!input.indices.empty()) {
        tensors.push_back(input.tensor);
        maps.push_back(mapOf(loopCount, input.indices));
      }
    }
    if (loopCount == 0)
      return e.createOrFold<tensor::FromElementsOp>(type,
                                                    e.value(body(elements), type.getElementType()));
    maps.push_back(mapOf(loopCount, loops(parallel)));
    SmallVector<utils::IteratorType> iterators(loopCount, utils::IteratorType::reduction);
    for (int64_t loop : parallel)
      iterators[loop] = utils::IteratorType::parallel;
    return linalg::GenericOp::create(
               e, type, tensors, start ? start : emptyResult(), maps, iterators,
               [&](OpBuilder &, Location, ValueRange arguments) {
                 auto next = arguments.begin();
                 for (Expr &element : elements)
                   element = element.isUnknown() ? e(*next++) : element;
                 elements.push_back(e(*next));
                 linalg::YieldOp::create(e, e.value(body(elements), type.getElementType()));
               })
        .getResult(0);
  }

  Value map(ArrayRef<Input> inputs, Body body) {
    return generate(inputs, {}, allAxes(type.getRank()), type.getRank(), body);
  }

  Value copy(const Input &input) {
    return map(input, [](ArrayRef<Expr> elements) { return elements[0]; });
  }

  Value identities(CombiningKind kind) {
    return linalg::FillOp::create(
               e, e.value(e.identity(kind, type.getElementType()), type.getElementType()),
               emptyResult())
        .getResult(0);
  }

  Value lower(Elementwise elementwise) {
    SmallVector<Input> inputs;
    for (Value operand : op->getOperands())
      inputs.push_back({operand, loops(allAxes(rankOf(operand)))});
    Type element = type.getElementType();
    if (unsignedValues.contains(op->getResult(0)))
      element = e.getIntegerType(type.getElementTypeBitWidth(), false);
    return map(inputs, [&](ArrayRef<Expr> elements) {
      Exprs in;
      for (auto [operand, x] : llvm::zip(op->getOperands(), elements))
        in.push_back(x.asUnsigned(unsignedValues.contains(operand)));
      return elementwise.compute(in, element);
    });
  }

  Value lower(CoreBroadcastOp) {
    Value x = op->getOperand(0);
    Exprs sizes = sizesOf(e, x), full = sizesOf(e, op->getResult(0)), steps(sizes.size(), 1);
    int64_t added = type.getRank() - rankOf(x);
    Input input{x, loops(ArrayRef(allAxes(type.getRank())).drop_front(added))};
    for (int64_t axis : literals(numbers)) {
      // A size that may turn out to be 1 has no indexing map: its index is multiplied by 0 or 1.
      steps[axis] = sizes[axis].is(1) ? 0 : (sizes[axis] == full[added + axis]).toInt(64);
      input.indices[axis] = e.getAffineConstantExpr(0);
    }
    if (llvm::all_of(literals(numbers), [&](int64_t axis) { return sizes[axis].is(1); }))
      return copy(input);
    return map({}, [&](ArrayRef<Expr>) {
      Exprs indices;
      for (auto [axis, step] : llvm::enumerate(steps))
        indices.push_back(index(added + static_cast<int64_t>(axis)) * step);
      return extract(x, indices);
    });
  }

  Value lower(CoreTransposeOp) {
    return copy({op->getOperand(0), loops(invertPermutationVector(literals(numbers)))});
  }

  Value lower(CoreSliceOp) {
    Window window = Window::of(numbers);
    return map({}, [&](ArrayRef<Expr>) {
      Exprs indices;
      for (int64_t axis : llvm::seq(type.getRank()))
        indices.push_back(window.starts[axis] + index(axis) * window.steps[axis]);
      return extract(op->getOperand(0), indices);
    });
  }

  Value lower(CoreIotaOp) {
    return map({}, [&](ArrayRef<Expr>) {
      return index(*numbers[0].constant()).to(type.getElementType());
    });
  }

  Value lower(CoreGatherOp) {
    Value x = op->getOperand(0), chosen = op->getOperand(1);
    int64_t axis = *numbers[0].constant(), batch = *numbers[1].constant(),
            own = rankOf(chosen) - batch;
    Axes positions = allAxes(batch);
    llvm::append_range(positions, llvm::seq(axis, axis + own));
    return map(Input{chosen, loops(positions)}, [&](ArrayRef<Expr> elements) {
      Exprs indices;
      for (int64_t from : llvm::seq(rankOf(x)))
        indices.push_back(from == axis ? elements[0].toInt(64)
                                       : index(from < axis ? from : from + own - 1));
      return extract(x, indices);
    });
  }

  Value lower(CoreReduceOp reduction) {
    Value x = op->getOperand(0);
    Type element = type.getElementType();
    bool isUnsigned = unsignedValues.contains(x) || element.isInteger(1),
         isFloat = isa<FloatType>(element);
    using enum CombiningKind;
    std::array kinds = {ADD, MUL, isFloat ? MAXIMUMF : (isUnsigned ? MAXUI : MAXSI),
                        isFloat ? MINIMUMF : (isUnsigned ? MINUI : MINSI)};
    CombiningKind kind = kinds[static_cast<size_t>(combinerNamed(reduction.getKind()))];
    if (element.isInteger(1))
      kind = kind == MAXUI ? OR : AND;
    Axes all = allAxes(rankOf(x));
    Axes kept = llvm::filter_to_vector(
        all, [&](int64_t axis) { return !llvm::is_contained(literals(numbers), axis); });
    return generate(
        Input{x, loops(all)}, identities(kind), kept, rankOf(x),
        [&](ArrayRef<Expr> elements) { return e.combine(kind, elements[1], elements[0]); });
  }

  Value lower(CoreMatmulOp) {
    int64_t rows = type.getRank() - 2, columns = rows + 1, inner = rows + 2;
    auto matrix = [&](int64_t first, int64_t second) {
      Axes positions = allAxes(rows);
      positions.append({first, second});
      return mapOf(inner + 1, loops(positions));
    };
    return linalg::ContractOp::create(
               e, type, op->getOperands().take_front(2), identities(CombiningKind::ADD),
               e.getAffineMapArrayAttr(
                   {matrix(rows, inner), matrix(inner, columns), matrix(rows, columns)}))
        .getResult(0);
  }

  Operation *op;
  const DenseSet<Value> &unsignedValues;
  Emitter e;
  RankedTensorType type;
  Exprs numbers;
};

struct ConvertNDToLinalg : piton::impl::ConvertNDToLinalgPassBase<ConvertNDToLinalg> {
  void runOnOperation() override {
    if (failed(convertNDToLinalg(getOperation(), false)))
      signalPassFailure();
  }
};

} // namespace

/// Only scalars are folded, since upstream's folds of tensors would make ops of other kinds.
static void foldScalar(Operation *op) {
  SmallVector<Value> results;
  if (!isa<arith::ArithDialect>(op->getDialect()) && !isa<tensor::ExtractOp>(op))
    return;
  OpBuilder builder(op);
  if (!isa<arith::ConstantOp>(op) && succeeded(builder.tryFold(op, results)) && !results.empty())
    op->replaceAllUsesWith(results);
}

static void lowerFunction(func::FuncOp function) {
  IRRewriter rewriter(function.getContext());
  auto mergeEqualValues = [&] {
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, function);
  };
  mergeEqualValues();
  DenseSet<Value> unsignedValues = dropSignedness(function);
  SmallVector<Operation *> ops, lowered;
  function.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    foldScalar(op);
    if (!isa<NdDialect>(op->getDialect()) || op->getNumResults() != 1 ||
        !isa<TensorType>(op->getResult(0).getType()))
      continue;
    Value result = OpLowering(op, unsignedValues).run();
    if (!result)
      continue;
    if (unsignedValues.contains(op->getResult(0)))
      unsignedValues.insert(result);
    op->getResult(0).replaceAllUsesWith(result);
    lowered.push_back(op);
  }
  for (Operation *op : lowered)
    op->erase();
  mergeEqualValues();
}

} // namespace piton::nd

mlir::LogicalResult piton::convertNDToLinalg(ModuleOp module, bool plain) {
  if (failed(decomposeND(module, plain)))
    return failure();
  if (!module->hasAttr(nd::kDecomposedAttr) || module->hasAttr(nd::kLoweredAttr))
    return success();
  for (auto function : module.getOps<func::FuncOp>())
    if (usesTensors(function))
      nd::lowerFunction(function);
  module->setAttr(nd::kLoweredAttr, UnitAttr::get(module.getContext()));
  return success();
}
