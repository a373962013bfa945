#ifndef PITON_CODEGEN_PASSES_TD
#define PITON_CODEGEN_PASSES_TD

include "mlir/Pass/PassBase.td"

class Piton_Pass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::piton::PitonDialect"];
}

def SetTargetPass : Piton_Pass<"piton-set-target"> {
  let summary = "Records the CPU that later passes generate code for";
  let description = [{
    A module keeps the first target that it is given. Without one, passes use the host, which is
    recorded as its CPU's name and the features in which it differs from that.
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", "", "An LLVM CPU name; by default the host, or the baseline of a triple">,
    Option<"triple", "triple", "std::string", "", "An x86-64 or AArch64 Linux; by default this one">,
  ];
}

def SimplifyPass : Piton_Pass<"piton-simplify"> {
  let summary = "Folds, and applies the canonicalization patterns that are known to be right";
  let description = [{
    The pipeline runs it in place of `--canonicalize`, some of whose patterns change results in
    MLIR 22: they drop a narrowing cast, round two casts once, skip a loop that spans half its type,
    and forward the wrong value from an `scf.while`. Upstream patterns run only if they are on this
    pass's list.
  }];
}

def ForwardRegistersPass : Piton_Pass<"piton-forward-registers"> {
  let summary = "Replaces reads of the mask register and the atomic mode by their known values";
  let description = [{
    Values are followed through loops and branches that do not change them. A register that is no
    longer read is no longer written.
  }];
}

def SimplifyGuardsPass : Piton_Pass<"piton-simplify-guards"> {
  let summary = "Removes guards that must hold, and moves the others out of their loops";
  let description = [{
    A guard goes if integer ranges prove it, or if an earlier guard has the same condition. If no
    guard in a loop nest depends on memory, and the nest prints nothing, then a copy of the nest
    with nothing but the guards runs first. The first fault is the same either way.
  }];
}

def ForwardCopiesPass : Piton_Pass<"piton-forward-copies"> {
  let summary = "Makes readers of a copy read its source";
  let description = [{
    The copy must cover all that is read, and neither side may be written in between.
  }];
  let options = [Option<"remarks", "remarks", "bool", "false", "Say which copies are bypassed">];
}

def FuseLanesPass : Piton_Pass<"piton-fuse-lanes"> {
  let summary = "Fuses loops over the same lanes, and keeps their values in registers";
  let description = [{
    A loop moves down into a later one of the same count if, wherever the two share bytes that one
    of them writes, each lane meets only itself. A read of what the same lane wrote then takes that
    value. The earlier loop may also have more lanes, if nothing reads them.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false", "Say which ops are fused, and why others are not">
  ];
}

def RemoveDeadWritesPass : Piton_Pass<"piton-remove-dead-writes"> {
  let summary = "Removes writes to local buffers that nothing reads, and then the buffers";
}

def PollForStopPass : Piton_Pass<"piton-poll-for-stop"> {
  let summary = "Makes long loops and recursion end with a fault once the host asks for that";
  let description = [{
    The C API and the Python package run it, so that Ctrl-C need not end their process.
  }];
}

def PlanMemoryPass : Piton_Pass<"piton-plan-memory"> {
  let summary = "Packs a function's buffers into one allocation";
  let description = [{
    Buffers of constant size get offsets in a frame, and share bytes where their uses do not
    overlap. The others are taken from the block's arena, and released at the end of their region.
    Scratch buffers stay on the stack, where those of one size are shared in the same way.
  }];
}

def TileLanesPass : Piton_Pass<"piton-tile-lanes"> {
  let summary = "Splits loops with masks or strides into repeats";
  let description = [{
    Repeat strides become offsets in an `scf.for`, around a loop over the lanes of one repeat.
  }];
}

def VectorizeLanesPass : Piton_Pass<"piton-vectorize-lanes"> {
  let summary = "Turns loops over lanes, and tile ops, into code on vector registers";
  let description = [{
    A loop gets an unrolled part, a part of single registers, and one masked tail. Masks become
    vector masks, or blends where the CPU cannot mask an access. Block strides become one access
    for each data block. Each tile op becomes code on whole registers. Products and transposes are
    emitted once for each shape, as functions.
  }];
  let options = [Option<"scalar", "scalar", "bool", "false", "Run one lane at a time instead">];
}

def ExpandMathPass : Piton_Pass<"piton-expand-math"> {
  let summary = "Expands maths functions and 16-bit floats into inline code";
  let description = [{
    Arithmetic on f16 and bf16 is done in f32, and rounded after each op. Functions such as
    `math.exp` become polynomials, and so do conversions and roundings that the CPU lacks.
    Up to four neighbouring ops of one kind are expanded in step, so that the CPU overlaps them.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::piton::PitonDialect"];
}

def OutlineTasksPass : Piton_Pass<"piton-outline-tasks"> {
  let summary = "Moves the regions that threads run into functions, and has the runtime call them";
  let description = [{
    The values that a `piton.parallel` or a `piton.launch` uses reach its function through a buffer.
  }];
}

def SplitFunctionsPass : Piton_Pass<"piton-split-functions"> {
  let summary = "Moves stretches of very long functions into functions of their own";
  let description = [{
    LLVM's time grows faster than the length of a function, so this keeps compile time in proportion
    to the program. It does nothing until `--piton-plan-memory` has run.
  }];
  let options = [Option<"pieceSize", "piece-size", "int64_t", "1000", "The ops in each new function">];
}

#endif // PITON_CODEGEN_PASSES_TD
