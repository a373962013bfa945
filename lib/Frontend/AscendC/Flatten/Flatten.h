// Turns a kernel, and all that it calls, into one LLVM function of scalar code round recorded ops.
//
// LLVM's usual pipeline would merge the ops of two branches, lines and all, and build on what C++
// leaves undefined. So only a few of its passes run here.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace piton::ascendc {

/// The parameters that need care, by position.
struct KernelSignature {
  /// With their bytes. Such a parameter points to the host's array.
  llvm::SmallVector<std::pair<unsigned, uint64_t>> structsByValue;
  std::optional<unsigned> workspace;
};

class Flattener {
public:
  explicit Flattener(llvm::Module &module);

  /// Gives a copy that calls no function, and keeps no handle in memory.
  llvm::Function &flatten(llvm::Function &kernel, const KernelSignature &signature);

private:
  void inlineCallees(llvm::Function &function);

  llvm::DenseSet<llvm::Function *> underWay, finished;
  /// The call that took the code over its limit, which ends all work.
  llvm::CallBase *oversized = nullptr;
};

// Checks.cpp
/// Turns clang's checks into `lt.require`, and defines what is still undefined.
void defineBehaviour(llvm::Function &function);

// Globals.cpp
/// All that a function refers to, through other functions and initializers too.
llvm::SetVector<llvm::GlobalValue *> globalsUsedBy(llvm::Function &function);
void foldUnchangedGlobals(llvm::Module &module);
/// Makes a kernel start with the constructors of the globals that it uses.
void callInitializers(llvm::Function &kernel);
/// Gives each block its own copy of the variables that a kernel uses. With `withTables`, also of
/// constants that hold pointers, which plain bytes cannot.
void localizeGlobals(llvm::Function &kernel, bool withTables);

// Recursion.cpp
/// Replaces a function's calls of itself by jumps, with a stack of its own.
void removeRecursion(llvm::Function &function);

// Promote.cpp
/// A function's variables of constant size.
llvm::SmallVector<llvm::AllocaInst *> variablesOf(llvm::Function &function);
/// Moves variables from memory to registers, as far as can be.
void promoteVariables(llvm::Function &function);
/// The rest of the way to what the translator takes.
void finishKernel(llvm::Function &kernel);

// OddWidths.cpp
/// Leaves no integer of under 64 bits but those of 1, 8, 16 and 32.
void widenOddIntegers(llvm::Function &function);

// Aggregates.cpp
/// How a variable's memory is used.
struct VariableUses {
  struct Access {
    llvm::Instruction *instruction;
    /// The sum of the constant offsets that lead to it, and its width if that is known.
    int64_t offset;
    std::optional<uint64_t> bytes;
    /// What the other offsets are multiples of, or 0 if there are none.
    uint64_t stride;
  };

  explicit VariableUses(llvm::AllocaInst &variable);

  llvm::SmallVector<Access> accesses;
  bool isStored = false, hasOtherUses = false;
};

/// Gives each field of a struct a variable of its own, so that an array that must stay in memory
/// keeps no other field there. Gives whether it did.
bool splitIntoFields(llvm::AllocaInst &variable);
/// Does the same for structs that are values, as pointers to member functions are.
void splitStructValues(llvm::Function &function);

// Arrays.cpp
/// Replaces run-time indices into a short array by a choice among its elements.
bool spellOutIndices(llvm::AllocaInst &variable);
/// Does the same for each handle that is still in memory, by comparing addresses.
void moveHandlesToRegisters(llvm::Function &function);

} // namespace piton::ascendc
