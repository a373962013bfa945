#ifndef PITON_TRANSFORMS_PASSES_TD
#define PITON_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def LowerTosaPass : Pass<"piton-lower-tosa", "::mlir::ModuleOp"> {
  let summary = "Lowers tosa to linalg, tensor, scf and arith with upstream's patterns";
  let description = [{
    Unlike upstream's pipeline, it does not fold or merge the program's other ops, and the code that
    replaces an op keeps that op's name for messages.
  }];
  let dependentDialects = ["::mlir::index::IndexDialect", "::mlir::linalg::LinalgDialect",
                           "::mlir::scf::SCFDialect"];
}

def ExpandUpstreamPass : Pass<"piton-expand-upstream", "::mlir::ModuleOp"> {
  let summary = "Rewrites upstream's ops on tensors into the few that Piton guards";
  let description = [{
    Named `linalg` ops, `pack`, `pad`, `gather`, and `arith` and `math` ops on tensors become
    `linalg.generic` and slices. `linalg` ops on memrefs become loops. `affine` and `index` ops
    become `arith`, and tensors of `index` become tensors of `i64`. A module that has been guarded
    is left alone.
  }];
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect", "::mlir::linalg::LinalgDialect",
                           "::piton::PitonDialect", "::piton::nd::NdDialect"];
}

def GuardProgramPass : Pass<"piton-guard-program", "::mlir::ModuleOp"> {
  let summary = "Refuses unsupported upstream ops and types, and guards the others";
  let description = [{
    Division by zero, shifts that are too long, floats that do not fit an integer, loop steps below
    1, accesses out of bounds and runaway recursion become errors at their line, and `scf.while`
    heeds a request to stop. So do sizes of tensors that disagree, and their slices and indices.
    A memref that outlives its region is freed at the end of the first
    loop iteration or call that does not pass it on. The module is
    marked, and is trusted from then on.
  }];
  let dependentDialects = ["::piton::PitonDialect"];
}

def InlinePass : Pass<"piton-inline", "::mlir::ModuleOp"> {
  let summary = "Inlines calls that are not recursive, within a budget";
  let description = [{
    Unlike upstream's inliner, it folds and merges nothing. A tape must see every op on tensors, so
    the calls in one are always inlined, and it is an error if they cannot be. `--symbol-dce` removes
    the functions that are no longer called.
  }];
  let options = [
    Option<"scope", "scope", "::piton::InlineScope", "::piton::InlineScope::All", "Which calls: all, tensors (those that work on tensors) or tapes (only those in tapes)", [{
      ::llvm::cl::values(clEnumValN(::piton::InlineScope::All, "all", "any"),
                         clEnumValN(::piton::InlineScope::Tensors, "tensors", "those that work on tensors"),
                         clEnumValN(::piton::InlineScope::Tapes, "tapes", "only those in tapes"))}]>,
  ];
}

#endif // PITON_TRANSFORMS_PASSES_TD
