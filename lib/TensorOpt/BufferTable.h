// Where the tensors of a function lie, and who frees them.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/IR/IRMapping.h"

namespace piton::kernel {

/// A tensor of static size that stays in its function is planned like any buffer. Any other is
/// counted by the runtime, and a block releases the ones that it owns after their last use.
///
/// It takes the values of the old function, and builds in the new one.
class BufferTable {
public:
  BufferTable(Emitter &e, const Target &target, SymbolTable &symbols)
      : e(e), target(target), symbols(symbols) {}

  Exprs sizesOf(Value tensor);
  Expr bytesIn(Value tensor);
  /// A tensor that is kept as a scalar is stored for this.
  Value bufferOf(Value tensor);
  /// The only element.
  Expr scalarOf(Value tensor);

  Value allocate(Value tensor);
  /// In a global of its own. Like a constant, it is neither counted nor released.
  Value allocateForGood(Value tensor);
  /// Why a tensor cannot be planned, or an empty string.
  StringRef whyCounted(Value tensor);
  /// Gives `result` the memory of `base`, which is copied if anything else may see it.
  Value takeOver(Value result, Value base);
  /// A counted reference, which the current op passes on.
  Value share(Value tensor);
  /// `sizes` are needed only where the tensor's maker does not state them.
  void define(Value tensor, Value buffer, bool isOwned, ArrayRef<Expr> sizes = {});
  void defineScalar(Value tensor, const Expr &element);
  Value retain(Value buffer);
  Value callForBuffer(StringRef function, ArrayRef<Expr> arguments);

  // What stands for a value on the edge of a region: a scalar, or a buffer and its dynamic sizes.
  SmallVector<Type> partTypes(TypeRange types);
  SmallVector<Value> send(ValueRange values);
  void receive(ValueRange values, ValueRange parts);

  /// The lifetimes within one block.
  struct Scope {
    DenseMap<Value, Operation *> lastUses;
    SmallVector<Value> owned;
    Operation *current = nullptr;
    /// What the current op goes on reading after it has taken its operands.
    DenseSet<Value> borrowed;
  };
  Scope *scope = nullptr;
  /// Whether the current op is the last to use a tensor that its block owns.
  bool diesHere(Value origin) const;
  bool isCounted(Value origin) const { return stored.at(origin).plannedBytes < 0; }
  /// Releases what the current op was the last to use, and what nothing uses.
  void releaseDead();

  Emitter &e;
  const Target &target;
  /// What stands for each value that is no tensor.
  IRMapping scalars;

private:
  struct Stored {
    Value buffer, scalar;
    Exprs sizes;
    int64_t plannedBytes = -1;
  };

  Value bufferOfConstant(ElementsAttr contents);
  Value newTensor(Value tensor);

  SymbolTable &symbols;
  DenseMap<Value, Stored> stored;
  DenseMap<Attribute, memref::GlobalOp> globals;
  int64_t plannedBytes = 0;
};

/// Whether it is an output of a dispatch or a launch that gives only a shape, and no contents.
bool isFreshDestination(OpOperand &use);

/// Lowers an op that the runtime carries out: one of its functions, or on a variable, a stack or
/// blocks. Gives false for any other.
bool lowerRuntimeOp(Operation *op, BufferTable &buffers);

} // namespace piton::kernel
