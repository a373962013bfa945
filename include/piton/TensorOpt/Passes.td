#ifndef PITON_TENSOR_OPT_PASSES_TD
#define PITON_TENSOR_OPT_PASSES_TD

include "mlir/Pass/PassBase.td"

class TensorPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::linalg::LinalgDialect", "::piton::PitonDialect"];
}

class Remarks<string text> : Option<"remarks", "remarks", "bool", "false", text>;

def PrepareLinalgPass : TensorPass<"piton-prepare-linalg"> {
  let summary = "Brings `linalg` and `tensor` ops into the few forms that kernels are made of";
  let description = [{
    Named ops become `linalg.generic`, and reshapes and casts `piton.reshape`. An op that reads its
    `outs` takes them as an input instead, and a reduction starts from its identity. A splat, or a
    tensor of one element that is in memory anyway, becomes a scalar. A `tensor.dim` becomes the
    size that its tensor was made with.
  }];
  let options = [Remarks<"Say which ops are split or given another input, and why">];
}

def FormKernelsPass : TensorPass<"piton-form-kernels"> {
  let summary = "Fuses ops into kernels, and shares the kernels that are equal";
  let description = [{
    Each group of ops becomes a `piton.kernel` and a `piton.dispatch`. A fused kernel computes its
    intermediate values where they are read, through views and reshapes, and keeps a row in cache
    from one reduction to the next. Kernels are equal if they differ only in their locations. An op
    whose form the pass does not know is an error.
  }];
  let options = [
    Option<"plain", "plain", "bool", "false", "Make each op a kernel of its own">,
    Remarks<"Say which ops each kernel computes, and why others end one">,
  ];
}

def ChooseTilesPass : TensorPass<"piton-choose-tiles"> {
  let summary = "Gives each kernel a schedule";
  let description = [{
    The strategy follows from how the kernel walks memory, and the tile sizes from the target's
    caches and registers. A kernel that has a schedule keeps it.
  }];
  let options = [
    Option<"plain", "plain", "bool", "false", "Run the loops as they are written, on one thread">,
    Remarks<"Say why each kernel gets its schedule">,
  ];
}

def AssignBuffersPass : TensorPass<"piton-assign-buffers"> {
  let summary = "Gives tensors their buffers, and releases each after its last use";
  let description = [{
    A tensor of static size that stays in its function gets a `piton.alloc`, which
    `--piton-plan-memory` places. The runtime counts the references to any other. An update works in
    place if nothing else sees the old contents. On a function's edge, a tensor becomes a memref.
  }];
  let options = [Remarks<"Say where each result of a kernel is stored, and why">];
}

#endif // PITON_TENSOR_OPT_PASSES_TD
