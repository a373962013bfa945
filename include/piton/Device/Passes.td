#ifndef PITON_DEVICE_PASSES_TD
#define PITON_DEVICE_PASSES_TD

include "mlir/Pass/PassBase.td"

class DevicePass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::piton::lt::LtDialect", "::mlir::arith::ArithDialect",
                           "::mlir::func::FuncDialect", "::mlir::math::MathDialect", "::mlir::scf::SCFDialect"];
}

defvar Blocks = Option<"blocks", "blocks", "int64_t", "8", "The number of blocks that share a kernel">;

def AdmitTensorsPass : DevicePass<"lt-admit-tensors"> {
  let summary = "Refuses the ops on tensors that have no `lt` kernel, and rewrites others so that they do";
  let description = [{
    It runs after `--piton-prepare-linalg`. Functions that the device lacks, such as `asinh`, become
    formulas. The border of a padded tensor becomes slices that are filled. Scalar arithmetic on the
    elements of tensors moves into the ops that use it, so that it ends up in kernels. An op that only
    widens floats is marked `widens_factor`, so that it fuses into matrix products too.
  }];
}

def ChooseLocalTilesPass : DevicePass<"lt-choose-tiles"> {
  let summary = "Chooses tiles that fit the Unified Buffer";
  let description = [{
    Each fused kernel gets `local_tiles`, a list of tiles with their `rows`, `columns` and `depth`.
    The first that applies is used. One with `whole_rows` applies only if it is at least as wide as
    the rows turn out to be, and then keeps them in local memory from one sweep to the next. The pass
    measures a tile by writing the kernel for it. A fused kernel that has tiles keeps them.
  }];
  let options = [
    Blocks,
    Option<"localBytes", "local-bytes", "int64_t", "196608", "The size of the Unified Buffer">,
  ];
}

def PlaceCopiesPass : DevicePass<"lt-place-copies"> {
  let summary = "Turns fused kernels into loops over tiles, with their queues and copies";
  let description = [{
    A fused kernel becomes a function of memrefs, and its dispatch an `nd.launch`. Blocks take the
    tiles in turn. What is the same for all rows is copied in once. The arithmetic is left as
    `piton.local_map` and `piton.local_fold`.
  }];
  let options = [Blocks];
  let dependentDialects = ["::piton::lt::LtDialect", "::piton::nd::NdDialect",
                           "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}

def ChooseOpsPass : DevicePass<"lt-choose-ops"> {
  let summary = "Chooses the vector ops, masks, repeats and strides for the work on each tile";
  let description = [{
    It replaces `piton.local_map` and `piton.local_fold`. Short rows are taken many at a time, with a
    repeat for each. Long ones are taken in turn, with a count. `bf16` goes through `f32`. What the
    vector pipe cannot do, such as dividing integers, becomes a scalar loop.
  }];
}

def ExpandForDevicePass : DevicePass<"lt-expand-for-device"> {
  let summary = "Writes out what Ascend C does not have in what it does";
  let description = [{
    Calls are inlined. `lt.softmax`, `lt.matmul` and `lt.top_k` become loops of other ops, and a
    reduction whose work tensor may be too small for the device gets one of its own. An op with a mask
    of its own first leaves counter mode, if the kernel ever enters it. In a kernel from Python or
    C++, `f64` scalars become `f32`, with a warning if that may change a result.
  }];
}

def PlaceBuffersPass : DevicePass<"lt-place-buffers"> {
  let summary = "Moves buffers out of loops, and lets those that are never live together share memory";
  let description = [{
    The device never gives a buffer back, so none may be made in a loop. It is an error if a
    buffer's size changes in a loop and has no constant bound.
  }];
  let options = [
    Option<"shareAbove", "share-above", "int64_t", "0", "Share only in a kernel that needs more bytes">,
  ];
}

def InsertSyncPass : DevicePass<"lt-insert-sync"> {
  let summary = "Adds the flags and barriers that the device needs";
  let description = [{
    Every `lt.alloc` gets `manual_sync`. Where two accesses to one buffer conflict and nothing orders
    them, a barrier or a pair of flags goes ahead of the later one. Queues are trusted to order their
    copies. A kernel then passes `--check --auto-sync=off`.
  }];
}

#endif // PITON_DEVICE_PASSES_TD
