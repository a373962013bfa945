// The rules of modes, queues, flags and printing.

#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"
#include "piton/Runtime/Format.h"

using namespace piton;
using namespace piton::lt;

static void describeQueueUse(Footprint &footprint, TypedValue<QueueType> queue, Value tensor) {
  Type wanted = queue.getType().getTensorType();
  footprint.require(tensor.getType() == wanted, Fault::Type,
                    {"has a tensor of type {0}, which its queue does not hold",
                     "use {1}",
                     {tensor.getType(), wanted}});
}

static void describeFlag(Footprint &footprint) {
  StringRef from = footprint.keyword("pipes");
  footprint.require(from != clauseKeyword(footprint.op, "pipes", 1), Fault::Type,
                    {"has a flag from pipe {0} to itself",
                     "name two different pipes; lt.pipe_barrier orders a single one",
                     {from}});
  footprint.number("id", 0, "", 0, 7);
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
  describeBufferLength(footprint, getResult(),
                       footprint.number("buffers", 0, "", 1, abi::kMaxQueueBuffers));
}

LogicalResult QueueOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyNoViewEscapes(*this, symbols);
}

static void requireNoNul(Footprint &footprint, StringRef text) {
  footprint.require(!text.contains('\0'), Fault::Type,
                    {"has a NUL character in its text", "remove it"});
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
