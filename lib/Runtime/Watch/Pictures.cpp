// Works out which lanes and bytes an operand touches, for the explanation to draw.

#include "State.h"

namespace piton::runtime {

using abi::kDataBlockBytes;

static constexpr int64_t kMaxRepeatsDrawn = 4, kMaxSlices = 64;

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

static int64_t sliceBytesOf(const OperandPicture &picture) {
  int64_t blocks = (picture.bufferBytes + kDataBlockBytes - 1) / kDataBlockBytes;
  return std::max<int64_t>(1, (blocks + kMaxSlices - 1) / kMaxSlices) * kDataBlockBytes;
}

/// Calls `visit` on each slice that a range of the buffer's bytes meets, with the share that it
/// covers.
static void forEachSlice(OperandPicture &picture, int64_t begin, int64_t end, auto visit) {
  int64_t sliceBytes = sliceBytesOf(picture);
  end = std::min(end, picture.bufferBytes);
  for (int64_t at = begin, next = 0; at < end; at = next) {
    int64_t slice = at / sliceBytes;
    next = std::min((slice + 1) * sliceBytes, picture.bufferBytes);
    visit(picture.slices[slice], static_cast<float>(std::min(end, next) - at) /
                                     static_cast<float>(next - slice * sliceBytes));
  }
}

static void drawUndefined(const Operand &operand, OperandPicture &picture) {
  picture.undefinedBytes = 0;
  for (OperandPicture::Slice &slice : picture.slices)
    slice.undefined = 0;
  for (int64_t byte = 0; operand.buffer && byte < picture.bufferBytes; ++byte) {
    if (operand.buffer->shadow.undefinedBits(byte) == 0)
      continue;
    ++picture.undefinedBytes;
    forEachSlice(picture, byte, byte + 1,
                 [](OperandPicture::Slice &slice, float share) { slice.undefined += share; });
  }
}

OperandPicture drawOperand(WatchedLaunch &launch, const WatchedOp &op, const Operand &operand) {
  int64_t viewBytes = std::max<int64_t>(operand.viewBytes, 0);
  OperandPicture picture{std::string(op.nameOf(operand)),
                         operand.isWritten(),
                         "global memory",
                         0,
                         viewBytes,
                         viewBytes,
                         operand.repeats(),
                         operand.perRepeat,
                         operand.blockStride,
                         operand.repeatStride};
  if (const Buffer *buffer = operand.buffer) {
    picture.buffer = nameOfBuffer(buffer->madeAt);
    picture.offset = operand.address - buffer->address;
    picture.bufferBytes = buffer->bytes;
  } else if (const WatchedLaunch::Argument *argument = launch.argumentAt(operand.address)) {
    picture.buffer = launch.explanation->argumentNames[argument - launch.arguments.data()];
    picture.offset = operand.address - argument->address;
    picture.bufferBytes = argument->bytes;
  }
  for (int64_t number = 0; number < operand.repeats() && !operand.isIndexed(); ++number) {
    number = number + 1 >= kMaxRepeatsDrawn ? operand.repeats() - 1 : number;
    picture.repeats.push_back(drawRepeat(operand, number));
  }

  picture.slices.resize((picture.bufferBytes + sliceBytesOf(picture) - 1) / sliceBytesOf(picture));
  forEachSlice(picture, picture.offset, picture.offset + viewBytes,
               [](OperandPicture::Slice &slice, float) { slice.isInView = true; });
  IntervalMap<bool> seen;
  int64_t start = operand.address - picture.offset;
  operand.forEachRun([&](int64_t begin, int64_t end) {
    if (seen.find(begin, end, std::identity()))
      return;
    seen.assign(begin, end, true);
    forEachSlice(picture, begin - start, end - start,
                 [](OperandPicture::Slice &slice, float share) { slice.touched += share; });
  });
  drawUndefined(operand, picture);
  return picture;
}

void drawResults(const WatchedOp &op, OpPicture &picture) {
  for (size_t position = 0; position < op.operands.size() && op.operands[position].isWritten();
       ++position)
    drawUndefined(op.operands[position], picture.operands[position]);
}

} // namespace piton::runtime
