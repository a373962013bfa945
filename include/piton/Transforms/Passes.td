#ifndef PITON_TRANSFORMS_PASSES_TD
#define PITON_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def GuardProgramPass : Pass<"piton-guard-program", "::mlir::ModuleOp"> {
  let summary = "Refuses unsupported upstream ops and types, and guards the others";
  let description = [{
    Division by zero, shifts that are too long, floats that do not fit an integer, loop steps below
    1, accesses out of bounds and runaway recursion become errors at their line, and `scf.while`
    heeds a request to stop. A memref that outlives its region is freed at the end of the first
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
