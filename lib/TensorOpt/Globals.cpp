// The globals that hold constant tensors, and what the first call computes from them.

#include "piton/TensorOpt/Globals.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

static memref::GlobalOp createGlobal(Emitter &e, SymbolTable &symbols, StringRef name,
                                     MemRefType type, Attribute contents, bool isConstant) {
  OpBuilder detached(e.getContext());
  auto global =
      memref::GlobalOp::create(detached, e.getLoc(), name, e.getStringAttr("private"), type,
                               contents, isConstant, e.getI64IntegerAttr(abi::kBufferAlignment));
  symbols.insert(global);
  return global;
}

memref::GlobalOp createConstant(Emitter &e, SymbolTable &symbols, ElementsAttr contents) {
  return createGlobal(e, symbols, "constant",
                      MemRefType::get(contents.getNumElements(), contents.getElementType()),
                      contents, true);
}

memref::GlobalOp createRoom(Emitter &e, SymbolTable &symbols, StringRef name, int64_t bytes) {
  return createGlobal(e, symbols, name, MemRefType::get(bytes, e.getI8Type()), e.getUnitAttr(),
                      false);
}

memref::GlobalOp createFlag(Emitter &e, SymbolTable &symbols) {
  return createGlobal(e, symbols, "done", MemRefType::get(1, e.getI64Type()), e.getI64TensorAttr(0),
                      false);
}

Value addressOf(Emitter &e, memref::GlobalOp global) {
  return AddressOp::create(e,
                           memref::GetGlobalOp::create(e, global.getType(), global.getSymName()));
}

memref::GlobalOp fixedGlobalAt(Value buffer, SymbolTable &symbols) {
  auto address = buffer.getDefiningOp<AddressOp>();
  auto named = address ? address.getMemref().getDefiningOp<memref::GetGlobalOp>() : nullptr;
  auto global = named ? symbols.lookup<memref::GlobalOp>(named.getName()) : nullptr;
  return global && (global.getConstant() || global.isUninitialized()) ? global : nullptr;
}

int64_t bytesIn(memref::GlobalOp global) {
  return global.getType().getNumElements() * bytesOf(global.getType().getElementType());
}

} // namespace piton::kernel
