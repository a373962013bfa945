#ifndef PITON_INTERFACES_TD
#define PITON_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Piton_MemoryAccess : OpInterface<"MemoryAccess"> {
  let cppNamespace = "::piton";
  let description = "Reads or writes a buffer, from a byte offset on.";
  let methods = [
    InterfaceMethod<"", "::mlir::OpOperand &", "getBufferMutable">,
    InterfaceMethod<"", "::mlir::OpOperand &", "getOffsetMutable">,
    InterfaceMethod<"", "bool", "isWrite", (ins), [{ return $_op->getNumResults() == 0; }]>,
    InterfaceMethod<"", "bool", "getPadded">,
    InterfaceMethod<"", "void", "setPadded", (ins "bool":$padded)>,
  ];
  let extraClassDeclaration = [{
    ::mlir::Value getBuffer() { return getBufferMutable().get(); }
    ::mlir::Value getOffset() { return getOffsetMutable().get(); }
  }];
}

def Piton_LaneAccess : OpInterface<"LaneAccess", [Piton_MemoryAccess]> {
  let cppNamespace = "::piton";
  let description = "Reads or writes one element for each lane of a `piton.lanes` loop.";
  let methods = [
    InterfaceMethod<"What is read or written.", "::mlir::Value", "getValue">,
    InterfaceMethod<"", "::mlir::Operation::operand_range", "getStrides">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getStridesMutable">,
    InterfaceMethod<"Null if every lane is active.", "::mlir::Value", "getMask">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getMaskMutable">,
  ];
  let extraClassDeclaration = [{
    unsigned getLaneBits() { return getValue().getType().getIntOrFloatBitWidth(); }
  }];
}

def Piton_SizedResults : OpInterface<"SizedResults"> {
  let cppNamespace = "::piton";
  let description = "Has an operand for each `?` in the shapes of its results, in their order.";
  let methods = [InterfaceMethod<"", "::mlir::Operation::operand_range", "getSizes">];
  let verify = "return ::piton::verifyResultSizes($_op);";
}

#endif // PITON_INTERFACES_TD
