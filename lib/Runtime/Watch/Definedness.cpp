// Follows undefined bits from op to op, and reports them where they are used.

#include "State.h"

namespace piton::runtime {

using abi::Flow;

namespace {

/// What is undefined in one lane.
struct Taint {
  uint64_t bits = 0;
  uint16_t origin = Shadow::kUntouched;

  Taint operator|(const Taint &other) const {
    return {bits | other.bits, bits != 0 ? origin : other.origin};
  }
  /// For a result that depends on every bit.
  Taint whole() const { return {bits != 0 ? ~uint64_t{0} : 0, origin}; }
};

} // namespace

static uint16_t numberOf(WatchedLaunch &launch, const Origin &origin) {
  if (launch.origins.size() > UINT16_MAX)
    return UINT16_MAX;
  auto [known, isNew] = launch.originNumbers.try_emplace(origin, launch.origins.size());
  if (isNew)
    launch.origins.push_back(origin);
  return known->second;
}

/// Blames an untouched byte on the latest op that went past it, or else that stopped short of it.
static uint16_t originAt(WatchedLaunch &launch, const Buffer &buffer, int64_t address) {
  if (uint16_t known = buffer.shadow.origin(address - buffer.address); known != Shadow::kUntouched)
    return known;
  const auto *writer = std::ranges::find_if(
      buffer.writers, [&](auto &op) { return address >= op.begin && address < op.reach; });
  if (writer == buffer.writers.end())
    writer = std::ranges::find_if(
        buffer.writers, [&](auto &op) { return address >= op.begin && address < op.end; });
  return numberOf(launch, {buffer.madeAt, buffer.takenAt,
                           writer == buffer.writers.end() ? Site() : writer->site});
}

static Taint taintOf(WatchedLaunch &launch, const Operand &operand, int64_t lane) {
  Taint taint;
  if (!operand.buffer)
    return taint;
  int64_t address = operand.addressOf(lane);
  for (int64_t byte = 0; byte < operand.laneBytes(); ++byte) {
    uint64_t bits = operand.buffer->shadow.undefinedBits(address + byte - operand.buffer->address);
    if (operand.laneBits == 1)
      bits = bits >> (operand.bitOf(lane) % 8) & 1;
    if (bits != 0 && taint.bits == 0)
      taint.origin = originAt(launch, *operand.buffer, address + byte);
    taint.bits |= bits << (8 * byte);
  }
  return taint;
}

static void setTaint(const Operand &operand, int64_t lane, Taint taint) {
  Shadow &shadow = operand.buffer->shadow;
  int64_t first = operand.addressOf(lane) - operand.buffer->address;
  if (operand.laneBits == 1) {
    uint64_t bit = uint64_t{1} << (operand.bitOf(lane) % 8);
    taint = {(shadow.undefinedBits(first) & ~bit) | (taint.bits & bit),
             taint.bits != 0 ? taint.origin : shadow.origin(first)};
  }
  for (int64_t byte = 0; byte < operand.laneBytes(); ++byte)
    shadow.set(first + byte, taint.bits >> (8 * byte), taint.origin);
}

/// May say no for a bit tensor whose undefined bits are not used.
static bool isAllDefined(const Operand &operand) {
  const Buffer *buffer = operand.buffer;
  if (!buffer || buffer->shadow.isPrefixDefined(operand.address + operand.extent - buffer->address))
    return true;
  bool isDefined = true;
  operand.forEachRun([&](int64_t begin, int64_t end) {
    isDefined =
        isDefined && buffer->shadow.isDefined(begin - buffer->address, end - buffer->address);
  });
  return isDefined;
}

void checkDefined(WatchedBlock &block, const WatchedOp &op, const Operand &operand,
                  std::string_view use) {
  if (!block.launch->checks || isAllDefined(operand))
    return;
  Taint taint;
  int64_t lane = operand.findLane(0, operand.total, [&](int64_t lane) {
    taint = taintOf(*block.launch, operand, lane);
    return taint.bits != 0;
  });
  if (lane < 0)
    return;
  const Origin &origin = block.launch->origins[taint.origin];
  std::vector<Note> notes;
  if (origin.isPadding)
    notes.push_back({origin.skippedBy,
                     "it comes from the padding that this copy leaves undefined; give it a "
                     "fill value and pad(...), or leave those lanes out"});
  else if (origin.skippedBy)
    notes.push_back(
        {origin.skippedBy, join("it comes from an element that this '", origin.skippedBy.opName(),
                                "' skips; check its mask, count and strides")});
  else
    notes.push_back({origin.takenAt ? origin.takenAt : origin.madeAt,
                     "it comes from an element that nothing has written since here; fill it first, "
                     "as with lt.duplicate"});
  if (origin.madeAt != operand.buffer->madeAt && (origin.skippedBy || origin.takenAt))
    notes.push_back({origin.madeAt, join("that element is in this ", origin.madeAt.text(0))});
  block.fault(op, operand, "uninitialised",
              join(use, " an undefined value: ", op.describeLane(operand, lane)), notes);
}

namespace {

/// The slow way, for ops with an undefined input.
class Propagation {
public:
  Propagation(WatchedLaunch &launch, const WatchedOp &op)
      : launch(launch), op(op), dst(op.operands[0]) {}

  void run() {
    // A repeat reads before it writes, and a later one may read its results.
    bool isByRepeat = op.getFlow() == Flow::Lanewise || op.getFlow() == Flow::Bitwise;
    int64_t batch = isByRepeat ? dst.perRepeat : dst.total;
    std::vector<std::pair<int64_t, Taint>> results;
    for (int64_t first = 0; first < dst.total; first += batch) {
      results.clear();
      for (int64_t lane = first; lane < first + batch; ++lane)
        if (dst.isActive(lane))
          results.emplace_back(lane, resultOf(lane));
      for (auto [lane, taint] : results)
        setTaint(dst, lane, taint);
    }
  }

private:
  Taint input(size_t operand, int64_t lane) {
    bool isThere = operand < op.operands.size() && op.operands[operand].isRead();
    return isThere ? taintOf(launch, op.operands[operand], lane) : Taint();
  }

  /// Of the active ones among `count` lanes, `step` apart. Many results ask for the same.
  Taint anyOf(size_t operand, int64_t first, int64_t count, int64_t step = 1) {
    auto [known, isNew] = groups.try_emplace({operand, first});
    for (int64_t lane = first; isNew && count > 0 && known->second.bits == 0; --count, lane += step)
      if (op.operands[operand].isActive(lane))
        known->second = input(operand, lane).whole();
    return known->second;
  }

  Taint resultOf(int64_t lane) {
    const Operand &source = op.operands[std::min<size_t>(1, op.operands.size() - 1)];
    int64_t repeat = lane / dst.perRepeat, inRepeat = lane % dst.perRepeat;
    switch (op.getFlow()) {
    case Flow::Lanewise:
      return (input(0, lane) | input(1, lane) | input(2, lane)).whole();
    case Flow::Bitwise:
      return input(1, lane) | input(2, lane);
    case Flow::Select: {
      bool isFirst =
          (*asPointer<uint8_t>(source.addressOf(lane)) >> (source.bitOf(lane) % 8) & 1) != 0;
      return input(1, lane).whole() | input(isFirst ? 2 : 3, lane);
    }
    case Flow::PerGroup:
      return anyOf(1, lane * (source.perRepeat / dst.perRepeat), source.perRepeat / dst.perRepeat);
    case Flow::PerRepeat: {
      Taint taint;
      for (size_t operand = 1; operand < op.operands.size(); ++operand)
        taint = taint | anyOf(operand, repeat * op.operands[operand].perRepeat,
                              op.operands[operand].perRepeat);
      return taint;
    }
    case Flow::Total:
      return anyOf(1, 0, source.total);
    case Flow::Broadcast:
      return input(1, lane * dst.laneBits / 256);
    case Flow::Transpose:
      return input(1, inRepeat * dst.perRepeat + repeat);
    case Flow::Matmul:
      return anyOf(1, repeat * source.perRepeat, source.perRepeat) |
             anyOf(2, inRepeat, source.perRepeat, dst.perRepeat) |
             (input(3, inRepeat) | input(0, lane)).whole();
    default:
      // An indexed operand's lanes already have their places.
      return input(1, lane);
    }
  }

  WatchedLaunch &launch;
  const WatchedOp &op;
  const Operand &dst;
  std::map<std::pair<size_t, int64_t>, Taint> groups;
};

} // namespace

static void leavePaddingUndefined(WatchedLaunch &launch, const WatchedOp &op) {
  const Operand &dst = op.operands[0];
  int64_t before = op.parameters[0] / dst.elementBytes, after = before + op.operands[1].perRepeat;
  if (op.parameters[1] != 0 || after - before == dst.perRepeat)
    return;
  Taint padding{~uint64_t{0},
                numberOf(launch, {dst.buffer->madeAt, dst.buffer->takenAt, op.site, true})};
  for (int64_t row = 0; row < dst.total; row += dst.perRepeat)
    for (int64_t lane = before == 0 ? after : 0; lane < dst.perRepeat;
         lane = lane + 1 == before ? after : lane + 1)
      setTaint(dst, row + lane, padding);
}

static void rememberWriter(const WatchedOp &op) {
  const Operand &dst = op.operands[0];
  auto &writers = dst.buffer->writers;
  std::shift_right(writers.begin(), writers.end(),
                   writers[0].site == op.site && writers[0].begin == dst.address ? 0 : 1);
  writers[0] = {op.site, dst.address, dst.address + dst.extent, dst.address + dst.viewBytes};
}

void followDefinedness(WatchedBlock &block, const WatchedOp &op) {
  const Operand &dst = op.operands[0];
  if (op.getFlow() == Flow::Use)
    return checkDefined(block, op, dst, "reads");
  if (!dst.buffer && op.operands.size() > 1)
    checkDefined(block, op, op.operands[1], "copies to global memory");
  if (!dst.buffer || dst.isEmpty())
    return;

  Buffer &buffer = *dst.buffer;
  if (!std::ranges::all_of(op.operands, [](const Operand &operand) {
        return !operand.isRead() || isAllDefined(operand);
      }))
    Propagation(*block.launch, op).run();
  else if (!buffer.shadow.isPrefixDefined(dst.address + dst.extent - buffer.address))
    dst.forEachRun([&](int64_t begin, int64_t end) {
      buffer.shadow.define(begin - buffer.address, end - buffer.address);
    });
  if (op.getFlow() == Flow::Pad)
    leavePaddingUndefined(*block.launch, op);
  rememberWriter(op);
}

} // namespace piton::runtime
