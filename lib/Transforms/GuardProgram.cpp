// Makes the upstream ops of a program safe to run.
//
//   %q = arith.divui %a, %b   =>   piton.guard (%b != 0) "arithmetic" "divides by zero" ...
//                                  %q = arith.divui %a, %b
//
// It marks the module as `piton.guarded`, and leaves a module with that mark alone.

#include "AdmitProgram.h"
#include "FreeMemRefs.h"
#include "GuardScalars.h"
#include "GuardTensors.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Transforms/Passes.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

namespace piton {
#define GEN_PASS_DEF_GUARDPROGRAMPASS
#include "piton/Transforms/Passes.h.inc"
} // namespace piton

using namespace piton;

/// Drops promises such as `nsw` and `nnan`: code that broke one would be undefined.
static void dropPromises(Operation *op) {
  MLIRContext *context = op->getContext();
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(context, {}));
  if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
    op->setAttr(flagged.getFastMathAttrName(), arith::FastMathFlagsAttr::get(context, {}));
  op->removeAttr("isExact");
  if (!isa<memref::GlobalOp>(op))
    op->removeAttr("alignment");
}

/// An integer or index, scalar or vector, with `index` as `i64`.
static Expr integer(Emitter &e, Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector || !vector.getElementType().isIndex())
    return e(value);
  return e.make<arith::IndexCastOp>(vector.clone(e.getI64Type()), value);
}

static void guardAll(Emitter &e, const Expr &holds, StringRef fault, const Message &message) {
  e.guard(holds.isVector() ? e.make<vector::ReductionOp>(vector::CombiningKind::AND, e.value(holds))
                           : holds,
          fault, message);
}

static void guardDivision(Operation *op) {
  Emitter e(op);
  Value divisor = op->getOperand(1);
  Expr a = integer(e, op->getOperand(0)), b = integer(e, divisor);
  guardAll(e, b != 0, "arithmetic", dividesByZero());
  if (!isSignedDivision(op))
    return;
  // The lowest number over -1 would trap. Over 1 it gives what wrapping does.
  Expr safe = select((b == -1) & (a == llvm::minIntN(widthOf(divisor))), 1, b);
  if (!safe.isSameAs(b))
    op->setOperand(1, getElementTypeOrSelf(divisor).isIndex()
                          ? e.createOrFold<arith::IndexCastOp>(divisor.getType(), e.value(safe))
                          : e.value(safe, divisor.getType()));
}

static void guardShift(Operation *op) {
  Emitter e(op);
  unsigned width = widthOf(op->getResult(0));
  guardAll(e, integer(e, op->getOperand(1)).asUnsigned() < width, "arithmetic",
           {"shifts by a negative distance, or by {0} bits or more",
            "shift by 0 to {1}",
            {width, width - 1}});
}

static void guardFloatToInteger(Operation *op, bool isSigned) {
  Emitter e(op);
  Expr x = e(op->getOperand(0));
  Expr whole = trunc((x.width() < 32 ? x.toFloat(32) : x).toFloat(64));
  double end = std::ldexp(1, static_cast<int>(widthOf(op->getResult(0))) - (isSigned ? 1 : 0));
  guardAll(e, (whole >= (isSigned ? -end : 0.0)) & (whole < end), "arithmetic",
           {"converts NaN, or a number that does not fit {0}",
            "clamp it first, or use lt.cast, which saturates",
            {op->getResult(0).getType()}});
}

static void guardLoop(scf::ForOp loop) {
  Emitter e(loop);
  auto wide = [&](Value bound) {
    if (bound.getType().isInteger(1) && !loop.getUnsignedCmp())
      return select(e(bound), -1, 0);
    return e(bound).asUnsigned(loop.getUnsignedCmp()).toInt(64);
  };
  Expr step = wide(loop.getStep());
  e.guard(step >= 1, "parameter", {"has a step of {0}", "use a step of at least 1", {step}});
  if (step.is(1) || (step >= 1).isFalse())
    return;
  unsigned width = widthOf(loop.getStep());
  Expr from = wide(loop.getLowerBound()), to = wide(loop.getUpperBound());
  Expr highest = loop.getUnsignedCmp() ? llvm::maxUIntN(width) : llvm::maxIntN(width);
  Expr last = to - 1 - (to - 1 - from).asUnsigned() % step;
  e.guard((from >= to) | ((highest - last).asUnsigned() >= step), "arithmetic",
          {"would overflow its counter on the step after {0}",
           "lower the bound, or count in a wider type",
           {last}});
}

static Expr sizeOf(Emitter &e, Value memref, int64_t dimension) {
  return e(e.createOrFold<memref::DimOp>(memref, dimension));
}

/// Guards an access to `length` elements along the last dimension.
static void guardAccess(Operation *op, Value memref, ValueRange indices, int64_t length = 1) {
  Emitter e(op);
  e.guard(!indices.empty() || length <= 1, "bounds",
          {"accesses {0} elements of a memref that has 1", "", {length}});
  for (auto [dimension, index] : llvm::enumerate(indices)) {
    int64_t span = dimension + 1 == indices.size() ? length : 1;
    Expr at = e(index), size = sizeOf(e, memref, static_cast<int64_t>(dimension));
    Address place;
    if (indices.size() == 1 && isa<BlockArgument>(memref))
      place = {AddressOp::create(e, memref), at * llvm::divideCeil(widthOf(memref), 8)};
    e.guard(isWithin(at, 0, size - span), "bounds",
            {span <= 1
                 ? "has the index {0} in dimension {1}, whose size is {2}"
                 : "accesses {3} elements from the index {0} in dimension {1}, whose size is {2}",
             "keep every index at least 0 and below {2}",
             {at, dimension, size, span}},
            place);
  }
}

static void guardSameSizes(Operation *op, Value source,
                           function_ref<Expr(Emitter &, int64_t)> wanted) {
  Emitter e(op);
  for (int64_t dimension : llvm::seq(cast<MemRefType>(source.getType()).getRank())) {
    Expr size = sizeOf(e, source, dimension), other = wanted(e, dimension);
    if (!other.isUnknown())
      e.guard(size == other, "bounds",
              {"has a source of size {0} in dimension {1}, where {2} is needed",
               "make the sizes agree",
               {size, dimension, other}});
  }
}

static void lowerTransferRead(vector::TransferReadOp op) {
  VectorType type = op.getVectorType();
  guardAccess(op, op.getBase(), op.getIndices(), op.isDimInBounds(0) ? type.getNumElements() : 0);
  Emitter e(op);
  Expr left = sizeOf(e, op.getBase(), op.getShapedType().getRank() - 1) - e(op.getIndices().back());
  Value mask =
      e.value(e.iota(e.getI64Type(), type.getNumElements()) < left, type.clone(e.getI1Type()));
  op.replaceAllUsesWith(
      vector::MaskedLoadOp::create(e, type, op.getBase(), op.getIndices(), mask,
                                   vector::BroadcastOp::create(e, type, op.getPadding()))
          .getResult());
  op.erase();
}

/// Whether every use of a memref, and of those made from it, is in plain sight.
static bool staysInItsRegion(Value memref) {
  return llvm::all_of(memref.getUsers(), [](Operation *user) {
    return !user->hasTrait<OpTrait::IsTerminator>() && user->getNumRegions() == 0 &&
           llvm::all_of(user->getResults(), [](Value result) {
             return !isa<MemRefType>(result.getType()) || staysInItsRegion(result);
           });
  });
}

/// Whether nothing after `op`, in its block, uses a memref or one made from it.
static bool isDeadAfter(Value memref, Operation *op) {
  return llvm::all_of(memref.getUsers(), [&](Operation *user) {
    return !op->isBeforeInBlock(op->getBlock()->findAncestorOpInBlock(*user)) &&
           llvm::all_of(user->getResults(), [&](Value result) {
             return !isa<MemRefType>(result.getType()) || isDeadAfter(result, op);
           });
  });
}

/// The `memref.dealloc` that ends a memref's life well before its region ends, if there is one.
static Operation *earlyDeallocOf(Value memref) {
  auto allocates = [](Operation &op) {
    return op
        .walk([](Operation *inner) {
          return isa<memref::AllocOp, func::CallOp>(inner) ? WalkResult::interrupt()
                                                           : WalkResult::advance();
        })
        .wasInterrupted();
  };
  Block *block = memref.getParentBlock();
  for (Operation *user : memref.getUsers())
    if (isa<memref::DeallocOp>(user) && user->getBlock() == block && isDeadAfter(memref, user) &&
        std::any_of(user->getIterator(), block->end(), allocates))
      return user;
  return nullptr;
}

/// Memory is freed only once nothing can name it, so no `memref.dealloc` can free it too early.
static void lowerAllocation(Operation *op) {
  Emitter e(op);
  auto type = cast<MemRefType>(op->getResult(0).getType());
  Expr bytes = llvm::divideCeil(widthOf(op->getResult(0)), 8);
  auto dynamicSize = op->operand_begin();
  Exprs sizes;
  for (int64_t fixed : type.getShape()) {
    const Expr &size = sizes.emplace_back(ShapedType::isDynamic(fixed) ? e(*dynamicSize++) : fixed);
    bytes = bytes * size;
    e.guard(isWithin(size, 0, abi::kMaxBufferBytes) & (bytes <= abi::kMaxBufferBytes), "limit",
            {"has a size of {0}",
             "use sizes of at least 0, and at most {1} bytes (1 GiB) in all",
             {size, abi::kMaxBufferBytes}});
  }
  constexpr int64_t kBytesWorthFreeing = 64 << 10;
  bool isLocal = staysInItsRegion(op->getResult(0));
  Operation *dealloc = isLocal && !(bytes < kBytesWorthFreeing).isTrue()
                           ? earlyDeallocOf(op->getResult(0))
                           : nullptr;
  Value buffer = isLocal && !dealloc
                     ? e.alloc(bytes).buffer
                     : e.call("new_memref", {bytes}, {}, e.bufferType()).getResult();
  op->replaceAllUsesWith(ViewOp::create(e, type, buffer, e.value(0), e.values(sizes)));
  if (dealloc) {
    e.setInsertionPoint(dealloc);
    e.call("free_memref", {e(buffer)});
  }
  op->erase();
}

static void lowerPrint(vector::PrintOp op) {
  Emitter e(op);
  if (Value source = op.getSource()) {
    auto vector = dyn_cast<VectorType>(source.getType());
    std::string element;
    llvm::raw_string_ostream(element) << getElementTypeOrSelf(source);
    if (element == "i1")
      source = e.value(e(source).toInt(8),
                       Emitter::widen(e.getI8Type(), vector ? vector.getNumElements() : 1));
    int64_t count = vector ? vector.getNumElements() : 1, width = widthOf(source) / 8;
    Address copy = e.alloc(count * width);
    StoreOp::create(e, source, copy.buffer, e.value(0), Value(), Value());
    e.call("print_values", {e(copy.buffer), count, width, vector ? 1 : 0}, {element});
  }
  constexpr std::array kPunctuation = {"", "\n", ", ", "( ", " )"};
  StringRef text = op.getStringLiteral() ? op.getStringLiteralAttr().getValue()
                                         : kPunctuation[static_cast<size_t>(op.getPunctuation())];
  e.call("print_text", {}, {text.take_until([](char c) { return c == '\0'; })});
  op.erase();
}

/// Upstream's lowering compares only the low 32 bits, and cannot pass on an `lt` tensor.
static void lowerSwitch(scf::IndexSwitchOp op) {
  Emitter e(op);
  Expr index = e(op.getArg());
  scf::IfOp outermost;
  for (auto [label, region] : llvm::zip_equal(op.getCases(), op.getCaseRegions())) {
    auto branch = scf::IfOp::create(e, op.getResultTypes(), e.value(index == label), false, false);
    branch.getThenRegion().takeBody(region);
    if (outermost)
      scf::YieldOp::create(e, branch.getResults());
    else
      outermost = branch;
    e.createBlock(&branch.getElseRegion());
  }
  // With no case, the default's ops take the op's place.
  Block &last = op.getDefaultBlock();
  e.getBlock()->getOperations().splice(e.getInsertionPoint(), last.getOperations(), last.begin(),
                                       std::prev(last.end(), outermost ? 0 : 1));
  op.replaceAllUsesWith(outermost ? ValueRange(outermost.getResults()) : last.back().getOperands());
  op.erase();
}

/// Every global is writable, so that a store to a constant cannot crash.
static void defineGlobal(memref::GlobalOp global) {
  global.setConstant(false);
  global.setPrivate();
  global.setAlignment(abi::kBufferAlignment);
  auto contents =
      RankedTensorType::get(global.getType().getShape(), global.getType().getElementType());
  if (global.isUninitialized())
    global.setInitialValueAttr(Builder(global).getZeroAttr(contents));
}

static void guard(Operation *op) {
  dropPromises(op);
  if (isDivision(op))
    return guardDivision(op);
  TypeSwitch<Operation *>(op)
      .Case<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(guardShift)
      .Case<arith::FPToSIOp, arith::FPToUIOp>(
          [](Operation *op) { guardFloatToInteger(op, isa<arith::FPToSIOp>(op)); })
      .Case(guardLoop)
      // This name tells the user's calls, which a fault lists, from those that passes add.
      .Case([](func::CallOp call) { call->setLoc(namedLocation(call)); })
      .Case([](scf::WhileOp loop) {
        // As an effect, this also keeps an endless loop from being dropped.
        Emitter e(loop);
        e.setInsertionPointToStart(loop.getBeforeBody());
        e.pollForStop();
      })
      .Case<memref::LoadOp, memref::StoreOp>(
          [](auto op) { guardAccess(op, op.getMemRef(), op.getIndices()); })
      .Case<vector::LoadOp, vector::StoreOp>([](auto op) {
        guardAccess(op, op.getBase(), op.getIndices(), op.getVectorType().getNumElements());
      })
      .Case([](vector::ExtractOp op) {
        Emitter e(op);
        for (OpFoldResult position : op.getMixedPosition()) {
          Expr at = e(getValueOrCreateConstantIndexOp(e, e.getLoc(), position));
          int64_t last = op.getSourceVectorType().getNumElements() - 1;
          e.guard(isWithin(at, 0, last), "bounds",
                  {"has the position {0}", "use 0 to {1}", {at, last}});
        }
      })
      .Case([](memref::DimOp op) {
        int64_t rank = cast<MemRefType>(op.getSource().getType()).getRank();
        int64_t dimension = op.getConstantIndex().value_or(0);
        if (dimension >= 0 && dimension < rank)
          return;
        Emitter e(op);
        e.guard(false, "bounds",
                {"asks for dimension {0} of a memref of rank {1}", "", {dimension, rank}});
        op.replaceAllUsesWith(e.index(0));
        op.erase();
      })
      .Case([](memref::CastOp op) {
        guardSameSizes(op, op.getSource(), [&](Emitter &, int64_t dimension) {
          auto type = cast<MemRefType>(op.getType());
          return type.isDynamicDim(dimension) ? Expr() : type.getDimSize(dimension);
        });
      })
      .Case([](memref::CopyOp op) {
        guardSameSizes(op, op.getSource(), [&](Emitter &e, int64_t dimension) {
          return sizeOf(e, op.getTarget(), dimension);
        });
      })
      .Case([](cf::AssertOp op) {
        Emitter e(op);
        e.guard(e(op.getArg()), "assertion", failureOf(op));
        op.erase();
      })
      .Case<memref::AllocOp, memref::AllocaOp>(lowerAllocation)
      .Case([](memref::DeallocOp op) { op.erase(); })
      .Case(lowerTransferRead)
      .Case(lowerPrint)
      .Case(lowerSwitch)
      .Case(defineGlobal)
      .Case([](linalg::GenericOp generic) {
        generic.walk(dropPromises);
        guardGeneric(generic, guard);
      })
      .Default(guardTensorOp);
}

static void guardRecursion(ModuleOp module) {
  const CallGraph graph(module);
  for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    if (!cycle.hasCycle())
      continue;
    DenseSet<StringRef> members;
    for (const CallGraphNode *node : *cycle)
      members.insert(node->getCallableRegion()->getParentOfType<func::FuncOp>().getName());
    for (const CallGraphNode *node : *cycle) {
      node->getCallableRegion()->walk([&](func::CallOp call) {
        if (!members.contains(call.getCallee()))
          return;
        Emitter e(call);
        e.call("enter_recursion", {});
        e.setInsertionPointAfter(call);
        e.call("leave_recursion", {});
      });
    }
  }
}

/// A host copies such an input, so that its caller's array stays as it was.
static void noteWrittenInputs(func::FuncOp function) {
  SmallVector<int64_t> written;
  for (BlockArgument argument : function.getArguments())
    if (!function.getArgAttr(argument.getArgNumber(), kOutAttr) && mayBeWritten(argument))
      written.push_back(argument.getArgNumber());
  if (function.isPublic() && !written.empty())
    function->setAttr(kWrittenAttr, DenseI64ArrayAttr::get(function.getContext(), written));
}

static LogicalResult guardProgram(ModuleOp module) {
  if (module->hasAttr(kGuardedAttr))
    return success();
  if (failed(admitProgram(module)))
    return failure();
  llvm::for_each(module.getOps<func::FuncOp>(), noteWrittenInputs);
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isa<LanesOp, linalg::GenericOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  llvm::for_each(ops, guard);
  guardRecursion(module);
  freeDeadMemRefs(module);
  module->setAttr(kGuardedAttr, UnitAttr::get(module.getContext()));
  return success();
}

namespace {

struct GuardProgram : piton::impl::GuardProgramPassBase<GuardProgram> {
  void runOnOperation() override {
    if (failed(guardProgram(getOperation())))
      signalPassFailure();
  }
};

} // namespace
