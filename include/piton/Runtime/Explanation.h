// What a run's ops touched, in a size that does not grow with the length of the run.
#pragma once

#include "piton/Runtime/Report.h"

#include <map>

namespace piton::runtime {

struct OperandPicture {
  /// The lanes of a repeat that lie in one data block.
  struct DataBlock {
    /// Counted from the start of the view.
    int64_t number;
    std::vector<bool> active;
    bool isOutOfBounds;
  };
  /// A repeat, or a row of a copy or matrix. A row that is too long to draw has no blocks.
  struct Repeat {
    int64_t number, firstByte, endByte;
    std::vector<DataBlock> blocks;
  };

  std::string name;
  bool isWritten;
  /// The op that made its buffer; empty for global memory.
  Site buffer;
  int64_t viewBytes, repeatCount, perRepeat, blockStride, repeatStride;
  /// The first few repeats, and the last.
  std::vector<Repeat> repeats;
  /// The view in equal slices: the share of each that is touched.
  std::vector<float> coverage;

  /// Its view and its strides, in words.
  std::string describe() const;
};

/// One run of an op.
struct OpPicture {
  int64_t block;
  /// How many runs had the same lanes and strides.
  int64_t runs;
  std::vector<int64_t> shape;
  std::vector<OperandPicture> operands;
  /// The operand whose lanes are the op's, if it works in repeats.
  int lanesOperand;
};

struct OpSummary {
  int64_t runs = 0, activeLanes = 0, issuedLanes = 0;
  /// The first few different shapes, and the latest.
  std::vector<OpPicture> pictures;

  std::string describe() const;
};

/// When a buffer was alive or held, counted in ops. The end is negative until it is known.
struct Life {
  int64_t start, end;
};

struct BufferSummary {
  std::string type;
  int64_t bytes = 0, count = 0;
  /// The first few, in block 0.
  std::vector<Life> lives;
};

struct Explanation {
  std::map<Site, OpSummary> ops;
  std::map<Site, BufferSummary> buffers;
  std::array<int64_t, abi::AllPipes> bytesOnPipe = {};
  int64_t blocks = 0, opsInFirstBlock = 0, peakBytes = 0;

  /// In the order of the source.
  std::vector<std::pair<Site, const OpSummary *>> opsByLine() const;
  /// The figures for the whole run, as pairs of a label and a value.
  std::vector<std::pair<std::string, std::string>> totals() const;
};

std::string explainAsText(const Explanation &explanation, bool useColour);

/// A page that needs no other file. `source` must be valid UTF-8, and `fault` may be null.
std::string explainAsHtml(const Explanation &explanation, std::string_view fileName,
                          std::string_view source, const Report *fault);

} // namespace piton::runtime
