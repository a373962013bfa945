// Lowers vectorized code to the LLVM dialect.

#include "LowerPitonOps.h"
#include "piton/Conversion/EntryPoints.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/TileOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Host.h"

namespace piton {
#define GEN_PASS_DEF_CONVERTPITONTOLLVMPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

using namespace piton;

static LogicalResult checkReady(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    auto buffer = dyn_cast<AllocOp>(op);
    if (!llvm::is_contained({"lt", "nd", "linalg", "tensor"},
                            op->getName().getDialectNamespace()) &&
        !hasTensors(op) && !isa<LanesOp, SaturateOp, DotOp, ParallelOp, LaunchOp>(op) &&
        !isTileOp(op) && (!buffer || buffer.getScratch()))
      return WalkResult::advance();
    return op->emitOpError("needs earlier passes first; --piton-cpu-pipeline runs them all");
  });
  return failure(result.wasInterrupted());
}

/// A user's `@sin` or `@memcpy` must not catch the calls that LLVM and Piton make.
static void renameReservedSymbols(ModuleOp module) {
  llvm::TargetLibraryInfoImpl library{llvm::Triple(llvm::sys::getProcessTriple())};
  SymbolTable symbols(module);
  for (auto symbol : llvm::to_vector(module.getOps<SymbolOpInterface>())) {
    StringRef name = symbol.getName();
    llvm::LibFunc function = llvm::NotLibFunc;
    bool isPlain =
        !name.empty() && llvm::isAlpha(name.front()) && llvm::all_of(name, llvm::isPrint);
    if (symbol->hasAttr(kEntryAttr) || isa<LLVM::LLVMDialect>(symbol->getDialect()) ||
        (isPlain && !name.starts_with("piton_") && !name.starts_with("llvm.") &&
         !library.getLibFunc(name, function)))
      continue;
    std::string renamed = "user." + llvm::join(llvm::split(name, '\0'), "");
    while (symbols.lookup(renamed))
      renamed += '_';
    (void)symbols.rename(symbol, renamed);
  }
}

/// Backwards, because lowering a loop splits its block and moves all that follows it; and from the
/// outside in, because upstream expects the regions of `scf.while` to be single blocks.
static void lowerToBranches(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ReverseIterator>(
      [&](RegionBranchOpInterface op) { ops.push_back(op); });
  PatternRewriter rewriter(module.getContext());
  for (Operation *op : ops)
    (void)applicator.matchAndRewrite(op, rewriter);
}

/// Turns buffers into pointers, and passes the block's state first to every function.
static void usePointers(func::FuncOp function) {
  Type pointer = LLVM::LLVMPointerType::get(function.getContext());
  auto convert = [&](Type type) { return isa<BufferType>(type) ? pointer : type; };
  Value state = function.front().insertArgument(0U, pointer, function.getLoc());
  for (Block &block : function) {
    for (Value argument : block.getArguments())
      argument.setType(convert(argument.getType()));
    for (Operation &op : block) {
      for (Value result : op.getResults())
        result.setType(convert(result.getType()));
      if (isa<func::CallOp>(op))
        op.insertOperands(0, state);
    }
  }
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     llvm::map_to_vector(function.getResultTypes(), convert)));
  // Attributes such as `llvm.noalias` and `llvm.emit_c_interface` are not the user's to give.
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  Attribute entry = function->getAttr(kEntryAttr);
  function->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  if (entry)
    function->setAttr(kEntryAttr, entry);
  else
    function->setAttr("llvm.linkage",
                      LLVM::LinkageAttr::get(function.getContext(), LLVM::Linkage::Internal));
}

/// By now a bf16 is only moved. LLVM would keep one in an f32, and take it out again with an
/// instruction that loses subnormals.
static void convertBf16ToBits(LLVMTypeConverter &converter) {
  Type bits = IntegerType::get(&converter.getContext(), 16);
  converter.addConversion([bits](BFloat16Type) { return bits; });
  converter.addConversion([bits](VectorType vector) -> std::optional<Type> {
    if (!vector.getElementType().isBF16())
      return std::nullopt;
    return vector.clone(bits);
  });
}

static LogicalResult convertUpstreamOps(ModuleOp module, LLVMTypeConverter &converter) {
  SymbolTableCollection symbols;
  RewritePatternSet patterns(module.getContext());
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  LLVMConversionTarget target(*module.getContext());
  target.addLegalOp<ModuleOp>();
  // Folding is for `--piton-simplify`, so that -O0 can be compared with it.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  if (failed(applyFullConversion(module, target, std::move(patterns), config)))
    return failure();
  reconcileUnrealizedCasts(opsIn<UnrealizedConversionCastOp>(module));
  return success();
}

namespace {

struct ConvertPitonToLLVM : piton::impl::ConvertPitonToLLVMPassBase<ConvertPitonToLLVM> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(requireGuards(module)) || failed(checkReady(module)))
      return signalPassFailure();
    if (module.getOps<func::FuncOp>().empty() && !module.getOps<LLVM::LLVMFuncOp>().empty())
      return;
    wrapEntryPoints(module);
    renameReservedSymbols(module);
    lowerToBranches(module);
    llvm::for_each(module.getOps<func::FuncOp>(), usePointers);
    LLVMTypeConverter converter(&getContext());
    convertBf16ToBits(converter);
    lowerPitonOps(module, converter);
    if (failed(convertUpstreamOps(module, converter)))
      return signalPassFailure();
    // Line tables take plain lines.
    module.walk([](Operation *op) {
      if (op->getLoc()->findInstanceOf<FileLineColLoc>())
        op->setLoc(sourceLine(op->getLoc()));
    });
  }
};

} // namespace
