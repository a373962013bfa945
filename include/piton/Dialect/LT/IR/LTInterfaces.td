#ifndef LT_INTERFACES_TD
#define LT_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Lt_KernelOpInterface : OpInterface<"KernelOp"> {
  let cppNamespace = "::piton::lt";
  let description = "Every `lt` op: it has clauses, and can say what it requires and touches.";
  let methods = [
    InterfaceMethod<"The clause lists that it takes, split by semicolons.", "::llvm::StringRef",
                    "getForms">,
    InterfaceMethod<"The element types that it takes, or nothing for all.", "::llvm::StringRef",
                    "getElementNames">,
    InterfaceMethod<"How the device differs, if `--check` is to warn of it.", "::llvm::StringRef",
                    "getDeviceNote">,
    InterfaceMethod<"", "::mlir::ArrayAttr", "getClauses", (ins), "", "return {};">,
    InterfaceMethod<"The run-time numbers of all clauses.", "::mlir::Operation::operand_range",
                    "getNumbers", (ins), "", "return $_op->getOperands().take_back(0);">,
    InterfaceMethod<"States its rules, and the bytes that it reads and writes.", "void",
                    "describe", (ins "::piton::lt::Footprint &":$footprint), "", "return;">,
  ];
  let verify = "return ::piton::lt::verifyKernelOp($_op);";
}

def Lt_LanewiseOpInterface : OpInterface<"LanewiseOp"> {
  let cppNamespace = "::piton::lt";
  let description = "Computes each lane of its destination from the same lane of its sources.";
  let methods = [
    InterfaceMethod<"", "::piton::Expr", "compute", (ins "const ::piton::lt::Lane &":$lane)>,
  ];
}

def Lt_ReductionOpInterface : OpInterface<"ReductionOp"> {
  let cppNamespace = "::piton::lt";
  let description = "Combines groups of lanes.";
  let methods = [InterfaceMethod<"", "::piton::lt::Reduction", "getReduction">];
}

#endif // LT_INTERFACES_TD
