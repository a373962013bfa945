// Builds `lt` ops, and the loops round them.
#pragma once

#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/Footprint.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

namespace piton::device {

struct Clause {
  StringRef name;
  SmallVector<std::variant<Expr, StringRef>, 2> arguments;
};

inline constexpr int64_t kUnbounded = INT64_MAX;

inline int64_t perDataBlock(Value view) { return abi::kDataBlockBytes / lt::elementBytesOf(view); }
inline int64_t perRepeat(Value view) { return 8 * perDataBlock(view); }

class LtBuilder : public Emitter {
public:
  /// Builds before `op`, at its line.
  explicit LtBuilder(Operation *op);

  Operation *op(StringRef mnemonic, ValueRange operands, ArrayRef<Clause> clauses = {},
                Type result = {});
  /// A number of an op's clause, or `otherwise` if it has no such clause.
  Expr numberOf(Operation *op, StringRef clause, unsigned position = 0, const Expr &otherwise = {});

  /// A static length is rounded up to whole repeats, which comparisons need.
  Value buffer(Type element, const Expr &length, StringRef name);
  Value from(Value view, const Expr &offset);
  Value as(Value view, Type element);
  Expr get(Value view, const Expr &at);
  void set(Value view, const Expr &at, const Expr &element);
  /// A scalar operand that goes with a tensor.
  Value scalarFor(Value view, const Expr &number);
  void require(const Expr &holds, StringRef fault, const Message &message);

  /// The name is for whoever reads the kernel.
  Expr named(const Expr &number, StringRef name);
  Value named(Value value, StringRef name);

  void forEach(const Expr &from, const Expr &to, const Expr &step, StringRef name,
               function_ref<void(Expr)> body);
  using Piece = function_ref<void(Expr start, Expr count)>;
  /// Cuts `total` items into pieces of up to `step`. If `most` bounds the total, that is at
  /// least 1.
  void forEachPiece(const Expr &total, int64_t most, int64_t step, StringRef name, Piece body);
  /// The length of such a piece.
  Expr pieceAt(const Expr &start, const Expr &total, int64_t step, StringRef name);
};

/// The ordered test that holds just where an unordered one does not.
inline arith::CmpFPredicate oppositeOf(arith::CmpFPredicate unordered) {
  using enum arith::CmpFPredicate;
  return std::array{ONE, OLE, OLT, OGE, OGT, OEQ, ORD, AlwaysFalse}[llvm::to_underlying(unordered) -
                                                                    llvm::to_underlying(UEQ)];
}

/// Whether an op takes its mask or its count from the mask register.
bool usesCurrentMask(Operation *op);

/// The location without the names of ops and values.
Location withoutNames(Location location);

/// Turns the builder's arithmetic on `i64` into that on `index`, and drops what is repeated or
/// unused.
void tidy(func::FuncOp function);

} // namespace piton::device
