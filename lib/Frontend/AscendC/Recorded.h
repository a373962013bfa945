// The calls of `piton_detail::op` in a kernel's LLVM IR; see ascendc/piton/recording.h.
//
// Most name an `lt` op. These names are the front end's own:
//
//   view(handle, offset, element), view(pointer, element)   an operand of the next op
//   pointer(handle)       the first byte of a local buffer, as a pointer
//   tensor_at(address)    the local buffer from such a pointer's integer value on
//   workspace()           the kernel's parameter of that name, or null
//   printf(format, ...)   as in C
//   refuse(message)       an error, unless the code turns out to be dead
//   pin(variable)         keeps a variable in memory through one run of SROA
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace piton::ascendc {

/// Those of recording.h. A queue's is `FirstQueue` plus its position.
enum AddressSpace : unsigned { Data, TensorHandle, LocalView, GlobalView, FirstQueue };

/// Whether a type is that of a tensor's or a queue's handle, which only registers can hold.
bool isHandle(llvm::Type *type);
bool holdsHandles(llvm::Type *type);

/// Marks the functions that stand for ops.
void markAsRecording(llvm::Function &function);
bool isRecorded(const llvm::Value *value);
/// The name that such a call gives, or an empty string for any other value.
llvm::StringRef recordedName(const llvm::Value *value);
/// The string literal that a value points to.
std::optional<llvm::StringRef> textOf(const llvm::Value *value);

/// Adds such a call. Its arguments are the values that follow its name.
llvm::CallInst *record(llvm::IRBuilderBase &builder, llvm::StringRef name,
                       llvm::ArrayRef<llvm::Value *> arguments);
/// Adds an `lt.require`.
void require(llvm::IRBuilderBase &builder, llvm::Value *holds, llvm::StringRef faultClass,
             llvm::StringRef message, llvm::ArrayRef<llvm::Value *> values = {});
/// Adds an error, which is given unless its code turns out to be dead.
void refuse(llvm::IRBuilderBase &builder, const llvm::Twine &message);
/// Replaces an instruction that Piton cannot run by the reason.
void refuse(llvm::Instruction &instruction, const llvm::Twine &message);
/// Erases an instruction that is never completed. Its users get zero.
void eraseForZero(llvm::Instruction &instruction);

} // namespace piton::ascendc
