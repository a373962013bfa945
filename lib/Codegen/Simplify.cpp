// Canonicalizes with those of upstream's patterns that are known to be right.
#include "IntegerFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace piton {
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// A pattern that a later MLIR adds or renames stays off until it is listed here. One that is added
/// needs a case in test/Property/eight_bits.py. In MLIR 22 these are wrong: IndexCastOfIndexCast,
/// IndexCastUIOfIndexCastUI, TruncFSIToFPToSIToFP, TruncFUIToFPToUIToFP, WhileMoveIfDown and
/// SimplifyTrivialLoops. IndexCastOfExtSI is right, but would hide that two counts are equal.
static constexpr std::array kTrustedPatterns = {
    // arith
    "AddIAddConstant", "AddISubConstantLHS", "AddISubConstantRHS", "BitcastOfBitcast",
    "MulIMulIConstant", "RedundantSelectFalse", "RedundantSelectTrue", "SelectNotCond",
    "SubILHSAddConstant", "SubILHSSubConstantLHS", "SubILHSSubConstantRHS", "SubIRHSAddConstant",
    "SubIRHSSubConstantLHS", "SubIRHSSubConstantRHS", "XOrINotCmpI",
    // scf.if and scf.for
    "ConvertTrivialIfToSelect", "MakeRegionBranchOpSuccessorInputsDead",
    "RemoveDeadRegionBranchOpSuccessorInputs", "RemoveEmptyElseBranch", "RemoveStaticCondition",
    // vector
    "BroadcastFolder", "ExtractOpFromBroadcast", "ShuffleSplat"};

static bool isTrusted(RegisteredOperationName op, const RewritePattern &pattern) {
  if (op.getDialectNamespace() == PitonDialect::getDialectNamespace())
    return true;
  StringRef name = pattern.getDebugName();
  return op.getStringRef() != scf::WhileOp::getOperationName() &&
         llvm::is_contained(kTrustedPatterns, name.substr(name.rfind(':') + 1));
}

/// A cast that goes through 64 bits and back changes nothing.
static LogicalResult removeCastsThatCancel(arith::IndexCastOp op, PatternRewriter &rewriter) {
  auto first = op.getIn().getDefiningOp<arith::IndexCastOp>();
  Type between = getElementTypeOrSelf(op.getIn());
  if (!first || first.getIn().getType() != op.getType() ||
      !(between.isIndex() || between.isInteger(64)))
    return failure();
  rewriter.replaceOp(op, first.getIn());
  return success();
}

static LogicalResult removeLoopOfAtMostOneTrip(scf::ForOp loop, PatternRewriter &rewriter) {
  std::optional<uint64_t> trips = knownTripCount(loop);
  if (!trips || *trips > 1)
    return failure();
  if (*trips == 0) {
    rewriter.replaceOp(loop, loop.getInitArgs());
    return success();
  }
  SmallVector<Value> arguments = {loop.getLowerBound()};
  llvm::append_range(arguments, loop.getInitArgs());
  Operation *yield = loop.getBody()->getTerminator();
  rewriter.inlineBlockBefore(loop.getBody(), loop, arguments);
  rewriter.replaceOp(loop, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

namespace {
struct Simplify : piton::impl::SimplifyPassBase<Simplify> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet chosen(context);
    for (RegisteredOperationName op : context->getRegisteredOperations()) {
      RewritePatternSet offered(context);
      op.getCanonicalizationPatterns(offered, context);
      for (std::unique_ptr<RewritePattern> &pattern : offered.getNativePatterns())
        if (isTrusted(op, *pattern))
          chosen.add(std::move(pattern));
    }
    chosen.add(removeCastsThatCancel).add(removeLoopOfAtMostOneTrip);
    patterns = std::move(chosen);
    return success();
  }

  void runOnOperation() override {
    if (failed(requireGuards(getOperation())))
      return signalPassFailure();
    GreedyRewriteConfig config;
    config.setUseTopDownTraversal().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
    // Code that has not settled within the driver's rounds is still right. Kernels are no
    // functions, and so keep the form that their schedules are for.
    for (auto function : getOperation().getOps<func::FuncOp>())
      std::ignore = applyPatternsGreedily(function, patterns, config);
  }

  FrozenRewritePatternSet patterns;
};
} // namespace
