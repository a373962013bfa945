// The vector ops for one `piton.local_map`, which get their buffers once they are all known.
#pragma once

#include "Area.h"

namespace piton::device {

/// What a loop that takes long rows in turn calls its counter.
inline constexpr StringLiteral kLongRowCounter = "r";

/// A scalar, or a value for each lane of an area.
struct Operand {
  bool isScalar() const { return slot < 0; }

  Type element;
  Expr scalar = {};
  int slot = -1;
  /// Whether it has a bit for each lane, as a comparison gives.
  bool isBits = false;
};

/// How an op takes its lanes.
enum class Form : uint8_t {
  Counted,  ///< A count, and it may work in place.
  Strided,  ///< The same, or a mask and strides if it has a row or a column to broadcast.
  Apart,    ///< A count, and its destination may not overlap a source.
  Repeats,  ///< Whole repeats of its first source.
  Blocks,   ///< Whole data blocks.
  Halves,   ///< Two 16-bit lanes for each element.
  BitWords, ///< A 16-bit lane for each 16 elements.
};

class Steps {
public:
  Steps(LtBuilder &e, const Area &area) : e(e), area(area) {}

  Operand source(Value view, Role role);
  /// Gives the destination of `lt.MNEMONIC`. A null `result` asks for bits.
  Operand add(StringRef mnemonic, Form form, Type result, ArrayRef<Operand> sources,
              std::optional<Clause> mode = {});
  /// The same value, with an element of its own for each lane.
  Operand spread(const Operand &x);
  /// What an op was given to make `x`, if that op is this one.
  std::optional<Operand> inputOf(const Operand &x, StringRef mnemonic) const;
  /// Builds the ops that `result` needs, so that it ends up in `dst`.
  void emit(Operand result, Value dst);

  LtBuilder &e;

private:
  struct Slot {
    Value view;
    Role role = Role::Each;
    /// The step that writes it, and the last one that reads it.
    int writer = -1, lastReader = -1;
  };
  struct Step {
    StringRef mnemonic;
    Form form;
    /// The destination comes first.
    SmallVector<Operand, 4> operands;
    std::optional<Clause> mode;
  };

  void markReaders(const Operand &result);
  void assignBuffers(Value dst);
  void emitCounted(const Step &step);
  void emitStrided(const Step &step);
  Value blocksOf(Value column);

  Area area;
  SmallVector<Slot> slots;
  SmallVector<Step, 0> steps;
  DenseMap<Value, Value> columnBlocks;
};

/// One operand of `emitByRows`. The strides are in data blocks, and the steps in elements.
struct RowOperand {
  Value view;
  Expr rowStep;
  int64_t columnStep = 1, blockStride = 1;
};
/// An op on short rows, with a repeat for each row. It takes one call for each 255 rows and each
/// repeat's worth of columns.
void emitByRows(LtBuilder &e, StringRef mnemonic, const Area &area, ArrayRef<RowOperand> operands);

/// Fills a data block of `blocks` with each of the first elements of `source`.
void spreadToBlocks(LtBuilder &e, Value blocks, Value source, const Expr &count, int64_t most);

/// Adds the steps for a body whose arguments are `sources`, and gives its result as a `stored`.
Operand lowerBody(Steps &steps, Block &body, ArrayRef<Operand> sources, Type stored);

void lowerFold(LocalFoldOp fold);

} // namespace piton::device
