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
    Option<"clip", "clip", "bool", "false",
           "Leave out what a copy or a write has past the end of global memory, with no fault">,
  ];
  let dependentDialects = ["::piton::PitonDialect"];
}

def DecomposeNDPass : Pass<"nd-decompose", "::mlir::ModuleOp"> {
  let summary = "Rewrites `nd` ops into the core, and differentiates tapes";
  let description = [{
    Each op becomes guards, element-wise ops on operands of one shape, `nd.core` ops, the `piton`
    dialect's ops on tensors, and `scf` branches and loops. Static sizes propagate, and arithmetic on
    shapes folds. Complex, ragged and sparse tensors become their real, dense parts. An `nd.gradient`
    becomes the ops that compute it. A loop that makes strings gets calls that free those which it
    does not keep.
  }];
  let options = [
    Option<"shortAxes", "short-axes", "bool", "false", "Find the index of a maximum in `i32`, and fault on a longer axis">,
  ];
  let dependentDialects = ["::piton::nd::NdDialect"];
}

def ConvertNDToLinalgPass : Pass<"convert-nd-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lowers what is left of `nd` to `linalg` and `tensor`";
  let description = [{
    Element-wise ops, views, gathers and reductions become `linalg.generic`, matrix products
    `linalg.contract`, updates `tensor.insert_slice` or `piton.add_slice`, and ops on rank-0 tensors
    scalar arithmetic. Integers lose their signedness. No `nd` op is left.
  }];
  let dependentDialects = ["::mlir::linalg::LinalgDialect", "::piton::PitonDialect"];
}

def TileKernelsPass : Pass<"piton-tile-kernels", "::mlir::ModuleOp"> {
  let summary = "Turns kernels into loops over tiles, as their schedules say";
  let description = [{
    A kernel becomes a `piton.parallel` over its tiles, with `scf.for`, loops over lanes and tile ops
    inside, and no vector type. One that is dispatched more than once becomes a function, unless it
    is tiny. A schedule whose strategy does not suit its kernel is an error.

    The first call of the program packs each constant right factor of a product, and runs the
    dispatches that are marked `once`. It gives back the memory of the constants that only those read.
  }];
  let dependentDialects = ["::piton::PitonDialect"];
}

def ConvertPitonToLLVMPass : Pass<"convert-piton-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers vectorized code to the LLVM dialect, and wraps the entry points";
  let description = [{
    Every function gains the block's state as its first argument. A guard becomes a branch to a call
    of the runtime that does not return. Each public function whose arguments and results are
    scalars, memrefs or dense tensors gets a wrapper, which records its signature.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::cf::ControlFlowDialect", "::piton::PitonDialect"
  ];
}

#endif // PITON_CONVERSION_PASSES_TD
