// The globals that hold constant tensors, and what the first call computes from them.
//
// A user's globals are never constant or uninitialized by this stage, so these stand apart.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton::kernel {

memref::GlobalOp createConstant(Emitter &e, SymbolTable &symbols, ElementsAttr contents);
memref::GlobalOp createRoom(Emitter &e, SymbolTable &symbols, StringRef name, int64_t bytes);
/// An `i64` that starts as 0.
memref::GlobalOp createFlag(Emitter &e, SymbolTable &symbols);

Value addressOf(Emitter &e, memref::GlobalOp global);
/// The constant or the room that a buffer is, or null.
memref::GlobalOp fixedGlobalAt(Value buffer, SymbolTable &symbols);
int64_t bytesIn(memref::GlobalOp global);

} // namespace piton::kernel
