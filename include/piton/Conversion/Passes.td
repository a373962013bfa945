#ifndef PITON_CONVERSION_PASSES_TD
#define PITON_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLTToPitonPass : Pass<"convert-lt-to-piton", "::mlir::ModuleOp"> {
  let summary = "Lowers each `lt` op to its guards and to loops over lanes";
  let description = [{
    A tensor becomes a buffer, a byte offset, a length and a tag for the checker. Each op's
    description of itself gives its guards, the checker's call, and the addresses of its lanes. A
    full mask with dense strides becomes a count.
  }];
  let options = [
    Option<"plain", "plain", "bool", "false",
           "Follow the rules to the letter: read all of a repeat before writing any of it">,
    Option<"watch", "watch", "bool", "false", "Report every op to the checker">,
  ];
  let dependentDialects = ["::piton::PitonDialect"];
}

def ConvertPitonToLLVMPass : Pass<"convert-piton-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers vectorized code to the LLVM dialect, and wraps the entry points";
  let description = [{
    Every function gains the block's state as its first argument. A guard becomes a branch to a call
    of the runtime that does not return. Each public function whose arguments and results are
    scalars or memrefs gets a wrapper, which records its signature.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::cf::ControlFlowDialect", "::piton::PitonDialect"
  ];
}

#endif // PITON_CONVERSION_PASSES_TD
