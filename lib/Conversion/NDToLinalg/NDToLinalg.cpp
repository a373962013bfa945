// Lowers what is left of `nd` after decomposition to upstream's `linalg` and `tensor`.
//
//   %y = nd.exp %x : (tensor<8xf32>)      %empty = tensor.empty() : tensor<8xf32>
//        -> tensor<8xf32>            =>   %y = linalg.generic ins(%x) outs(%empty) {
//                                           %e = math.exp %in : f32
//                                           linalg.yield %e : f32
//                                         }

#include "Signedness.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/ND/IR/CoreOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "llvm/ADT/TypeSwitch.h"

namespace piton {
#define GEN_PASS_DEF_CONVERTNDTOLINALGPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

namespace piton::nd {

using vector::CombiningKind;

namespace {

/// Lowers one op that has one result.
class OpLowering {
public:
  OpLowering(Operation *op, const DenseSet<Value> &unsignedValues)
      : op(op), unsignedValues(unsignedValues), e(op),
        type(llvm::cast<RankedTensorType>(op->getResult(0).getType())) {}

  Value run() {
    return TypeSwitch<Operation *, Value>(op)
        .Case<Elementwise, CoreBroadcastOp, CoreTransposeOp, CoreSliceOp, CoreIotaOp, CoreUpdateOp,
              CoreGatherOp, CoreReduceOp, CoreMatmulOp, CoreConvolveOp>(
            [&](auto known) { return lower(known); })
        .DefaultUnreachable("it has been decomposed");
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

  /// An element-wise op has the sizes of its operands.
  Exprs resultSizes() {
    if (type.hasStaticShape() || !isa<Elementwise>(op))
      return sizesOf(e, op->getResult(0));
    return sizesOf(
        e, *llvm::find_if(op->getOperands(), [](Value operand) { return rankOf(operand) != 0; }));
  }

  Value emptyResult() { return createEmpty(e, type, resultSizes()); }

  Value inTypeOfResult(Value tensor) {
    if (tensor.getType() == type)
      return tensor;
    return createReshape(e, tensor, type, resultSizes());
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

  Value lower(CoreBroadcastOp broadcast) {
    Value x = broadcast.getInput();
    Exprs sizes = sizesOf(e, x), full = resultSizes(), steps(sizes.size(), 1);
    int64_t added = type.getRank() - rankOf(x);
    Input input{x, loops(ArrayRef(allAxes(type.getRank())).drop_front(added))};
    for (int64_t axis : broadcast.getStretched()) {
      // A size that may turn out to be 1 has no indexing map: its index is multiplied by 0 or 1.
      steps[axis] = sizes[axis].is(1) ? 0 : (sizes[axis] == full[added + axis]).toInt(64);
      input.indices[axis] = e.getAffineConstantExpr(0);
    }
    if (llvm::all_of(broadcast.getStretched(), [&](int64_t axis) { return sizes[axis].is(1); }))
      return copy(input);
    return map({}, [&](ArrayRef<Expr>) {
      Exprs indices;
      for (auto [axis, step] : llvm::enumerate(steps))
        indices.push_back(index(added + static_cast<int64_t>(axis)) * step);
      return extract(x, indices);
    });
  }

  Value lower(CoreTransposeOp transpose) {
    return copy({transpose.getInput(), loops(invertPermutationVector(transpose.getOrder()))});
  }

  /// Unlike `tensor.extract_slice`, it may be empty and start at the end.
  Value lower(CoreSliceOp slice) {
    return map({}, [&](ArrayRef<Expr>) {
      Exprs indices;
      for (auto [start, step] : llvm::zip_equal(slice.getStarts(), slice.getSteps()))
        indices.push_back(e(start) + index(std::ssize(indices)) * e(step));
      return extract(slice.getInput(), indices);
    });
  }

  Value lower(CoreIotaOp iota) {
    return map({}, [&](ArrayRef<Expr>) {
      return index(iota.getAxisAttr().getInt()).to(type.getElementType());
    });
  }

  Value lower(CoreUpdateOp update) {
    Value part = update.getInput(),
          base = update.getBase() ? inTypeOfResult(update.getBase()) : emptyResult();
    if (update.getAdds())
      return AddSliceOp::create(e, part, base, update.getStarts(), update.getSteps());
    // Upstream's verifier takes a literal start for an element, even in a window that is empty.
    auto indices = [&](ValueRange numbers) {
      return llvm::map_to_vector(numbers,
                                 [&](Value number) { return OpFoldResult(e.index(e(number))); });
    };
    SmallVector<OpFoldResult> sizes = mixedSizesOf(e, part);
    return tensor::InsertSliceOp::create(e, part, base, indices(update.getStarts()), sizes,
                                         indices(update.getSteps()));
  }

  Value lower(CoreGatherOp gather) {
    Value x = gather.getInput(), chosen = gather.getIndices();
    int64_t axis = gather.getAxisAttr().getInt(), batch = gather.getBatchAxesAttr().getInt(),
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
    Value x = reduction.getInput();
    CombiningKind kind = reduction.getKind();
    Axes all = allAxes(rankOf(x));
    Axes kept = llvm::filter_to_vector(
        all, [&](int64_t axis) { return !llvm::is_contained(reduction.getAxes(), axis); });
    return generate(
        Input{x, loops(all)}, identities(kind), kept, rankOf(x),
        [&](ArrayRef<Expr> elements) { return e.combine(kind, elements[1], elements[0]); });
  }

  Value lower(CoreMatmulOp product) {
    int64_t rows = type.getRank() - 2, columns = rows + 1, inner = rows + 2;
    auto matrix = [&](int64_t first, int64_t second) {
      Axes positions = allAxes(rows);
      positions.append({first, second});
      return mapOf(inner + 1, loops(positions));
    };
    return linalg::ContractOp::create(
               e, type, ValueRange{product.getLhs(), product.getRhs()},
               identities(CombiningKind::ADD),
               e.getAffineMapArrayAttr(
                   {matrix(rows, inner), matrix(inner, columns), matrix(rows, columns)}))
        .getResult(0);
  }

  /// Its loops are the result's, then a window's, and then a group's channels.
  Value lower(CoreConvolveOp convolution) {
    int64_t rank = type.getRank(), spatial = rank - 3, group = rank - 2, channel = rank + spatial;
    Input x{convolution.getInput(), loops(0)}, filters{convolution.getFilters(), {}};
    for (int64_t axis : llvm::seq(spatial)) {
      AffineExpr tap = filters.indices.emplace_back(e.getAffineDimExpr(rank + axis));
      x.indices.push_back(e.getAffineDimExpr(1 + axis) * convolution.getStrides()[axis] +
                          tap * convolution.getDilations()[axis]);
    }
    x.indices.append(loops({group, channel}));
    filters.indices.append(loops({channel, group, group + 1}));
    return generate(
        {x, filters}, identities(CombiningKind::ADD), allAxes(rank), channel + 1,
        [](ArrayRef<Expr> elements) { return elements[2] + elements[0] * elements[1]; });
  }

  Operation *op;
  const DenseSet<Value> &unsignedValues;
  Emitter e;
  RankedTensorType type;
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
  SmallVector<Operation *> lowered;
  for (Operation *op : opsIn<Operation *>(function)) {
    foldScalar(op);
    if (!isa<NdDialect>(op->getDialect()))
      continue;
    Value result = OpLowering(op, unsignedValues).run();
    if (unsignedValues.contains(op->getResult(0)))
      unsignedValues.insert(result);
    op->getResult(0).replaceAllUsesWith(result);
    lowered.push_back(op);
  }
  for (Operation *op : lowered)
    op->erase();
  dropCastsOfSignedness(function);
  mergeEqualValues();
}

/// Only in a function that has been decomposed are an element-wise op's shapes known to agree.
static bool needsDecomposing(Operation *op) {
  if (!isa<NdDialect>(op->getDialect()))
    return false;
  auto function = op->getParentOfType<func::FuncOp>();
  bool isCore = isa<Elementwise, SizedResults>(op) && !isa<CoreAliasOp, CoreRouteOp>(op);
  return !isCore || !function || !function->hasAttr(kSignatureAttr);
}

namespace {

struct ConvertNDToLinalg : piton::impl::ConvertNDToLinalgPassBase<ConvertNDToLinalg> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(requireEarlierPass(module, "nd-decompose", needsDecomposing)) ||
        failed(requireDenseTensors(module)))
      return signalPassFailure();
    for (auto function : module.getOps<func::FuncOp>())
      if (usesTensors(function))
        lowerFunction(function);
  }
};

} // namespace
} // namespace piton::nd
