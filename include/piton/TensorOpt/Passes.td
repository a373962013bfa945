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
    size that its tensor was made with. A slice that is inserted into a splat becomes `piton.pad`.
  }];
  let options = [Remarks<"Say which ops are split or given another input, and why">];
}

def ChooseLayoutsPass : TensorPass<"piton-choose-layouts"> {
  let summary = "Puts the channels of convolutions last, and keeps them there from layer to layer";
  let description = [{
    A convolution with constant filters gives its result with the channels last, followed by a
    transpose. Each op that reads such a transpose takes it over, and passes it on if its own result
    is an image too. An element-wise op between a transpose and a product moves ahead of the
    transpose, which the product then reads through.
  }];
  let options = [Remarks<"Say which convolutions change their layout">];
}

def FormProductsPass : TensorPass<"piton-form-products"> {
  let summary = "Writes convolutions and other sums of products as products of matrices";
  let description = [{
    A convolution with its channels last reads its windows in place, and any other has them copied.
    One with constant 3x3 filters of f32 and a stride of 1 takes Winograd's way, where that saves
    time. A product of small integers or of bf16 is done on words of several numbers, if the target
    has an instruction for that.
  }];
  let options = [Remarks<"Say what each sum of products becomes">];
}

def InlineCopiesPass : TensorPass<"piton-inline-copies"> {
  let summary = "Has the one reader of a padded or concatenated tensor read its pieces instead";
  let description = [{
    The copies become a `linalg.generic` that chooses a piece by its index, and so can be fused.
  }];
}

def FormKernelsPass : TensorPass<"piton-form-kernels"> {
  let summary = "Fuses ops into kernels, and shares the kernels that are equal";
  let description = [{
    Each group of ops becomes a `piton.kernel` and a `piton.dispatch`. A fused kernel computes its
    intermediate values where they are read, through views and reshapes, and keeps a row in cache
    from one reduction to the next. Work on large constants alone gets kernels of its own, which run
    `once`. Kernels are equal if they differ only in their locations. An op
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

def JoinKernelsPass : TensorPass<"piton-join-kernels"> {
  let summary = "Makes several kernels the stages of one";
  let description = [{
    In a `chain`, each stage reads only the rows that the one before has just given, so the tensors
    between them are never stored whole. Attention is one: a product, a softmax and a product. So is
    a scan or a scatter with its reader. Products with the same left factor run `together`.
  }];
  let options = [Remarks<"Say which kernels are joined, and why">];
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
