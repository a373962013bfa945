// The rules of gathers, scatters, broadcasts, transposes and sorts.

#include "piton/Dialect/LT/IR/RearrangeOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;
using abi::kDataBlockBytes;

#define GET_OP_CLASSES
#include "piton/Dialect/LT/IR/RearrangeOps.cpp.inc"

void LtDialect::addRearrangeOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/LT/IR/RearrangeOps.cpp.inc"
      >();
}

static void describeIndexed(Footprint &footprint, abi::Flow flow, Value dst, Value src,
                            Value offsets) {
  footprint.requireOneElement(dst, src);
  footprint.requireElement(offsets, "offsets", "ui32 i32");
  footprint.flow = flow;
  footprint.parameters[0] = footprint.numberOr("base", 0, kMaxCount, 0);
  Lanes lanes = footprint.activeLanes(elementOf(dst));
  footprint.touches({dst, "destination", abi::Writes, lanes});
  footprint.touches({src, "source", abi::Reads, lanes});
  footprint.touches({offsets, "offsets", abi::Reads, lanes});
  bool isGather = flow == abi::Flow::Gather;
  footprint.accesses[isGather ? 1 : 0].flags |= abi::Indexed;
  if (Exprs strides = footprint.strides("r", 4095); !strides.empty())
    footprint.accesses[isGather ? 0 : 1].repeatStride = strides[0] * kDataBlockBytes;
}

void GatherOp::describe(Footprint &footprint) {
  describeIndexed(footprint, abi::Flow::Gather, getDst(), getSrc(), getOffsets());
}

void ScatterOp::describe(Footprint &footprint) {
  describeIndexed(footprint, abi::Flow::Scatter, getDst(), getSrc(), getOffsets());
}

/// The lanes that a pattern chooses out of 64.
static Expr patternBits(const Expr &pattern) {
  Expr everySecond = 0x5555555555555555 << ((pattern - 1) & 1);
  Expr everyFourth = 0x1111111111111111 << ((pattern - 3) & 3);
  return select(pattern == 7, -1, select(pattern <= 2, everySecond, everyFourth));
}

/// What a pattern chooses does not depend on data, so literals can already overflow.
static void requireRoomForPattern(Footprint &footprint, Value dst, const Expr &candidates) {
  const Expr &bits = footprint.parameters[0];
  if (!bits.isLiteral() || !candidates.isLiteral())
    return;
  Expr chosen =
      candidates / 64 * popCount(bits) + popCount(bits & MaskBits::prefix(candidates % 64).low);
  Expr room = footprint.lengthOf(dst);
  footprint.require(chosen <= room, Fault::Bounds,
                    {"chooses {0} elements, but its destination has {1}",
                     "use a destination of at least {0} elements",
                     {chosen, room}});
}

void GatherMaskOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getDst(), getSrc());
  footprint.require(
      footprint.has("pattern") != static_cast<bool>(getBits()), Fault::Type,
      {"needs exactly one way to choose lanes", "give either a bit tensor or pattern(N)"});
  footprint.flow = abi::Flow::Compress;
  footprint.overlap = abi::Overlap::Shrinking;
  footprint.parameters[0] = patternBits(footprint.numberOr("pattern", 1, 7, 7));
  Type element = elementOf(getSrc());
  bool isCount = footprint.has("count");
  Lanes lanes = isCount ? footprint.activeLanes(element)
                        : Lanes::rows(footprint.numberOr("repeat", 0, kMaxRepeats, 0),
                                      lanesPerRepeat(element));
  Exprs strides = footprint.strides("brr");
  if (strides.empty())
    strides = {1, 8, 0};
  footprint.touches({getDst(), "destination", abi::Writes | abi::Indexed, lanes});
  Access &source = footprint.touches({getSrc(), "source", abi::Reads, lanes});
  source.blockStride = strides[0] * kDataBlockBytes;
  source.repeatStride = strides[1] * kDataBlockBytes;
  if (!getBits())
    return requireRoomForPattern(footprint, getDst(), lanes.total);
  footprint.requireElement(getBits(), "bit tensor", "ui8 ui16 ui32");
  Access &bits = footprint.touches({getBits(), "bit tensor", abi::Reads, lanes, 1});
  if (!isCount)
    bits.repeatStride = strides[2] * kDataBlockBytes;
}

void BrcbOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getDst(), getSrc());
  footprint.flow = abi::Flow::Broadcast;
  Expr repeats = footprint.numberOr("repeat", 0, kMaxRepeats, 0);
  Access &dst = footprint.touches({getDst(), "destination", abi::Writes,
                                   Lanes::rows(repeats, lanesPerRepeat(elementOf(getDst())))});
  if (Exprs strides = footprint.strides("br"); !strides.empty()) {
    dst.blockStride = max(strides[0], 1) * kDataBlockBytes;
    dst.repeatStride = strides[1] * kDataBlockBytes;
  }
  footprint.touches({getSrc(), "source", abi::Reads, Lanes::rows(repeats, 8)});
}

void lt::TransposeOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getDst(), getSrc());
  footprint.flow = abi::Flow::Transpose;
  footprint.flags |= abi::WorksOnRows;
  footprint.overlap = abi::Overlap::SameStart;
  footprint.touches({getDst(), "destination", abi::Writes, Lanes::rows(16, 16)});
  footprint.touches({getSrc(), "source", abi::Reads, Lanes::rows(16, 16)});
}

static constexpr int64_t kRecordBits = 64;

void Sort32Op::describe(Footprint &footprint) {
  footprint.requireOneElement(getDst(), getScores());
  footprint.requireElement(getIndices(), "indices", "ui32 i32");
  footprint.flow = abi::Flow::PerRepeat;
  Lanes lanes = Lanes::rows(footprint.numberOr("repeat", 0, kMaxRepeats, 0), 32);
  footprint.touches({getDst(), "destination", abi::Writes, lanes, kRecordBits});
  footprint.touches({getScores(), "scores", abi::Reads, lanes});
  footprint.touches({getIndices(), "indices", abi::Reads, lanes});
}

void MrgSortOp::describe(Footprint &footprint) {
  constexpr std::array kNames = {"first list", "second list", "third list", "fourth list"};
  size_t lists = getLists().size(), given = clauseArguments(*this, "lengths").size();
  bool isWellFormed = lists >= 2 && lists <= kNames.size() && given == lists;
  footprint.require(isWellFormed, Fault::Type,
                    {"has {0} lists and {1} lengths",
                     "give 2 to 4 lists, and one length for each",
                     {lists, given}});
  if (!isWellFormed)
    return;
  footprint.flow = abi::Flow::PerRepeat;
  Exprs lengths;
  Expr total = 0;
  for (auto [position, list] : llvm::enumerate(getLists())) {
    footprint.requireOneElement(getDst(), list);
    total =
        total + lengths.emplace_back(footprint.number("lengths", position, "a length", 0, 4095));
  }
  Expr repeats = footprint.numberOr("repeat", 1, kMaxRepeats, 1);
  footprint.touches(
      {getDst(), "destination", abi::Writes, Lanes::rows(repeats, total), kRecordBits});
  for (auto [list, length, name] : llvm::zip(getLists(), lengths, kNames))
    footprint.touches({.view = list,
                       .name = name,
                       .lanes = Lanes::rows(repeats, length),
                       .laneBits = kRecordBits,
                       .repeatStride = total * 8,
                       .alignment = 8});
}
