// The syntax and the verifiers of kernels and schedules.

#include "piton/Dialect/Piton/IR/KernelOps.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"
#include "piton/Dialect/Piton/IR/LocalOps.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace piton;

#include "piton/Dialect/Piton/IR/KernelEnums.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "piton/Dialect/Piton/IR/KernelAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/KernelOps.cpp.inc"

void PitonDialect::addKernelOps() {
  addAttributes<ScheduleAttr>();
  addOperations<FusedKernelOp, KernelYieldOp, DispatchOp>();
  addOperations<PadOp, WinogradOp, DotOp>();
  addOperations<LocalMapOp, LocalYieldOp, LocalFoldOp>();
}

//===--- Schedules ---===//

Attribute ScheduleAttr::parse(AsmParser &parser, Type) {
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseLess())
    return {};
  FailureOr<Strategy> strategy = FieldParser<Strategy>::parse(parser);
  SmallVector<int64_t> tile, registers;
  auto parseSizes = [&](StringRef name, SmallVector<int64_t> &sizes) -> ParseResult {
    return failure(succeeded(parser.parseOptionalComma()) &&
                   (parser.parseKeyword(name) || parser.parseEqual() ||
                    parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
                      return parser.parseInteger(sizes.emplace_back());
                    })));
  };
  if (failed(strategy) || parseSizes("tile", tile) || parseSizes("registers", registers) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<ScheduleAttr>(start, parser.getContext(), *strategy, ArrayRef(tile),
                                         ArrayRef(registers));
}

void ScheduleAttr::print(AsmPrinter &printer) const {
  printer << '<' << stringifyStrategy(getStrategy());
  if (!getTile().empty())
    printer << ", tile = [" << getTile() << ']';
  if (!getRegisters().empty())
    printer << ", registers = [" << getRegisters() << ']';
  printer << '>';
}

/// How many sizes `tile` and `registers` have.
static std::pair<size_t, size_t> countSizes(Strategy strategy) {
  switch (strategy) {
  case Strategy::Plain:
  case Strategy::InOrder:
  case Strategy::Together:
    return {0, 0};
  case Strategy::Scan:
  case Strategy::Chain:
    return {1, 0};
  case Strategy::Transpose:
  case Strategy::Columns:
    return {2, 1};
  case Strategy::Matmul:
    return {3, 2};
  default:
    return {2, 0};
  }
}

LogicalResult ScheduleAttr::verify(function_ref<InFlightDiagnostic()> emitError, Strategy strategy,
                                   ArrayRef<int64_t> tile, ArrayRef<int64_t> registers) {
  // A row of a product may be five registers of 64 bytes.
  constexpr int64_t kLargestTile = 1 << 24, kMostRegisters = 320, kMostSums = 2048;
  auto [tileCount, registerCount] = countSizes(strategy);
  if (tile.size() != tileCount || registers.size() != registerCount)
    return emitError() << "the strategy '" << stringifyStrategy(strategy) << "' takes " << tileCount
                       << " size(s) in 'tile', and " << registerCount << " in 'registers'";
  auto areWithin = [](ArrayRef<int64_t> sizes, int64_t most) {
    return llvm::all_of(sizes, [&](int64_t size) { return size >= 1 && size <= most; });
  };
  if (!areWithin(tile, kLargestTile) || !areWithin(registers, kMostRegisters))
    return emitError() << "sizes are 1 to " << kLargestTile << " in 'tile', and 1 to "
                       << kMostRegisters << " in 'registers'";
  if (strategy == Strategy::Matmul && registers[0] * registers[1] > kMostSums)
    return emitError() << "'registers' holds at most " << kMostSums << " elements";
  if (strategy == Strategy::Matmul && tile[1] % registers[1] != 0)
    return emitError() << "the columns in 'tile' are a multiple of those in 'registers'";
  if (strategy == Strategy::Transpose && !llvm::isPowerOf2_64(registers[0]))
    return emitError() << "the side of a square of registers is a power of two";
  return success();
}

//===--- Kernels ---===//

ParseResult FusedKernelOp::parse(OpAsmParser &parser, OperationState &result) {
  auto buildType = [](Builder &builder, ArrayRef<Type> arguments, ArrayRef<Type> results,
                      function_interface_impl::VariadicFlag,
                      std::string &) { return builder.getFunctionType(arguments, results); };
  return function_interface_impl::parseFunctionOp(
      parser, result, /*allowVariadic=*/false, getFunctionTypeAttrName(result.name), buildType,
      getArgAttrsAttrName(result.name), getResAttrsAttrName(result.name));
}

void FusedKernelOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(printer, *this, /*isVariadic=*/false,
                                           getFunctionTypeAttrName(), getArgAttrsAttrName(),
                                           getResAttrsAttrName());
}

LogicalResult FusedKernelOp::verifyRegions() {
  if (getNumResults() == 0 || getNumArguments() < getNumResults() ||
      getArgumentTypes().take_back(getNumResults()) != getResultTypes())
    return emitOpError(
        "needs a result, and as its last arguments a destination of each result's type");
  if (!isa<KernelYieldOp>(front().back()) ||
      !llvm::equal(getYielded().getTypes(), getResultTypes()))
    return emitOpError("must end in a piton.kernel_yield of its results");
  for (BlockArgument argument : getArguments()) {
    auto type = dyn_cast<RankedTensorType>(argument.getType());
    if (type && !type.hasStaticShape() &&
        !llvm::all_of(argument.getUsers(), llvm::IsaPred<TensorReshapeOp>))
      return emitOpError("must state the sizes of its argument ")
             << argument.getArgNumber() << " in a piton.reshape, and use that instead";
  }
  return success();
}

void DispatchOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : getOperation()->getOpOperands())
    if (isa<BufferType>(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  for (OpOperand &operand : getOutputsMutable())
    if (isa<BufferType>(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
}

LogicalResult DispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<FusedKernelOp>(*this, getKernelAttr());
  if (!kernel)
    return emitOpError("names '") << getKernelAttr() << "', which is no piton.kernel";
  auto fits = [&](Type given, Type wanted) {
    return isOnBuffers() && isa<TensorType>(wanted) ? isa<BufferType>(given) : given == wanted;
  };
  if (getOutputs().size() != kernel.getNumResults() ||
      !llvm::equal(getOperandTypes(), kernel.getArgumentTypes(), fits) ||
      (!isOnBuffers() && !llvm::equal(getResultTypes(), kernel.getResultTypes())))
    return emitOpError("does not match its kernel, whose type is ") << kernel.getFunctionType();
  auto isFreshAndStatic = [](Value output) {
    auto empty = output.getDefiningOp<tensor::EmptyOp>();
    return empty && empty.getType().hasStaticShape();
  };
  if (getOnce() && !isOnBuffers() && !llvm::all_of(getOutputs(), isFreshAndStatic))
    return emitOpError("can run once only if each of its outs is a tensor.empty of static shape");
  return success();
}
