// Fills in the explanation as ops run.

#include "State.h"

namespace piton::runtime {

using abi::kDataBlockBytes;

static constexpr int64_t kMaxRepeatsDrawn = 4, kMaxSlices = 64;
static constexpr size_t kMaxPictures = 3, kMaxLives = 48;

int64_t Operand::activeLanes() const {
  if (!places.empty())
    return std::ranges::count_if(places, [](int64_t place) { return place >= 0; });
  if (!isMasked())
    return total;
  return repeats() * (std::popcount<uint64_t>(maskLow) + std::popcount<uint64_t>(maskHigh));
}

static OperandPicture::Repeat drawRepeat(const Operand &operand, int64_t number) {
  int64_t first = number * operand.perRepeat,
          last = std::min(first + operand.perRepeat, operand.total) - 1;
  OperandPicture::Repeat repeat{
      number, operand.bitOf(first) / 8, operand.bitOf(last) / 8 + operand.laneBytes(), {}};
  if (operand.perRepeat * operand.laneBits > 8 * abi::kRepeatBytes || operand.perRepeat > 128)
    return repeat;
  for (int64_t lane = first; lane < first + operand.perRepeat; ++lane) {
    if ((lane - first) * operand.laneBits % 256 == 0)
      repeat.blocks.push_back({operand.bitOf(lane) / 256, {}, false});
    repeat.blocks.back().active.push_back(operand.isActive(lane));
    repeat.blocks.back().isOutOfBounds |=
        operand.isActive(lane) && operand.bitOf(lane) / 8 >= operand.viewBytes;
  }
  return repeat;
}

static OperandPicture draw(const WatchedOp &op, const Operand &operand) {
  int64_t blocks = (operand.viewBytes + kDataBlockBytes - 1) / kDataBlockBytes;
  int64_t sliceBytes =
      std::max<int64_t>(1, (blocks + kMaxSlices - 1) / kMaxSlices) * kDataBlockBytes;
  OperandPicture picture{std::string(op.nameOf(operand)),
                         operand.isWritten(),
                         operand.buffer ? operand.buffer->madeAt : Site(),
                         operand.viewBytes,
                         operand.repeats(),
                         operand.perRepeat,
                         operand.blockStride,
                         operand.repeatStride,
                         {},
                         std::vector<float>((operand.viewBytes + sliceBytes - 1) / sliceBytes)};
  for (int64_t number = 0; number < operand.repeats() && !operand.isIndexed(); ++number) {
    number = number + 1 >= kMaxRepeatsDrawn ? operand.repeats() - 1 : number;
    picture.repeats.push_back(drawRepeat(operand, number));
  }

  IntervalMap<bool> seen;
  operand.forEachRun([&](int64_t begin, int64_t end) {
    if (seen.find(begin, end, std::identity()))
      return;
    seen.assign(begin, end, true);
    end = std::min(end - operand.address, operand.viewBytes);
    for (int64_t at = begin - operand.address; at < end;) {
      int64_t slice = at / sliceBytes,
              sliceEnd = std::min((slice + 1) * sliceBytes, operand.viewBytes);
      picture.coverage[slice] += static_cast<float>(std::min(end, sliceEnd) - at) /
                                 static_cast<float>(sliceEnd - slice * sliceBytes);
      at = sliceEnd;
    }
  });
  return picture;
}

/// The operand whose lanes are those of the op's mask or count, or -1 if it has none.
static int lanesOperandOf(const WatchedOp &op) {
  using enum abi::Flow;
  if ((op.flags & (abi::IsCopy | abi::IsScalar)) != 0)
    return -1;
  switch (op.getFlow()) {
  case Lanewise:
  case Bitwise:
  case Select:
  case Gather:
    return 0;
  case PerGroup:
  case Total:
  case Scatter:
  case Compress:
    return 1;
  default:
    return -1;
  }
}

static void addPicture(OpSummary &summary, const WatchedOp &op, int64_t block) {
  std::vector<int64_t> shape;
  for (const Operand &operand : op.operands)
    shape.insert(shape.end(), {operand.total, operand.perRepeat, operand.maskLow, operand.maskHigh,
                               operand.blockStride, operand.repeatStride,
                               operand.extent > operand.viewBytes ? 1 : 0});
  if (auto same = std::ranges::find(summary.pictures, shape, &OpPicture::shape);
      same != summary.pictures.end()) {
    ++same->runs;
    return;
  }
  if (summary.pictures.size() == kMaxPictures)
    summary.pictures.pop_back();
  OpPicture &picture =
      summary.pictures.emplace_back(OpPicture{block, 1, shape, {}, lanesOperandOf(op)});
  for (const Operand &operand : op.operands)
    if (operand.flags != 0)
      picture.operands.push_back(draw(op, operand));
}

void recordOp(WatchedBlock &block, const WatchedOp &op) {
  Explanation *explanation = block.launch->explanation;
  if (!explanation)
    return;
  OpSummary &summary = explanation->ops[op.site];
  ++summary.runs;
  addPicture(summary, op, block.block->index());
  explanation->opsInFirstBlock += block.block->index() == 0 ? 1 : 0;

  // A copy moves each byte once; other ops are counted by all that they read and write.
  for (const Operand &operand : (op.flags & abi::IsCopy) != 0 ? op.operands.last(1) : op.operands)
    if (operand.flags != 0)
      explanation->bytesOnPipe[op.pipe()] += operand.activeLanes() * operand.laneBits / 8;
  if (int position = lanesOperandOf(op); position >= 0) {
    const Operand &lanes = op.operands[position];
    summary.activeLanes += lanes.activeLanes();
    summary.issuedLanes += lanes.repeats() * lanes.perRepeat;
  }
}

void recordBirth(WatchedBlock &block, Site site, std::string_view type, int64_t bytes) {
  Explanation *explanation = block.launch->explanation;
  if (!explanation)
    return;
  explanation->peakBytes = std::max(explanation->peakBytes, block.liveBytes);
  BufferSummary &summary = explanation->buffers[site];
  summary.type = type;
  summary.bytes = std::max(summary.bytes, bytes);
  ++summary.count;
  if (block.block->index() == 0 && summary.lives.size() < kMaxLives)
    summary.lives.push_back({explanation->opsInFirstBlock, -1});
}

void recordDeath(WatchedBlock &block, Site site) {
  Explanation *explanation = block.launch->explanation;
  if (!explanation || block.block->index() != 0 || !explanation->buffers.contains(site))
    return;
  std::vector<Life> &lives = explanation->buffers[site].lives;
  if (auto oldest = std::ranges::find(lives, -1, &Life::end); oldest != lives.end())
    oldest->end = explanation->opsInFirstBlock;
}

std::vector<std::pair<Site, const OpSummary *>> Explanation::opsByLine() const {
  std::vector<std::pair<Site, const OpSummary *>> sorted;
  sorted.reserve(ops.size());
  for (const auto &[site, summary] : ops)
    sorted.emplace_back(site, &summary);
  std::ranges::sort(sorted, {},
                    [](auto &op) { return std::pair(op.first.line(), op.first.column()); });
  return sorted;
}

std::vector<std::pair<std::string, std::string>> Explanation::totals() const {
  int64_t active = 0, issued = 0;
  for (const auto &[site, summary] : ops) {
    active += summary.activeLanes;
    issued += summary.issuedLanes;
  }
  auto bytes = [&](abi::Pipe pipe) { return join(bytesOnPipe[pipe], " bytes"); };
  return {{"blocks", join(blocks)},
          {"active lanes", issued == 0
                               ? "no vector op ran"
                               : join(100 * active / issued, "% (", active, " of ", issued, ")")},
          {"copied in (mte2)", bytes(abi::LoadPipe)},
          {"copied out (mte3)", bytes(abi::StorePipe)},
          {"vector traffic (v)", bytes(abi::VectorPipe)},
          {"scalar traffic (s)", bytes(abi::ScalarPipe)},
          {"peak local memory", join(peakBytes, " of ", abi::kUnifiedBufferBytes, " bytes")}};
}

std::string OpSummary::describe() const {
  int64_t undrawn = runs;
  for (const OpPicture &picture : pictures)
    undrawn -= picture.runs;
  return join(runs, runs == 1 ? " run" : " runs",
              issuedLanes == 0 ? ""
                               : join(", ", 100 * activeLanes / issuedLanes, "% of lanes active"),
              undrawn == 0 ? "" : join("; ", undrawn, " of other shapes are not drawn"));
}

std::string OperandPicture::describe() const {
  std::string text = join(viewBytes, " bytes of ",
                          buffer ? join("the buffer of line ", buffer.line()) : "global memory");
  if (blockStride != kDataBlockBytes)
    text += join(", block stride ", blockStride / kDataBlockBytes);
  if (repeatCount > 1 && !repeats.empty())
    text += repeatStride % kDataBlockBytes == 0
                ? join(", repeat stride ", repeatStride / kDataBlockBytes)
                : join(", repeats ", repeatStride, " bytes apart");
  return text;
}

} // namespace piton::runtime
