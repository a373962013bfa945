// The rules that ops share: ranges, masks, strides, alignment and bounds.

#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;
using abi::kDataBlockBytes;

StringRef lt::faultName(Fault fault) {
  constexpr std::array kNames = {"type", "parameter", "parameter", "bounds", "alignment", "limit"};
  return kNames[static_cast<size_t>(fault)];
}

int64_t lt::lanesPerRepeat(Type element) {
  return abi::kRepeatBytes / llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
}

Lanes Lanes::counted(const Expr &total, int64_t perRepeat) {
  return {perRepeat, ceilDiv(total, perRepeat), total};
}

Lanes Lanes::groups(int64_t size) const {
  return {perRepeat / size, repeats, ceilDiv(total, size), isMasked() ? mask.groups(size) : mask};
}

Expr Lanes::lengthOfRepeat(const Expr &repeat) const {
  return (total % perRepeat).is(0) ? perRepeat : min(total - repeat * perRepeat, perRepeat);
}

bool Access::isDense() const {
  if (!blockStride.is(kDataBlockBytes))
    return false;
  if (lanes.repeats.is(1))
    return true;
  return lanes.perRepeat.isLiteral() && (repeatStride * 8 == lanes.perRepeat * laneBits).isTrue();
}

/// One past the highest lane of a data block that is active in any block of a repeat.
static Expr topOfAnyBlock(const MaskBits &mask, int64_t perBlock) {
  Expr word = (mask.low | mask.high).asUnsigned();
  for (int64_t half = 32; half >= perBlock; half /= 2)
    word = (word | (word >> half)) & ((int64_t{1} << half) - 1);
  return 64 - leadingZeros(word.asUnsigned(false));
}

Expr Access::extent() const {
  auto bytesOf = [&](const Expr &count) {
    return laneBits < 8 ? ceilDiv(count, 8) : count * (laneBits / 8);
  };
  Expr top = lanes.isMasked() ? min(lanes.mask.top(), lanes.perRepeat) : lanes.perRepeat;
  if (isDense() && !lanes.isMasked())
    return bytesOf(lanes.total);
  if (isDense())
    return select(lanes.total > 0, bytesOf(lanes.total - (lanes.perRepeat - top)), 0);

  auto endOfRepeat = [&](const Expr &length) -> Expr {
    Expr used = min(top, length);
    if (blockStride.is(kDataBlockBytes))
      return bytesOf(used);
    int64_t perBlock = kDataBlockBytes * 8 / laneBits;
    Expr block = (used - 1) / perBlock;
    Expr spread = block * blockStride + bytesOf(used - block * perBlock);
    if ((blockStride == 0).isFalse())
      return spread;
    return select(blockStride == 0, bytesOf(min(topOfAnyBlock(lanes.mask, perBlock), length)),
                  spread);
  };
  // With a small repeat stride, the repeat before a short last one may reach further.
  Expr last = lanes.repeats - 1;
  Expr end = last * repeatStride + endOfRepeat(lanes.total - last * lanes.perRepeat);
  Expr before = select(last > 0, (last - 1) * repeatStride + endOfRepeat(lanes.perRepeat), 0);
  return select(lanes.total > 0, max(end, before), 0);
}

Expr Footprint::number(StringRef clause, unsigned position) {
  SmallVector<OpFoldResult> arguments = clauseArguments(op, clause);
  if (position >= arguments.size())
    return {};
  if (auto value = dyn_cast<Value>(arguments[position]))
    return valueOf(value);
  return cast<IntegerAttr>(cast<Attribute>(arguments[position])).getInt();
}

Expr Footprint::number(StringRef clause, unsigned position, StringRef role, int64_t low,
                       int64_t high) {
  Expr found = number(clause, position);
  require(isWithin(found, low, high), Fault::Range,
          {role.empty() ? "has {0}({1}), which is out of range"
                        : "has {4} of {1} in {0}(...), which is out of range",
           clause == "repeat" && high == kMaxRepeats
               ? "use {2} to {3} repeats, and a loop or count(N) for more"
               : "use a number from {2} to {3}",
           {clause, found, low, high, role}});
  return found;
}

Expr Footprint::numberOr(StringRef clause, int64_t low, int64_t high, const Expr &otherwise) {
  return has(clause) ? number(clause, 0, "", low, high) : otherwise;
}

MaskBits Footprint::ownMask(int64_t perRepeat, Type element) {
  bool mayBeEmpty = followsDeviceIdioms(op);
  Message isEmpty{"has a mask of 0, which enables no lane", "skip the op when its mask is 0"};
  if (has("mask")) {
    Expr length = number("mask");
    if (mayBeEmpty)
      warnUnless(length != 0, isEmpty);
    require(length >= (mayBeEmpty ? 0 : 1), Fault::Range,
            {"has mask({0}), but a mask has at least one lane",
             "use mask(1) to mask({1}); for no lanes, use repeat(0) or skip the op",
             {length, perRepeat}});
    Message tooLong{"has mask({0}), but a repeat holds {1} elements of {2}",
                    "use mask({1}) with more repeats, or count(N) for N dense elements",
                    {length, perRepeat, element}};
    if (!element)
      tooLong = {"has mask({0}), but the register has 128 bits", "use at most mask(128)", {length}};
    require(length <= perRepeat, Fault::Range, tooLong);
    return MaskBits::prefix(length);
  }
  MaskBits mask{number("mask_bits", 0), number("mask_bits", 1)};
  if (mayBeEmpty)
    warnUnless(mask.any(), isEmpty);
  require(mask.any() | mayBeEmpty, Fault::Range,
          {"has mask_bits(0, 0), but a mask has at least one lane",
           "set a bit; for no lanes, use repeat(0) or skip the op"});
  if (perRepeat == 128)
    return mask;
  MaskBits allowed = MaskBits::prefix(perRepeat);
  require(((mask.low & ~allowed.low) == 0) & (mask.high == 0), Fault::Range,
          {"has mask_bits({0x}, {1x}), but a repeat holds only {2} elements of {3}",
           "the low word comes first: use at most mask_bits({4x}, 0)",
           {mask.low, mask.high, perRepeat, element, allowed.low}});
  return mask;
}

void Footprint::setsMask(const MaskBits &mask) {
  sets(abi::MaskLow, mask.low);
  sets(abi::MaskHigh, mask.high);
}

/// Spells a literal mask that has no gaps as none, or in a single repeat as a count.
static Lanes simplified(Lanes lanes) {
  if (!lanes.mask.low.isLiteral() || !lanes.mask.high.isLiteral() || !lanes.isMasked())
    return lanes;
  Expr top = lanes.mask.top();
  MaskBits prefix = MaskBits::prefix(top);
  if (!prefix.low.isSameAs(lanes.mask.low) || !prefix.high.isSameAs(lanes.mask.high))
    return lanes;
  if ((top == lanes.perRepeat).isTrue())
    return {lanes.perRepeat, lanes.repeats, lanes.total};
  return lanes.repeats.is(1) ? Lanes{lanes.perRepeat, 1, min(top, lanes.total)} : lanes;
}

Lanes Footprint::activeLanes(Type widest, int64_t maxRepeats, bool ignoreMask) {
  int64_t perRepeat = lanesPerRepeat(widest);
  bool isCount = has("count");
  Expr repeats = isCount ? Expr() : number("repeat", 0, "", 0, maxRepeats);
  if (keyword("count").empty() && keyword("mask").empty()) {
    flags |= isCount ? abi::OwnCount : abi::OwnMask;
    MaskBits mask = isCount ? MaskBits() : ownMask(perRepeat, widest);
    sets(abi::CounterMode, 0);
    setsMask(mask);
    if (isCount)
      return Lanes::counted(number("count", 0, "", 0, kMaxCount), perRepeat);
    if (followsDeviceIdioms(op))
      repeats = select(mask.any(), repeats, 0);
    return simplified({perRepeat, repeats, repeats * perRepeat, ignoreMask ? MaskBits() : mask});
  }

  Expr counting = getRegister(abi::CounterMode) != 0;
  MaskBits held{getRegister(abi::MaskLow), getRegister(abi::MaskHigh)};
  if (isCount)
    require(counting, Fault::Parameter,
            {"has count(current), but the mask register is in normal mode",
             "run lt.set_mask_count and lt.set_vector_mask count(N) first; an op with its own "
             "mask or count goes back to normal mode"});
  require((!counting) | ((held.high == 0) & isWithin(held.low, 0, kMaxCount)), Fault::Parameter,
          {"runs in counter mode, but the mask register holds the bits ({0x}, {1x}), not a count",
           "run lt.set_vector_mask count(N) first, with N up to {2}",
           {held.low, held.high, kMaxCount}});
  if (isCount)
    return Lanes::counted(held.low, perRepeat);
  MaskBits mask = ignoreMask ? MaskBits() : held & MaskBits::prefix(perRepeat);
  Lanes lanes = Lanes::counted(
      select(counting, held.low, select(mask.any(), repeats * perRepeat, 0)), perRepeat);
  lanes.mask = {select(counting, -1, mask.low), select(counting, -1, mask.high)};
  return lanes;
}

Exprs Footprint::strides(StringRef kinds, int64_t maxRepeatStride) {
  size_t given = clauseArguments(op, "strides").size();
  if (given == 0)
    return {};
  require(given == kinds.size(), Fault::Type,
          {"has {0} strides, but takes {1}",
           "give {2} block and {3} repeat strides, or leave them out for dense operands",
           {given, kinds.size(), kinds.count('b'), kinds.count('r')}});
  int64_t maxBlockStride = kinds.size() < 6 ? 65535 : 255;
  Exprs found;
  for (auto [position, kind] : llvm::enumerate(kinds))
    found.push_back(kind == 'b'
                        ? number("strides", position, "a block stride", 0, maxBlockStride)
                        : number("strides", position, "a repeat stride", 0, maxRepeatStride));
  return found;
}

void Footprint::requireElement(Value view, StringRef name, StringRef names) {
  require(
      isOneOf(elementOf(view), names), Fault::Type,
      {"does not take {0} elements in its {1}", "use one of: {2}", {elementOf(view), name, names}});
}

void Footprint::requireSameElement(Value view, StringRef name, Value other, StringRef otherName) {
  require(elementOf(view) == elementOf(other), Fault::Type,
          {"has {0} elements in its {1}, but {2} elements in its {3}",
           "give both one element type, and convert with lt.cast if need be",
           {elementOf(view), name, elementOf(other), otherName}});
}

void Footprint::requireScalarFor(Type scalar, Value view) {
  Type wanted = scalarTypeOf(elementOf(view));
  require(scalar == wanted, Fault::Type,
          {"has a scalar of type {0} for elements of type {1}",
           "use a scalar of type {2}",
           {scalar, elementOf(view), wanted}});
}

void Footprint::requireOneElement(Value destination, Value source) {
  if (!op.getElementNames().empty())
    requireElement(destination, "destination", op.getElementNames());
  requireSameElement(source, "source", destination, "destination");
}

void Footprint::requireValidAccesses() {
  for (const Access &access : accesses) {
    require(access.isGlobal() || positionOf(access.view) != Position::L1 || access.flags == 0 ||
                (flags & abi::IsCopy) != 0,
            Fault::Type,
            {"has its {0} in l1, which only copies can reach",
             "move the data to the Unified Buffer with lt.data_copy",
             {access.name}});
    int64_t width = elementBytesOf(access.view);
    if (access.isGlobal() || access.alignment <= width)
      continue;
    Expr offset = offsetOf(access.view);
    require((offset & (access.alignment - 1)) == 0, Fault::Alignment,
            {"needs its {0} aligned to {1} bytes, but it starts {2} bytes past such a boundary",
             "slice it at a multiple of {3} elements",
             {access.name, access.alignment, offset & (access.alignment - 1),
              access.alignment / width}});
  }
  for (const Access &access : accesses) {
    if (access.flags == 0 || (access.flags & (abi::Indexed | abi::Scratch | abi::ClipsAll)) != 0 ||
        !access.start.is(0))
      continue;
    int64_t width = elementBytesOf(access.view);
    Expr needed = ceilDiv(access.extent(), width), length = lengthOf(access.view);
    int64_t slack = (access.flags & abi::ClipsLastBlock) != 0 ? kDataBlockBytes / width - 1 : 0;
    require(needed <= length + slack, Fault::Bounds,
            {"{0} up to element {1} of its {2}, which has {3} elements",
             slack == 0 ? "use a view of at least {4} elements, or touch fewer"
                        : "use a view of at least {4} elements; if the rest goes unused, "
                          "--allow=bounds runs it",
             {StringRef(access.isWrite() ? "writes" : "reads"), needed - 1, access.name, length,
              needed}},
            {access.view, needed - 1});
  }
}

Expr lt::describeBufferLength(Footprint &footprint, Value owner, const Expr &buffers) {
  int64_t fixed = staticLengthOf(owner);
  bool isDynamic = ShapedType::isDynamic(fixed);
  footprint.require(
      footprint.has("size") == isDynamic, Fault::Type,
      {isDynamic ? "has a '?' length, but no size" : "has both a static length and a size",
       "write size(N) exactly when the type has '?'"});
  footprint.require(fixed <= kMaxCount, Fault::Range,
                    {"has a length of {0}, which is out of range",
                     "use at most {1} elements",
                     {fixed, kMaxCount}});
  Expr length = footprint.numberOr("size", 0, kMaxCount, fixed);
  if (isDynamic && followsDeviceIdioms(footprint.op))
    length = roundUp(length, kDataBlockBytes / elementBytesOf(owner));
  Expr bytes = length * elementBytesOf(owner) * buffers;
  footprint.require(bytes <= abi::kMaxBufferBytes, Fault::Limit,
                    {"needs {0} bytes, but Piton limits a local buffer or queue to {1} (1 GiB)",
                     "work in tiles: the device has 196608 bytes",
                     {bytes, abi::kMaxBufferBytes}});
  return length;
}

abi::Pipe lt::pipeOf(KernelOp op, StringRef clause, unsigned position) {
  return static_cast<abi::Pipe>(llvm::find(abi::kPipeNames, clauseKeyword(op, clause, position)) -
                                abi::kPipeNames.begin());
}

void lt::requirePitch(Footprint &footprint, const Expr &columns, const Expr &pitch,
                      int64_t multiple) {
  footprint.require((pitch >= columns) & ((pitch & (multiple - 1)) == 0), Fault::Parameter,
                    {"has rows of {0} elements that start {1} elements apart",
                     "use a pitch of at least {0} that is a multiple of {2}",
                     {columns, pitch, multiple}});
}

void lt::requireTwoPipes(Footprint &footprint) {
  StringRef from = footprint.keyword("pipes");
  footprint.require(from.empty() || from != clauseKeyword(footprint.op, "pipes", 1), Fault::Type,
                    {"has a flag from pipe {0} to itself",
                     "name two different pipes; lt.pipe_barrier orders a single one",
                     {from}});
}
