// The `nd` dialect: registration, types, and the syntax that its ops share.

#include "piton/Dialect/ND/IR/Expansion.h"
#include "piton/Dialect/Piton/IR/Versioning.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

#include "piton/Dialect/ND/IR/NDDialect.cpp.inc"
#include "piton/Dialect/ND/IR/NDInterfaces.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/ND/IR/NDTypes.cpp.inc"

namespace piton::nd {

void NdDialect::initialize() {
  addTypes<StringType, TapeType, RaggedType, SparseType, StackType>();
  addInterfaces<VersionedBytecode>();
  for (auto add :
       {addArrayOps, addCoreOps, addElementwiseOps, addMathOps, addProgramOps, addStructuredOps})
    add(*this);
}

bool isElementType(Type type) { return isInClasses(type, "F I C B S"); }

static bool isWithinLimits(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count = llvm::SaturatingMultiply<uint64_t>(count, std::max<int64_t>(size, 1));
  return count <= kMaxElements;
}

bool isTensorType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() && isElementType(tensor.getElementType()) &&
         tensor.getRank() <= kMaxRank && isWithinLimits(tensor.getShape());
}

bool isNdType(Type type) { return isa<TensorType>(type) || isa<NdDialect>(type.getDialect()); }

LogicalResult RaggedType::verify(function_ref<InFlightDiagnostic()> emitError, Type element) {
  if (!isElementType(element))
    return emitError() << "a tensor cannot hold " << element << ": use " << describeClasses("");
  return success();
}

LogicalResult SparseType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> shape, Type element) {
  if (shape.empty() || std::ssize(shape) > kMaxRank)
    return emitError() << "a sparse tensor has 1 to " << kMaxRank
                       << " axes, as in !nd.sparse<3x?xf32>";
  return RaggedType::verify(emitError, element);
}

Type SparseType::parse(AsmParser &parser) {
  SmallVector<int64_t> shape;
  Type element;
  if (parser.parseLess() || parser.parseDimensionList(shape) || parser.parseType(element) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<SparseType>(parser.getContext(), shape, element);
}

void SparseType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << 'x' << getElementType() << '>';
}

ParseResult parseOperator(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  FunctionType type;
  if (parser.parseOperandList(operands) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::OptionalParen,
          [&]() -> ParseResult {
            OptionalParseResult parsed = parser.parseOptionalRegion(*state.addRegion());
            if (parsed.has_value())
              return *parsed;
            return parser.emitError(parser.getCurrentLocation(),
                                    "expected '{' to begin a region; operands stand without "
                                    "brackets, as in 'nd.add %x, %y'");
          }) ||
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(type))
    return failure();
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(), state.operands);
}

void printOperator(Operation *op, OpAsmPrinter &printer) {
  if (op->getNumOperands() != 0)
    printer << ' ' << op->getOperands();
  if (op->getNumRegions() != 0) {
    printer << " (";
    llvm::interleaveComma(op->getRegions(), printer,
                          [&](Region &region) { printer.printRegion(region); });
    printer << ')';
  }
  printer.printOptionalAttrDict(op->getAttrs());
  printer << " : ";
  printer.printFunctionalType(op);
}

LogicalResult verifyOperator(Operation *op) {
  Graph graph(op);
  if (llvm::cast<Operator>(op).getSignature().verify(op, graph))
    Expansion(graph, op, blankItems(graph, op->getOperandTypes())).expand();
  return failure(graph.hasFailed);
}

Exprs numbersOf(Emitter &e, CoreOp op) {
  auto dynamic = op.getDynamicNumbers().begin();
  return llvm::map_to_vector<4>(op.getStaticNumbers(), [&](int64_t number) {
    return ShapedType::isDynamic(number) ? e(*dynamic++) : number;
  });
}

/// A tensor of the same sizes that was made earlier, or null.
static Value templateOf(Value tensor) {
  if (auto structured = tensor.getDefiningOp<DestinationStyleOpInterface>())
    return structured.getTiedOpOperand(llvm::cast<OpResult>(tensor))->get();
  if (auto elementwise = tensor.getDefiningOp<Elementwise>())
    for (Value operand : elementwise->getOperands())
      if (llvm::cast<ShapedType>(operand.getType()).getRank() != 0)
        return operand;
  return {};
}

ValueRange statedSizes(Value tensor) {
  if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
    return empty.getDynamicSizes();
  auto core = tensor.getDefiningOp<CoreOp>();
  if (!core || core.getSizes().empty())
    return {};
  ValueRange stated = core.getSizes();
  for (Value before : core->getResults().take_front(llvm::cast<OpResult>(tensor).getResultNumber()))
    stated = stated.drop_front(llvm::cast<ShapedType>(before.getType()).getNumDynamicDims());
  return stated;
}

Exprs sizesOf(Emitter &e, Value tensor) {
  auto type = llvm::cast<RankedTensorType>(tensor.getType());
  for (Value earlier = tensor; earlier && !type.hasStaticShape(); earlier = templateOf(tensor))
    type = llvm::cast<RankedTensorType>((tensor = earlier).getType());

  ValueRange stated = statedSizes(tensor);
  OpBuilder::InsertionGuard restore(e);
  e.setInsertionPointAfterValue(tensor);
  Exprs sizes;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      sizes.push_back(size);
    else if (stated.empty())
      sizes.push_back(e(tensor::DimOp::create(e, tensor, static_cast<int64_t>(axis))));
    else
      sizes.push_back(e(stated[type.getDynamicDimIndex(axis)]));
  }
  return sizes;
}

} // namespace piton::nd
