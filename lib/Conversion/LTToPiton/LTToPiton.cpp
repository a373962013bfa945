// Lowers every `lt` op, and then the tensors and queues that cross calls and control flow.

#include "Lowering.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Transforms/DialectConversion.h"

namespace piton {
#define GEN_PASS_DEF_CONVERTLTTOPITONPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

using namespace piton;
using namespace piton::lt;

namespace {

struct SelectEachPart : OpConversionPattern<arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult matchAndRewrite(arith::SelectOp op, OneToNOpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    SmallVector<Value> parts;
    for (auto [a, b] : llvm::zip_equal(adaptor.getTrueValue(), adaptor.getFalseValue()))
      parts.push_back(
          arith::SelectOp::create(rewriter, op.getLoc(), adaptor.getCondition()[0], a, b));
    rewriter.replaceOpWithMultiple(op, {parts});
    return success();
  }
};

LogicalResult takeApartRemainingViews(ModuleOp module) {
  TypeConverter converter;
  converter.addConversion([](Type type, SmallVectorImpl<Type> &converted) {
    SmallVector<Type> parts = partsOf(type);
    converted.append(parts.empty() ? SmallVector<Type>{type} : parts);
    return success();
  });
  // Each meets the cast that an op's lowering left, and the two cancel.
  auto cast = [](OpBuilder &builder, TypeRange types, ValueRange inputs, Location location) {
    return SmallVector<Value>(
        UnrealizedConversionCastOp::create(builder, location, types, inputs).getResults());
  };
  converter.addTargetMaterialization(cast);
  converter.addSourceMaterialization(
      [&](OpBuilder &builder, Type type, ValueRange inputs, Location location) {
        return cast(builder, type, inputs, location).front();
      });

  ConversionTarget target(*module.getContext());
  target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp function) {
    return converter.isSignatureLegal(function.getFunctionType());
  });
  target.addDynamicallyLegalOp<func::CallOp, func::ReturnOp, arith::SelectOp>(
      [&](Operation *op) { return converter.isLegal(op); });
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });

  RewritePatternSet patterns(module.getContext());
  patterns.add<SelectEachPart>(converter, module.getContext());
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns, converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversionsAndLegality(converter, patterns, target);
  if (failed(applyPartialConversion(module, target, std::move(patterns))))
    return failure();

  reconcileUnrealizedCasts(opsIn<UnrealizedConversionCastOp>(module));
  return success();
}

struct ConvertLTToPiton : piton::impl::ConvertLTToPitonPassBase<ConvertLTToPiton> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(requireGuards(module)))
      return signalPassFailure();

    LoweringOptions options{Target::of(module), plain, watch, clip};
    SmallVector<KernelOp> ops;
    module.walk([&](KernelOp op) {
      ops.push_back(op);
      options.readsMaskRegister |=
          !clauseKeyword(op, "mask").empty() || !clauseKeyword(op, "count").empty();
      options.usesAddresses |= isa<GetPhyAddrOp, FromPhyAddrOp>(op);
      options.setsAtomicMode |= isa<SetAtomicAddOp, SetAtomicMaxOp, SetAtomicMinOp>(op);
    });
    module.walk(yieldIfPolling);
    if (watch && !module->hasAttr(kWatchedAttr))
      module.walk(notifyOfUpstreamAccesses);
    if (!ops.empty() || (watch && !module->hasAttr(kWatchedAttr)))
      module->setAttr(kWatchedAttr, BoolAttr::get(&getContext(), watch));

    for (KernelOp op : ops) {
      Lowering(op, options).run();
      op->erase();
    }
    if (failed(takeApartRemainingViews(module)))
      signalPassFailure();
  }
};

} // namespace
