// The upstream ops and types that a program may use; docs/language.md lists the same.

#include "AdmitProgram.h"
#include "piton/Dialect/ND/IR/Signature.h"
#include "piton/Dialect/Piton/IR/LocalOps.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace piton;

static constexpr int64_t kMaxVectorLength = 1024;
static constexpr int64_t kMaxGlobalBytes = int64_t{16} << 20,
                         kMaxBytesOfAllGlobals = int64_t{256} << 20;
static constexpr int64_t kMaxMemRefElements = int64_t{1} << 40;

static bool isOurs(StringRef dialect) { return dialect == "lt" || dialect == "piton"; }

static bool isScalar(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(type);
}

static bool isAdmitted(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() &&
           vector.getNumElements() <= kMaxVectorLength && isScalar(vector.getElementType());
  if (auto memref = dyn_cast<MemRefType>(type)) {
    int64_t elements = 1;
    for (int64_t size : memref.getShape())
      elements = std::min<uint64_t>(
          llvm::SaturatingMultiply<uint64_t>(elements, std::max<int64_t>(size, 1)), INT64_MAX);
    return memref.getLayout().isIdentity() && !memref.getMemorySpace() &&
           elements <= kMaxMemRefElements && isScalar(memref.getElementType());
  }
  return isScalar(type) || isOurs(type.getDialect().getNamespace()) || nd::isTensorType(type) ||
         isa<nd::RaggedType, nd::SparseType>(type);
}

/// What `--piton-expand-upstream` leaves of `linalg` and `tensor`.
static bool isTensorOp(Operation *op) {
  return isa<linalg::GenericOp, linalg::FillOp, linalg::IndexOp, linalg::YieldOp, TensorReshapeOp>(
             op) ||
         isa<tensor::EmptyOp, tensor::DimOp, tensor::ExtractOp, tensor::FromElementsOp,
             tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::CastOp, tensor::ExpandShapeOp,
             tensor::CollapseShapeOp>(op);
}

/// That is how `tosa` passes between its unsigned types and `arith`.
static bool changesOnlySignedness(Operation *op) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1 || op->getNumResults() != 1)
    return false;
  Type from = op->getOperandTypes()[0], to = op->getResultTypes()[0];
  if (auto tensor = dyn_cast<RankedTensorType>(from);
      tensor && to == tensor.clone(getElementTypeOrSelf(to))) {
    from = tensor.getElementType();
    to = getElementTypeOrSelf(to);
  }
  return from.isInteger() && to.isInteger(from.getIntOrFloatBitWidth());
}

static bool isListed(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  return isOurs(dialect) || dialect == "arith" || isTensorOp(op) || changesOnlySignedness(op) ||
         isa<func::FuncOp, func::CallOp, func::ReturnOp, cf::AssertOp>(op) ||
         isa<scf::ForOp, scf::IfOp, scf::WhileOp, scf::IndexSwitchOp, scf::ConditionOp,
             scf::YieldOp>(op) ||
         isa<memref::GlobalOp, memref::GetGlobalOp, memref::AllocOp, memref::AllocaOp,
             memref::DeallocOp, memref::LoadOp, memref::StoreOp, memref::DimOp, memref::CastOp,
             memref::CopyOp>(op) ||
         isa<vector::PrintOp, vector::LoadOp, vector::StoreOp, vector::TransferReadOp,
             vector::BroadcastOp, vector::ExtractOp>(op) ||
         isa<math::AbsFOp, math::AbsIOp, math::CopySignOp, math::FmaOp, math::SqrtOp, math::RsqrtOp,
             math::ExpOp, math::LogOp, math::PowFOp, math::SinOp, math::CosOp, math::TanOp,
             math::TanhOp, math::ErfOp, math::FloorOp, math::CeilOp, math::TruncOp, math::RoundOp,
             math::RoundEvenOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp,
             math::CtPopOp>(op) ||
         isa<math::Exp2Op, math::Log2Op, math::Log10Op, math::Log1pOp, math::AsinOp, math::AcosOp,
             math::AtanOp, math::Atan2Op, math::SinhOp, math::CoshOp, math::AsinhOp, math::AcoshOp,
             math::AtanhOp>(op);
}

static int64_t bytesIn(memref::GlobalOp global) {
  MemRefType type = global.getType();
  return type.getNumElements() *
         (type.getElementType().isIndex() ? 8 : (type.getElementTypeBitWidth() + 7) / 8);
}

static StringRef whyGlobalIsRefused(memref::GlobalOp global) {
  if (global.isExternal())
    return "has no contents: add '= dense<...>' or '= uninitialized'";
  if (!global.isUninitialized() && !isa<DenseElementsAttr>(global.getInitialValueAttr()))
    return "has contents that are not written as 'dense<...>'";
  return bytesIn(global) > kMaxGlobalBytes
             ? "is over the limit of 16 MiB: pass the data as an input"
             : "";
}

static bool mayBeInBody(Operation *op) {
  return isa<tensor::ExtractOp, linalg::IndexOp, linalg::YieldOp, cf::AssertOp, GuardOp>(op) ||
         (isa<arith::ArithDialect, math::MathDialect, scf::SCFDialect, BuiltinDialect>(
              op->getDialect()) &&
          llvm::all_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()), isScalar));
}

/// What is wrong with a listed op, or an empty string.
static StringRef whyFormIsRefused(Operation *op) {
  if (op->getName().getDialectNamespace() == "arith" && !isa<arith::SelectOp>(op) &&
      isa<MemRefType>(op->getResult(0).getType()))
    return "works only on scalars and vectors here";
  if (op->getParentOfType<linalg::GenericOp>() && !mayBeInBody(op))
    return "cannot be in the body of an op on tensors: use arith, math, scf, cf.assert and "
           "tensor.extract";
  if (isa<vector::VectorDialect>(op->getDialect()) &&
      llvm::any_of(op->getOperandTypes(), [](Type type) {
        return isa<MemRefType>(type) && getElementTypeOrSelf(type).isInteger(1);
      }))
    return "would pack the elements of a memref of i1 into bits: use memref.load and memref.store";
  return TypeSwitch<Operation *, StringRef>(op)
      .Case<LocalMapOp, LocalFoldOp>([](Operation *) { return "needs --lt-choose-ops first"; })
      .Case([](func::FuncOp function) {
        if (function.isExternal())
          return "has no body, and Piton calls no outside functions: define it";
        return function.getBody().hasOneBlock() ? "" : "has several blocks: use scf ops";
      })
      .Case(whyGlobalIsRefused)
      .Case([](vector::BroadcastOp broadcast) {
        return isa<VectorType>(broadcast.getSourceType()) ? "takes only a scalar here" : "";
      })
      .Case([](vector::ExtractOp extract) {
        return isa<VectorType>(extract.getType()) ? "gives only a scalar here" : "";
      })
      .Case([](arith::AddUIExtendedOp sum) {
        return getElementTypeOrSelf(sum.getSum()).isIndex() ? "takes no index here: cast to i64"
                                                            : "";
      })
      .Case([](arith::ConstantOp constant) {
        return isa<IntegerAttr, FloatAttr, DenseElementsAttr, DenseResourceElementsAttr>(
                   constant.getValue())
                   ? ""
                   : "takes only numbers, 'dense<...>' and 'dense_resource<...>' here";
      })
      .Case([](memref::DimOp dim) {
        return dim.getConstantIndex() ? "" : "needs a constant dimension";
      })
      .Case([](vector::TransferReadOp read) {
        bool isPlain = !read.getMask() && read.getPermutationMap().isMinorIdentity();
        return isPlain ? "" : "takes no mask or permutation here";
      })
      .Case([](arith::TruncFOp truncate) {
        return truncate.getRoundingmode() ? "takes no rounding mode here: use lt.cast" : "";
      })
      .Case<arith::ScalingExtFOp, arith::ScalingTruncFOp>(
          [](Operation *) { return "is not supported"; })

      .Default(StringRef());
}

/// An upper bound on its constant and its coefficients, or infinity if it divides by no positive
/// number.
static double magnitudeOf(AffineExpr index) {
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return std::abs(static_cast<double>(constant.getValue()));
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return 1;
  double left = magnitudeOf(binary.getLHS()), right = magnitudeOf(binary.getRHS());
  if (index.getKind() == AffineExprKind::Add || index.getKind() == AffineExprKind::Mul)
    return index.getKind() == AffineExprKind::Add ? left + right : left * right;
  auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return divisor && divisor.getValue() > 0 ? std::max(left, right) : HUGE_VAL;
}

static LogicalResult admitMaps(linalg::LinalgOp op) {
  for (AffineMap map : op.getIndexingMapsArray())
    if (llvm::any_of(map.getResults(),
                     [](AffineExpr index) { return magnitudeOf(index) > kMaxMemRefElements; }))
      return op.emitOpError(
          "has an indexing map with a number over 2^40, or a divisor that is no positive number");
  return success();
}

LogicalResult piton::admitNumbers(Operation *op) {
  for (Type type : llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes())) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (tensor && tensor.getElementType().isIndex())
      type = tensor.clone(IntegerType::get(op->getContext(), 64));
    // A subview is folded into the accesses to it.
    if (auto memref = dyn_cast<MemRefType>(type); memref && memref.isStrided())
      type = MemRefType(MemRefType::Builder(memref).setLayout({}));
    if (isAdmitted(type) && (!nd::isNdType(type) || (tensor && isScalar(tensor.getElementType()))))
      continue;
    if (!isOurs(type.getDialect().getNamespace()) || isa<ShapedType>(type)) {
      InFlightDiagnostic error = emitError(op->getLoc())
                                 << "'" << sourceOpName(namedLocation(op)) << "' op uses the type "
                                 << type << ", which Piton does not run in this op";
      error.attachNote() << "use tensors of a known rank up to " << nd::kMaxRank
                         << ", or memrefs, of i1, i8, i16, i32, i64, ui8, "
                            "index, f16, bf16, f32 or f64, within the limits on elements";
      return error;
    }
  }
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured ? admitMaps(structured) : success();
}

static LogicalResult admitTensors(Operation *op) {
  if (isa<func::FuncOp, func::CallOp, func::ReturnOp, arith::ConstantOp>(op) ||
      llvm::none_of(llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()), nd::isNdType))
    return success();
  if (isTensorOp(op) || isa<scf::SCFDialect, BuiltinDialect>(op->getDialect()))
    return admitNumbers(op);
  return op->emitOpError("does not take or give tensors here");
}

static LogicalResult admit(Operation *op) {
  bool isAtTop = isa<ModuleOp>(op->getParentOp());
  StringRef name = op->getName().getStringRef();
  bool isOperator = name.starts_with("nd.") && !name.starts_with("nd.core.");
  if (!isListed(op) && !isOperator) {
    InFlightDiagnostic error = op->emitOpError("is not one of the ops that Piton runs");
    Diagnostic &note = error.attachNote() << "docs/language.md lists them";
    auto types = llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes());
    if (llvm::any_of(types, nd::isNdType))
      note << "; for tensors, use nd, linalg, tensor or tosa ops";
    else if (llvm::any_of(types, llvm::IsaPred<BaseMemRefType>))
      note << "; for a part of a memref, use lt.slice";
    return error;
  }
  if (isAtTop != (isa<func::FuncOp, memref::GlobalOp>(op) || name == "nd.variable"))
    return op->emitOpError(isAtTop ? "must stand inside a func.func"
                                   : "must stand at the top of the file");

  if (isOperator)
    return success();
  if (failed(admitTensors(op)))
    return failure();

  SmallVector<Type> types(op->getResultTypes());
  for (Region &region : op->getRegions())
    llvm::append_range(types, region.getArgumentTypes());
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    types.push_back(global.getType());
  if (const Type *refused = llvm::find_if_not(types, isAdmitted); refused != types.end()) {
    InFlightDiagnostic error = op->emitOpError("uses the type ")
                               << *refused << ", which Piton does not run";
    error.attachNote() << "use index, i1, integers of 8 to 64 bits, f16, bf16, f32 or f64; memrefs "
                          "of those with the "
                          "identity layout and up to 2^40 elements; or 1-D vectors of up to "
                       << kMaxVectorLength << "; or ranked tensors of " << nd::describeClasses("");
    return error;
  }
  StringRef reason = whyFormIsRefused(op);
  return reason.empty() ? success() : op->emitOpError(reason);
}

LogicalResult piton::admitProgram(ModuleOp module) {
  auto check = [](Operation *op) { return WalkResult(admit(op)); };
  if (module.getBody()->walk<WalkOrder::PreOrder>(check).wasInterrupted())
    return failure();
  int64_t total = 0;
  for (auto global : module.getOps<memref::GlobalOp>()) {
    total += bytesIn(global);
    if (total > kMaxBytesOfAllGlobals)
      return global.emitOpError(
          "takes all globals over the limit of 256 MiB: pass the data as inputs");
  }
  return success();
}
