// Lowers `tosa` with upstream's patterns, and leaves all other ops as they are.
//
//   %y = tosa.exp %x   =>   %y = linalg.generic ins(%x) outs(%empty) { math.exp }

#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Transforms/Passes.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Transforms/DialectConversion.h"

namespace piton {
#define GEN_PASS_DEF_LOWERTOSAPASS
#include "piton/Transforms/Passes.h.inc"
} // namespace piton

using namespace piton;

static SmallVector<Operation *> tosaOpsIn(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_present<tosa::TosaDialect>(op->getDialect()))
      ops.push_back(op);
  });
  return ops;
}

static LogicalResult convert(ModuleOp module) {
  MLIRContext *context = module.getContext();
  TypeConverter signless;
  tosa::populateTosaTypeConversion(signless);
  RewritePatternSet patterns(context);
  tosa::populateTosaDecomposeTransposeConv(context, patterns);
  tosa::populateTosaToLinalgNamedConversionPatterns(signless, &patterns, {});
  tosa::populateTosaToLinalgConversionPatterns(signless, &patterns);
  tosa::populateTosaToTensorConversionPatterns(signless, &patterns);
  tosa::populateTosaToArithConversionPatterns(&patterns);
  tosa::populateTosaRescaleToArithConversionPatterns(&patterns, /*include32Bit=*/true);
  tosa::populateTosaToSCFConversionPatterns(&patterns);

  // An op that has no pattern stays, and gets a message of ours.
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *op) -> std::optional<bool> {
    if (!isa_and_present<tosa::TosaDialect>(op->getDialect()) || isa<tosa::ConstShapeOp>(op))
      return true;
    return std::nullopt;
  });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// `tosa` sums 16-bit products in 48 bits, and forbids them to overflow. So 64 bits do as well.
static void widenAccumulators(ModuleOp module) {
  constexpr unsigned kAccumulatorBits = 48;
  auto wide = IntegerType::get(module.getContext(), 64);
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](IntegerType type) { return type.isSignlessInteger(kAccumulatorBits) ? wide : type; });
  replacer.addReplacement([&](IntegerAttr number) {
    return number.getType().isSignlessInteger(kAccumulatorBits)
               ? IntegerAttr::get(wide, number.getInt())
               : number;
  });
  replacer.addReplacement([&](DenseIntElementsAttr numbers) -> Attribute {
    if (!numbers.getElementType().isSignlessInteger(kAccumulatorBits))
      return numbers;
    return numbers.mapValues(wide, [](const APInt &number) { return number.sext(64); });
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk([](Operation *op) {
    if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(op) &&
        op->getOperandTypes()[0] == op->getResultTypes()[0]) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}

namespace {

struct LowerTosa : piton::impl::LowerTosaPassBase<LowerTosa> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<Operation *> ops = tosaOpsIn(module);
    if (ops.empty())
      return markAllAnalysesPreserved();
    for (Operation *op : ops)
      op->setLoc(namedLocation(op));
    if (failed(requireDenseTensors(module)) || failed(convert(module)))
      return signalPassFailure();
    for (Operation *op : tosaOpsIn(module)) {
      if (isa<tosa::ConstShapeOp>(op)) {
        if (op->use_empty())
          op->erase();
        continue;
      }
      op->emitOpError("has no lowering in MLIR 22, or none for these types and sizes");
      return signalPassFailure();
    }
    widenAccumulators(module);
  }
};

} // namespace
