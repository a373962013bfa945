// The lanes and bytes of one operand of a watched op.
#pragma once

#include "piton/Runtime/Report.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

namespace piton::runtime {

struct Buffer;

struct Operand : abi::OperandRecord {
  /// Null in global memory.
  Buffer *buffer;
  /// For an indexed operand, each lane's byte in the view; negative where it has none. Else null.
  const int64_t *places;

  bool isRead() const { return (flags & abi::Reads) != 0; }
  bool isWritten() const { return (flags & abi::Writes) != 0; }
  bool isIndexed() const { return (flags & abi::Indexed) != 0; }
  bool isScratch() const { return (flags & abi::Scratch) != 0; }
  bool isEmpty() const {
    return (flags & (abi::Reads | abi::Writes)) == 0 || total == 0 || extent == 0;
  }
  bool isMasked() const { return (maskLow & maskHigh) != -1; }
  /// Whether it is every byte up to its extent, lane after lane.
  bool isDense() const {
    return isRows() && (total <= perRepeat || repeatStride * 8 == perRepeat * laneBits);
  }
  bool isRows() const { return !places && !isMasked() && blockStride == abi::kDataBlockBytes; }
  int64_t laneBytes() const { return (laneBits + 7) / 8; }
  int64_t repeats() const { return perRepeat == 0 ? 0 : (total + perRepeat - 1) / perRepeat; }

  bool isActive(int64_t lane) const {
    if (lane >= total || places)
      return lane < total && places[lane] >= 0;
    int64_t inRepeat = lane % perRepeat;
    return (((inRepeat & 64) != 0 ? maskHigh : maskLow) >> (inRepeat & 63) & 1) != 0;
  }

  /// From the start of the view.
  int64_t bitOf(int64_t lane) const {
    if (places)
      return places[lane] * 8;
    int64_t bit = lane % perRepeat * laneBits;
    return (lane / perRepeat * repeatStride + bit / 256 * blockStride) * 8 + bit % 256;
  }

  int64_t addressOf(int64_t lane) const { return address + bitOf(lane) / 8; }

  /// The first active lane from `begin` to before `end` that passes the test, or -1.
  template <typename Test>
  int64_t findLane(int64_t begin, int64_t end, Test passes) const {
    for (int64_t lane = begin; lane < std::min(end, total); ++lane)
      if (isActive(lane) && passes(lane))
        return lane;
    return -1;
  }

  int64_t laneAt(int64_t byte) const {
    return findLane(0, total, [&](int64_t lane) {
      return byte >= addressOf(lane) && byte < addressOf(lane) + laneBytes();
    });
  }

  /// Calls `visit(begin, end)` on ranges of addresses that together are the bytes touched in the
  /// view.
  template <typename Visit>
  void forEachRun(Visit visit) const {
    auto visitInView = [&](int64_t begin, int64_t end) {
      if (end = std::min(end, address + viewBytes); begin < end)
        visit(begin, end);
    };
    if (isEmpty())
      return;
    if (isDense())
      return visitInView(address, address + extent);
    int64_t begin = 0, end = 0;
    for (int64_t lane = 0, length = 0; lane < total; lane += std::max<int64_t>(length, 1)) {
      // Later repeats would add nothing, and a faulty op may have billions.
      if (!places && lane >= perRepeat &&
          (repeatStride == 0 || lane / perRepeat * repeatStride >= viewBytes))
        break;
      length = neighboursFrom(lane);
      if (length == 0)
        continue;
      int64_t first = addressOf(lane);
      if (first < begin || first > end) {
        visitInView(begin, end);
        begin = end = first;
      }
      end = std::max(end, addressOf(lane + length - 1) + laneBytes());
    }
    visitInView(begin, end);
  }

  /// How many active lanes are known to lie side by side, from this one on.
  int64_t neighboursFrom(int64_t lane) const {
    if (places)
      return places[lane] >= 0 ? 1 : 0;
    int64_t inRepeat = lane % perRepeat, length = std::min(perRepeat - inRepeat, total - lane);
    if (blockStride != abi::kDataBlockBytes)
      length = std::min(length, (256 - inRepeat * laneBits % 256) / laneBits);
    if (!isMasked())
      return length;
    uint64_t word = (inRepeat & 64) != 0 ? maskHigh : maskLow;
    return std::min<int64_t>(length, std::countr_one(word >> (inRepeat & 63)));
  }

  int64_t activeLanes() const;
};

/// An op that is about to run.
struct WatchedOp : abi::OpRecord {
  Site site;
  /// The destination comes first.
  std::span<Operand> operands;

  abi::Pipe pipe() const {
    if ((flags & abi::IsScalar) != 0)
      return abi::ScalarPipe;
    if (!operands[0].buffer)
      return abi::StorePipe;
    return (flags & abi::IsCopy) != 0 && !operands[1].buffer ? abi::LoadPipe : abi::VectorPipe;
  }
  std::string_view nameOf(const Operand &operand) const {
    return site.text(1 + (&operand - operands.data()));
  }
  /// Such as "element 70 of its source (repeat 1, lane 6)".
  std::string describeLane(const Operand &operand, int64_t lane) const;
  /// The same, after "reads" or "writes".
  std::string describeAccess(const Operand &operand, int64_t lane) const {
    return (operand.isWritten() ? "writes " : "reads ") + describeLane(operand, lane);
  }
};

/// The fault, if a destination shares bytes with a source in a way that the op does not allow.
/// The compiler asks this too, of ops whose places it knows.
std::optional<Report> findOverlap(const WatchedOp &op, const Operand &dst, const Operand &source);

} // namespace piton::runtime
