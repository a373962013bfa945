// Where an op's lanes lie, and whether they may: alignment, bounds and stale views.

#include "State.h"

namespace piton::runtime {

using abi::Flow;

static bool checkAligned(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  if (!operand.buffer || operand.address % operand.alignment == 0)
    return true;
  block.report({op.site,
                "alignment",
                join("needs its ", op.nameOf(operand), " aligned to ", operand.alignment,
                     " bytes, but it starts at byte ", operand.address - operand.buffer->address,
                     " of its buffer"),
                {{{},
                  join("slice it at a multiple of ", operand.alignment / operand.elementBytes,
                       " elements")}}},
               operand, 0, Gravity::Trespass);
  return false;
}

static void checkWorkSpace(WatchedBlock &block, const WatchedOp &op, const Operand &work) {
  block.report({op.site,
                "bounds",
                join("needs ", work.total, " elements of work space on the device, but has only ",
                     work.viewBytes / work.elementBytes),
                {{{}, join("use a view of at least ", work.total, " elements")}}},
               work, 0, block.launch->options.followsAscendApi ? Gravity::Fault : Gravity::Warning);
}

static int64_t firstLanePastTheEnd(const Operand &operand) {
  // A fill of global memory can have too many lanes to look at.
  int64_t inside =
      operand.isDense() ? std::max<int64_t>(operand.viewBytes, 0) * 8 / operand.laneBits : 0;
  return operand.findLane(inside, operand.total, [&](int64_t lane) {
    return operand.addressOf(lane) + operand.laneBytes() > operand.address + operand.viewBytes;
  });
}

static bool checkInBounds(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  int64_t excess = operand.extent - operand.viewBytes;
  if (operand.isScratch() && excess > 0)
    checkWorkSpace(block, op, operand);
  if (operand.isEmpty() || excess <= 0)
    return true;

  Gravity gravity = (operand.flags & abi::ClipsAll) != 0 ? Gravity::Fault : Gravity::Trespass;
  std::string hint = join("use a view of at least ",
                          (operand.extent + operand.elementBytes - 1) / operand.elementBytes,
                          " elements, or touch fewer");
  if ((operand.flags & abi::ClipsLastBlock) != 0 && excess < abi::kDataBlockBytes) {
    gravity = Gravity::Warning;
    hint = "the rest of that data block is undefined; lt.data_copy_pad reads any length";
  } else if ((operand.flags & (abi::ClipsLastBlock | abi::ClipsAll)) == abi::ClipsLastBlock) {
    hint += "; if the rest goes unused, --warn=bounds runs it";
  }
  int64_t lane = firstLanePastTheEnd(operand);
  std::string what = op.describeAccess(operand, lane);
  if ((op.flags & abi::IsScalar) != 0)
    block.report(
        {op.site, "bounds", what + " past the end of its view", {{{}, "use a lower index"}}},
        operand, lane, gravity);
  else
    block.report(
        {op.site,
         "bounds",
         join(what, ", which has only ", operand.viewBytes / operand.elementBytes, " elements"),
         {{{}, hint}}},
        operand, lane, gravity);
  return gravity != Gravity::Trespass;
}

/// Each lane of both sides of `trans_data_to_5hd` is one element that it moves.
static int64_t placeInFractal(const WatchedOp &op, const Operand &side, int64_t lane) {
  bool isSource = side.isRead();
  int64_t inRepeat = lane % side.perRepeat, column = inRepeat / abi::kFractalRows,
          row = inRepeat % abi::kFractalRows;
  int64_t perBlock = side.perRepeat / abi::kFractalRows;
  int64_t block = isSource ? abi::kFractalRows + row : inRepeat / perBlock;
  int64_t half = (op.parameters[1] >> (isSource ? 1 : 0) & 1) * abi::kDataBlockBytes / 2;
  return asPointer<int64_t>(op.parameters[0])[block] + lane / side.perRepeat * side.repeatStride +
         half + (isSource ? column : inRepeat % perBlock) * side.elementBytes;
}

/// Works out from the op's data where each lane of an indexed operand lies.
static bool placeLanes(WatchedBlock &block, const WatchedOp &op, Operand &indexed,
                       std::vector<int64_t> &places) {
  const Operand *guide = op.operands.size() > 2 ? &op.operands[2] : nullptr;
  if (guide)
    checkDefined(block, op, *guide,
                 op.flow == Flow::Compress ? "chooses a lane by" : "takes as an offset");
  places.assign(indexed.total, -1);
  int64_t extent = 0;
  for (int64_t lane = 0; lane < indexed.total; ++lane) {
    if (!indexed.isActive(lane))
      continue;
    if (op.flow == Flow::Compress) {
      int64_t bit = guide ? *asPointer<uint8_t>(guide->addressOf(lane)) >> (guide->bitOf(lane) % 8)
                          : op.parameters[0] >> (lane % 64);
      places[lane] = (bit & 1) != 0 ? extent : -1;
    } else if (guide) {
      places[lane] = op.parameters[0] + *asPointer<uint32_t>(guide->addressOf(lane));
    } else {
      places[lane] = placeInFractal(op, indexed, lane);
    }
    if (places[lane] >= 0)
      extent = std::max(extent, places[lane] + indexed.elementBytes);
  }
  indexed.places = places.data();
  indexed.extent = extent;

  int64_t bad = indexed.findLane(0, indexed.total, [&](int64_t lane) {
    return places[lane] % indexed.elementBytes != 0 || places[lane] >= indexed.viewBytes;
  });
  if (bad < 0 || places[bad] % indexed.elementBytes == 0)
    return true;
  block.report(
      {op.site,
       "alignment",
       join("has the byte address ", places[bad], ", which splits ", op.describeLane(indexed, bad)),
       {{{}, join("offsets count bytes: use multiples of ", indexed.elementBytes)}}},
      indexed, bad, Gravity::Trespass);
  return false;
}

static void checkTenancy(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  if (!operand.buffer || isHeld(*operand.buffer, operand.tag))
    return;
  if (operand.isScratch() && operand.total != 0 && block.launch->options.followsAscendApi)
    checkHeld(block, op.site, operand.tag, "use after free", "uses a work space");
  if (operand.isEmpty())
    return;
  int64_t lane = operand.findLane(0, operand.total, [](int64_t) { return true; });
  checkHeld(block, op.site, operand.tag, "use after free", op.describeAccess(operand, lane));
}

bool checkPlaces(WatchedBlock &block, const WatchedOp &op,
                 std::array<std::vector<int64_t>, 2> &places) {
  if (!std::ranges::all_of(
          op.operands, [&](const Operand &operand) { return checkAligned(block, op, operand); }) ||
      !std::ranges::all_of(op.operands, [&](const Operand &operand) {
        return operand.isIndexed() || checkInBounds(block, op, operand);
      }))
    return false;
  for (const Operand &operand : op.operands)
    if (!operand.isIndexed())
      checkTenancy(block, op, operand);
  return std::ranges::all_of(op.operands, [&](Operand &operand) {
    if (!operand.isIndexed())
      return true;
    if (!placeLanes(block, op, operand, places[operand.isWritten() ? 0 : 1]))
      return false;
    checkTenancy(block, op, operand);
    return checkInBounds(block, op, operand);
  });
}

} // namespace piton::runtime
