// The `nd` dialect: registration, types, and the syntax that its ops share.

#include "piton/Dialect/ND/IR/Expansion.h"
#include "piton/Dialect/Piton/IR/Versioning.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/DialectImplementation.h"

#include "llvm/ADT/TypeSwitch.h"

#include "piton/Dialect/ND/IR/NDDialect.cpp.inc"
#include "piton/Dialect/ND/IR/NDInterfaces.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/ND/IR/NDTypes.cpp.inc"

namespace piton::nd {

void NdDialect::initialize() {
  addTypes<StringType, TapeType, RaggedType, SparseType>();
  addInterfaces<VersionedBytecode>();
  for (auto add : {addArrayOps, addCoreOps, addElementwiseOps, addMathOps, addNetworkOps,
                   addProgramOps, addStructuredOps})
    add(*this);
  addDerivatives(*getContext());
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

bool isNdType(Type type) {
  return isa<TensorType, StackType>(type) || isa<NdDialect>(type.getDialect());
}

bool usesTensors(Operation *root) {
  return containsOp(root, [](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return isa<NdDialect>(op->getDialect()) || llvm::any_of(op->getResultTypes(), isNdType) ||
           (function && llvm::any_of(function.getArgumentTypes(), isNdType));
  });
}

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

/// A function type, or only its inputs. Gives whether it has results.
static FailureOr<bool> parseTypes(OpAsmParser &parser, SmallVector<Type> &inputs,
                                  SmallVectorImpl<Type> &results) {
  if (failed(parser.parseOptionalLParen())) {
    FunctionType alias;
    if (parser.parseType(alias))
      return failure();
    llvm::append_range(inputs, alias.getInputs());
    llvm::append_range(results, alias.getResults());
    return true;
  }
  if (failed(parser.parseOptionalRParen()) &&
      (parser.parseTypeList(inputs) || parser.parseRParen()))
    return failure();
  SMLoc afterInputs = parser.getCurrentLocation();
  if (parser.parseOptionalArrowTypeList(results))
    return failure();
  return parser.getCurrentLocation() != afterInputs;
}

ParseResult parseOperator(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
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
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColon())
    return failure();
  SmallVector<Type> inputs;
  FailureOr<bool> hasResults = parseTypes(parser, inputs, state.types);
  if (failed(hasResults) ||
      parser.resolveOperands(operands, inputs, parser.getNameLoc(), state.operands))
    return failure();
  if (*hasResults)
    return success();
  return inferResultTypes(state.name.getStringRef(), state.location, state.operands,
                          state.attributes.getDictionary(parser.getContext()), state.regions,
                          state.types);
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

} // namespace piton::nd
