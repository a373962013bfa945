// The rules of modes, queues and printing.

#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"
#include "piton/Runtime/Format.h"

using namespace piton;
using namespace piton::lt;

static void describeQueueUse(Footprint &footprint, TypedValue<QueueType> queue, Value tensor) {
  requireTwoPipes(footprint);
  LocalTensorType wanted = queue.getType().getTensorType();
  auto given = cast<LocalTensorType>(tensor.getType());
  bool lendsAny = wanted.getElementType().isUnsignedInteger(8);
  if (lendsAny && !ShapedType::isDynamic(given.getLength()) &&
      tensor.getDefiningOp() == footprint.op) {
    Expr fitting = footprint.lengthOf(queue) / elementBytesOf(tensor);
    footprint.require(given.getLength() <= fitting, Fault::Bounds,
                      {"takes {0} elements of {1}, but only {2} fit a buffer of its queue",
                       "use at most {2} elements, or a '?' length",
                       {given.getLength(), given.getElementType(), fitting}});
  }
  footprint.require(lendsAny ? given.getPosition() == wanted.getPosition() : given == wanted,
                    Fault::Type,
                    {"has a tensor of type {0}, which its queue does not hold",
                     "use {1}; only a queue of ui8 lends other element types",
                     {tensor.getType(), wanted}});
}

#define GET_OP_CLASSES
#include "piton/Dialect/LT/IR/ControlOps.cpp.inc"

void LtDialect::addControlOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/LT/IR/ControlOps.cpp.inc"
      >();
}

void SetVectorMaskOp::describe(Footprint &footprint) {
  if (footprint.has("count"))
    footprint.setsMask({footprint.number("count", 0, "", 0, kMaxCount), 0});
  else
    footprint.setsMask(footprint.ownMask(128, Type()));
}

void QueueOp::describe(Footprint &footprint) {
  requireTwoPipes(footprint);
  Expr buffers = footprint.number("buffers", 0, "", 1, abi::kMaxQueueBuffers);
  footprint.parameters = {describeBufferLength(footprint, getResult(), buffers),
                          footprint.numberOr("depth", 1, abi::kMaxQueueBuffers, buffers)};
}

void ResetPipeOp::describe(Footprint &footprint) {
  footprint.sets(abi::EventsLow, 0);
  footprint.sets(abi::EventsHigh, 0);
}

LogicalResult QueueOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyNoViewEscapes(*this, symbols);
}

static void requireNoNul(Footprint &footprint, StringRef text) {
  footprint.require(!text.contains('\0'), Fault::Type,
                    {"has a NUL character in its text", "remove it"});
}

void RequireOp::describe(Footprint &footprint) {
  requireNoNul(footprint, getMessage());
  constexpr StringLiteral kClasses = "arithmetic assertion bounds limit parameter shape";
  footprint.require(llvm::is_contained(llvm::split(kClasses, ' '), getFault()), Fault::Type,
                    {"has the class '{0}'", "use one of: {1}", {getFault(), kClasses}});
  for (StringRef rest : llvm::drop_begin(llvm::split(getMessage(), '{')))
    if (size_t position = 0;
        !rest.consumeInteger(10, position) && rest.starts_with("}") && !getValues().empty())
      footprint.require(position < getValues().size(), Fault::Type,
                        {"names value {0} in its message, but has {1}",
                         "count the values from 0",
                         {position, getValues().size()}});
}

void PrintfOp::describe(Footprint &footprint) {
  requireNoNul(footprint, getFormat());
  runtime::Format format = runtime::parseFormat(getFormat());
  footprint.require(format.invalid.empty(), Fault::Type,
                    {"does not know the conversion '{0}'",
                     "use %d, %i, %u or %x for an integer, %f, %e or %g for a float, and %% for a "
                     "percent sign; a width or precision has at most two digits",
                     {StringRef(format.invalid)}});
  footprint.require(format.conversions.size() == getValues().size(), Fault::Type,
                    {"has {0} conversion(s) in its format, but {1} value(s)",
                     "give one value for each",
                     {format.conversions.size(), getValues().size()}});
  for (auto [conversion, value] : llvm::zip(format.conversions, getValues())) {
    Type type = value.getType();
    footprint.require(type.isIndex() || type.getIntOrFloatBitWidth() <= 64, Fault::Type,
                      {"cannot print {0}", "convert it to at most 64 bits", {type}});
    footprint.require(conversion.isFloat() == isa<FloatType>(type), Fault::Type,
                      {"prints a value of type {0} with '%{1}'",
                       "use %d for an integer, and %g for a float",
                       {type, StringRef(&conversion.kind, 1)}});
  }
}

void DumpTensorOp::describe(Footprint &footprint) {
  requireNoNul(footprint, getLabel().value_or(""));
  Expr length = footprint.lengthOf(getSource());
  Expr count = footprint.numberOr("count", 0, kMaxCount, length);
  footprint.require(
      count <= length, Fault::Bounds,
      {"has count({0}) in a view of {1} elements", "use at most count({1})", {count, length}});
  footprint.parameters[0] = count;
}
