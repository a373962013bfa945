// The rules of sorts and merges.

#include "piton/Dialect/LT/IR/SortOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;

#define GET_OP_CLASSES
#include "piton/Dialect/LT/IR/SortOps.cpp.inc"

void LtDialect::addSortOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/LT/IR/SortOps.cpp.inc"
      >();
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

void GetMrgSortResultOp::describe(Footprint &footprint) { footprint.number("at", 0, "", 0, 3); }

void lt::ExtractOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getScores(), getSrc());
  footprint.requireElement(getIndices(), "indices", "ui32 i32");
  footprint.flow = abi::Flow::Unzip;
  Lanes lanes = Lanes::rows(footprint.numberOr("repeat", 0, kMaxRepeats, 0), 32);
  footprint.touches({getScores(), "scores", abi::Writes, lanes});
  footprint.touches({getIndices(), "indices", abi::Writes, lanes});
  footprint.touches({getSrc(), "source", abi::Reads, lanes, kRecordBits});
}

void TopKOp::describe(Footprint &footprint) {
  footprint.requireOneElement(getValues(), getSrc());
  footprint.requireElement(getIndices(), "indices", "i32");
  footprint.flow = abi::Flow::PerRepeat;
  footprint.flags |= abi::WorksOnRows;
  Expr rows = footprint.number("shape", 0, "a row count", 0, 65535);
  Expr columns = footprint.number("shape", 1, "a column count", 1, 4096);
  Expr pitch = footprint.numberOr("pitch", 0, kMaxCount, columns);
  Expr count = footprint.number("count", 0, "", 1, 4096);
  requirePitch(footprint, columns, pitch, 32);
  footprint.require(count <= columns, Fault::Parameter,
                    {"picks {0} of {1} elements", "use at most count({1})", {count, columns}});
  for (auto [view, name] : {std::pair(getValues(), "values"), {getIndices(), "indices"}})
    footprint.touches(
        {.view = view,
         .name = name,
         .flags = abi::Writes,
         .lanes = Lanes::rows(rows, count),
         .repeatStride = roundUp(count * elementBytesOf(view), abi::kDataBlockBytes)});
  footprint.touches({.view = getSrc(),
                     .name = "source",
                     .lanes = Lanes::rows(rows, columns),
                     .repeatStride = pitch * elementBytesOf(getSrc())});

  ValueRange extras = getExtras();
  if (!extras.empty() && elementOf(extras.front()).isSignlessInteger(32)) {
    footprint.touches({.view = extras.front(),
                       .name = "source indices",
                       .lanes = Lanes::rows(rows, columns),
                       .repeatStride = 0});
    extras = extras.drop_front();
  }
  if (!extras.empty() && elementOf(extras.front()).isInteger(1)) {
    footprint.touches({extras.front(), "finish flags", abi::Reads, Lanes::rows(rows, 1)});
    extras = extras.drop_front();
  }
  footprint.require(extras.empty(), Fault::Type,
                    {"has operands after its source that it does not take",
                     "give at most an 'i32' tensor of indices, and then an 'i1' tensor of flags"});
}
