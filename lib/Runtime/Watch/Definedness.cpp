// Follows undefined bits from op to op, and reports them where they are used.

#include "State.h"

namespace piton::runtime {

using abi::Flow;

namespace {

/// In an origin's number: the bits are undefined only on the device, which is just a warning.
constexpr uint16_t kOnlyOnDevice = 0x8000;

/// What is undefined in one lane.
struct Taint {
  uint64_t bits = 0;
  uint16_t origin = Shadow::kUntouched;

  bool isGrave() const { return bits != 0 && (origin & kOnlyOnDevice) == 0; }
  Taint operator|(const Taint &other) const {
    return {bits | other.bits, isGrave() || other.bits == 0 ? origin : other.origin};
  }
  /// For a result that depends on every bit.
  Taint whole() const { return {bits != 0 ? ~uint64_t{0} : 0, origin}; }
};

} // namespace

static uint16_t numberOf(WatchedLaunch &launch, const Buffer &buffer, Site leftBy,
                         Origin::Cause cause) {
  uint16_t mark =
      cause == Origin::WorkSpace && !launch.options.followsAscendApi ? kOnlyOnDevice : 0;
  if (launch.origins.size() == kOnlyOnDevice)
    return mark | (kOnlyOnDevice - 1);
  Origin origin{buffer.madeAt, buffer.takenAt, leftBy, cause};
  // The lanes of an op mostly ask for the same.
  if (launch.origins[launch.latestOrigin] != origin) {
    auto [known, isNew] = launch.originNumbers.try_emplace(origin, launch.origins.size());
    if (isNew)
      launch.origins.push_back(origin);
    launch.latestOrigin = known->second;
  }
  return mark | launch.latestOrigin;
}

static uint16_t originAt(WatchedLaunch &launch, Buffer &buffer, int64_t byte) {
  uint16_t known = buffer.shadow.origin(byte);
  return known != Shadow::kUntouched
             ? known
             : numberOf(launch, buffer, buffer.shadow.skipperOf(byte), Origin::Skipped);
}

static Taint taintOf(WatchedLaunch &launch, const Operand &operand, int64_t lane) {
  Taint taint;
  if (!operand.buffer)
    return taint;
  int64_t bit = operand.bitOf(lane), first = operand.address + bit / 8 - operand.buffer->address;
  for (int64_t byte = 0; byte < operand.laneBytes(); ++byte) {
    uint64_t bits = operand.buffer->shadow.undefinedBits(first + byte);
    if (operand.laneBits == 1)
      bits = bits >> (bit % 8) & 1;
    if (bits != 0)
      taint = taint | Taint{bits << (8 * byte),
                            taint.isGrave() ? taint.origin
                                            : originAt(launch, *operand.buffer, first + byte)};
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
    shadow.set(first + byte, first + byte + 1, taint.bits >> (8 * byte), taint.origin);
}

[[gnu::noinline]] static bool areAllRunsDefined(const Operand &operand) {
  const Buffer &buffer = *operand.buffer;
  bool isDefined = true;
  operand.forEachRun([&](int64_t begin, int64_t end) {
    isDefined = isDefined && buffer.shadow.isDefined(begin - buffer.address, end - buffer.address);
  });
  return isDefined;
}

/// May say no for a bit tensor whose undefined bits are not used.
bool isAllDefined(const Operand &operand) {
  const Buffer *buffer = operand.buffer;
  return !buffer ||
         buffer->shadow.isPrefixDefined(operand.address + operand.extent - buffer->address) ||
         areAllRunsDefined(operand);
}

static Note explain(const Origin &origin) {
  switch (origin.cause) {
  case Origin::Padding:
    return {origin.leftBy, "it comes from the padding that this copy leaves undefined; give it a "
                           "fill value and pad(...), or leave those lanes out"};
  case Origin::PastTheEnd:
    return {origin.leftBy, "it comes from past the end of the global memory that this copy reads; "
                           "leave those lanes out"};
  case Origin::WorkSpace:
    return {origin.leftBy,
            join("it comes from the work space of this '", origin.leftBy.opName(),
                 "', which the device overwrites; give that op a work space of its own")};
  case Origin::Skipped:
    break;
  }
  if (origin.leftBy)
    return {origin.leftBy, join("it comes from an element that this '", origin.leftBy.opName(),
                                "' skips; check its mask, count and strides")};
  return {origin.takenAt ? origin.takenAt : origin.madeAt,
          "it comes from an element that nothing has written since here; fill it first, as with "
          "lt.duplicate"};
}

[[gnu::noinline]] static void reportUndefined(WatchedBlock &block, const WatchedOp &op,
                                              const Operand &operand, std::string_view use) {
  WatchedLaunch &launch = *block.launch;
  int64_t lane = operand.findLane(
      0, operand.total, [&](int64_t lane) { return taintOf(launch, operand, lane).isGrave(); });
  if (lane < 0)
    lane = operand.findLane(0, operand.total,
                            [&](int64_t lane) { return taintOf(launch, operand, lane).bits != 0; });
  if (lane < 0)
    return;
  Taint taint = taintOf(launch, operand, lane);
  const Origin &origin = launch.origins[taint.origin & ~kOnlyOnDevice];
  std::vector<Note> notes = {explain(origin)};
  if (origin.madeAt != operand.buffer->madeAt && (origin.leftBy || origin.takenAt))
    notes.push_back({origin.madeAt, "that element is in " + describeBuffer(origin.madeAt)});
  block.report({op.site, "uninitialised",
                join(use,
                     taint.isGrave() ? " an undefined value: "
                                     : " a value that is undefined on the device: ",
                     op.describeLane(operand, lane)),
                notes},
               operand, lane, taint.isGrave() ? Gravity::Fault : Gravity::Warning);
}

void checkDefined(WatchedBlock &block, const WatchedOp &op, const Operand &operand,
                  std::string_view use) {
  if (block.launch->options.checks && !isAllDefined(operand))
    reportUndefined(block, op, operand, use);
}

namespace {

/// The slow way, for ops with an undefined input.
class Propagation {
public:
  Propagation(WatchedLaunch &launch, const WatchedOp &op, const Operand &dst)
      : launch(launch), op(op), dst(dst) {}

  void run() {
    bool isLanewise = op.flow == Flow::Lanewise || op.flow == Flow::Bitwise;
    // A repeat reads before it writes, and a later one may read its results.
    int64_t batch = isLanewise || op.flow == Flow::Fractal ? dst.perRepeat : dst.total;
    int64_t defined = isLanewise ? defineLeadingLanes() : 0;
    std::vector<std::pair<int64_t, Taint>> results;
    for (int64_t first = defined / batch * batch; first < dst.total; first += batch) {
      results.clear();
      for (int64_t lane = std::max(first, defined); lane < std::min(first + batch, dst.total);
           ++lane)
        if (dst.isActive(lane))
          results.emplace_back(lane, resultOf(lane));
      for (auto [lane, taint] : results)
        setTaint(dst, lane, taint);
    }
  }

private:
  /// Mostly only a tail is undefined. Gives how many lanes before it have been dealt with.
  int64_t defineLeadingLanes() {
    int64_t lanes = dst.total;
    for (const Operand &operand : op.operands) {
      if (!operand.isDense() || operand.laneBits < 8 || !operand.buffer)
        return 0;
      int64_t begin = operand.address - operand.buffer->address;
      if (operand.isRead())
        lanes = std::min(
            lanes, (operand.buffer->shadow.firstUndefined(begin, begin + operand.extent) - begin) /
                       operand.laneBytes());
    }
    int64_t begin = dst.address - dst.buffer->address;
    dst.buffer->shadow.define(begin, begin + lanes * dst.laneBytes());
    return lanes;
  }

  Taint input(size_t operand, int64_t lane) {
    bool isThere = operand < op.operands.size() && op.operands[operand].isRead();
    return isThere ? taintOf(launch, op.operands[operand], lane) : Taint();
  }

  /// Of the active ones among `count` lanes, `step` apart. Many results ask for the same.
  Taint anyOf(size_t operand, int64_t first, int64_t count, int64_t step = 1) {
    auto [known, isNew] = groups.try_emplace({operand, first});
    for (int64_t lane = first; isNew && count > 0 && !known->second.isGrave();
         --count, lane += step)
      if (op.operands[operand].isActive(lane))
        known->second = known->second | input(operand, lane).whole();
    return known->second;
  }

  Taint resultOf(int64_t lane) {
    const Operand &source = op.operands[std::min<size_t>(1, op.operands.size() - 1)];
    int64_t repeat = lane / dst.perRepeat, inRepeat = lane % dst.perRepeat;
    switch (op.flow) {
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
      return input(1, lane / op.parameters[0]);
    case Flow::Unzip: {
      Taint record = input(2, lane);
      return {&dst == op.operands.data() ? record.bits : record.bits >> 32, record.origin};
    }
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

/// Makes a range of addresses undefined, for a reason that an op gives.
static void undefine(WatchedLaunch &launch, Buffer &buffer, int64_t begin, int64_t end, Site site,
                     Origin::Cause cause) {
  if (begin < end)
    buffer.shadow.set(begin - buffer.address, end - buffer.address, 0xFF,
                      numberOf(launch, buffer, site, cause));
}

/// Arguments: a tag, an address and the bytes that an op turned out not to write.
PITON_DEFINE(watch_undefine) {
  WatchedBlock &state = watched(block);
  undefine(*state.launch, state.bufferOf(arguments[0]), arguments[1], arguments[1] + arguments[2],
           site, Origin::Skipped);
  return 0;
}

/// What a copy from global memory leaves of each row: the padding, and what lies past the end.
static void leaveGapsUndefined(WatchedLaunch &launch, const WatchedOp &op) {
  const Operand &dst = op.operands[0], &src = op.operands[1];
  bool isPadded = op.flow == Flow::Pad;
  int64_t before = isPadded ? op.parameters[0] : 0, bytes = src.perRepeat * src.elementBytes;
  for (int64_t row = 0; row < dst.repeats(); ++row) {
    int64_t slot = dst.address + row * dst.repeatStride, data = slot + before;
    int64_t kept = std::clamp<int64_t>(src.viewBytes - row * src.repeatStride, 0, bytes);
    undefine(launch, *dst.buffer, data + kept, data + bytes, op.site, Origin::PastTheEnd);
    if (!isPadded || op.parameters[1] != 0)
      continue;
    undefine(launch, *dst.buffer, slot, data, op.site, Origin::Padding);
    undefine(launch, *dst.buffer, data + bytes, slot + dst.perRepeat * dst.elementBytes, op.site,
             Origin::Padding);
  }
}

/// What was undefined keeps its reason, and the op's result may lie in its own work space.
static void spoilWorkSpace(WatchedLaunch &launch, const WatchedOp &op, const Operand &work) {
  const Operand &dst = op.operands[0];
  Buffer &buffer = *work.buffer;
  int64_t end = work.address + std::min(work.extent, work.viewBytes);
  for (int64_t at = work.address; at < end; ++at) {
    if (buffer.shadow.undefinedBits(at - buffer.address) != 0)
      continue;
    int64_t next =
        buffer.shadow.firstUndefined(at - buffer.address, end - buffer.address) + buffer.address;
    undefine(launch, buffer, at, std::min(next, dst.address), op.site, Origin::WorkSpace);
    undefine(launch, buffer, std::max(at, dst.address + dst.extent), next, op.site,
             Origin::WorkSpace);
    at = next;
  }
}

static Shadow::Stop stopOf(const WatchedOp &op, const Operand &dst, int64_t end) {
  int64_t view = dst.address - dst.buffer->address;
  Shadow::Stop stop{end - dst.buffer->address, view, view + dst.viewBytes, op.site};
  if (!dst.isDense() && !dst.places && dst.total > dst.perRepeat) {
    stop.pitch = dst.repeatStride;
    stop.span = dst.extent - (dst.repeats() - 1) * dst.repeatStride;
  }
  return stop;
}

[[gnu::noinline]] static void propagate(WatchedLaunch &launch, const WatchedOp &op,
                                        const Operand &dst) {
  // The op must not be blamed for what it finds undefined, so its own stops come last.
  Shadow &shadow = dst.buffer->shadow;
  std::vector<Shadow::Stop> stops;
  dst.forEachRun([&](int64_t, int64_t end) {
    if (shadow.isUntouched(end - 1 - dst.buffer->address))
      stops.push_back(stopOf(op, dst, end));
  });
  Propagation(launch, op, dst).run();
  for (const Shadow::Stop &stop : stops)
    shadow.addStop(stop);
}

static void followInto(WatchedLaunch &launch, const WatchedOp &op, const Operand &dst,
                       bool areInputsDefined) {
  Buffer &buffer = *dst.buffer;
  if (!areInputsDefined && !dst.isEmpty())
    propagate(launch, op, dst);
  else if (!buffer.shadow.isPrefixDefined(dst.address + dst.extent - buffer.address))
    dst.forEachRun([&](int64_t begin, int64_t end) {
      buffer.shadow.write(begin - buffer.address, stopOf(op, dst, end));
    });
}

void followDefinedness(WatchedBlock &block, const WatchedOp &op) {
  const Operand &first = op.operands[0], &last = op.operands.back();
  if (op.flow == Flow::Use)
    return checkDefined(block, op, first, "reads");
  if (!first.buffer)
    return checkDefined(block, op, last, "copies to global memory");

  bool areInputsDefined = true;
  for (const Operand &operand : op.operands)
    areInputsDefined &= !operand.isRead() || isAllDefined(operand);
  for (size_t position = 0; position < op.operands.size() && op.operands[position].isWritten();
       ++position)
    followInto(*block.launch, op, op.operands[position], areInputsDefined);
  if (last.isScratch())
    spoilWorkSpace(*block.launch, op, last);
  else if (!last.buffer && !first.isEmpty() &&
           (op.flow == Flow::Pad || last.extent > last.viewBytes))
    leaveGapsUndefined(*block.launch, op);
}

} // namespace piton::runtime
