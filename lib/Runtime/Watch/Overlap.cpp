// Which bytes a destination may share with a source.

#include "State.h"

namespace piton::runtime {

using abi::Overlap;

static bool hasSameLanes(const Operand &a, const Operand &b, int64_t begin, int64_t end) {
  return a.laneBits == b.laneBits && a.perRepeat == b.perRepeat &&
         a.findLane(begin, end,
                    [&](int64_t lane) { return a.addressOf(lane) != b.addressOf(lane); }) < 0;
}

/// The common op in place, whose repeats do not meet.
static bool isPlainlyInPlace(const Operand &dst, const Operand &source) {
  int64_t repeatBytes =
      (dst.perRepeat * dst.laneBits / 256 - 1) * dst.blockStride + abi::kDataBlockBytes;
  return dst.address == source.address && dst.laneBits == source.laneBits &&
         dst.perRepeat == source.perRepeat && !dst.places &&
         dst.blockStride == source.blockStride &&
         (dst.total <= dst.perRepeat ||
          (dst.repeatStride == source.repeatStride && dst.repeatStride >= repeatBytes));
}

std::optional<Report> findOverlap(const WatchedOp &op, const Operand &dst, const Operand &source) {
  // More than a checked kernel can hold. A fault further on would be one of a regular pattern.
  constexpr int64_t kMostSharedBytes = int64_t{1} << 20;
  Overlap rule = op.overlap;
  int64_t begin = std::max(dst.address, source.address);
  int64_t end = std::min(
      {dst.address + dst.extent, source.address + source.extent, begin + kMostSharedBytes});
  bool startTogether = dst.address == source.address;
  bool worksInRepeats =
      rule == Overlap::SameLanes || rule == Overlap::Accumulating || rule == Overlap::Shrinking;
  if (dst.isEmpty() || source.isEmpty() || begin >= end || rule == Overlap::Any ||
      (rule == Overlap::SameStart && startTogether) ||
      (worksInRepeats && isPlainlyInPlace(dst, source)))
    return std::nullopt;

  // For each shared byte, the first and the latest lane that has written it.
  std::vector<std::pair<int64_t, int64_t>> writers(end - begin, {-1, -1});
  auto sharedBytes = [&](const Operand &operand, int64_t lane) {
    int64_t first = std::clamp(operand.addressOf(lane), begin, end);
    return std::span(writers).subspan(
        first - begin,
        std::clamp(operand.addressOf(lane) + operand.laneBytes(), begin, end) - first);
  };
  bool accumulates = rule == Overlap::Accumulating && &source == &op.operands.back() &&
                     (dst.repeatStride == 0 || source.repeatStride == 0);
  int64_t dstStep = worksInRepeats ? dst.perRepeat : dst.total,
          sourceStep = worksInRepeats ? source.perRepeat : source.total;

  for (int64_t repeat = 0; repeat * sourceStep < source.total; ++repeat) {
    int64_t firstLane = repeat * dstStep;
    dst.findLane(firstLane, firstLane + dstStep, [&](int64_t lane) {
      for (auto &[first, latest] : sharedBytes(dst, lane)) {
        first = first < 0 ? lane : first;
        latest = lane;
      }
      return false;
    });
    bool mayShareRepeat =
        worksInRepeats && ((rule == Overlap::Shrinking && startTogether) ||
                           hasSameLanes(dst, source, firstLane, firstLane + dstStep));
    int64_t writer = -1;
    int64_t reader =
        source.findLane(repeat * sourceStep, (repeat + 1) * sourceStep, [&](int64_t lane) {
          for (auto [first, latest] : sharedBytes(source, lane)) {
            if (first >= 0 && first < firstLane && !accumulates)
              writer = first;
            else if (latest >= firstLane && !mayShareRepeat)
              writer = latest;
          }
          return writer >= 0;
        });
    if (reader < 0)
      continue;
    std::string_view hint = "this op needs a destination that shares no byte with a source";
    if (worksInRepeats && writer >= firstLane)
      hint = "within a repeat, either every lane works in place or none does: use another buffer";
    else if (worksInRepeats)
      hint = rule == Overlap::Accumulating
                 ? "only the second source may read an earlier repeat's result, with a repeat "
                   "stride of 0 for it or the destination"
                 : "no repeat may read an earlier repeat's result: use another buffer";
    return Report{op.site,
                  "overlap",
                  join(op.describeAccess(source, reader), ", and writes the same bytes as ",
                       op.describeLane(dst, writer)),
                  {{{}, std::string(hint)}}};
  }
  return std::nullopt;
}

void checkOverlap(WatchedBlock &block, const WatchedOp &op) {
  for (size_t first = 0; first < op.operands.size() && op.operands[first].isWritten(); ++first) {
    const Operand &dst = op.operands[first];
    for (const Operand &source : op.operands.subspan(first + 1))
      if (source.buffer == dst.buffer && source.address < dst.address + dst.extent &&
          dst.address < source.address + source.extent)
        if (std::optional<Report> fault = findOverlap(op, dst, source))
          block.report(std::move(*fault), source, 0);
  }
}

} // namespace piton::runtime
