// The `piton` dialect: registration, verifiers and folds.

#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Expr.h"
#include "piton/Dialect/Piton/IR/RuntimeFunctions.h"
#include "piton/Dialect/Piton/IR/Versioning.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace piton;

#include "piton/Dialect/Piton/IR/PitonDialect.cpp.inc"
#include "piton/Dialect/Piton/IR/PitonInterfaces.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/Piton/IR/PitonTypes.cpp.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/PitonOps.cpp.inc"

void PitonDialect::initialize() {
  addTypes<BufferType, StackType>();
  addKernelOps();
  addTensorOps();
  addTileOps();
  addInterfaces<VersionedBytecode>();
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/Piton/IR/PitonOps.cpp.inc"
      >();
}

Operation *PitonDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                             Location location) {
  return arith::ConstantOp::materialize(builder, value, type, location);
}

static LogicalResult refuseAttribute(Operation *op, NamedAttribute attribute) {
  InFlightDiagnostic error = op->emitError("unknown or misplaced attribute '")
                             << attribute.getName().strref() << "'";
  if (llvm::is_contained({kAscendApiAttr, kDeviceIdiomsAttr, kAutoSyncAttr},
                         attribute.getName().strref()))
    error.attachNote() << "put it on the module: module attributes {...}";
  else
    error.attachNote() << "mark an output by writing {piton.out} after a memref argument's type";
  return error;
}

LogicalResult PitonDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if (name == kAutoSyncAttr && !isa<BoolAttr>(attribute.getValue()))
    return op->emitError("'") << name << "' is true or false";
  if ((name == kAscendApiAttr || name == kDeviceIdiomsAttr) && !isa<UnitAttr>(attribute.getValue()))
    return op->emitError("'") << name << "' takes no value";
  bool onModule = llvm::is_contained(
      {kGuardedAttr, kTargetAttr, kWatchedAttr, kAscendApiAttr, kDeviceIdiomsAttr, kAutoSyncAttr},
      name);
  bool onFunction = name == kEntryAttr || name == kSignatureAttr || name == kWrittenAttr;
  if ((onModule && isa<ModuleOp>(op)) || (onFunction && isa<FunctionOpInterface>(op)))
    return success();
  return refuseAttribute(op, attribute);
}

LogicalResult PitonDialect::verifyRegionArgAttribute(Operation *op, unsigned region,
                                                     unsigned argument, NamedAttribute attribute) {
  auto function = dyn_cast<func::FuncOp>(op);
  StringRef name = attribute.getName();
  bool isFlag = isa<UnitAttr>(attribute.getValue());
  if (function &&
      (name == kBytesAttr ? isFlag
                          : name == kStructAttr && isa<DictionaryAttr>(attribute.getValue()))) {
    Type bytes = MemRefType::get(ShapedType::kDynamic, Builder(op).getIntegerType(8, false));
    if (function.getArgumentTypes()[argument] == bytes)
      return success();
    return op->emitError("'") << name << "' needs an argument of type " << bytes;
  }
  if (!function || (name != kOutAttr && name != kInferredAttr) || !isFlag ||
      !isa<MemRefType>(function.getArgumentTypes()[argument]))
    return refuseAttribute(op, attribute);
  return success();
}

LogicalResult PitonDialect::verifyRegionResultAttribute(Operation *op, unsigned region,
                                                        unsigned result, NamedAttribute attribute) {
  return refuseAttribute(op, attribute);
}

LogicalResult GuardOp::canonicalize(GuardOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getHolds(), m_One()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult piton::CallOp::verify() { return verifyRuntimeCall(*this, getCallee()); }

std::optional<abi::Register> piton::symbolizeRegister(StringRef name) {
  for (auto [index, known] : llvm::enumerate(abi::kRegisterNames))
    if (name == known)
      return static_cast<abi::Register>(index);
  return std::nullopt;
}

static LogicalResult verifyRegister(Operation *op, StringRef name) {
  return symbolizeRegister(name) ? success() : op->emitOpError("names no register: ") << name;
}

LogicalResult GetRegisterOp::verify() { return verifyRegister(*this, getWhich()); }
LogicalResult SetRegisterOp::verify() { return verifyRegister(*this, getWhich()); }

bool LanesOp::usesRepeats() {
  return !getEachRepeat().empty() || llvm::any_of(getLane().front(), [](Operation &op) {
    auto access = dyn_cast<LaneAccess>(op);
    return isa<ActiveOp>(op) || (access && !access.getStrides().empty());
  });
}

vector::CombiningKind LanesOp::getCombiner(unsigned result) {
  StringRef name = cast<StringAttr>(getReductionsAttr()[result]);
  return vector::symbolizeCombiningKind(name).value_or(vector::CombiningKind::ADD);
}

LogicalResult LanesOp::verifyRegions() {
  ArrayRef<Attribute> names =
      getReductions() ? getReductionsAttr().getValue() : ArrayRef<Attribute>();
  auto isCombiner = [](Attribute name) {
    return vector::symbolizeCombiningKind(cast<StringAttr>(name)).has_value();
  };
  if (names.size() != getNumResults() || !llvm::all_of(names, isCombiner) ||
      getLane().front().getTerminator()->getOperandTypes() != getResultTypes())
    return emitOpError("needs a combiner and a yielded value for each result");
  if (usesRepeats() && (!llvm::isPowerOf2_64(getPeriod()) || getPeriod() > 128))
    return emitOpError("uses repeats, so it needs a period that is a power of two up to 128");
  for (Operation &op : getLane().front()) {
    auto access = dyn_cast<LaneAccess>(op);
    if (op.getNumRegions() != 0 ||
        (access && !llvm::is_contained({0UL, 2UL}, access.getStrides().size())))
      return op.emitOpError("is in a lane, so it takes no region, and either no strides or two");
  }
  return success();
}

LogicalResult LanesOp::canonicalize(LanesOp op, PatternRewriter &rewriter) {
  if (op.getNumResults() == 0 && matchPattern(op.getCount(), m_Zero())) {
    rewriter.eraseOp(op);
    return success();
  }
  if (op.getPeriod() == 0 || op.usesRepeats())
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.setPeriod(0);
    op.setOneRepeat(false);
  });
  return success();
}

OpFoldResult ActiveOp::fold(FoldAdaptor adaptor) {
  auto low = dyn_cast_if_present<IntegerAttr>(adaptor.getLow());
  auto high = dyn_cast_if_present<IntegerAttr>(adaptor.getHigh());
  int64_t period = getParentOp().getPeriod();
  if (!low || !high || period == 0)
    return {};
  MaskBits inactive = MaskBits{~low.getInt(), ~high.getInt()} & MaskBits::prefix(period);
  return inactive.any().isFalse() ? BoolAttr::get(getContext(), true) : Attribute();
}

/// Drops a mask that is always true, and strides that are dense.
static LogicalResult simplifyAccess(LaneAccess access, PatternRewriter &rewriter) {
  if (access.getMask() && matchPattern(access.getMask(), m_One())) {
    rewriter.modifyOpInPlace(access, [&] { access.getMaskMutable().clear(); });
    return success();
  }
  OperandRange strides = access.getStrides();
  if (strides.empty())
    return failure();
  auto loop = cast<LanesOp>(access->getParentOp());
  auto period = static_cast<int64_t>(loop.getPeriod());
  int64_t repeatBytes = period * access.getLaneBits() / 8;
  bool oneRepeat =
      loop.getOneRepeat() || getConstantIntValue(loop.getCount()).value_or(INT64_MAX) <= period;
  if (!isConstantIntValue(strides[0], abi::kDataBlockBytes) ||
      !(oneRepeat || isConstantIntValue(strides[1], repeatBytes)))
    return failure();
  rewriter.modifyOpInPlace(access, [&] { access.getStridesMutable().clear(); });
  return success();
}

LogicalResult ReadOp::canonicalize(ReadOp op, PatternRewriter &rewriter) {
  return simplifyAccess(op, rewriter);
}

LogicalResult WriteOp::canonicalize(WriteOp op, PatternRewriter &rewriter) {
  return simplifyAccess(op, rewriter);
}
