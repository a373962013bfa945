// Where the tensors of a function lie, and who frees them.
#pragma once

#include "Kernel.h"
#include "piton/Codegen/Target.h"

#include "mlir/IR/IRMapping.h"

namespace piton::nd {

/// A tensor of static size that stays in its function is planned like any buffer. Any other is
/// counted by the runtime, and a block releases the ones that it owns after their last use.
class Storage {
public:
  Storage(Emitter &e, SymbolTable &functions, const Target &target, bool plain)
      : e(e), target(target), plain(plain), functions(functions) {}

  Expr evaluate(const Polynomial &number);
  Exprs sizesOf(Value tensor);
  Expr bytesOf(Value tensor);
  Address addressOf(Value tensor);
  /// The only element.
  Expr scalarOf(Value tensor);

  Address allocate(Value tensor);
  /// Gives `result` the memory of `base`, which is copied if anything else may see it.
  Address takeOver(Value result, Value base);
  /// A counted reference, which the current op passes on.
  Value share(Value tensor);
  /// `sizes` are needed only where the tensor's maker does not state them.
  void define(Value tensor, Value buffer, bool isOwned, ArrayRef<Expr> sizes = {});
  void defineScalar(Value tensor, const Expr &element);
  Value retain(Value buffer);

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

  /// Calls a function that is built once for the whole module.
  void callRoutine(const Twine &name, ArrayRef<Expr> arguments,
                   function_ref<void(ArrayRef<Expr>)> build);
  Expr pointer(const Address &at) { return e.make<AdvanceOp>(at.buffer, e.value(at.offset)); }
  /// Memory for the rest of the block, which nothing keeps.
  Address temporary(const Expr &bytes);
  /// `Emitter::parallel`, but on one thread at -O0.
  void parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body);
  void forEachItem(const Expr &count, const Expr &work, function_ref<void(Expr)> body);
  int64_t lanesOf(Type element) const;

  Emitter &e;
  const Target &target;
  const bool plain;
  Symbols symbols;
  IRMapping scalars;

private:
  struct Stored {
    Value buffer, scalar;
    Exprs sizes;
    int64_t plannedBytes = -1;
  };

  bool escapes(Value tensor) const;
  Value addressOfConstant(DenseElementsAttr contents);
  Value newTensor(Value tensor);

  SymbolTable &functions;
  DenseMap<Value, Stored> stored;
  DenseMap<Attribute, memref::GlobalOp> globals;
  llvm::StringMap<func::FuncOp> routines;
  int64_t plannedBytes = 0;
};

/// An `i1` takes a byte.
Type memoryType(Type element);
int64_t bytesOf(Type element);
Expr fromMemory(const Expr &loaded, Type element);
Expr toMemory(const Expr &value);
/// As `Emitter::combine`, but either zero may win a tie, which is cheaper.
Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b);

void emitKernel(Kernel &kernel, Storage &storage);
/// The core ops that work in place or in order.
void emitLoops(CoreCumsumOp op, Storage &storage);
void emitLoops(CoreScatterOp op, Storage &storage);
void emitLoops(CoreNonzeroOp op, Storage &storage);
void emitLoops(CorePoolOp op, Storage &storage);
/// The core ops that the runtime carries out.
void emitRuntimeOp(CoreOp op, Storage &storage);

} // namespace piton::nd
