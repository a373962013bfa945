// Fills in the explanation as ops run.

#include "State.h"

namespace piton::runtime {

static constexpr size_t kMaxPictures = 3, kMaxLives = 48;

static bool isDrawn(const Operand &operand) { return operand.isRead() || operand.isWritten(); }

static OpPicture *addPicture(WatchedBlock &block, const WatchedOp &op, OpSummary &summary) {
  std::vector<int64_t> shape;
  for (const Operand &operand : op.operands) {
    bool isInView = operand.extent <= operand.viewBytes;
    bool readsUndefined = operand.isRead() && isInView &&
                          (operand.places || !operand.isIndexed()) && !isAllDefined(operand);
    shape.insert(shape.end(), {operand.total, operand.perRepeat, operand.maskLow, operand.maskHigh,
                               operand.blockStride, operand.repeatStride, isInView ? 0 : 1,
                               readsUndefined ? 1 : 0});
  }
  if (auto same = std::ranges::find(summary.pictures, shape, &OpPicture::shape);
      same != summary.pictures.end()) {
    ++same->runs;
    return nullptr;
  }
  if (summary.pictures.size() == kMaxPictures)
    summary.pictures.pop_back();
  OpPicture &picture = summary.pictures.emplace_back(
      OpPicture{block.block->index(), 1, shape, {}, lanesOperandOf(op)});
  for (const Operand &operand : op.operands)
    if (isDrawn(operand))
      picture.operands.push_back(drawOperand(*block.launch, op, operand));
  return &picture;
}

OpPicture *recordOp(WatchedBlock &block, const WatchedOp &op) {
  Explanation &explanation = *block.launch->explanation;
  OpSummary &summary = explanation.ops[op.site];
  ++summary.runs;
  summary.counts.add(countsOf(op));
  explanation.opsInFirstBlock += block.block->index() == 0 ? 1 : 0;
  if (!explanation.draws)
    return nullptr;
  for (const Operand &operand : (op.flags & abi::IsCopy) != 0 ? op.operands.last(1) : op.operands)
    if (isDrawn(operand) && op.pipe() == abi::VectorPipe)
      explanation.vectorBytes += operand.activeLanes() * operand.laneBits / 8;
  return addPicture(block, op, summary);
}

void recordBirth(WatchedBlock &block, Site site, std::string description, int64_t bytes,
                 int64_t localBytes) {
  Explanation &explanation = *block.launch->explanation;
  BufferSummary &summary = explanation.buffers[site];
  summary.description = std::move(description);
  summary.bytes = std::max(summary.bytes, bytes);
  summary.localPeak = std::max(summary.localPeak, localBytes);
  ++summary.count;
  if (block.block->index() == 0 && summary.lives.size() < kMaxLives)
    summary.lives.push_back({explanation.opsInFirstBlock, -1});
}

void recordDeath(WatchedBlock &block, Site site) {
  Explanation *explanation = block.launch->explanation;
  if (block.block->index() != 0 || !explanation->buffers.contains(site))
    return;
  std::vector<Life> &lives = explanation->buffers[site].lives;
  if (auto oldest = std::ranges::find(lives, -1, &Life::end); oldest != lives.end())
    oldest->end = explanation->opsInFirstBlock;
}

} // namespace piton::runtime
