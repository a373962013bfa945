// Writes out what Ascend C does not have in what it does.
//
//   lt.softmax %y, %x shape(4, 64)   =>   scf.for %row ... {
//                                           lt.reduce_max ...; lt.adds ...; lt.exp ...
//                                           lt.reduce_sum ...; lt.muls ... }

#include "Buffers.h"
#include "Generate/Formulas.h"
#include "NarrowFloats.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/LT/IR/RearrangeOps.h"
#include "piton/Dialect/LT/IR/ReduceOps.h"
#include "piton/Dialect/LT/IR/SortOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/IRMapping.h"

namespace piton::device {

#define GEN_PASS_DEF_EXPANDFORDEVICEPASS
#include "piton/Device/Passes.h.inc"

//===--- Piton's own ops ---===//

/// A buffer whose length follows from a `count` of a view's elements. Where that count is not a
/// literal, the view's own buffer bounds it, so that the new one need not be made in a loop.
static Value bufferFor(LtBuilder &e, Value view, const Expr &count, Type element, StringRef name,
                       function_ref<Expr(const Expr &)> lengthFor) {
  OpBuilder::InsertionGuard restore(e);
  Expr most = 0;
  for (Value root : count.isLiteral() ? SetVector<Value>() : rootsOf(view)) {
    Expr length = lt::staticLengthOf(root);
    if (ShapedType::isDynamic(lt::staticLengthOf(root))) {
      Operation *owner = root.getDefiningOp();
      if (rootsOf(view).size() > 1 || !isa_and_present<lt::AllocOp, lt::QueueOp>(owner) ||
          !owner->getParentRegion()->isAncestor(e.getInsertionBlock()->getParent()))
        return e.buffer(element, lengthFor(count), name);
      e.setInsertionPointAfter(owner);
      length = e.numberOf(owner, "size");
    }
    length = length * lt::elementBytesOf(root) / lt::elementBytesOf(view);
    most = most.is(0) ? length : max(most, length);
  }
  return e.buffer(element, lengthFor(count.isLiteral() ? count : most), name);
}

static void expand(LtBuilder &e, lt::SoftmaxOp op) {
  Expr columns = e.numberOf(op, "shape", 1), pitch = e.numberOf(op, "pitch", 0, columns);
  Type f32 = e.getF32Type();
  Value src = op.getSrc(), result = e.buffer(f32, 2, "reduced");
  Value wide = lt::elementOf(src) == f32
                   ? Value()
                   : bufferFor(e, src, columns, f32, "wide", [](const Expr &most) { return most; });
  Value work = bufferFor(e, src, columns, f32, "reduce_work",
                         [](const Expr &most) { return most / 32 + 8; });
  Clause count{"count", {columns}};
  e.forEach(0, select(columns > 0, e.numberOf(op, "shape"), 0), 1, "row", [&](const Expr &row) {
    Value in = e.from(op.getSrc(), row * pitch), out = e.from(op.getDst(), row * pitch),
          powers = wide ? wide : out;
    if (wide)
      e.op("cast", {wide, std::exchange(in, wide)}, {{"round", {"none"}}, count});
    e.op("reduce_max", {result, in, work}, count);
    e.op("adds", {powers, in, e.value(-e.named(e.get(result, 0), "peak"))}, count);
    e.op("exp", {powers, powers}, count);
    e.op("reduce_sum", {result, powers, work}, count);
    e.op("muls", {powers, powers, e.value(1 / e.named(e.get(result, 0), "sum"))}, count);
    if (wide)
      e.op("cast", {out, wide}, {{"round", {"rint"}}, count});
  });
}

static void expand(LtBuilder &e, lt::MatmulOp op) {
  Expr m = e.numberOf(op, "shape", 0), n = e.numberOf(op, "shape", 1),
       k = e.numberOf(op, "shape", 2);
  Value a = op.getA(), b = op.getB(), c = op.getC(), bias = op.getBias();
  bool accumulates = lt::clauseKeyword(op, "mode") == "accumulate";
  auto inRows = [&] {
    Clause count{"count", {n}};
    Value wide = lt::elementOf(b).isBF16()
                     ? e.buffer(e.getF32Type(), n.isLiteral() ? n : 4095, "wide")
                     : Value();
    e.forEach(0, m, 1, "m", [&](const Expr &row) {
      Value sums = e.named(e.from(c, row * n), "sums");
      if (!accumulates)
        e.op("duplicate", {sums, e.scalarFor(c, 0)}, count);
      if (bias)
        e.op("add", {sums, sums, bias}, count);
      e.forEach(0, k, 1, "k", [&](const Expr &step) {
        Value terms = e.from(b, step * n);
        if (wide)
          e.op("cast", {wide, std::exchange(terms, wide)}, {{"round", {"none"}}, count});
        Expr factor = e.named(e.get(a, row * k + step), "factor");
        e.op("axpy", {sums, terms, e.value(wide ? factor.toFloat(32) : factor)}, count);
      });
    });
  };
  auto inScalars = [&] {
    e.forEach(0, m, 1, "m", [&](const Expr &row) {
      e.forEach(0, n, 1, "n", [&](const Expr &column) {
        Expr start = accumulates ? e.get(c, row * n + column) : e.typed(0, e.getF32Type());
        start = bias ? start + e.get(bias, column) : start;
        Exprs sum = e.loop(0, k, 1, start, [&](const Expr &step, ArrayRef<Expr> sofar) {
          Expr left = e.get(a, row * k + step).toFloat(32);
          return Exprs{sofar[0] + left * e.get(b, step * n + column).toFloat(32)};
        });
        e.set(c, row * n + column, sum[0]);
      });
    });
  };
  // A vector op needs rows that start on data blocks.
  e.when(n % perDataBlock(b) == 0, inRows, inScalars);
}

/// The vendor's `TopK` needs a tiling from the host. Each round finds the element that ranks next.
static void expand(LtBuilder &e, lt::TopKOp op) {
  Expr columns = e.numberOf(op, "shape", 1), pitch = e.numberOf(op, "pitch", 0, columns),
       count = e.numberOf(op, "count");
  auto extra = [&](unsigned width) {
    auto found = llvm::find_if(op.getExtras(),
                               [&](Value view) { return lt::elementOf(view).isInteger(width); });
    return found == op.getExtras().end() ? Value() : *found;
  };
  e.forEach(0, e.numberOf(op, "shape"), 1, "row", [&](const Expr &row) {
    Value scores = e.named(e.from(op.getSrc(), row * pitch), "scores");
    auto ranksAhead = [&](const Expr &i, const Expr &j) {
      Expr x = e.get(scores, max(i, 0)).toFloat(32), y = e.get(scores, max(j, 0)).toFloat(32);
      if (lt::clauseKeyword(op, "order") == "smallest")
        std::swap(x, y);
      return (x > y) | (isNan(x) & !isNan(y)) | (((x == y) | (isNan(x) & isNan(y))) & (i < j));
    };
    e.loop(0, count, 1, Expr(-1), [&](const Expr &rank, ArrayRef<Expr> last) {
      Expr best = e.loop(0, columns, 1, Expr(-1), [&](const Expr &column, ArrayRef<Expr> lead) {
        Expr isLeft = (last[0] < 0) | ranksAhead(last[0], column);
        return Exprs{
            select(isLeft & ((lead[0] < 0) | ranksAhead(column, lead[0])), column, lead[0])};
      })[0];
      Expr index = extra(32) ? e.get(extra(32), best) : e.typed(best.toInt(32), e.getI32Type());
      e.set(op.getValues(), row * roundUp(count, perDataBlock(scores)) + rank, e.get(scores, best));
      e.set(op.getIndices(), row * roundUp(count, 8) + rank,
            extra(1) ? select(e.get(extra(1), row), columns.toInt(32), index) : index);
      return Exprs{best};
    });
  });
}

/// The vendor's `UnPad` needs a tiling from the host.
static void expand(LtBuilder &e, lt::UnpadOp op) {
  Expr pitch = e.numberOf(op, "shape", 1), left = e.numberOf(op, "pad"),
       kept = pitch - left - e.numberOf(op, "pad", 1);
  e.forEach(0, e.numberOf(op, "shape"), 1, "row", [&](const Expr &row) {
    e.forEach(0, kept, 1, "column", [&](const Expr &column) {
      e.set(op.getDst(), row * kept + column, e.get(op.getSrc(), row * pitch + left + column));
    });
  });
}

//===--- Work tensors ---===//

/// The device overwrites a work tensor, and Piton does not. So one stays only if it is large
/// enough and has no other use.
static void provideWorkSpace(Operation *op) {
  struct Need : lt::LiteralFootprint {
    using LiteralFootprint::LiteralFootprint;
    void require(const Expr &, lt::Fault, const Message &, const lt::GlobalPlace &) override {}
  } need(cast<lt::KernelOp>(op));
  need.op.describe(need);
  Value source = op->getOperand(1), work = op->getOperand(2);
  Expr length = need.accesses.back().lanes.total;
  // A buffer with `manual_sync` was sized for the device, also where only the run shows the need.
  auto own = work.getDefiningOp<lt::AllocOp>();
  bool isLargeEnough =
      length.isLiteral() ? (length <= need.lengthOf(work)).isTrue() : own && own.getManualSync();
  if (lt::followsAscendApi(op) || (isOnlyWorkSpace(work) && isLargeEnough))
    return;
  LtBuilder e(op);
  Type element = lt::elementOf(source);
  auto lengthFor = [&](const Expr &repeats) { return (repeats + perDataBlock(source)) * 3; };
  if (length.isLiteral() || need.has("repeat")) {
    work = e.buffer(element, length.isLiteral() ? length : lengthFor(e.numberOf(op, "repeat")),
                    "reduce_work");
  } else {
    Expr count = need.keyword("count").empty()
                     ? e.numberOf(op, "count")
                     : e(e.op("get_size", source, {}, e.getIndexType())->getResult(0));
    work = bufferFor(e, source, count, element, "reduce_work",
                     [&](const Expr &most) { return lengthFor(most / perRepeat(source) + 1); });
  }
  op->setOperand(2, work);
}

//===--- The mask register ---===//

static bool hasOwn(Operation *op, StringRef clause) {
  auto known = dyn_cast<lt::KernelOp>(op);
  return known && !isa<lt::SetVectorMaskOp>(op) && !usesCurrentMask(op) &&
         !lt::clauseArguments(known, clause).empty();
}

static bool hasOwnMask(Operation *op) { return hasOwn(op, "mask") || hasOwn(op, "mask_bits"); }

/// In counter mode, the device would take the op's mask for a count.
static void leaveCounterMode(Operation *op) {
  Operation *earlier = op->getPrevNode();
  while (earlier && earlier->getNumRegions() == 0 && !isa<lt::SetMaskCountOp>(earlier)) {
    if (isa<lt::SetMaskNormOp>(earlier) || hasOwnMask(earlier))
      return;
    earlier = earlier->getPrevNode();
  }
  LtBuilder(op).op("set_mask_norm", {});
}

//===--- Calls ---===//

static LogicalResult inlineCalls(func::FuncOp kernel, SymbolTable &symbols) {
  constexpr int64_t kMostOps = 100000, kMostDepth = 64;
  SmallVector<std::pair<func::CallOp, int64_t>> calls;
  kernel.walk([&](func::CallOp call) { calls.emplace_back(call, 0); });
  for (int64_t added = 0; !calls.empty();) {
    auto [call, depth] = calls.pop_back_val();
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee == kernel || depth > kMostDepth)
      return call.emitOpError("is recursive, which a device cannot run; use a loop");
    if (!callee.getBody().hasOneBlock())
      return call.emitOpError(
          "needs a function with a body of one block; define it, and use scf ops");
    if (added > kMostOps)
      return call.emitOpError("takes its kernel over the limit of 100,000 ops; use a loop");
    IRMapping values;
    values.map(callee.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : callee.front().without_terminator())
      builder.clone(op, values)->walk([&, depth = depth](Operation *copy) {
        ++added;
        if (auto inner = dyn_cast<func::CallOp>(copy))
          calls.emplace_back(inner, depth + 1);
      });
    for (auto [result, returned] :
         llvm::zip_equal(call.getResults(), callee.front().back().getOperands()))
      result.replaceAllUsesWith(values.lookup(returned));
    call.erase();
  }
  return success();
}

static LogicalResult expandOps(func::FuncOp kernel) {
  // A launch must still match its kernel's parameters.
  if (lt::followsAscendApi(kernel) && kernel.isPublic())
    narrowFloats(kernel);
  SmallVector<Operation *> ops = opsIn<Operation *>(kernel);
  bool counts = llvm::any_of(ops, llvm::IsaPred<lt::SetMaskCountOp>),
       hasCurrent = llvm::any_of(ops, usesCurrentMask);
  for (Operation *op : ops) {
    if (counts && hasOwnMask(op))
      leaveCounterMode(op);
    if (isTotalReduction(op))
      provideWorkSpace(op);
    if (hasCurrent && isa<lt::SoftmaxOp, lt::MatmulOp>(op))
      return op->emitOpError(
          "becomes ops that change the mask register on the device; give this kernel's "
          "other ops masks of their own, in place of 'current'");
    TypeSwitch<Operation *>(op)
        .Case([](arith::SIToFPOp own) { expandConversion(own); })
        .Case<lt::SoftmaxOp, lt::MatmulOp, lt::TopKOp, lt::UnpadOp>([](auto own) {
          LtBuilder e(own);
          expand(e, own);
          own.erase();
        });
  }
  tidy(kernel);
  return success();
}

namespace {

struct ExpandForDevice : impl::ExpandForDevicePassBase<ExpandForDevice> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    DenseSet<Operation *> launched;
    module.walk([&](Operation *op) {
      if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("kernel"))
        launched.insert(symbols.lookup(name.getValue()));
    });
    SmallVector<func::FuncOp> kernels = kernelsIn(module);
    auto *helpers = llvm::partition(
        kernels, [&](func::FuncOp one) { return one.isPublic() || launched.contains(one); });
    for (func::FuncOp kernel : llvm::make_range(kernels.begin(), helpers))
      if (failed(inlineCalls(kernel, symbols)) || failed(expandOps(kernel)))
        return signalPassFailure();
    for (func::FuncOp helper : llvm::make_range(helpers, kernels.end()))
      helper.eraseBody();
    for (func::FuncOp helper : llvm::make_range(helpers, kernels.end()))
      if (SymbolTable::symbolKnownUseEmpty(helper.getOperation(), module))
        helper.erase();
  }
};

} // namespace
} // namespace piton::device
