// The one description of what an op requires and touches.
#pragma once

#include "piton/Dialect/LT/IR/LTDialect.h"

namespace piton::lt {

inline constexpr int64_t kMaxCount = INT32_MAX;
inline constexpr int64_t kMaxRepeats = 255;

/// Which lanes are active: lane `i` of repeat `r` is if `r * perRepeat + i < total` and bit `i` of
/// the mask is set. Only a mask with no gaps comes with a last repeat that is cut short.
struct Lanes {
  Expr perRepeat = 1, repeats = 1, total = 1;
  MaskBits mask = {};

  static Lanes counted(const Expr &total, int64_t perRepeat);
  static Lanes rows(const Expr &rows, const Expr &perRow) { return {perRow, rows, rows * perRow}; }

  bool isMasked() const { return !(mask.low.is(-1) && mask.high.is(-1)); }
  /// A lane for each `size` neighbouring lanes, active if any of them is.
  Lanes groups(int64_t size) const;
  /// How many lanes a repeat has, active or not.
  Expr lengthOfRepeat(const Expr &repeat) const;
};

/// Which bytes of one operand an op touches. A repeat's lanes are packed into 32-byte data blocks.
struct Access {
  Value view;
  /// As messages call it, such as "destination".
  StringRef name;
  /// Of `abi::OperandFlags`. The lanes of an indexed operand have addresses that depend on data.
  unsigned flags = abi::Reads;
  Lanes lanes = {};
  int64_t laneBits = 8 * elementBytesOf(view);
  /// In bytes. `start` is the first lane's place in the view.
  Expr blockStride = abi::kDataBlockBytes, repeatStride = lanes.perRepeat * laneBits / 8, start = 0;
  /// Of a local view's start, in bytes.
  int64_t alignment = abi::kDataBlockBytes;

  bool isWrite() const { return (flags & abi::Writes) != 0; }
  bool isGlobal() const { return isa<MemRefType>(view.getType()); }
  bool isClipped() const { return (flags & (abi::ClipsLastBlock | abi::ClipsAll)) != 0; }
  /// Whether lane number `j` is known to be element `j`.
  bool isDense() const;
  /// One past the last byte that is touched.
  Expr extent() const;
};

enum class Fault : uint8_t {
  Type,
  /// A parameter fault of one number alone, so that a literal is refused whatever the others are.
  Range,
  Parameter,
  Bounds,
  Alignment,
  Limit,
};

StringRef faultName(Fault fault);

/// The element that a fault is about. If the view is global, the report names its argument.
struct GlobalPlace {
  Value view;
  Expr element;
};

/// An op describes itself once, by calling these methods. The verifier listens with only literals
/// known; the lowering listens with run-time values, and builds guards, code and checker calls.
class Footprint {
public:
  explicit Footprint(KernelOp op) : op(op) {}
  virtual ~Footprint() = default;

  virtual Expr valueOf(Value scalar) = 0;
  virtual Expr lengthOf(Value view) = 0;
  /// Of a local view in its buffer, in bytes.
  virtual Expr offsetOf(Value view) = 0;
  virtual Expr getRegister(abi::Register which) = 0;
  virtual void require(const Expr &holds, Fault fault, const Message &message,
                       const GlobalPlace &place) = 0;
  void require(const Expr &holds, Fault fault, const Message &message) {
    require(holds, fault, message, {});
  }
  /// For what is harmless, or harms only on the device. The checker gives the warning.
  virtual void warnUnless(const Expr &holds, const Message &message) {}
  /// Whether writes and copies leave out what lies past the end of a global view.
  virtual bool clipsOverruns() const { return false; }

  // Clauses.
  bool has(StringRef clause) const { return !clauseArguments(op, clause).empty(); }
  StringRef keyword(StringRef clause) const { return clauseKeyword(op, clause); }
  /// A clause's number, unchecked; unknown if there is no such clause.
  Expr number(StringRef clause, unsigned position = 0);
  /// The same, checked. `role` names it within a clause of several numbers.
  Expr number(StringRef clause, unsigned position, StringRef role, int64_t low, int64_t high);
  Expr numberOr(StringRef clause, int64_t low, int64_t high, const Expr &otherwise);
  /// A `mask(N)` or `mask_bits` clause, for a repeat of so many lanes of this type.
  MaskBits ownMask(int64_t perRepeat, Type element);
  /// The count, or the mask and the repeats, with their effect on the mask register.
  Lanes activeLanes(Type widest, int64_t maxRepeats = kMaxRepeats, bool ignoreMask = false);
  /// The `strides` clause, whose first numbers are block strides where `kinds` says 'b', and repeat
  /// strides where it says 'r'. Empty if there is none.
  Exprs strides(StringRef kinds, int64_t maxRepeatStride = 255);

  // Types.
  void requireElement(Value view, StringRef name, StringRef names);
  void requireSameElement(Value view, StringRef name, Value other, StringRef otherName);
  void requireScalarFor(Type scalar, Value view);
  /// The common case: the destination has one of the op's element types, and so has `source`.
  void requireOneElement(Value destination, Value source);

  // Effects.
  Access &touches(const Access &access) { return accesses.emplace_back(access); }
  void sets(abi::Register which, const Expr &content) { updates.emplace_back(which, content); }
  void setsMask(const MaskBits &mask);

  /// Requires that every access is aligned and in bounds, and that only copies touch L1.
  void requireValidAccesses();

  KernelOp op;
  /// The destination comes first.
  SmallVector<Access, 4> accesses;
  SmallVector<std::pair<abi::Register, Expr>> updates;
  abi::Flow flow = abi::Flow::Lanewise;
  abi::Overlap overlap = abi::Overlap::Never;
  /// Of `abi::OpFlags`.
  unsigned flags = 0;
  /// What they mean depends on the flow.
  std::array<Expr, 2> parameters = {0, 0};
};

/// Knows only literals and static lengths.
class LiteralFootprint : public Footprint {
public:
  using Footprint::Footprint;

  Expr valueOf(Value scalar) override { return {}; }
  Expr offsetOf(Value view) override { return {}; }
  Expr getRegister(abi::Register which) override { return {}; }
  Expr lengthOf(Value view) override {
    return ShapedType::isDynamic(staticLengthOf(view)) ? Expr() : staticLengthOf(view);
  }
};

/// The length that `lt.alloc` or `lt.queue` gives each of its buffers, checked.
Expr describeBufferLength(Footprint &footprint, Value owner, const Expr &buffers);

/// A pipe that a clause names.
abi::Pipe pipeOf(KernelOp op, StringRef clause, unsigned position = 0);
/// Requires that a `pipes` clause, if there is one, names two different pipes.
void requireTwoPipes(Footprint &footprint);
/// Requires that rows do not overlap, and start a multiple of this power of two apart.
void requirePitch(Footprint &footprint, const Expr &columns, const Expr &pitch, int64_t multiple);

/// The lanes of a repeat of this type.
int64_t lanesPerRepeat(Type element);

} // namespace piton::lt
