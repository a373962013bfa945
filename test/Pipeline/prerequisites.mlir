// piton-opt adds the passes that those which are named need, each once, and ahead of them.
//
// DEFINE: %{list} = --mlir-print-ir-before-all -o /dev/null 2>&1 \
// DEFINE:   | sed -n '/lt-warn-capacity/d; s/.*IR Dump.*(\(.*\)).*/\1/p' | xargs
// RUN: piton-opt %s --convert-nd-to-linalg %{list} | FileCheck %s --match-full-lines
// RUN: piton-opt %s --piton-guard-program --nd-decompose --convert-nd-to-linalg %{list} \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: piton-lower-tosa piton-expand-upstream piton-guard-program piton-inline symbol-dce nd-decompose convert-nd-to-linalg
//
// A pass that is named keeps its options.
// RUN: piton-opt %s --convert-nd-to-linalg --piton-prepare-linalg --piton-form-kernels=plain \
// RUN:   | grep piton.dispatch | count 2
//
// With --only-named-passes none is added, so a pass refuses what is not ready for it.
// RUN: not piton-opt %s --only-named-passes --nd-decompose 2>&1 | FileCheck %s --check-prefix=GUARD
// GUARD: needs --piton-guard-program first
// RUN: piton-opt %s --only-named-passes --piton-guard-program --nd-decompose %{list} \
// RUN:   | FileCheck %s --check-prefix=NAMED --match-full-lines
// NAMED: piton-guard-program nd-decompose

func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %power = nd.exp %x : (tensor<64xf32>)
  %y = nd.negative %power : (tensor<64xf32>)
  return %y : tensor<64xf32>
}
