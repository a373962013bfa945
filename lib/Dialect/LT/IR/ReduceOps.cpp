// The rules of reductions, softmax and matmul.

#include "piton/Dialect/LT/IR/ReduceOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;
using abi::kDataBlockBytes;

/// The elements of work space that the device needs.
static Expr workSpaceOf(Footprint &footprint, Reduction reduction, const Lanes &lanes) {
  Expr perBlock = lanes.perRepeat / 8;
  Expr repeats = footprint.has("count") ? max(lanes.total / lanes.perRepeat, 1) : lanes.repeats;
  if (reduction.combiner == Reduction::Sum)
    return roundUp(repeats, perBlock);
  // Each round leaves a value and an index for each repeat of the round before.
  int rounds = footprint.keyword("order") == "value_index" ? 3 : 1;
  Expr elements = 0;
  for (int round = 0; round < rounds; ++round) {
    elements = elements + roundUp(2 * repeats, perBlock);
    repeats = ceilDiv(2 * repeats, lanes.perRepeat);
  }
  return elements;
}

static void describeTotalReduction(Footprint &footprint, Reduction reduction, Value dst,
                                   Value src) {
  Value work = footprint.op->getOperand(2);
  footprint.requireSameElement(work, "work space", dst, "destination");
  footprint.flow = abi::Flow::Total;
  footprint.overlap = abi::Overlap::Any;
  Lanes lanes = footprint.activeLanes(elementOf(src), kMaxCount);
  int64_t results = footprint.keyword("order") == "value_index" ? 2 : 1;
  footprint.touches(
      {.view = dst,
       .name = "destination",
       .flags = abi::Writes,
       .lanes = {results, 1, select(lanes.total > 0, results, 0)},
       .alignment = elementBytesOf(dst) * (reduction.combiner == Reduction::Sum ? 1 : 2)});
  Access &source = footprint.touches({src, "source", abi::Reads, lanes});
  if (Exprs strides = footprint.strides("r", 4095); !strides.empty())
    source.repeatStride = strides[0] * kDataBlockBytes;
  Expr needed = select(lanes.total > 0, workSpaceOf(footprint, reduction, lanes), 0);
  footprint.touches({work, "work space", abi::Scratch, Lanes::rows(1, needed)});
}

static void describePartialReduction(Footprint &footprint, Reduction reduction, Value dst,
                                     Value src) {
  footprint.flow = abi::Flow::PerGroup;
  footprint.overlap = abi::Overlap::Shrinking;
  Lanes lanes = footprint.activeLanes(elementOf(src));
  Exprs strides = footprint.strides("rbr", 4095);
  if (strides.empty())
    strides = {1, 1, 8};

  int64_t width = elementBytesOf(src), perRepeat = lanesPerRepeat(elementOf(src));
  int64_t group = std::array<int64_t, 3>{2, perRepeat / 8, perRepeat}[reduction.span];
  int64_t resultBytes = width;
  if (StringRef order = footprint.keyword("order"); reduction.span == Reduction::Repeat &&
                                                    reduction.combiner != Reduction::Sum &&
                                                    order != "only_value")
    resultBytes = order == "only_index" ? 4 : 2 * width;
  int64_t slot = resultBytes * perRepeat / group;
  footprint.touches({.view = dst,
                     .name = "destination",
                     .flags = abi::Writes,
                     .lanes = lanes.groups(group),
                     .laneBits = 8 * resultBytes,
                     .repeatStride = strides[0] * slot,
                     .alignment = std::min(slot, kDataBlockBytes)});
  Access &source = footprint.touches({src, "source", abi::Reads, lanes});
  source.blockStride = strides[1] * kDataBlockBytes;
  source.repeatStride = strides[2] * kDataBlockBytes;
}

/// The `shape` and `pitch` of an op that works on each row of its source.
static Access rowsOf(Footprint &footprint, Value src, int64_t leastColumns) {
  footprint.flags |= abi::WorksOnRows;
  Expr rows = footprint.number("shape", 0, "a row count", 0, kMaxCount);
  Expr columns = footprint.number("shape", 1, "a column count", leastColumns, kMaxCount);
  Expr pitch = footprint.numberOr("pitch", 0, kMaxCount, columns);
  int64_t width = elementBytesOf(src);
  requirePitch(footprint, columns, pitch, kDataBlockBytes / width);
  // Any more rows than this leave the largest buffer, and their extent could overflow.
  Expr counted = select(columns > 0, min(rows, abi::kMaxBufferBytes / 8), 0);
  return {.view = src,
          .name = "source",
          .lanes = Lanes::rows(counted, columns),
          .repeatStride = pitch * width};
}

static void describeRowReduction(Footprint &footprint, Value dst, Value src) {
  footprint.flow = abi::Flow::PerRepeat;
  Access source = rowsOf(footprint, src, 1);
  footprint.touches({dst, "destination", abi::Writes, Lanes::rows(source.lanes.repeats, 1)});
  footprint.touches(source);
}

static void describeReduction(Footprint &footprint, Reduction reduction) {
  Value dst = footprint.op->getOperand(0), src = footprint.op->getOperand(1);
  footprint.requireOneElement(dst, src);
  if (reduction.span == Reduction::All)
    describeTotalReduction(footprint, reduction, dst, src);
  else if (reduction.span == Reduction::Row)
    describeRowReduction(footprint, dst, src);
  else
    describePartialReduction(footprint, reduction, dst, src);
}

#define GET_OP_CLASSES
#include "piton/Dialect/LT/IR/ReduceOps.cpp.inc"

void LtDialect::addReduceOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/LT/IR/ReduceOps.cpp.inc"
      >();
}

void SoftmaxOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getDst(), getSrc());
  footprint.flow = abi::Flow::PerRepeat;
  footprint.overlap = abi::Overlap::SameStart;
  Access source = rowsOf(footprint, getSrc(), 0);
  footprint.touches({.view = getDst(),
                     .name = "destination",
                     .flags = abi::Writes,
                     .lanes = source.lanes,
                     .repeatStride = source.repeatStride});
  footprint.touches(source);
}

void MatmulOp::describe(Footprint &footprint) {
  footprint.requireElement(getC(), "destination", "f32");
  footprint.requireElement(getA(), "left matrix", getElementNames());
  footprint.requireSameElement(getB(), "right matrix", getA(), "left matrix");
  footprint.flow = abi::Flow::Matmul;
  footprint.flags |= abi::WorksOnRows;
  Expr m = footprint.number("shape", 0, "an m", 0, 4095);
  Expr n = footprint.number("shape", 1, "an n", 0, 4095);
  Expr k = footprint.number("shape", 2, "a k", 1, 4095);
  bool accumulates = footprint.keyword("mode") == "accumulate";
  footprint.touches({getC(), "destination", abi::Writes | (accumulates ? unsigned{abi::Reads} : 0U),
                     Lanes::rows(m, n)});
  // An empty product reads nothing.
  footprint.touches({getA(), "left matrix", abi::Reads, Lanes::rows(select(n > 0, m, 0), k)});
  footprint.touches({getB(), "right matrix", abi::Reads, Lanes::rows(select(m > 0, k, 0), n)});
  if (!getBias())
    return;
  footprint.requireElement(getBias(), "bias", "f32");
  footprint.touches({getBias(), "bias", abi::Reads, Lanes::rows(min(m, 1), n)});
}
