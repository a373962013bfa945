// Translates a flattened kernel from LLVM IR to a function of `lt`, `scf` and `arith` ops.
#pragma once

#include "../ParsedSource.h"
#include "Provenance.h"
#include "piton/Dialect/LT/IR/LTDialect.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace piton::ascendc {

/// A loop that leaves only from its header, once a counter with a fixed step reaches a fixed bound.
struct CountedLoop {
  llvm::PHINode *counter;
  /// The counter is extended to the bound's type, if that is wider.
  llvm::Value *bound, *step;
  bool isUnsigned, isInclusive;
  /// If so, how; and whether the counter may wrap round before it reaches the bound.
  bool extendsWithSign, mayWrap;
};

/// By their headers. It moves what their bounds and steps need out of the loops.
DenseMap<llvm::BasicBlock *, CountedLoop> findCountedLoops(llvm::Function &kernel);

/// Lifts the branches of a function to `scf` ops. `placeholder` gives a value that is never used.
LogicalResult structureControlFlow(func::FuncOp function, function_ref<Value(Type)> placeholder);

struct RecordedClause {
  struct Argument {
    /// An `i64`: the argument itself, or which of several keywords it is.
    Value number;
    SmallVector<StringRef, 1> keywords = {};
  };

  StringRef name;
  SmallVector<Argument> arguments = {};
};

class Translator {
public:
  /// The function is added to the module of `symbols`.
  Translator(const Kernel &kernel, const BufferNames &bufferNames, llvm::Function &flat,
             SymbolTable &symbols);
  LogicalResult run();

private:
  // Translator.cpp: functions, blocks and loops.
  using Blocks = DenseMap<llvm::BasicBlock *, Block *>;
  void createFunction();
  /// The blocks of a counted loop's body, or with null those of the function.
  void translateRegion(llvm::Loop *scope, Block *entry, Blocks blocks);
  void translateInstructions(llvm::BasicBlock &block);
  void translateBranch(llvm::BasicBlock &block, const Blocks &blocks);
  void translateCountedLoop(llvm::Loop &loop, const CountedLoop &counted, const Blocks &blocks);
  scf::ForOp createLoop(const CountedLoop &counted, Value start, ValueRange carried);
  llvm::Loop *countedLoopAround(llvm::Loop *loop) const;
  SmallVector<Value> valuesOnEdge(llvm::BasicBlock *from, llvm::BasicBlock *to);
  /// Whether a block runs in any launch that gives its loops something to do.
  bool isUnconditional(llvm::BasicBlock *block) const;
  void moveTo(const llvm::Instruction &instruction);
  /// Reports an error at the current line. The translation then ends with that instruction.
  Value refuse(const Twine &message, Type type = {});

  // Scalars.cpp
  Type typeOf(llvm::Value *value);
  Value valueOf(llvm::Value *value);
  /// A value in the form that a phi or a select of it has.
  Value valueFor(llvm::Value *value, llvm::Value *merged);
  Value translateConstant(llvm::Constant &constant);
  Value translateInstruction(llvm::Instruction &instruction);
  Value translateCast(llvm::Operator &cast);
  Value translateLibraryCall(llvm::CallInst &call);
  Value convertSaturating(Value real, Type integer, bool isSigned);
  Value classify(Value real, unsigned classes);
  /// A count or an offset as an `i64`. With `isLowHalf`, the number is on its way to 32 bits.
  Value widen(llvm::Value *number, bool isLowHalf = false, int depth = 0);
  Value integer(int64_t number, Type type = {});
  Value resize(Value number, Type type, bool isSigned);
  Value toIndex(Value word) { return b.createOrFold<arith::IndexCastOp>(b.getIndexType(), word); }
  Value compare(arith::CmpIPredicate predicate, Value first, Value second) {
    return b.createOrFold<arith::CmpIOp>(predicate, first, second);
  }

  // Pointers.cpp. A pointer's value is its offset if its object is known, and else its address.
  Value translateStep(llvm::GEPOperator &step);
  Value comparePointers(arith::CmpIPredicate predicate, llvm::Value *first, llvm::Value *second);
  Value addressOf(llvm::Value *pointer);
  Value startOf(llvm::Value *object);
  Value pointerFrom(Value address, llvm::Value *pointer);
  /// A memref or tensor of bytes.
  Value memoryOf(llvm::Value *object);
  /// The memref that a pointer leads to, the offset in it, and whether there is such a memref.
  std::array<Value, 3> locateGlobal(llvm::Value *pointer, Value moved, bool isWritten = false);
  Value localBufferAt(Value address);
  /// Loads a value of this type, or stores one, so many bytes after a pointer.
  Value access(llvm::Value *pointer, Value moved, Type type, Value stored = {});
  Value accessBytes(Value bytes, Value offset, Type type, Value stored);
  void translateBlockAccess(llvm::MemIntrinsic &block);

  // Ops.cpp
  Value translateRecorded(llvm::CallInst &call);
  Value translateView(llvm::CallInst &call);
  Value translateOp(llvm::CallInst &call, StringRef name);
  Value chooseKeywords(OperationState &state, SmallVector<RecordedClause> &clauses, bool isSure);
  Operation *createOp(const OperationState &state, ArrayRef<RecordedClause> clauses,
                      bool usesLiterals);
  /// For the few ops that the front end makes itself.
  Value createOp(StringRef name, ValueRange operands, Type result, StringRef clause, Value number);
  Value viewOf(Value bytes, Value offset, Type element);
  Value reinterpret(Value view, Type type);
  /// `opName` is that of the op that needs it, if any does.
  Value handleOf(llvm::Value *handle, StringRef opName = "");
  Type tensorTypeOf(llvm::Value *handle);
  /// Stands for a value that is never used, or a tensor or queue that has no buffer.
  Value placeholder(Type type);
  void require(Value holds, StringRef faultClass, StringRef message, ValueRange values = {});

  // Printing.cpp
  void translatePrintf(llvm::CallInst &call);

  const Kernel &kernel;
  const BufferNames &bufferNames;
  llvm::Function &flat;
  SymbolTable &symbols;
  ImplicitLocOpBuilder b;
  func::FuncOp function;
  bool hasFailed = false;

  DenseMap<llvm::BasicBlock *, CountedLoop> countedLoops;
  llvm::DominatorTree dominance;
  llvm::PostDominatorTree postDominance;
  llvm::LoopInfo loops;
  std::vector<llvm::BasicBlock *> order;
  Provenance provenance;

  DenseMap<llvm::Value *, Value> values, memories;
  DenseMap<llvm::Value *, int64_t> objectNumbers;
  DenseMap<Type, Value> placeholders;
  /// By their block, bytes, offset and element type.
  DenseMap<std::tuple<Block *, Value, Value, Type>, Value> views;
  DenseMap<const llvm::DILocation *, LocationAttr> locations;
};

} // namespace piton::ascendc
